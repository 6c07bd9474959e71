"""How often intervals hold the exact answer, on synthetic outcomes."""

import numpy as np
import pytest

from balance import stats

SEEDS = 2000


def sizes(deals):
    """Deals per bucket."""
    return np.bincount(np.arange(deals) % 64, minlength=64)


def coverage(truth, draw, seeds=SEEDS):
    rng = np.random.default_rng(0)
    return np.mean([e.low <= truth <= e.high for e in (draw(rng) for _ in range(seeds))])


@pytest.mark.parametrize(("deals", "chance"), [(30, 0.4), (100, 0.25), (1000, 0.5), (1000, 0.02), (100_000, 0.0002)])
def test_rate_of_independent_games(deals, chance):
    n = sizes(deals)
    assert 0.93 <= coverage(chance, lambda rng: stats.rate(rng.binomial(n, chance), n)) <= 0.97


@pytest.mark.parametrize("expected", [0.17, 1, 4])
def test_rate_of_a_very_rare_event(expected):
    n, chance = sizes(1000), expected / 1000
    assert coverage(chance, lambda rng: stats.rate(rng.binomial(n, chance), n), 500) >= 0.95


@pytest.mark.parametrize(
    ("deals", "wins_per_deal"),
    [
        (100, [0.6, 0.05, 0.05, 0.05, 0.25]),  # the deal decides, so rotations agree
        (1000, [0.05, 0.85, 0.1, 0, 0]),  # the seat decides, so rotations cancel
    ],
)
def test_rate_over_rotations_of_one_deal(deals, wins_per_deal):
    n, wins = sizes(deals), np.arange(5)
    covered = coverage(
        wins @ wins_per_deal / 4, lambda rng: stats.rate(rng.multinomial(n, wins_per_deal) @ wins, 4 * n)
    )
    assert 0.93 <= covered <= 0.97


def test_rate_of_a_group_missing_from_most_buckets():
    def draw(rng):
        trials = rng.binomial(sizes(1000), 0.04)
        return stats.rate(rng.binomial(trials, 0.3), trials)

    assert 0.93 <= coverage(0.3, draw) <= 0.97


@pytest.mark.parametrize("deals", [100, 1000])
def test_mean_of_a_skewed_length(deals):
    n = sizes(deals)
    assert 0.93 <= coverage(6, lambda rng: stats.mean(rng.gamma(2 * n, 3), n)) <= 0.97


@pytest.mark.parametrize(
    ("deals", "only_a", "only_b", "most"),
    [(100, 0.2, 0.1, 0.97), (1000, 0.05, 0.03, 0.97), (1000, 0.007, 0, 1)],
)
def test_paired_difference_of_rates(deals, only_a, only_b, most):
    n = sizes(deals)

    def draw(rng):
        a, b, both, _ = rng.multinomial(n, [only_a, only_b, 0.3, 0.7 - only_a - only_b]).T
        return stats.difference(a + both, n, b + both, n, rates=True)

    assert 0.93 <= coverage(only_a - only_b, draw) <= most


def test_difference_of_independent_means():
    n, m = sizes(20), sizes(1000)
    covered = coverage(2, lambda rng: stats.difference(rng.poisson(7 * n), n, rng.poisson(5 * m), m, paired=False))
    assert 0.93 <= covered <= 0.97


@pytest.mark.parametrize(
    ("deals", "chances"),
    [
        (100, [0.5, 0.5]),
        (100, [0.4, 0.3, 0.2, 0.1]),
        (1000, [0.25] * 4),
        (1000, [0.55, 0.448, 0.002]),
    ],
)
def test_spread_over_seats(deals, chances):
    n = sizes(deals)
    assert coverage(np.ptp(chances), lambda rng: stats.spread(rng.multinomial(n, chances), n)) >= 0.93


def test_spread_of_a_fair_grouping_with_rare_groups():
    def draw(rng):
        trials = rng.multinomial(sizes(1000), [0.6, 0.37, 0.02, 0.007, 0.003])
        return stats.spread(rng.binomial(trials, 0.25), trials)

    assert coverage(0, draw) >= 0.93


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize(
    ("a", "b"),
    [([0.6, 0.4], [0.45, 0.55]), ([1 / 6] * 6, [0.4, 0.35, 0.25]), ([0.26, 0.25, 0.25, 0.24], [0.25] * 4)],
)
def test_difference_of_spreads(a, b, paired):
    n = sizes(1000)
    # One uniform number per deal picks both winners: cut [0, 1] wherever either winner changes.
    cuts = np.unique(np.concatenate([[0], np.cumsum(a), np.cumsum(b)]).round(9))
    winner_a, winner_b = (np.eye(len(p))[np.searchsorted(np.cumsum(p), cuts[:-1] + 1e-6)] for p in (a, b))

    def draw(rng):
        first = rng.multinomial(n, np.diff(cuts))
        second = first if paired else rng.multinomial(n, np.diff(cuts))
        return stats.spread_difference(first @ winner_a, n, second @ winner_b, n, paired)

    assert coverage(np.ptp(a) - np.ptp(b), draw, 200) >= 0.93
