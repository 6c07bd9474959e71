"""A figure as some games measured it: its interval at any level, and its difference from another."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from balance import stats
from balance.analysis.luck import Luck
from balance.engine.limits import BUCKETS
from balance.engine.totals import Totals
from balance.results.figure import CHALLENGER, Figure
from balance.results.record import UNKNOWN
from balance.stats import Estimate
from balance.stats.estimate import Floats, quantile, tail_of
from balance.stats.summary import Kind

AGENT_GAP = Figure.named("spread.agent")
NEVER_NEGATIVE = ("length", "lead_changes", "drama")


def shared_level(claims: int, risk: float = 0.05) -> float:
    """The level at which some claims share the `risk` that any of them is false."""
    return 1 - risk / max(claims, 1)


class Reading:
    @property
    def groups(self) -> int:
        """How many of a spread's groups arose."""
        return 0

    def estimate(self, level: float = 0.95) -> Estimate:
        raise NotImplementedError

    def minus(self, other: "Reading", level: float = 0.95) -> Estimate:
        """Where no finer method applies, the two intervals share the error."""
        a, b = (side.estimate((1 + level) / 2) for side in (self, other))
        return Estimate(a.value - b.value, a.low - b.high, a.high - b.low)

    def unbiased(self) -> float:
        """Its value, without a spread's upward bias."""
        return self.estimate().value

    def summary(self, games: int) -> stats.Summary:
        """What a gate keeps of it."""
        value, low, high = self.estimate()
        error, freedom = max(value - low, high - value) / quantile(0.025, BUCKETS - 1), np.array([BUCKETS - 1])
        means, covariance = np.array([value]), np.array([[error**2]])
        return stats.Summary("mean", games, ("0",), means, covariance, np.array([games]), freedom)


@dataclass(frozen=True)
class Interval(Reading):
    """A figure known only by its interval at each level."""

    at: Callable[[float], Estimate]

    def estimate(self, level: float = 0.95) -> Estimate:
        return self.at(level)


UNDEFINED = Interval(lambda level: UNKNOWN)


@dataclass(frozen=True)
class Ratio(Reading):
    """One sum over another, by bucket of deals. A spread's have a column for each of its group's `labels`."""

    kind: Kind
    top: Floats
    bottom: Floats
    seed: int | None = None
    deals: int | None = None
    possible: tuple[float, float] = (-math.inf, math.inf)  # the range that a mean can't leave
    group: str = ""
    labels: Sequence[str] | None = None

    @property
    def groups(self) -> int:
        return int(np.count_nonzero(self.bottom.sum(axis=0)))

    def estimate(self, level: float = 0.95) -> Estimate:
        if self.kind == "spread":
            return stats.spread(self.top, self.bottom, level=level)
        if self.kind == "rate":
            return stats.rate(self.top, self.bottom, deals=self.deals, level=level)
        value, low, high = stats.mean(self.top, self.bottom, level=level)
        return Estimate(value, max(low, self.possible[0]), min(high, self.possible[1]))

    def minus(self, other: Reading, level: float = 0.95) -> Estimate:
        """Paired by deal, if the two share a seed."""
        if not isinstance(other, Ratio) or (self.group, len(self.top)) != (other.group, len(other.top)):
            return super().minus(other, level)
        sums, paired = (self.top, self.bottom, other.top, other.bottom), self.seed == other.seed
        if self.kind == "spread":
            return stats.spread_difference(*sums, paired, level=level)
        return stats.difference(*sums, self.kind == other.kind == "rate", paired=paired, level=level)

    def unbiased(self) -> float:
        """For a spread, each quarter of the deals measures the gap between the best and worst of the other three."""
        if self.kind != "spread":
            return float(self.top.sum() / self.bottom.sum()) if self.bottom.sum() else math.nan
        wins, held = (np.array([sums[part::4].sum(axis=0) for part in range(4)]) for sums in (self.top, self.bottom))
        gaps = []
        for won, seats in zip(wins, held, strict=True):
            other_wins, other_seats = wins.sum(axis=0) - won, held.sum(axis=0) - seats
            if (seen := (seats > 0) & (other_seats > 0)).any():
                rates, order = won[seen] / seats[seen], (other_wins[seen] / other_seats[seen]).argsort(kind="stable")
                gaps.append(float(rates[order[-1]] - rates[order[0]]))
        return sum(gaps) / len(gaps) if gaps else math.nan

    def summary(self, games: int) -> stats.Summary:
        return stats.Summary.of(self.kind, self.top, self.bottom, games, self.labels)


class Excess(Ratio):
    """A player's wins less an equal share of all wins."""

    def estimate(self, level: float = 0.95) -> Estimate:
        return stats.difference(self.top, self.bottom, 0 * self.top, self.bottom, rates=True, level=level)

    def summary(self, games: int) -> stats.Summary:
        return stats.Summary.of("mean", self.top, self.bottom, games)


