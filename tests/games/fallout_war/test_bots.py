"""The moves expected of the stock agents."""

import pytest

import balance as bl
from balance.games.fallout_war import declarations as d
from balance.games.fallout_war.cards import (
    BUNKER,
    FISSION,
    FOOD,
    FOOD_1,
    FOOD_2,
    FOOD_3,
    IRRIGATION,
    MONUMENT,
    MONUMENTS,
    WEAPON_1,
    WEAPON_3,
    WEAPONS,
)

ONLY_FOOD = {"food_cards": "0-30-0", "weapon_cards": "0-0-0"} | {
    f"{name}_cards": 0 for name in ("irrigation", "fission", "bunker", "monument")
}


@pytest.mark.parametrize(
    ("agent", "bid"),
    [
        ("fixed-bidder(amount=4)", 4),
        ("round-bidder(amounts.1=7)", 7),
        ("share-bidder(share=0.5)", 5),
        ("range-bidder(low=6,high=6)", 6),
        ("all-in", 10),
        ("never-bid", 0),
        ("value-bidder(boldness=1)", 4),  # piles worth 12, 8, 8 and 4: an even chance gains 8 - 4
        ("value-bidder(boldness=0.5)", 2),
    ],
)
def test_bidders_bid_alike_in_both_auctions(stage, agent, bid):
    assert stage(agents=agent, **ONLY_FOOD).choice() == bid
    p = stage(agents=[agent, *["all-in"] * 3], auction="open", **ONLY_FOOD)
    while p.decision == "raise":
        p.play(p.choice())
    assert p.state.bids[0] == bid


def test_the_round_bidder_follows_the_round(stage):
    p = stage(agents="round-bidder(amounts=1-2-3-4-5-6)")
    for round_, bid in [(2, 2), (9, 6)]:
        p.state.round = round_
        assert p.choice() == bid


def test_the_heuristic_varies_its_bid_with_the_stakes(stage):
    def bids(**rules):
        p = stage(agents="heuristic", **ONLY_FOOD, **rules)
        return {p.choice() for _ in range(60)}

    assert len(bids()) >= 4
    assert bids(piles="4-4-4-4") == {0}
    assert max(bids(piles="20-0-0-0")) == 10 > max(bids(piles="20-0-0-0", eliminate_at_zero=True))


@pytest.mark.parametrize(
    ("weapons", "rules", "bids_all"),
    [
        (2, {}, True),
        (0, {}, False),
        (2, {"threat_ceiling": 0}, False),
        (2, {"threat_ceiling": 0, "threats": False}, True),
    ],
)
def test_the_heuristic_bids_the_survivors_that_rivals_would_take(stage, weapons, rules, bids_all):
    deck = ONLY_FOOD | {"weapon_cards": "0-1-0"}
    hands = [[], *[[WEAPON_3] * weapons] * 3]
    p = stage(hands, agents="heuristic(variety=0)", script={d.DECK: [FOOD_2] * 16}, **deck, **rules)
    assert {p.choice() == 10 for _ in range(30)} == {bids_all}


@pytest.mark.parametrize(("rounds", "colour"), [(3, WEAPONS), (1, FOOD)])
def test_the_heuristic_loots_no_weapon_that_it_has_no_time_to_use(stage, rounds, colour):
    p = stage([[WEAPON_3], [WEAPON_1, FOOD_1]], agents="heuristic", rounds=rounds).attack(0, 1)
    p.play(3, d.STOP)
    assert p.choice() == bl.act(d.COLOUR, colour)


@pytest.mark.parametrize(("pile", "colour"), list(enumerate(["food", "weapon", "technology", "monument"])))
def test_each_hoarder_picks_its_colour(stage, pile, colour):
    p = stage(agents=f"{colour}-hoarder", piles="1-1-1-1", script={d.DECK: [FOOD_1, WEAPON_1, BUNKER, MONUMENT]})
    p.play(3, 2, 1, 0)
    assert p.choice() == pile


@pytest.mark.parametrize(("pile", "colour"), list(enumerate(["food", "weapon", "technology", "monument"])))
def test_each_collector_picks_its_colour(stage, pile, colour):
    deck = {d.DECK: [FOOD_1, WEAPON_1, BUNKER, MONUMENT]}
    p = stage(agents=f"heuristic+collector(colour={colour})", piles="1-1-1-1", script=deck)
    p.play(3, 2, 1, 0)
    assert p.choice() == pile


