"""Statistics over totals kept in buckets of deals. Knows no game; docs/statistics.md gives the methods."""

from balance.stats.estimate import Estimate
from balance.stats.intervals import difference, jackknife, mean, rate
from balance.stats.spreads import spread, spread_difference

__all__ = ["Estimate", "difference", "jackknife", "mean", "rate", "spread", "spread_difference"]
