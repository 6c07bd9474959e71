import pytest

import balance as bl
from balance.games.fighting_chance import WALL

SHORT_GAME = {"calm_events": 1, "swap_events": 0, "aid_events": 0, "plague_events": 0, "revive_events": 0}


@pytest.mark.parametrize(
    ("agent", "hand", "rules", "move"),
    [
        ("heuristic", "sm", {}, "attack:monk"),
        ("heuristic", "s", {}, "pass"),
        ("heuristic", "s", SHORT_GAME, "attack:soldier"),
        ("heuristic+aggressor", "s", {}, "attack:soldier"),
        ("heuristic+hold-back", "sm", {}, "pass"),
        ("heuristic+hold-back", "sm", SHORT_GAME, "attack:monk"),
        ("heuristic", "fsw", {"bluffing": True}, "soldier"),
        ("heuristic(guard=4)", "fsw", {"bluffing": True}, "wall"),
        ("heuristic+hold-back", "fsw", {"bluffing": True}, "wall"),
        ("heuristic+bluffer(rate=1)", "fs", {"bluffing": True}, "food"),
        ("heuristic+bluffer(rate=0)", "fs", {"bluffing": True}, "soldier"),
        ("heuristic", "f", {"draft": 3, "draws": "fsw"}, "food"),
        ("heuristic+drafter", "f", {"draft": 3, "draws": "fsw"}, "soldier"),
        ("heuristic+drafter", "", {"draft": 3, "draws": "fsm"}, "food"),
        ("heuristic", "s", {"open_events": True, "events": "swap"}, "attack:soldier"),
        ("heuristic", "s", {"events": "swap"}, "pass"),
        ("heuristic", "m", {"events": "plague"}, "attack:monk"),
        ("heuristic", "m", {"open_events": True, "events": "plague"}, "pass"),
        ("heuristic", "m", {"open_events": True, "events": "aid"}, "pass"),
        ("heuristic", "m", {"open_events": True, "events": "calm"}, "attack:monk"),
    ],
)
def test_first_moves(table, says, agent, hand, rules, move):
    position = table(hand, "w", "w", civilians=[4, 5, 4], agents=agent, **rules)
    assert says(position, position.choice()) == move


@pytest.mark.parametrize(
    ("agent", "targets"),
    [
        ("leader", {1, 2}),
        ("weakest", {3}),
        ("heuristic", {2}),
        ("leader+random-target", {1, 2, 3}),
        ("weakest+revenge", {3}),
    ],
)
def test_targets(table, play, agent, targets):
    position = table("s", "w", "", "", civilians=[4, 5, 5, 2], agents=agent)
    position.state.known[1, WALL] = 1
    play(position, "attack:soldier")
    assert {position.choice() for _ in range(40)} == targets


def test_revenge_is_on_the_latest_attacker(table, play):
    position = table("s", "s", "s", "s", civilians=[6, 2, 4, 4], agents="leader+revenge")
    assert play(position, "attack:soldier 3 attack:soldier 3 pass attack:soldier").choice() == 1


@pytest.mark.parametrize(
    ("agent", "people", "move"), [("heuristic", 4, "use"), ("wall-saver", 4, "keep"), ("wall-saver", 2, "use")]
)
def test_blocks(table, play, says, agent, people, move):
    position = play(table("s", "w", civilians=[4, people], agents=agent, wall_optional=True), "attack:soldier 1")
    assert says(position, position.choice()) == move


def test_heuristic_swaps_for_the_best_hand(table, play):
    assert play(table("w", "w", "ffw", events="swap", agents="heuristic"), "pass pass pass").choice() == 2


def test_heuristic_clearly_beats_random():
    result = bl.run("fighting-chance", agents="heuristic,random,random,random", games=20_000, threads=1)
    assert result.figure("agent.heuristic")[1] > 0.28
