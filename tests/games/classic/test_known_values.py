"""The classic games against exact results, and the intervals against their stated coverage."""

import numpy as np
import pytest

import balance as bl
from balance import stats
from balance.engine.job import Job, Player
from balance.engine.linking import Linker
from balance.engine.loading import load_game
from balance.engine.ruleset import RuleSet
from balance.engine.specs import AgentReader
from balance.engine.table import Table
from balance.engine.totals import Columns, Totals


@pytest.mark.parametrize(
    ("game", "agents", "exact"),
    [
        ("tic-tac-toe", "random", {"seat.0": 737 / 1260, "seat.1": 363 / 1260, "no_winner": 160 / 1260}),
        ("pig", "hold(at=20)", {"seat.0": 0.534698}),
        ("kuhn-poker", "random", {"score.seat.0": 1 / 8, "utility.seat.0": 1 / 8}),
        ("kuhn-poker", "heuristic", {"score.seat.0": -1 / 18}),
        # Random takes prize v with chance (13 - v) / 13, and match with chance (v - 1) / 13: a margin of 28.
        ("goofspiel", "match,random", {"score.seat.0": 56, "score.seat.1": 28}),
    ],
)
def test_exact_values(game, agents, exact):
    result = bl.run(game, agents=agents, games=300_000, seating="fixed")
    for name, truth in exact.items():
        value, low, high = result.figure(name)
        assert abs(value - truth) < high - low < 0.011 * max(1, truth), name  # within four standard errors


@pytest.mark.parametrize(
    "reply", ["mixed(second_bet=1-0-1,second_call=0-1-1)", "mixed(second_bet=0-0-1,second_call=0-0-1)"]
)
def test_kuhn_equilibrium_leaves_the_second_seat_indifferent(reply):
    value, low, high = bl.run("kuhn-poker", agents=["heuristic", reply], games=300_000, seating="fixed").figure(
        "score.seat.0"
    )
    assert abs(value + 1 / 18) < high - low


def totals_by_seed(name, agents, deals, seating="fixed", rules=None):
    """The totals of 2,000 short runs. One table plays them all, since only its keys depend on the seed."""
    game = load_game(name)
    lineup, ruleset = [Player(bot) for bot in AgentReader(game).bots(agents)], RuleSet(game, rules)
    table = Table(Job(ruleset, lineup, 0, seating), Linker())
    columns = Columns(table.job)
    no_rows = np.zeros((0, columns.row_width), np.int64)
    for seed in range(2000):
        table.job = Job(ruleset, lineup, seed, seating)
        table._key_streams()
        sums = columns.zeros()
        table.play(range(deals), sums, no_rows)
        yield Totals(table.job, sums)


def coverage(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


def test_intervals_cover_a_rate_and_a_spread():
    runs = list(totals_by_seed("tic-tac-toe", "random", 500))
    assert 0.93 <= coverage((stats.rate(*run.ratio("seat.0")) for run in runs), 737 / 1260) <= 0.97
    assert coverage((stats.spread(*run.group("seat")) for run in runs), (737 - 363) / 1260) >= 0.93


def test_intervals_cover_a_mean_when_rotations_share_a_deal():
    """Two spellings of random play gain nothing from each other, and the first seat still gains 1/8."""
    runs = list(totals_by_seed("kuhn-poker", "random,mixed", 250, "rotate"))
    assert 0.93 <= coverage((stats.mean(*run.ratio("score.seat.0")) for run in runs), 1 / 8) <= 0.97
    assert 0.93 <= coverage((stats.mean(*run.ratio("score.agent.mixed")) for run in runs), 0) <= 0.97


def test_intervals_cover_the_spread_of_a_fair_game():
    runs = totals_by_seed("goofspiel", "random", 300, rules={"players": 4, "cards": 3})
    assert coverage((stats.spread(*run.group("seat")) for run in runs), 0) >= 0.93