@dataclass(frozen=True)
class Edge(Reading):
    """How far one player's `share` of the wins gets from an equal one (0) to all of them (1)."""

    share: Ratio
    seats: int

    def estimate(self, level: float = 0.95) -> Estimate:
        return Estimate(*((self.seats * part - 1) / (self.seats - 1) for part in self.share.estimate(level)))

    def minus(self, other: Reading, level: float = 0.95) -> Estimate:
        if not isinstance(other, Edge):
            return super().minus(other, level)
        return Estimate(*(2 * part for part in other._half_losses().minus(self._half_losses(), level)))

    def _half_losses(self) -> Ratio:
        """An edge is 1 less its losses over an equal player's. Half of that lies within 0 and 1."""
        wins, games = self.share.top, self.share.bottom
        return Ratio("rate", (games - wins) / 2, games * (1 - 1 / self.seats), self.share.seed)


@dataclass(frozen=True)
class Across(Reading):
    """One figure as each of several bots measured it, on deals of its own.

    Its value is their mean. Its interval runs from the lowest of them to the highest, and beyond by the mean's
    sampling error. Three trainings are too few to estimate a variance from, so this claims nothing about a fourth.
    """

    members: Sequence[Reading]

    @property
    def groups(self) -> int:
        return min(member.groups for member in self.members)

    @property
    def _errors_cancel(self) -> bool:
        """A spread's error is mostly bias, which no averaging shrinks."""
        return not any(isinstance(member, Ratio) and member.kind == "spread" for member in self.members)

    def estimate(self, level: float = 0.95) -> Estimate:
        return spanning([member.estimate(level) for member in self.members], self._errors_cancel)

    def gaps(self, other: Reading, level: float = 0.95) -> list[Estimate]:
        """Each bot's figure less its own other one, or less the one that `other` has for all."""
        theirs = other.members if isinstance(other, Across) else [other] * len(self.members)
        return [own.minus(their, level) for own, their in zip(self.members, theirs, strict=True)]

    def minus(self, other: Reading, level: float = 0.95) -> Estimate:
        return spanning(self.gaps(other, level), self._errors_cancel and isinstance(other, Across))

    def unbiased(self) -> float:
        return sum(member.unbiased() for member in self.members) / len(self.members)


def spanning(estimates: Sequence[Estimate], errors_cancel: bool = True) -> Estimate:
    """The mean, with the interval of `Across`. Unless their errors cancel, it covers each one's whole interval."""
    values, lows, highs = np.array(estimates, dtype=float).T
    low, high = lows.min(), highs.max()
    if errors_cancel:
        low = np.maximum(low, values.min() - math.hypot(*(values - lows)) / len(values))
        high = np.minimum(high, values.max() + math.hypot(*(highs - values)) / len(values))
    return Estimate(float(values.mean()), float(low), float(high))


def gaps_by_bot(a: Reading, b: Reading, level: float = 0.95) -> list[Estimate]:
    """`a` less `b` for each bot, or once if neither was measured by several."""
    if isinstance(a, Across):
        return a.gaps(b, level)
    return [a.minus(member, level) for member in (b.members if isinstance(b, Across) else [b])]


def scaled_edge(totals: Totals) -> Edge:
    """The challenger's edge. A game that nobody wins is shared by all."""
    (wins, games), seats = totals.ratio(f"agent.{CHALLENGER}"), totals.job.rules.players
    unwon = games - totals.group("seat")[0].sum(axis=1)
    return Edge(Ratio("rate", wins + unwon / seats, games, totals.job.seed, totals.deals), seats)


def _luck(luck: Luck, name: str, level: float) -> Estimate:
    source, _, alone = name.partition(".")
    if not (share := luck.shares.get(source)):
        return UNKNOWN if math.isnan(luck.shares["seating"].first.value) else Estimate(0.0, 0.0, 0.0)
    (value, low, high), stretch = share.first if alone else share.total, quantile(tail_of(level)) / quantile(0.025)
    return Estimate(value, value - (value - low) * stretch, value + (high - value) * stretch)


def read(totals: Totals, figure: Figure) -> Reading:
    """A figure that these games lack, as a smaller table lacks a seat, is undefined."""
    columns, seed, name = totals.columns, totals.job.seed, figure.column
    if name in columns.ratios:
        is_share = name == "decisiveness" or (figure.kind == "utility" and totals.job.game.utility == "wins")
        possible = (0.0, 1.0) if is_share else (0.0 if name in NEVER_NEGATIVE else -math.inf, math.inf)
        kind: Kind = "rate" if columns.ratios[name].is_rate else "mean"
        return Ratio(kind, *totals.ratio(name), seed, totals.deals, possible)
    group = "seat" if name == "spread.side" and "side" not in columns.groups else figure.group  # each seat is a side
    if figure.kind == "spread" and group in columns.groups:
        return Ratio("spread", *totals.group(group), seed, group=figure.group, labels=columns.groups[group])
    if figure.kind == "luck" and isinstance(totals, Luck):
        return Interval(lambda level: _luck(totals, figure.label, level))
    if figure.kind != "edge" or len(columns.sides) == 1:
        return UNDEFINED
    wins, games = totals.ratio(f"agent.{CHALLENGER}")
    excess = Excess("rate", wins - totals.group("seat")[0].mean(axis=1), games, seed)
    return scaled_edge(totals) if name == "edge.scaled" else excess
