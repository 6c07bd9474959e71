"""Symmetric games whose equilibria are known."""

import itertools
import math

import numpy as np
import pytest

from balance import stats
from balance.errors import BadInput

BIASED = [[0, -1, 2], [1, 0, -3], [-2, 3, 0]]  # its equilibrium is (3, 2, 1) / 6


def solve(payoff, strategies, players, noise=0.0, seed=0, replicates=40, buckets=64):
    """`payoff(mine, the others')`, measured with noise."""
    tables = stats.all_tables(strategies, players)[::-1]
    utility, seats = np.zeros((2, buckets, len(tables), strategies))
    for row, table in enumerate(tables):
        for seat, mine in enumerate(table):
            utility[:, row, mine] += payoff(mine, table[:seat] + table[seat + 1 :])
            seats[:, row, mine] += 1
    utility += np.random.default_rng(seed).normal(0, noise, utility.shape)
    return stats.equilibrium(tables, utility, seats, replicates=replicates)


def matrix(rows, **options):
    return solve(lambda mine, others: rows[mine][others[0]], len(rows), 2, **options)


def shares(found):
    return [share.value for share in found.mix]


@pytest.mark.parametrize(
    ("rows", "mix"),
    [
        ([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], [1 / 3] * 3),
        (BIASED, [3 / 6, 2 / 6, 1 / 6]),
        (np.multiply(BIASED, 0.001) + 0.5, [3 / 6, 2 / 6, 1 / 6]),
        ([[-1, 2], [0, 1]], [0.5, 0.5]),  # hawk and dove
        ([[0, 0, 1], [1, 0, 0], [0, 2, 0]], [0.4, 0.2, 0.4]),  # a cycle that is not zero-sum
        ([[7]], [1]),
    ],
)
def test_two_player_games(rows, mix):
    found = matrix(rows)
    assert shares(found) == pytest.approx(mix, abs=1e-7)
    assert found.gain.high < 1e-7
    assert found.others == ()


def test_a_dominant_strategy_takes_all_and_the_rest_lose():
    found = matrix([[0, -1, -2], [1, 0, 1], [2, -1, 0]], noise=0.2)
    assert found.mix == ((0, 0, 0), (1, 1, 1), (0, 0, 0))
    assert [advantage.sign for advantage in found.advantages] == [-1, 0, -1]
    assert found.gain == (0, 0, 0)


def test_four_players_in_the_volunteers_dilemma():
    # Volunteering costs 1/8 of the prize that all get if anyone does: (1 - p)³ = 1/8.
    found = solve(lambda mine, others: 7 / 8 if mine else float(any(others)), 2, 4)
    assert shares(found) == pytest.approx([0.5, 0.5])


def test_three_players_choosing_the_lowest_unique_number():
    found = solve(
        lambda mine, others: float(mine not in others and (mine < min(others) or len(set(others)) == 1)), 3, 3
    )
    assert shares(found) == pytest.approx([2 * math.sqrt(3) - 3, 2 - math.sqrt(3), 2 - math.sqrt(3)])


def test_no_deviation_gains_in_random_four_player_games():
    rng = np.random.default_rng(0)
    for _ in range(5):
        payoffs = {others: rng.random(5) for others in stats.all_tables(5, 3)}
        mix = np.array(shares(solve(lambda mine, others, p=payoffs: p[others][mine], 5, 4, replicates=2)))
        fields = itertools.product(range(5), repeat=3)
        utilities = sum(mix[list(others)].prod() * payoffs[tuple(sorted(others))] for others in fields)
        assert utilities.max() - utilities @ mix < 1e-8


def test_further_equilibria_are_reported():
    found = matrix([[2, 0], [0, 1]])
    everything = sorted([shares(found)[0], *(other[0] for other in found.others)])
    assert everything == pytest.approx([0, 1 / 3, 1])


def test_twins_cannot_be_told_apart():
    found = matrix([[0, 0], [0, 0]], noise=1, replicates=200)
    assert [(share.low, share.high) for share in found.mix] == [(0, 1), (0, 1)]
    assert shares(matrix([[0.1, 0.1], [0.1, 0.1]])) == pytest.approx([0.5, 0.5])


def test_intervals_cover_the_true_mix_and_the_true_gain():
    covered, bounded = [], []
    for seed in range(50):
        found = matrix(BIASED, noise=0.5, seed=seed, replicates=79)
        covered += [e.low <= x <= e.high < e.low + 0.1 for e, x in zip(found.mix, [3 / 6, 2 / 6, 1 / 6], strict=True)]
        bounded.append(max(np.dot(BIASED, shares(found))) <= found.gain.high)
    assert np.mean(covered) >= 0.9
    assert np.mean(bounded) >= 0.9


def test_one_bucket_gives_a_mix_without_bounds():
    assert matrix(BIASED, buckets=1).mix[0].json() == {"value": pytest.approx(0.5), "low": None, "high": None}


def test_missing_tables_and_payoffs_are_refused():
    with pytest.raises(BadInput, match="every table of"):
        stats.equilibrium([(0, 0), (1, 1)], np.ones((64, 2, 2)), np.ones((64, 2, 2)))
    with pytest.raises(BadInput, match="more games"):
        stats.equilibrium(stats.all_tables(2, 2), np.zeros((64, 3, 2)), np.zeros((64, 3, 2)))