def test_a_collector_demands_and_loots_its_colour(stage):
    p = stage([[WEAPON_3], [MONUMENT, FOOD_1]], agents="heuristic+collector(colour=food)")
    p.turn(0, d.THREATEN).play(bl.act(d.THREAT, 1))
    assert p.choice() == bl.act(d.COLOUR, FOOD)
    p.play(p.choice(), d.REFUSE)
    while p.decision != "loot":
        p.play(p.choice())
    assert p.choice() == bl.act(d.COLOUR, FOOD)


def test_the_heuristic_cuts_evenly_and_chooses_the_better_half(stage):
    p = stage(agents="heuristic", **ONLY_FOOD)
    p.play(3, 3, 1, 0, 0, 1)
    while p.decision == "cut":
        p.play(p.choice())
    assert p.state.halves.sum(1).tolist() == [5, 5]
    p.state.halves[:, 0] = [6, 4]
    assert p.choice() == d.LEFT


@pytest.mark.parametrize(("agent", "card"), [("honest-trader", WEAPON_3), ("liar", WEAPON_1)])
def test_deliveries(stage, agent, card):
    p = stage([[WEAPON_1, WEAPON_3]], agents=agent).turn(0, d.PARTNER)
    p.play(bl.act(d.TRADE, 1), bl.act(d.CARD, WEAPON_3), bl.act(d.SURVIVORS, 2), d.ACCEPT)
    assert p.choice() == card


@pytest.mark.parametrize(
    ("agent", "price", "reply"), [("heuristic", 1, d.ACCEPT), ("heuristic", 3, d.REFUSE), ("no-trader", 1, d.REFUSE)]
)
def test_replies(stage, agent, price, reply):
    p = stage([[FOOD_3]], agents=agent).turn(0, d.PARTNER)
    p.play(bl.act(d.TRADE, 1), bl.act(d.CARD, FOOD_3), bl.act(d.SURVIVORS, price))
    assert p.choice() == reply


def offer(p, proposer, offered, asked):
    """Have a seat put a trade to seat 1."""
    p.turn(proposer, d.PARTNER).play(bl.act(d.TRADE, 1), offered, asked)
    return p


@pytest.mark.parametrize(
    ("agent", "lying", "reply"),
    [("heuristic", True, False), ("heuristic", False, True), ("honest-trader", True, True)],
)
def test_the_heuristic_pays_for_no_promise_that_may_be_a_lie(stage, agent, lying, reply):
    p = offer(stage([[FOOD_1, FOOD_3]], agents=agent, lying=lying), 0, bl.act(d.CARD, FOOD_3), bl.act(d.SURVIVORS, 2))
    assert (p.choice() == d.ACCEPT) == reply


@pytest.mark.parametrize(("rounds", "sells"), [(3, False), (1, True)])
def test_the_heuristic_keeps_a_weak_weapon_that_could_back_later_demands(stage, rounds, sells):
    p = stage([[], [WEAPON_1]], agents="heuristic", rounds=rounds)
    assert (offer(p, 0, bl.act(d.SURVIVORS, 3), bl.act(d.CARD, WEAPON_1)).choice() == d.ACCEPT) == sells


@pytest.mark.parametrize(("rounds", "answer"), [(3, d.REFUSE), (1, d.YIELD)])
def test_the_heuristic_does_not_arm_a_rival_for_later_rounds_on_demand(stage, rounds, answer):
    p = stage([[WEAPON_1] * 3, [WEAPON_1]], agents="heuristic", rounds=rounds).turn(0, d.THREATEN)
    p.play(bl.act(d.THREAT, 1), bl.act(d.COLOUR, WEAPONS))
    assert p.choice() == answer


@pytest.mark.parametrize(("theirs", "sells"), [(10, True), (40, False)])
def test_the_heuristic_does_not_help_a_leader_for_a_small_gain(stage, theirs, sells):
    p = stage([[], [FOOD_1]], [theirs, 10], agents="heuristic")
    assert (offer(p, 0, bl.act(d.SURVIVORS, 2), bl.act(d.CARD, FOOD_1)).choice() == d.ACCEPT) == sells


@pytest.mark.parametrize(
    ("delivered", "proposer", "deals"), [(FOOD_1, 0, False), (FOOD_1, 2, True), (FOOD_2, 0, True), (FOOD_3, 0, True)]
)
def test_the_heuristic_shuns_only_the_seat_that_cheated_it(stage, delivered, proposer, deals):
    p = stage([[FOOD_1, FOOD_2, FOOD_3]], agents="heuristic")
    offer(p, 0, bl.act(d.CARD, FOOD_2), bl.act(d.SURVIVORS, 1)).play(d.ACCEPT, delivered)
    offer(p, proposer, bl.act(d.SURVIVORS, 3), bl.act(d.SURVIVORS, 1))
    assert (p.choice() == d.ACCEPT) == deals


