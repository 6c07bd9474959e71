"""Single fights with scripted dice."""

from pathlib import Path

import numpy as np
import pytest

import balance as bl
from balance.games.wasteland_combat import DICE, RUN, STAY, game


def fight(*faces, agents="random", **rules):
    """The attacker's dice come first in each throw."""
    return bl.Position(game, rules, agents=agents, script={DICE: [face - 1 for face in faces]})


@pytest.mark.parametrize(
    ("faces", "rules", "left"),
    [
        ((1, 6, 2, 5, 4, 5), {}, [6, 4]),
        ((1, 5, 2, 4, 4, 5), {}, [4, 6]),  # ties kill attackers
        ((5, 4, 1, 5, 3, 2), {"ground": "open"}, [4, 4]),  # a tie kills one of each
        ((6, 5, 5), {"attackers": 2, "defenders": 1}, [2, 0]),  # no more dice than survivors
        ((5, 4, 1, 1, 5, 4), {"attacker_weapons": 1}, [5, 5]),  # the highest die first
        ((4, 4, 1, 1, 5, 4), {"attacker_weapons": 4}, [5, 5]),  # spread over the unpaired dice too
        ((5, 3, 1, 1, 6, 4), {"attacker_weapons": 5}, [5, 5]),
        ((6, 6, 1, 1, 6, 6), {"attacker_weapons": 2}, [6, 4]),  # a die may exceed 6
        ((6, 1, 1, 1, 4), {"defenders": 1, "defender_weapons": 5}, [6, 0]),  # one weapon a survivor
        ((6, 5, 1, 1, 5, 4), {"watchtower": "defender"}, [5, 5]),
        ((5, 4, 1, 1, 5, 4), {"watchtower": "attacker"}, [5, 5]),
        ((6, 6, 6, 5, 5, 5), {"attack_dice": 3, "defence_dice": 3}, [6, 3]),
        ((6, 5), {"ground": "open", "open_dice": 1}, [6, 5]),
    ],
)
def test_a_throw(faces, rules, left):
    assert list(fight(*faces, **rules).state.score[:2]) == left


def test_weapons_outlive_their_bearers():
    position = fight(6, 6, 1, 1, 6, 1, 6, 1, 1, 4, attackers=4, defenders=2, defender_weapons=2)
    assert list(position.state.force) == [3, 1]
    position.play(STAY)
    assert list(position.state.force) == [2, 1]  # 4 + 2 ties with the 6


@pytest.mark.parametrize(("face", "flee_below", "left"), [(1, 2, 3), (2, 2, 4), (3, 4, 1), (6, 7, 0)])
def test_flight_costs_the_die_on_a_low_roll_and_gives_up_the_field(face, flee_below, left):
    position = fight(1, 1, 1, 1, 6, 6, face, flee_below=flee_below)
    position.play(RUN)
    assert (position.state.score[0], position.shares, position.ending) == (left, [0, 1], "flight")


@pytest.mark.parametrize(("ground", "asked", "throws"), [("base", 0, 2), ("building", 1, 1), ("open", 1, 1)])
def test_only_the_defenders_of_a_base_cannot_flee(ground, asked, throws):
    position = fight(ground=ground, attackers=20, defenders=20)
    position.play(STAY)
    assert (position.seat, position.state.length) == (asked, throws)


def test_without_retreat_nobody_is_asked():
    assert fight(retreat=False).ending == "wiped_out"


def test_if_both_die_nobody_wins():
    position = fight(3, 3, attackers=1, defenders=1, ground="open")
    assert (position.shares, position.ending) == ([0, 0], "all_dead")


@pytest.mark.parametrize(
    ("agent", "attackers", "move"),
    [("heuristic", 3, STAY), ("cautious", 7, RUN), ("cautious", 8, STAY), ("stubborn", 3, RUN), ("coward", 20, RUN)],
)
def test_when_the_bots_flee(agent, attackers, move):
    assert fight(*[1] * min(attackers, 4), 6, 6, agents=agent, attackers=attackers).choice() == move


def test_any_fight_ends_and_keeps_count():
    rng = np.random.default_rng(0)
    for seed in range(40):
        position = bl.Position(game, {name: rule.sample(rng) for name, rule in game.schema.rules.items()}, seed=seed)
        while position.decision:
            game.hooks["invariant"](position.state, position.rules)
            position.play(position.choice())
        assert position.ending in ("wiped_out", "flight", "all_dead")


def test_the_golden_playthrough():
    rules = {"ground": "open", "attacker_weapons": 1, "watchtower": "defender", "attackers": 9, "defenders": 9}
    text = bl.replay(game, rules=rules, agents="cautious,cautious", seed=3, jit=False).text
    assert text.strip() == Path(__file__).with_name("golden.txt").read_text().strip()
