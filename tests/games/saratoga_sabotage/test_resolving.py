"""What each play does. Everyone starts with 5 progress and 5 supplies, and seats left out head west."""

import pytest

from balance.games.saratoga_sabotage import declarations as d

# The plays, the rules changed, and then the first seats' progress and supplies.
TURNS = [
    ("head_west", {}, [6], [5]),
    ("head_west", {"head_west_gain": 3}, [8], [5]),
    ("head_west", {"start_progress": 1, "start_supplies": 2}, [2], [2]),
    ("get_supplies", {}, [5], [7]),
    ("get_supplies", {"supply_gain": 4}, [5], [9]),
    ("convoy:1 convoy:0", {}, [7, 7], [4, 4]),
    ("convoy:1 convoy:0", {"convoy_gain": 3, "failed_convoy_cost": 2}, [8, 8], [4, 4]),
    ("convoy:1 head_west", {}, [5, 6], [5, 5]),
    ("convoy:1 convoy:2 convoy:0", {}, [5, 5, 5], [5, 5, 5]),
    ("convoy:1 convoy:2 convoy:1", {"failed_convoy_cost": 2}, [5, 7, 7], [3, 4, 4]),
    ("convoy:1", {"failed_convoy_cost": 9}, [5], [0]),
    ("get_supplies sabotage:0", {}, [4, 5], [7, 4]),
    ("get_supplies sabotage:0 sabotage:0", {"sabotage_damage": 2}, [1, 5, 5], [7, 4, 4]),
    ("sabotage:1 sabotage:0", {}, [4, 4], [4, 4]),
    ("get_supplies raid:0", {}, [5, 5], [7, 4]),
    ("get_supplies raid:0 raid:0", {}, [1, 5, 5], [7, 4, 4]),
    ("get_supplies raid:0 raid:0 raid:0", {"raid_damage": 1}, [2, 5, 5, 5], [7, 4, 4, 4]),
    ("get_supplies raid:0 raid:1", {}, [5, 5, 5], [7, 4, 4]),
    ("raid:5 raid:5 raid:5 raid:5 raid:5 get_supplies", {"players": 6, "start_progress": 11}, [11] * 5 + [1], [4] * 5),
    # Attacks resolve before progress is awarded, and progress stops at 0.
    ("head_west raid:0 raid:0 raid:0", {}, [1], [5]),
    ("convoy:1 convoy:0 sabotage:0", {"start_progress": 0}, [2, 2, 0], [4, 4, 4]),
    # Circle the wagons.
    ("circle_wagons sabotage:0", {}, [5, 5], [5, 4]),
    ("circle_wagons raid:0 raid:0 sabotage:0", {}, [3], [5]),
    ("circle_wagons raid:0 raid:0 raid:0", {}, [2], [5]),
    ("circle_wagons", {}, [4], [5]),
    ("circle_wagons", {"idle_defence_penalty": 3}, [2], [5]),
    ("circle_wagons", {"start_progress": 0}, [0], [5]),
    ("circle_wagons convoy:0 reflect:0", {}, [4, 5, 5], [5, 5, 5]),
    # Block bullets.
    ("block_bullets sabotage:0 sabotage:0", {}, [5, 5, 5], [7, 4, 4]),
    ("block_bullets sabotage:0 raid:0 raid:0", {}, [1], [6]),
    ("block_bullets", {}, [4], [5]),
    # Block raids.
    ("block_raid raid:0 raid:0", {}, [5, 5, 5], [7, 4, 4]),
    ("block_raid raid:0", {}, [5, 5], [6, 4]),
    ("block_raid sabotage:0", {"sabotage_damage": 2}, [3], [5]),
    ("block_raid", {}, [4], [5]),
    # Reflect.
    ("reflect:1 sabotage:0", {}, [5, 4], [6, 4]),
    ("reflect:1 raid:0 raid:0 sabotage:0", {}, [2, 3, 5, 5], [6, 4, 4, 4]),
    ("reflect:1 raid:0", {}, [5, 5], [6, 4]),
    ("reflect:1 sabotage:2 sabotage:0", {}, [4, 5, 4], [5, 4, 4]),
    ("reflect:1 reflect:0", {}, [5, 5], [5, 5]),
    ("reflect:1", {"reflect_idle_penalty": 2}, [3], [5]),
    ("reflect:1 head_west sabotage:0", {"reflect_idle_penalty": 2}, [4], [5]),
    # Whether a lone raid is an attack.
    ("circle_wagons raid:0", {}, [5], [5]),
    ("block_bullets raid:0", {}, [5], [5]),
    ("reflect:1 raid:0", {"reflect_idle_penalty": 1}, [5], [6]),
    ("circle_wagons raid:0", {"lone_raid_is_attack": False}, [4], [5]),
    ("block_bullets raid:0", {"lone_raid_is_attack": False}, [4], [5]),
    ("block_raid raid:0", {"lone_raid_is_attack": False}, [5], [6]),
    ("reflect:1 raid:0", {"lone_raid_is_attack": False, "reflect_idle_penalty": 1}, [4], [6]),
    ("circle_wagons raid:0 raid:0", {"lone_raid_is_attack": False}, [3], [5]),
]


