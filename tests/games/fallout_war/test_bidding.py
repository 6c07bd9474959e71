"""Setting up, the piles, the auction and its ties."""

import pytest

import balance as bl
from balance.games.fallout_war import declarations as d, game
from balance.games.fallout_war.cards import DOOMSDAY, FOOD_1, MONUMENT, WEAPON_1

NO_CARDS = {f"{name}_cards": 0 for name in ("irrigation", "fission", "bunker", "monument")} | {
    "food_cards": "0-0-0",
    "weapon_cards": "0-0-0",
}


def test_the_printed_setup():
    s = bl.Position("fallout-war").state
    assert s.score[:4].tolist() == [10] * 4
    assert s.backs[:4].tolist() == [[2, 1, 0, 0]] * 4
    assert s.pile_size[:4].tolist() == [6, 4, 4, 2]
    assert s.deck_size == 66 - 4 * 3 - 16


def test_the_start_can_be_changed(stage):
    p = stage(piles="3-1", start_survivors=7, start_food=1, start_weapons=3)
    assert p.survivors == [7, 7]
    assert p.state.backs[:2].tolist() == [[1, 3, 0, 0]] * 2


def test_the_deck_is_as_the_rules_count_it(stage):
    counts = {"spoiled_food": 1, "irrigation": 8, "fission": 9, "bunker": 10, "monument": 11, "doomsday": 2}
    p = stage(piles="0-0", food_cards="2-3-4", weapon_cards="5-6-7", **{f"{k}_cards": n for k, n in counts.items()})
    assert p.state.deck.tolist() == [*range(1, 12), 2]


@pytest.mark.parametrize(
    "rules",
    [
        {"min_bid": 5, "max_bid": 4},
        {"start_food": 7},
        {"start_weapons": 7},
        *(
            {"piles": piles}
            for piles in ("6", "1-1-1-1-1-1-1", "6-4/6-4-4", "6--4", "6-4/", "31-1", "1.5-2", "", 6, [])
        ),
        {"piles.5": 1},
    ],
)
def test_impossible_settings_are_refused(rules):
    with pytest.raises(bl.BadInput):
        bl.Position("fallout-war", rules)


def test_piles_have_one_text_and_a_cell_each(stage):
    rule = game.schema.rules["piles"]
    assert rule.parse(" 6 - 04-4-2") == rule.parse([6, 4, 4, 2]) == "6-4-4-2"
    assert stage(**{"piles.1": 9}).pile_sizes == [9, 4, 4, 2]
    assert rule.with_cell("6-4-0/6-4-4", "2.3", 1) == "6-4-0/6-4-1"


def test_a_split_per_round_with_the_last_repeating(stage):
    p, seen = stage(piles="2-0/3-1"), []
    for _ in range(3):
        seen.append(p.pile_sizes)
        p.play(1, 0, 0, 1)
        p.state.backs[:] = p.state.hand[:] = 0
        p.finish_round()
    assert seen == [[2, 0], [3, 1], [3, 1]]


def test_piles_stay_short_until_there_are_discards(stage):
    p = stage(**NO_CARDS | {"food_cards": "8-0-0"})
    assert p.pile_sizes == [6, 2, 0, 0]
    p.play(3, 2, 1, 0, 0, 1, 2, 3)
    assert p.finish_round().pile_sizes == [6, 2, 0, 0]
    assert "The discards are shuffled into a new deck of 8 cards." in p.story


def test_pile_colours_can_be_hidden(stage):
    assert stage().view(0).pile_backs[:4].sum(1).tolist() == [6, 4, 4, 2]
    assert not stage(pile_colours_visible=False).view(0).pile_backs.any()


def test_doomsday_is_replaced_and_ends_the_game_after_this_round(stage):
    p = stage(doomsday_cards=1, catch_up=5, script={d.DECK: [DOOMSDAY]}, survivors=[1, 2, 3, 4])
    assert p.pile_sizes == [6, 4, 4, 2]
    assert (p.finish_round().ending, p.state.length, p.survivors) == ("doomsday", 1, [1, 2, 3, 4])


@pytest.mark.parametrize(
    ("survivors", "rules", "bids"),
    [(10, {}, range(11)), (20, {}, range(13)), (10, {"min_bid": 2, "max_bid": 4}, [2, 3, 4]), (1, {"min_bid": 2}, [1])],
)
def test_legal_bids(stage, survivors, rules, bids):
    assert stage(survivors=[survivors], **rules).legal == list(bids)


def test_bids_are_sealed_until_all_are_in(stage):
    p = stage()
    p.play(7)
    assert not p.view(1).sealed.any()
    assert (p.survivors, p.state.bids.any()) == ([10] * 4, False)


@pytest.mark.parametrize(("loss", "left"), [("all", [9, 5, 10, 6]), ("half", [9, 7, 10, 8])])
def test_everyone_pays_and_the_highest_picks_first(stage, loss, left):
    p = stage(bid_loss=loss)
    p.play(1, 5, 0, 4)
    assert p.survivors == left
    for seat, legal in [(1, [0, 1, 2, 3]), (3, [1, 2, 3]), (0, [2, 3]), (2, [3])]:
        assert (p.asked, p.legal) == ((seat, "pick"), legal)
        p.play(legal[0])
    assert (p.hand_sizes, p.asked) == ([4, 6, 2, 4], (2, "partner"))
    assert (p.marks(d.BID_RANK, 3), p.marks(d.PILE, 2), p.tallied(d.MEAN_BID)) == ({"2": 1}, {"4": 1}, 10)


