"""Browne's skill trace: how much a game keeps rewarding more thought."""

import itertools

import numpy as np
from numpy.typing import ArrayLike

from balance.errors import BadInput
from balance.stats.estimate import Estimate, Floats, tail_of, unbounded
from balance.stats.intervals import ratios
from balance.stats.spreads import rate_margins

MAX_RUNGS = 16


def skill_trace(wins: ArrayLike, trials: ArrayLike, players: int, *, level: float = 0.95) -> Estimate:
    """The trace, from the `wins[B, R]` of one bot among bots with half its budget, at each of R rungs.

    A rung's utility is (n × win share − 1)/(n − 1). With A their mean, each floored at 0, and y their
    least-squares line at the next rung, clipped to 0-1, the trace is y + (1 − y)A.
    """
    tail = tail_of(level) / 2  # shared by y and A: the trace rises with both
    found = ratios(wins, trials)
    rungs = len(found.values)
    if players < 2 or not 1 <= rungs <= MAX_RUNGS:
        raise BadInput(f"A skill trace needs two players or more, and 1 to {MAX_RUNGS} rungs.")
    if not np.isfinite(found.values).all():
        return unbounded()
    utilities, covariance = (players * found.values - 1) / (players - 1), found.errors.T @ found.errors

    def margin(weights: Floats, chance: float) -> Floats:
        variance = ((weights @ covariance) * weights).sum(axis=1)
        counts = np.where(weights.any(axis=1), found.counts.min(), np.inf)
        freedom = np.full(len(weights), found.freedom.min())
        return rate_margins(variance, counts, freedom, chance) * players / (players - 1)

    places = np.arange(rungs) - (rungs - 1) / 2
    line = (1 / rungs + places * (rungs + 1) / 2 / (places @ places or 1))[None]
    # A floored mean is the largest sum over any subset of the rungs.
    subsets = np.array(list(itertools.product([0, 1 / rungs], repeat=rungs)))
    ahead, sums = line @ utilities, subsets @ utilities
    value = _trace(ahead, sums)
    if found.freedom.min() < 1:
        return unbounded(value)
    low = _trace(ahead - margin(line, tail), sums - margin(subsets, tail / (len(subsets) - 1)))
    return Estimate(value, low, _trace(ahead + margin(line, tail), sums + margin(subsets, tail)))


def _trace(ahead: Floats, sums: Floats) -> float:
    y, area = np.clip([ahead[0], sums.max()], 0, 1)
    return float(y + (1 - y) * area)
