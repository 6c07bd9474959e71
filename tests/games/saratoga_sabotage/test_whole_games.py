from pathlib import Path

import numpy as np
import pytest

import balance as bl
from balance.games import saratoga_sabotage as ss
from balance.games.saratoga_sabotage.invariants import invariant


@pytest.mark.parametrize("seed", range(30))
def test_games_under_random_settings_hold_the_invariant_and_end(seed):
    rng = np.random.default_rng(seed)
    rules = {name: rule.sample(rng) for name, rule in ss.game.schema.rules.items()} | {"max_rounds": 6}
    agents = [str(name) for name in rng.choice([*ss.game.pool, *["random"] * 16], rules["players"])]
    position = bl.Position(ss.game, rules, agents=agents, seed=seed)
    for _ in range(6 * 4 * rules["players"]):
        position.play(position.choice())
        invariant(position.state, position.rules)
        if position.ending:
            break
    *_, second, first = sorted(position.state.score)
    plays_on = first == second and position.rules.tie_rule == ss.Tie.PLAY_ON
    assert position.ending == ("finished" if first >= rules["goal"] and not plays_on else "unfinished")


def test_golden_playthrough():
    text = bl.replay(ss.game, agents="heuristic,betrayer,raid-caller,saboteur", jit=False).text
    assert text.strip() == Path(__file__).with_name("golden.txt").read_text().strip()


def test_heuristic_clearly_beats_random():
    result = bl.run(ss.game, agents="heuristic,random,random,random", games=1000, threads=1)
    assert result.figure("agent.heuristic")[1] > 0.6


@pytest.mark.parametrize("talk", [True, False])
@pytest.mark.parametrize("players", [4, 5, 6])
def test_sensible_bots_finish_nearly_every_game(players, talk):
    for agents in (list(ss.game.pool), *ss.game.pool):
        result = bl.run(ss.game, rules={"players": players, "talk": talk}, agents=agents, games=60, threads=1)
        assert result.figure("unfinished")[0] < 0.02, agents