@pytest.mark.parametrize(("plays", "rules", "progress", "supplies"), TURNS)
def test_one_turn(table, plays, rules, progress, supplies):
    position = table(**rules).turn(plays)
    assert position.progress[: len(progress)] == progress
    assert position.supplies[: len(supplies)] == supplies


# Two turns, seat 0's progress at the start, and its progress after them when circling covers a turn and a round.
ROUNDS = [
    ("circle_wagons sabotage:0", "raid:3 get_supplies sabotage:0", 5, 4, 4),  # (1 + 1) // 2
    ("circle_wagons sabotage:0 sabotage:0", "raid:3 get_supplies get_supplies sabotage:0", 5, 3, 4),  # (2 + 1) // 2
    ("circle_wagons", "raid:3 raid:0 raid:0", 5, 0, 2),  # the penalty in full, then 4 // 2
    ("circle_wagons sabotage:0 sabotage:0", "sabotage:3 raid:2 raid:1 reflect:0", 5, 3, 4),  # a reflected point too
    ("raid:3 raid:0 raid:0", "circle_wagons head_west head_west sabotage:0", 5, 1, 3),  # (4 + 1) // 2
    ("raid:3 raid:0 raid:0", "circle_wagons", 5, 0, 2),  # 4 // 2, and the penalty for turn 2
    ("raid:3 raid:0 raid:0", "circle_wagons head_west head_west sabotage:0", 2, 0, 1),  # only 2 were really lost
    ("raid:3 raid:0 raid:0", "head_west", 5, 2, 2),  # no circling, no halving
]


@pytest.mark.parametrize(("first", "second", "start", "by_turn", "by_round"), ROUNDS)
def test_circle_scope(table, first, second, start, by_turn, by_round):
    for scope, expected in (("turn", by_turn), ("round", by_round)):
        position = table(progress=[start], circle_scope=scope, card_lockout=False).turn(first).turn(second)
        assert position.progress[0] == expected, scope


def test_circling_twice_halves_the_round_once(table):
    position = table(circle_scope="round", card_lockout=False)
    assert position.turn("circle_wagons raid:0 raid:0").turn("circle_wagons raid:0 raid:0").progress[0] == 1


def test_circling_ends_with_its_round(table):
    position = table(circle_scope="round", card_lockout=False).turn("circle_wagons sabotage:0").turn("get_supplies")
    assert position.turn("get_supplies").turn("get_supplies raid:0 raid:0").progress[0] == 1


def test_measures(table):
    position = table(players=6, supplies=[0]).turn("block_raid raid:0 raid:0 convoy:4 convoy:3 circle_wagons")
    expected = {
        d.PLAYED[d.Play.RAID]: 2,
        d.PLAYED[d.Play.SABOTAGE]: 0,
        d.CONVOYS_RETURNED: 2,
        d.RAIDS_JOINED: 2,
        d.ATTACKS_FOILED: 2,
        d.IDLE_DEFENCES: 1,
        d.PROGRESS_LOST: 1,
        d.OUT_OF_SUPPLIES: 1,
    }
    assert {measure: position.tallied(measure) for measure in expected} == expected
