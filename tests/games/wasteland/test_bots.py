"""The moves expected of the stock bots."""

import pytest

import balance as bl
from balance.games.wasteland import declarations as d, game, tables as t
from balance.games.wasteland.state import PARTY

FARMLAND = "GGWWVBGGG/GBWSVBGGG/GGRAVBGGG/BBBLVBBBB/BBBBVBBBB/BBBBBBBBB"  # a farm at H2 gives 27 food for each worker


def play_turn(position):
    moves = []
    while position.state.mover == 0:
        moves.append(position.said)
        position.do(moves[-1])
    return moves


def test_a_base_goes_where_the_land_is_richest():
    position = bl.Position(game, {"map": "AAAAAAGGGGGAA", "players": 2}, agents="heuristic")
    assert position.choice() == 8


@pytest.mark.parametrize(("agent", "sites"), [("heuristic", {2}), ("veteran", {10, 11, 12})])
def test_the_veteran_prefers_grass_for_a_farm_to_richer_woods(agent, sites):
    assert bl.Position(game, {"map": "WWAWWAAAAAGGGAA", "players": 2}, agents=agent).choice() in sites


def test_heuristic_opens_with_a_well(table):
    assert table(agents="heuristic").draw().said == "build:well"


@pytest.mark.parametrize(
    ("agent", "opening"),
    [
        ("veteran", "build:farm"),
        ("veteran(first=quarry)", "build:quarry"),
        ("veteran(first=radio)", "gather"),  # it lacks 10 tools, and builds nothing else meanwhile
        ("veteran(build_from=4)", "gather"),
    ],
)
def test_the_veteran_opens_with_a_farm_unless_told_otherwise(table, agent, opening):
    assert table(agents=agent).draw().said.startswith(opening)


@pytest.mark.parametrize(("least", "food", "move"), [(1, 7, "recruit:1"), (2, 7, "gather"), (2, 11, "recruit:2")])
def test_a_small_party_can_wait_for_a_larger_search(table, least, food, move):
    position = table(agents=f"veteran(least_search={least})", start_stock=f"30-{food}-0-0-0-0-0-0")
    assert position.draw().said.startswith(move)  # the meal takes 3 food, and each newcomer 4


@pytest.mark.parametrize("agent", ["heuristic", "builder", "grower", "trader", "raider", "gatherer", "scavenger"])
def test_a_hungry_bot_gathers_food(table, agent):
    position = table(agents=agent, start_stock="50-3-4-4-4-5-0-0").draw()
    play_turn(position)
    assert position.stock()["food"] >= 3


def test_a_thirsty_gatherer_goes_to_the_water(table):
    assert table(agents="gatherer", start_stock="3-30-0-0-0-0-0-0").draw().said == "gather:lake:1"


def test_a_bot_does_not_start_a_well_that_would_come_too_late(table):
    assert table(agents="heuristic", start_stock="4-12-4-4-4-2-0-0").draw().said.startswith("gather")


def test_a_bot_with_one_activity_recruits_as_soon_as_it_can_feed_one_more(table):
    assert table(agents="grower", start_stock="30-11-0-0-0-0-0-0").draw().said == "recruit:1"


def test_the_scavenger_sends_everyone_unless_it_knows_better(table):
    assert table(agents="scavenger", start_stock="9-9-0-0-0-0-0-0").said == "scavenge:3"
    position = table(agents="scavenger", start_stock="9-9-0-0-0-0-0-9")
    position.script(d.CARD_LUCK, t.FATAL_ACCIDENT)
    position.do(position.said)
    assert (position.state.seen_by[1], position.said) == (1, "pass")


def test_a_farm_goes_among_the_most_grass(rich):
    assert rich(agents="builder").draw("found_farm").said == "A2"  # on or beside all five


@pytest.mark.parametrize(
    ("agent", "deaths", "grows"),
    [
        ("grower", "one", 0),
        ("overgrower", "one", 1),
        ("overgrower", "unfed", 0),
        ("overgrower(reckless=true)", "unfed", 1),
    ],
)
def test_only_the_overgrower_recruits_more_than_it_has_water_for(table, agent, deaths, grows):
    position = table(agents=agent, shortage_deaths=deaths, start_stock="3-30-0-0-0-0-0-0").draw()
    assert ("recruit:3" in play_turn(position)) == grows


def test_the_raider_walks_round_the_river(rich):
    position = rich(agents="raider")
    position.put(0, PARTY, "B2", 9)  # D2 is nearer to the enemy, but the only way over is by E6
    position.draw()
    while position.decision != "destination":
        position.do(position.said)
    assert position.said == "F5"


def test_the_raider_attacks_the_weak_and_spares_the_strong(rich):
    for defenders, attacks in ((3, True), (30, False)):
        position = rich(agents="raider(building=0,buying=0,most_survivors=0)", start_survivors=defenders)
        position.put(0, PARTY, "F2", 4)
        assert position.draw().said.startswith("attack:base") == attacks


@pytest.mark.parametrize(("survivors", "sets_out"), [(6, False), (18, True)])
def test_the_raider_grows_before_it_sets_out(rich, survivors, sets_out):
    position = rich(agents="raider(building=0,buying=0,odds=0.2)", start_survivors=survivors).draw()
    assert position.said.startswith("form_party") == sets_out