def test_two_tied_cut_a_cake(stage):
    p = stage(piles="2-1-1-0", script={d.DECK: [MONUMENT, FOOD_1, WEAPON_1, FOOD_1], d.TIE_BREAKS: [1]})
    p.play(3, 0, 3, 1)
    assert p.asked == (2, "pick")
    p.play(0)
    assert (p.asked, p.legal) == ((0, "pick"), [1, 2, 3])
    p.play(1)
    assert p.asked == (2, "cut")
    p.play(d.LEFT, d.RIGHT, d.RIGHT)
    assert p.asked == (0, "choose")
    p.play(d.RIGHT)
    assert (p.hand(0), p.hand(2), p.asked) == ([FOOD_1, WEAPON_1], [MONUMENT], (3, "pick"))
    assert (p.marks(d.BID_RANK, 0), p.marks(d.CAKE_ROLE, 2)) == ({"1": 0.5, "2": 0.5}, {"cutter": 1})


def test_two_tied_pairs_cut_a_cake_each(stage):
    p = stage(script={d.TIE_BREAKS: [0]})
    p.play(1, 4, 1, 4, 0, 1, *[d.LEFT] * 7, *[d.RIGHT] * 3, d.LEFT)
    assert (p.hand_sizes, p.decision, p.legal) == ([0, 3, 0, 7], "pick", [2, 3])
    cutter = p.seat
    p.play(2, 3, *[d.LEFT] * 6, d.LEFT)
    assert (p.hand_sizes[cutter], p.hand_sizes[2 - cutter], p.tallied(d.TIES)) == (0, 6, 2)


def test_three_tied_are_dealt_four_each_from_fourteen(stage):
    p = stage()
    p.play(2, 2, 0, 2)
    assert (p.hand_sizes, p.state.unseen_size, p.asked, p.legal) == ([4, 4, 0, 4], 2, (2, "pick"), [3])


def test_three_tied_below_the_top_share_what_is_left(stage):
    p = stage()
    p.play(5, 2, 2, 2, 0)
    assert (p.hand_sizes, p.state.unseen_size) == ([6, 3, 3, 3], 1)


@pytest.mark.parametrize(("piles", "each"), [("6-4-4-2", 4), ("5-3-3-2", 3), ("6-4-4-2-1", 3), ("6-4-4-2-1-1", 3)])
def test_everyone_tied(stage, piles, each):
    p = stage(piles=piles)
    players = p.state.players
    p.play(*[1] * players)
    assert p.hand_sizes == [each] * players
    assert list(p.marks(d.BID_RANK, 0).values()) == pytest.approx([1 / players] * players)


def test_shuffled_ties_take_the_largest_piles_and_the_earlier_of_equals(stage):
    p = stage(piles="2-4-6-4", tie_rule="shuffle")
    p.play(3, 3, 1, 0)
    assert (p.hand_sizes, p.legal) == ([5, 5, 0, 0], [0, 3])


def test_coin_ties_pick_in_random_order(stage):
    p = stage(tie_rule="coin", script={d.TIE_BREAKS: [2, 0]})
    p.play(3, 3, 3, 0, 0, 1, 3, 2)
    assert p.hand_sizes == [4, 2, 6, 4]


def test_an_open_auction(stage):
    p = stage(auction="open", min_bid=1, max_bid=3, survivors=[10, 10, 10, 1], script={d.TURN_ORDER: [2]})
    assert p.asked == (2, "raise")
    p.play(d.PLAY)
    assert (p.seat, p.legal) == (3, [d.STOP])
    p.play(d.STOP, d.PLAY, d.STOP, d.PLAY, d.STOP)
    assert (p.seat, p.legal) == (2, [d.STOP])
    p.play(d.STOP)
    assert (p.survivors, p.asked) == ([8, 9, 7, 0], (2, "pick"))


def test_a_player_who_bids_everything_plays_on_unless_eliminated(stage):
    p, q = stage(), stage([[MONUMENT]], eliminate_at_zero=True)
    p.play(10, 3, 2, 1)
    q.play(10, 3, 2, 1, 0, 1, 3)
    assert p.asked == (0, "pick")
    assert (q.hand_sizes, q.state.unseen_size, q.asked) == ([0, 6, 4, 2], 1 + 4, (3, "partner"))


@pytest.mark.parametrize(("bid", "ending", "share"), [(9, "last_player", 1), (10, "all_eliminated", 0)])
def test_elimination_can_end_the_game(stage, bid, ending, share):
    p = stage([[MONUMENT]], eliminate_at_zero=True)
    p.play(bid, 10, 10, 10)
    assert (p.ending, p.shares, p.survivors[0]) == (ending, [share, 0, 0, 0], 10 - bid)


@pytest.mark.parametrize(("gift", "cards"), [("pile_1", [6, 4, 4, 2]), ("pile_4_and_a_card", [3, 6, 4, 4])])
def test_a_gift_of_a_pile_goes_ahead_of_the_bids_in_round_one(gift, cards):
    rules = {"start_food": 0, "start_weapons": 0}
    position, plain = (bl.Position("fallout-war", rules, gifts=gifts) for gifts in ({0: gift}, {}))
    assert position.view(0).reserved.tolist() == [0] * 6
    position.play(0, 3, 2, 1)
    while position.state.waiting and position.decision == "pick":
        position.play(position.legal[0])
    assert position.state.hand[:4].sum(1).tolist() == cards
    assert position.state.deck.tolist() == plain.state.deck.tolist()


@pytest.mark.parametrize(
    ("rules", "bid"),
    [({}, 10), ({"eliminate_at_zero": True}, 9), ({"eliminate_at_zero": True, "bid_loss": "half"}, 10)],
)
def test_a_steady_bidder_never_puts_itself_out(stage, rules, bid):
    assert stage(agents="steady-bidder(amount=200)", **rules).choice() == bid
