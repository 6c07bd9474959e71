"""Sobol' indices, shares of luck and the skill trace, on functions whose answers are known."""

import math

import numpy as np
import pytest

from balance import stats
from balance.errors import BadInput

# Ishigami's function: the variance of x alone, of y alone, and of x with z.
X, Y, XZ = (1 + 0.1 * math.pi**4 / 5) ** 2 / 2, 49 / 8, 0.01 * math.pi**8 * 8 / 225
FIRST_AND_TOTAL = np.array([X, X + XZ, Y, Y, 0, XZ]) / (X + Y + XZ)


def ishigami(blocks, noise, seed):
    x, y, z = np.moveaxis((2 * stats.sobol_design(3, blocks, seed) - 1) * math.pi, 2, 0)
    truth = 100 + np.sin(x) * (1 + 0.1 * z**4) + 7 * np.sin(y) ** 2
    return stats.sobol_indices(*np.random.default_rng(seed).normal(truth, noise, (2, *truth.shape)))


def test_ishigami_under_noise_as_large_as_its_effect():
    found = ishigami(32_768, math.sqrt(2 * (X + Y + XZ)), 0)
    assert [e.value for share in found.factors for e in share] == pytest.approx(FIRST_AND_TOTAL, abs=0.05)
    assert found.noise.value == pytest.approx(0.5, abs=0.02)
    assert found.variance.value == pytest.approx(X + Y + XZ, rel=0.03)


def test_intervals_cover_ishigamis_indices():
    found = np.array([np.reshape(ishigami(128, 2, seed).factors, (6, 3)) for seed in range(150)])
    low, high = found[:, :, 1], found[:, :, 2]
    assert np.mean((low <= FIRST_AND_TOTAL) & (high >= FIRST_AND_TOTAL), axis=0).min() >= 0.93
    assert np.mean(high - low) < 0.5


def test_noise_alone_has_no_indices():
    found = stats.sobol_indices(*np.random.default_rng(0).normal(size=(2, 256, 4)))
    assert found.variance.sign == 0
    assert np.isnan(found.factors).all()
    assert found.noise.high == 1
    assert np.isnan(stats.sobol_indices(*np.full((2, 64, 4), 0.1)).factors).all()


def test_a_design_swaps_one_factor_at_a_time():
    design = stats.sobol_design(8, 100)
    assert design.shape == (128, 10, 8)
    assert np.all((design[:, 2:] != design[:, :1]) == np.eye(8))
    assert np.all((design[:, 2:] == design[:, 1:2]) == np.eye(8))
    assert np.all(design == stats.sobol_design(8, 128))
    with pytest.raises(BadInput, match="1 to 8"):
        stats.sobol_design(9, 100)


LADDERS = [
    (2, [0.5, 0.5, 0.5], 0),
    (4, [1, 1], 1),
    (4, [0.625], 0.75),  # utility 0.5, so y = A = 0.5
    (2, [0.9, 0.8, 0.7], 0.68),  # utilities 0.8, 0.6, 0.4: y = 0.2 and A = 0.6
    (2, [0.8, 0.6, 0.4], 0.8 / 3),  # 0.6, 0.2, -0.2: y = 0 and A = 0.8 / 3
]


@pytest.mark.parametrize(("players", "chances", "trace"), LADDERS)
def test_skill_trace(players, chances, trace):
    n, rng = np.full((64, 1), 50), np.random.default_rng(0)
    assert stats.skill_trace(n * chances, n, players).value == pytest.approx(trace)
    found = [stats.skill_trace(rng.binomial(n, chances), n, players) for _ in range(100)]
    assert np.mean([e.low <= trace <= e.high and 0 < e.high - e.low < 0.2 for e in found]) >= 0.93


def test_a_rung_without_games_leaves_the_trace_undefined():
    trials = np.tile([10, 0], (64, 1))
    assert math.isnan(stats.skill_trace(trials / 2, trials, 2).value)
