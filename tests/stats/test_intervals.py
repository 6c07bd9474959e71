"""Intervals against textbook formulas, and at their edges."""

import json
import math

import numpy as np
import pytest

from balance import stats
from balance.errors import BadInput

NONE, TENS = np.zeros(64), np.full(64, 10)
ONE_BUCKET = np.eye(64)[3]


def test_sign_and_json():
    signs = [stats.Estimate(*e).sign for e in [(2, 1, 3), (-2, -3, -1), (1, 0, 2), (1, math.nan, math.nan)]]
    assert signs == [1, -1, 0, 0]
    text = json.dumps(stats.Estimate(1, math.nan, math.inf).json())
    assert text == '{"value": 1.0, "low": null, "high": null}'


def test_one_game_per_bucket_gives_students_interval():
    total, count = [1, 2, 3, 4, 5, 0, 0], [1, 1, 1, 1, 1, 0, 0]
    margin = 2.776445 * math.sqrt(2.5 / 5)
    assert stats.mean(total, count) == pytest.approx((3, 3 - margin, 3 + margin))
    assert stats.jackknife(lambda t, c: t / c, total, count) == pytest.approx((3, 3 - margin, 3 + margin))
    assert stats.mean(total, count, level=0.99).high == pytest.approx(3 + 4.604095 * math.sqrt(0.5))


def test_no_games_are_undefined_and_one_bucket_has_no_bounds():
    for count, value in [(NONE, None), (ONE_BUCKET, 0.5)]:
        wins = np.outer(count, [0.75, 0.25])
        found = [
            stats.mean(count / 2, count),
            stats.rate(count / 2, count),
            stats.difference(TENS, TENS, count / 2, count),
            stats.jackknife(lambda a, b: float(a) / float(b), count / 2, count),
            stats.spread(wins, count),
            stats.spread_difference(wins, count, np.ones((64, 2)), TENS),
        ]
        assert [e.json() for e in found] == [{"value": value, "low": None, "high": None}] * 6


def test_none_or_all_of_n_get_binomial_bounds():
    bound = 1 - 0.025 ** (1 / 640)
    assert stats.rate(NONE, TENS) == pytest.approx((0, 0, bound))
    assert stats.rate(TENS, TENS) == pytest.approx((1, 1 - bound, 1))
    assert stats.rate(NONE, 4 * TENS, deals=640) == pytest.approx((0, 0, bound))


@pytest.mark.parametrize("seats", [3, 4, 7])
def test_a_constant_rate_is_held_narrowly(seats):
    games = np.arange(100, 164)
    found = stats.rate(games, seats * games)
    assert found.low < 1 / seats < found.high < found.low + 0.0003


def test_equal_samples_differ_by_nothing_but_rates_keep_a_margin():
    wins = np.arange(64) % 7
    assert stats.difference(wins, TENS, wins, TENS) == (0, 0, 0)
    bound = 1 - 0.025 ** (1 / 640)
    assert stats.difference(wins, TENS, wins, TENS, rates=True) == pytest.approx((0, -bound, bound))
    assert stats.difference(wins, TENS, wins, TENS, paired=False).high > 0.05
    assert stats.difference(np.full(64, 0.1), TENS, np.full(64, 0.3), 3 * TENS).sign == 0


def test_spread_skips_groups_without_trials():
    trials = np.outer(TENS, [1, 0, 1])
    assert stats.spread(trials * [0.5, 0, 0.2], trials).value == pytest.approx(0.3)
    assert stats.spread(trials[:, :2] / 2, trials[:, :2]) == (0, 0, 0)


def test_a_group_seen_once_leaves_the_top_of_a_spread_open():
    trials = np.column_stack([TENS, TENS, ONE_BUCKET])
    found = stats.spread(trials * [0.5, 0.2, 1], trials)
    assert 0.28 < found.low < 0.3
    assert (found.value, found.high) == pytest.approx((0.8, 1))


def test_pairing_shows_a_change_of_spread_that_independent_samples_cannot():
    n = np.full(64, 200)
    a = np.random.default_rng(0).multinomial(n, [0.4, 0.3, 0.2, 0.1])
    b = a + np.array([-1, 0, 0, 1])
    assert stats.spread_difference(a, n, b, n).value == pytest.approx(0.01)
    assert stats.spread_difference(a, n, b, n).sign == 1
    assert stats.spread_difference(b, n, a, n).sign == -1
    assert stats.spread_difference(a, n, b, n, paired=False).sign == 0


def test_ragged_data_keeps_every_interval_in_order_and_in_range():
    rng = np.random.default_rng(0)
    for _ in range(200):
        trials = rng.poisson(10 ** rng.uniform(-2, 1, 6), (2, 64, 6))
        wins = rng.binomial(2 * trials, rng.choice([0, 0.01, 0.5, 1], 6)) / 2
        for least, found in [
            (0, stats.rate(wins[0, :, 0], trials[0, :, 0])),
            (0, stats.spread(wins[0], trials[0])),
            (-1, stats.difference(wins[0, :, 0], trials[0, :, 0], wins[1, :, 1], trials[1, :, 1], True)),
            (-1, stats.spread_difference(wins[0], trials[0], wins[1, :, :3], trials[1, :, :3])),
        ]:
            assert math.isnan(found.low) or least <= found.low <= found.value <= found.high <= 1


def test_a_level_is_a_fraction():
    with pytest.raises(BadInput, match="between 0 and 1"):
        stats.mean(TENS, TENS, level=95)
