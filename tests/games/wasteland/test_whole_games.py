"""Whole games: the books balance, a playthrough stays as it is, and the stock bots use the whole game."""

from pathlib import Path

import numpy as np
import pytest

import balance as bl
from balance.games.wasteland import declarations as d, game, invariants, tables as t

STRATEGIES = [
    "heuristic",
    "scavenger",
    "gatherer",
    "builder",
    "grower",
    "trader",
    "raider",
    "settler",
    "overgrower",
    "buyer",
]


def random_position(seed):
    """Odd seeds also draw every cell of the tables. Games are kept short, since they run as plain Python."""
    rng = np.random.default_rng(seed)
    while True:
        rules = {name: rule.sample(rng) for name, rule in game.schema.rules.items() if seed % 2 or "." not in name}
        rules |= {"max_rounds": 4, "start_survivors": min(rules["start_survivors"], 12), "points_to_win": 100}
        agents = list(rng.choice([*STRATEGIES, *["random"] * 10], rules["players"]))
        try:
            return bl.Position(game, rules, agents=agents, seed=seed)
        except bl.BadInput:
            continue


@pytest.mark.parametrize("seed", range(10))
def test_every_survivor_and_resource_is_accounted_for(seed):
    position = random_position(seed)
    state, total = position.state, lambda *measures: sum(map(position.tallied, measures))
    survivors, stock = state.survivors.sum(), state.stock.sum()
    while position.decision:
        position.play(position.choice())
        invariants.check(state, position.rules)
        deaths = total(d.STARVED, d.UNTREATED, d.CRUSHED, d.SLAIN)
        assert state.survivors.sum() == survivors + total(d.RECRUITED, d.WELCOMED) - deaths
        gains = total(d.SCAVENGED, d.GATHERED, d.PRODUCED, d.EVENT_GAINS)
        assert state.stock.sum() == stock + gains - total(d.CONSUMED, d.SPENT)
    assert position.ending != "unfinished"
    assert total(d.POINTS_FROM_SURVIVORS, d.POINTS_FROM_BUYING) == state.score.sum()


def test_the_golden_playthrough():
    rules = {"players": 3, "max_rounds": 6, "map": "GGWWVBBB/GBWSVBBB/GGRAVBWM/BBBLVBGG/BBBBVBWB/BWGBBBBB"}
    text = bl.replay(game, rules=rules, agents="heuristic,raider(raid_from=0),trader", seed=2, jit=False).text
    assert text.strip() == Path(__file__).with_name("golden.txt").read_text().strip()


def test_heuristic_beats_random():
    result = bl.run(game, agents="heuristic,random,random,random", games=200, seed=1)
    assert result.figure("agent.heuristic")[1] > 0.8


def test_the_veteran_beats_heuristic():
    result = bl.run(game, agents="veteran,heuristic,heuristic,heuristic", games=400, seed=1)
    assert result.figure("agent.veteran").low > 0.25


def test_a_mixed_table_uses_every_activity_and_building_and_always_ends():
    agents = "scavenger,gatherer,builder,grower,trader,raider"
    result = bl.run(game, rules={"players": 6}, agents=agents, games=600, seed=1)
    used = ["resources_scavenged", "resources_gathered", "recruited", "moves", "fights", "captured", "destroyed"]
    used += ["trades", "rentals", "peeks", "bridges", "points_from_buying", *(f"built_{name}" for name in t.BUILDINGS)]
    assert [name for name in used if result.figure(name)[0] == 0] == []
    assert result.figure("unfinished")[0] == 0
