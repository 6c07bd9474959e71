"""Demands, fights, loot and buffers."""

import pytest

import balance as bl
from balance.games.fallout_war import declarations as d
from balance.games.fallout_war.cards import (
    BUNKER,
    FISSION,
    FOOD,
    FOOD_1,
    FOOD_3,
    MONUMENT,
    MONUMENTS,
    WEAPON_1,
    WEAPON_2,
    WEAPON_3,
)


def target(seat):
    return bl.act(d.THREAT, seat)


def colour(which):
    return bl.act(d.COLOUR, which)


def test_a_threat_needs_a_weapon_and_something_to_demand(stage):
    hands, survivors = [[WEAPON_1], [MONUMENT]], [10, 0, 0, 1]
    assert stage(hands, survivors).turn(0, d.THREATEN).legal == [d.PASS, target(1), target(3)]
    assert stage(hands, survivors).turn(1, d.THREATEN).legal == [d.PASS]
    assert stage(hands, survivors, monuments_safe=True).turn(0, d.THREATEN).legal == [d.PASS, target(3)]


@pytest.mark.parametrize(
    ("rules", "most", "colours"),
    [({}, 3, [FOOD, MONUMENTS]), ({"threat_ceiling": 9}, 4, [FOOD, MONUMENTS]), ({"monuments_safe": True}, 3, [FOOD])],
)
def test_legal_demands(stage, rules, most, colours):
    p = stage([[WEAPON_1], [FOOD_1, MONUMENT]], [10, 4], **rules).turn(0, d.THREATEN)
    p.play(target(1))
    assert p.legal == [bl.act(d.SURVIVORS, n + 1) for n in range(most)] + [colour(c) for c in colours]


def test_yielding_ends_the_turn_and_spends_no_weapon(stage):
    p = stage([[WEAPON_1], [WEAPON_1], [FOOD_1, FOOD_3]]).turn(0, d.THREATEN)
    p.play(target(2), bl.act(d.SURVIVORS, 3), d.YIELD, target(2), colour(FOOD), d.YIELD)
    assert (p.asked, p.legal) == ((2, "surrender"), [FOOD_1, FOOD_3])
    p.play(FOOD_1)
    assert (p.survivors, p.hand(0), p.hand(1)) == ([13, 10, 7, 10], [WEAPON_1], [FOOD_1, WEAPON_1])


def test_without_threats_the_target_is_simply_attacked(stage):
    p = stage([[WEAPON_1]], threats=False).turn(0, d.THREATEN)
    p.play(target(1))
    assert p.asked == (0, "lay")


def test_weapons_are_laid_in_turn_and_the_loser_loses_the_difference(stage):
    p = stage([[WEAPON_1, WEAPON_2, WEAPON_3], [WEAPON_2, WEAPON_2, FOOD_3]]).attack(0, 1)
    assert p.legal == [1, 2, 3]
    p.play(3)
    assert (p.seat, p.legal, p.view(1).face_down.any()) == (1, [d.STOP, 2], False)
    p.play(2, 2, d.STOP, 1)
    assert (p.survivors[:2], p.asked) == ([10, 6], (0, "loot"))
    p.play(colour(FOOD))
    assert (p.hand(0), p.hand(1)) == ([FOOD_3], [WEAPON_2])
    assert p.state.buffer[:2].tolist() == [[1, 1, 1], [0, 1, 0]]


@pytest.mark.parametrize(("defence", "decision"), [([WEAPON_1], "loot"), ([], "lay")])
def test_only_a_chosen_stop_ends_the_laying_for_both(stage, defence, decision):
    p = stage([[WEAPON_1, WEAPON_1], defence], stop_ends_fight=True).attack(0, 1)
    p.play(1, *[d.STOP] * len(defence))
    assert p.asked == (0, decision)


def test_a_drawn_fight_costs_nothing(stage):
    p = stage([[WEAPON_2, FOOD_1], [WEAPON_2, FOOD_1]]).attack(0, 1)
    p.play(2, 2)
    assert (p.survivors, p.hand_sizes, p.asked) == ([10] * 4, [1, 1, 0, 0], (1, "threaten"))


@pytest.mark.parametrize(("rules", "left"), [({}, 4), ({"fission_factor": 3}, 1), ({"damage_cap": 2}, 8)])
def test_fission_makes_a_three_a_six(stage, rules, left):
    p = stage([[WEAPON_3, FISSION]], **rules).attack(0, 1)
    p.play(3, d.PLAY)
    assert (p.survivors[1], p.hand(0), p.state.buffer[0].tolist()) == (left, [], [0, 0, 1])


def test_fission_goes_on_until_two_passes_in_a_row(stage):
    p = stage([[WEAPON_3, WEAPON_1, *[FISSION] * 3], [WEAPON_3, FISSION]]).attack(0, 1)
    p.play(1, 3, 3, d.STOP, d.PLAY, d.PLAY, d.PLAY)
    assert (p.survivors[1], p.hand(0)) == (10 - (6 + 2 - 6), [FISSION])