@pytest.mark.parametrize(("theirs", "choice"), [(0, d.STOP), (10, 1)])
def test_the_heuristic_wastes_no_weapon_on_a_target_with_no_survivors(stage, theirs, choice):
    p = stage([[WEAPON_1] * 2, [FOOD_1]], [10, theirs], agents="heuristic").attack(0, 1)
    p.play(1)
    assert p.choice() == choice


def test_the_heuristic_counters_a_bad_offer_when_it_sees_a_deal(stage):
    p = stage([[], [FOOD_1, FOOD_1]], agents="heuristic", hunger=5).turn(0, d.PARTNER)
    p.play(bl.act(d.TRADE, 1), bl.act(d.SURVIVORS, 1), bl.act(d.SURVIVORS, 3))
    assert p.choice() == d.COUNTER


def test_the_heuristic_buys_food_against_hunger(stage):
    p = stage([[], [FOOD_1, FOOD_1]], agents="heuristic", piles="1-1", hunger=5, open_hands=True).turn(0, d.PARTNER)
    while p.decision != "threaten":
        p.play(p.choice())
    assert (p.hand(0), p.survivors) == ([FOOD_1], [8, 12])


@pytest.mark.parametrize(
    ("agent", "weapon", "target"),
    [("opportunist", WEAPON_3, 1), ("leader-hunter", WEAPON_3, 2), ("pacifist", WEAPON_3, None)],
)
def test_whom_fighters_threaten(stage, agent, weapon, target):
    p = stage([[weapon], [FOOD_1], [WEAPON_1], [WEAPON_1] * 4], [10, 10, 20, 30], agents=agent).turn(0, d.THREATEN)
    assert p.choice() == (d.PASS if target is None else bl.act(d.THREAT, target))


@pytest.mark.parametrize(("agent", "threatens"), [("opportunist", False), ("bluffer", True), ("aggressor", True)])
def test_who_threatens_with_weak_cards(stage, agent, threatens):
    p = stage([[WEAPON_1] * 3, [WEAPON_1] * 3], agents=agent, piles="1-1").turn(0, d.THREATEN)
    assert (p.choice() != d.PASS) == threatens


@pytest.mark.parametrize(("theirs", "mine", "answer"), [(5, 0, d.YIELD), (1, 3, d.REFUSE)])
def test_the_heuristic_yields_only_to_strength(stage, theirs, mine, answer):
    p = stage([[WEAPON_1] * theirs, [WEAPON_3] * mine], agents="heuristic").turn(0, d.THREATEN)
    p.play(bl.act(d.THREAT, 1), bl.act(d.SURVIVORS, 3))
    assert p.choice() == answer


def test_the_heuristic_turns_a_fight_with_fission_and_loots_a_monument(stage):
    p = stage([[WEAPON_3, FISSION], [WEAPON_3, WEAPON_1, FOOD_1, MONUMENT]], agents="heuristic").attack(0, 1)
    p.play(3, 3, 1)
    assert p.choice() == d.PLAY
    p.play(d.PLAY)
    assert p.choice() == bl.act(d.COLOUR, MONUMENTS)


@pytest.mark.parametrize(("food", "rounds", "choice"), [(FOOD_3, 3, d.PLAY), (FOOD_1, 3, d.STOP), (FOOD_1, 1, d.PLAY)])
def test_the_heuristic_saves_irrigation_for_good_food(stage, food, rounds, choice):
    assert stage([[food, IRRIGATION]], agents="heuristic", rounds=rounds).finish_round().choice() == choice


def test_the_heuristic_clearly_beats_random():
    result = bl.run("fallout-war", agents="heuristic,random,random,random", games=2000, seed=0, threads=1)
    _, low, _ = result.figure("agent.heuristic")
    assert low > 0.6


def test_the_heuristic_cant_be_counted_on_to_bid_everything():
    assert bl.run("fallout-war", games=2000, seed=0, threads=1).figure("maximum_bids").high < 0.75


@pytest.mark.parametrize(("rival", "most_gain"), [("heuristic", 0.1), ("heuristic(exposure=0.85,variety=0.6)", 0.05)])
def test_bidding_everything_gains_little_on_the_heuristic(rival, most_gain):
    result = bl.run("fallout-war", agents=["heuristic+all-in", *[rival] * 3], games=8000, seed=0, threads=1)
    _, _, high = result.figure("agent.heuristic+all-in")
    assert high < 0.25 + most_gain