@pytest.mark.parametrize(("weapons", "work"), [(0, "make_weapons:1"), (9, "pass")])
def test_the_raider_makes_no_more_weapons_than_it_can_carry(table, weapons, work):
    position = table(agents="raider(building=0,buying=0)", start_survivors=6, start_stock=f"40-30-9-9-9-9-{weapons}-9")
    position.put(0, t.WORKSHOP, "B2")
    assert position.skip(2).said == work


def striker(rich, survivors, **rules):
    """A heuristic with every use for food, at a table where the river can be crossed in one move."""
    return rich(agents="heuristic(building=0,buying=0)", start_survivors=survivors, **{"party_speed": 9, **rules})


@pytest.mark.parametrize(
    ("guards", "rules", "takes"), [(0, {}, True), (3, {}, False), (0, {"party_speed": 5}, False)]
)  # 5 tiles would do, but for the river
def test_heuristic_takes_an_unguarded_farm_within_one_move(rich, guards, rules, takes):
    position = striker(rich, 9, start_stock="99-30-0-0-0-0-0-0", map=FARMLAND, **rules)
    position.put(1, t.FARM, "H2", guards)
    play_turn(position.draw())
    assert position.state.owned[0, t.FARM] == takes
    assert position.state.owned[0, PARTY] == takes


@pytest.mark.parametrize(("scavengers", "attacks"), [(0, False), (10, True)])
def test_heuristic_storms_a_base_that_is_weakly_held(rich, scavengers, attacks):
    position = striker(rich, 12)
    position.state.idle[1] -= scavengers
    position.state.scavengers[1] += scavengers
    assert any(move.startswith("attack:base") for move in play_turn(position.draw())) == attacks


def test_heuristic_calls_its_party_home_to_guard_the_base(rich):
    position = striker(rich, 12)
    position.put(0, PARTY, "C5", 4)
    assert position.draw().said.startswith("disband")


@pytest.mark.parametrize("tenant", [0, 1])  # before the landlord's turn, and after it
@pytest.mark.parametrize(("rent", "answer"), [("give:rock:1", "refuse"), ("give:food:20", "accept")])
def test_a_landlord_wants_a_share_of_the_harvest(table, tenant, rent, answer):
    position = table(agents="heuristic", trading=True, rent_reach=9, map=FARMLAND, start_stock="30-12-4-4-4-5-0-5")
    position.state.stock[tenant, t.FOOD] = 30
    position.put(1 - tenant, t.FARM, "H2")
    position.state.idle[1 - tenant], position.state.scavengers[1 - tenant] = (0, 3) if tenant == 0 else (3, 0)
    position.skip(tenant).draw()
    position.do(f"trade:{1 - tenant}")
    position.do(position.starting("rent:farm")[0], rent, "propose")
    assert position.said == answer


@pytest.mark.parametrize(
    ("give", "want", "answer"),
    [("rock:4", "wood:4", "accept"), ("rock:4", "food:10", "refuse"), ("rock:50", "food:20", "refuse")],
)
def test_a_bot_does_not_give_its_surplus_away(table, give, want, answer):
    position = table(agents="heuristic(building=0)", trading=True, start_stock="99-99-4-0-30-5-0-5")
    position.state.stock[0, t.ROCK] = 50
    position.draw().do("trade:1", f"give:{give}", f"want:{want}", "propose")
    assert position.said == answer


def test_a_buyer_does_not_spend_its_information_on_a_second_workshop(table):
    position = table(agents="buyer", start_survivors=9, start_stock="200-200-20-20-20-6-6-4")
    position.put(0, t.WORKSHOP, "B2")
    assert position.draw().said == "buy_point:all"


def test_a_bot_trades_its_surplus_for_water_and_refuses_to_go_short(table):
    position = table(agents="trader", trading=True, start_stock="2-9-4-4-4-5-0-5")
    position.state.stock[0, t.ROCK], position.state.stock[1, :4] = 30, (60, 9, 4, 0)
    position.draw()
    while position.decision != "activity":
        position.do(position.said)
    assert (position.state.survivors[0], position.stock(1)["rock"] > 0) == (3, True)
    position = table(agents="trader", trading=True).draw()
    position.do("trade:1", "want:food:9", "give:rock:4", "propose")
    assert position.said == "refuse"


@pytest.mark.parametrize(("reach", "rents"), [(1, True), (0, False)])
def test_a_trader_asks_only_for_a_building_within_its_reach(table, reach, rents):
    position = table(agents="trader(building=0)", trading=True, start_stock="30-3-9-9-9-9-0-0", rent_reach=reach)
    position.put(1, t.FARM, "A2")
    position.draw()
    assert position.said.startswith("trade") == rents


@pytest.mark.parametrize(
    ("survivors", "charged", "work"), [(3, False, "work:farm:2"), (3, True, "pass"), (6, True, "work:farm:3")]
)
def test_a_bot_does_not_give_its_only_activity_to_a_farm(table, survivors, charged, work):
    rules = {"start_survivors": survivors, "start_stock": "40-20-0-0-0-0-0-0", "buildings_use_activities": charged}
    position = table(agents="heuristic", **rules)
    position.put(0, t.FARM, "A2")
    assert position.skip(2).said == work


def test_in_the_final_round_a_bot_buys_a_point_with_the_food_that_it_would_have_kept(table):
    for equal_turns, leader, buys in ((False, 0, False), (True, 50, True)):
        position = table(agents="trader(building=0)", equal_turns=equal_turns, start_stock="13-13-4-4-4-4-4-4")
        position.draw().put(0, PARTY, "A1", leader + 1)
        position.skip().draw()
        assert (position.said == "buy_point:all") == buys