@pytest.mark.parametrize(
    ("survivors", "rules", "bunker", "taken"),
    [
        (10, {}, d.STOP, 1),
        (10, {}, d.PLAY, 0),
        (3, {}, d.STOP, 2),
        (2, {}, d.PLAY, 1),
        (0, {}, d.STOP, 1),
        (10, {"spoils": 3}, d.STOP, 3),
        (3, {"wipeout_spoils": 4, "bunker_saves": 3}, d.PLAY, 1),
    ],
)
def test_spoils_wipeouts_and_bunkers(stage, survivors, rules, bunker, taken):
    p = stage([[WEAPON_3], [BUNKER, *[FOOD_1] * 5]], [10, survivors], **rules).attack(0, 1)
    p.play(3, bunker, *[colour(FOOD)] * taken)
    assert (p.hand(0), p.survivors[1], p.decision) == ([FOOD_1] * taken, max(0, survivors - 3), "threaten")
    assert (BUNKER in p.hand(1)) == (bunker == d.STOP)


def test_a_losing_attacker_has_no_bunker(stage):
    p = stage([[WEAPON_1, BUNKER], [WEAPON_3]]).attack(0, 1)
    p.play(1, 3, d.STOP)
    assert (p.survivors[0], p.asked) == (8, (1, "loot"))


@pytest.mark.parametrize(
    ("rules", "legal"),
    [
        ({}, [colour(FOOD), colour(MONUMENTS)]),
        ({"monuments_safe": True}, [colour(FOOD)]),
        ({"spoils_seen": True}, [bl.act(d.CARD, face) for face in (FOOD_1, FOOD_3, MONUMENT)]),
    ],
)
def test_legal_loot(stage, rules, legal):
    p = stage([[WEAPON_1], [FOOD_1, FOOD_3, MONUMENT]], **rules).attack(0, 1)
    p.play(1)
    assert p.legal == legal
    assert (p.view(0).hand[1].any(), p.view(2).hand[1].any()) == ("spoils_seen" in rules, False)
    p.play(legal[0])
    assert not p.view(0).hand[1].any()


def test_a_buffer_defends_alone_and_does_not_change(stage):
    p = stage([[WEAPON_2, WEAPON_3, FISSION], [], [WEAPON_1]]).attack(0, 1)
    p.play(2, d.STOP, d.STOP)
    p.attack(2, 0).play(1, d.PLAY)
    assert (p.survivors[2], p.hand(0), p.state.buffer[0].tolist()) == (10 - (4 - 1), [WEAPON_3], [0, 1, 0])
    assert not p.finish_round().state.buffer.any()


def test_a_buffer_does_not_count_in_an_attack(stage):
    p = stage([[WEAPON_3], [WEAPON_3, WEAPON_1]]).attack(0, 1)
    p.play(3, 3, d.STOP)
    p.attack(1, 2).play(1)
    assert (p.survivors[2], p.state.buffer[1].tolist()) == (9, [1, 0, 1])


@pytest.mark.parametrize("buffers", [True, False])
@pytest.mark.parametrize("keeps", [True, False])
def test_where_a_winning_defenders_weapons_go(stage, buffers, keeps):
    p = stage([[WEAPON_1], [WEAPON_2]], defence_buffer=buffers, defender_keeps_weapons=keeps).attack(0, 1)
    p.play(1, 2)
    assert p.hand(1) == [WEAPON_2] * keeps
    assert p.state.buffer[:2].sum(1).tolist() == [buffers, buffers and not keeps]


@pytest.mark.parametrize("once", [True, False])
def test_attack_once(stage, once):
    p = stage([[WEAPON_1], [WEAPON_1]], attack_once=once).attack(0, 2)
    p.play(1)
    assert (target(2) in p.legal, target(0) in p.legal) == (not once, True)


def test_all_in_attacks(stage):
    p = stage([[WEAPON_1, WEAPON_3], [WEAPON_2]], all_in_attacks=True)
    assert (d.PASS in p.turn(0, d.THREATEN).legal, p.turn(2, d.THREATEN).legal) == (False, [d.PASS])
    assert (p.attack(0, 1).asked, p.hand(0)) == ((1, "lay"), [])
    p.play(2)
    assert p.survivors[1] == 8


def test_elimination_comes_after_the_loot(stage):
    p = stage([[WEAPON_3], [MONUMENT] * 3], [10, 3], eliminate_at_zero=True).attack(0, 1)
    p.play(3, colour(MONUMENTS), colour(MONUMENTS))
    assert (p.hand_sizes, p.asked) == ([2, 0, 0, 0], (2, "threaten"))


@pytest.mark.parametrize("shown", [True, False])
def test_open_hands(stage, shown):
    assert stage([[WEAPON_3]], open_hands=shown).view(1).hand[0, WEAPON_3] == shown
