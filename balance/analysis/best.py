"""Picking the best: choose on some deals, measure it again on fresh ones, and list all that can't be told from it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, TypeVar

from balance.analysis.readings import AGENT_GAP, UNDEFINED, Across, Reading, read, shared_level
from balance.engine.totals import Totals
from balance.results.evidence import VOID, Seated, Support
from balance.results.figure import Figure
from balance.results.record import UNKNOWN
from balance.stats import Estimate

VERDICTS = ("confirmed", "unresolved", "broken")
STALLING = 0.05  # an option that leaves this many more games unfinished than another is passed over

K = TypeVar("K")


@dataclass(frozen=True)
class Limit:
    """The range that a figure must keep to."""

    reading: Reading
    low: float = -math.inf
    high: float = math.inf

    def verdict(self, level: float = 0.95) -> str:
        _, low, high = self.reading.estimate(level)
        if high < self.low or low > self.high:
            return "broken"
        return "confirmed" if self.low <= low and high <= self.high else "unresolved"

    @property
    def excess(self) -> float:
        """How far it seems to be broken, as a share of the bound. A spread's upward bias doesn't count."""
        value = self.reading.unbiased()
        bound = min(max(value, self.low), self.high)
        return math.inf if math.isnan(value) else abs(value - bound) / (abs(bound) or 1)


@dataclass(frozen=True)
class Option:
    """The figure by which one option is judged, its limits, and the share of its games that were unfinished."""

    reading: Reading
    limits: Sequence[Limit] = ()
    unfinished: float = 0.0

    def verdict(self, level: float = 0.95) -> str:
        """The worst of its limits' verdicts."""
        return max((limit.verdict(level) for limit in self.limits), key=VERDICTS.index, default="confirmed")

    @property
    def seems_within_limits(self) -> bool:
        return all(limit.low <= limit.reading.estimate().value <= limit.high for limit in self.limits)


@dataclass(frozen=True)
class Sample(Option):
    """An option that was measured by one job's games, or by those of several `members` with other bots."""

    totals: Totals = field(kw_only=True)
    support: Support = field(kw_only=True)
    members: Sequence["Sample"] = field(default=(), kw_only=True)

    @classmethod
    def across(cls, members: Sequence["Sample"]) -> "Sample":
        """It is as well supported as the worst of them, and its bots are weak only if all are."""
        if len(members) == 1:
            return members[0]
        worst = max((x.support for x in members), key=lambda support: (bool(support.fault), support.unfinished))
        support = worst._replace(weakness=min(x.support.weakness for x in members))
        totals = sum((x.totals for x in members[1:]), members[0].totals)
        reading = Across([x.reading for x in members])
        return cls(reading, (), support.unfinished, totals=totals, support=support, members=members)

    def member(self, number: int) -> "Sample":
        """The figure and its limits as one of the bots measured them."""
        limits = [
            replace(x, reading=x.reading.members[number]) if isinstance(x.reading, Across) else x for x in self.limits
        ]
        return replace(self.members[number] if self.members else self, limits=limits)

    @classmethod
    def of(cls, totals: Totals, figure: Figure, limits: Sequence[Limit] = (), name: str = "") -> "Sample":
        """A gap that means nothing is undefined, so that it can't pass for the smallest."""
        reading, bots = read(totals, figure), [player.bot.name for player in totals.job.players]
        value = UNKNOWN if figure.needs_two and reading.groups < 2 else reading.estimate()
        seated = Seated(bots, read(totals, AGENT_GAP).estimate(), len(totals.columns.sides), totals.job.rules.players)
        unfinished = totals.count("unfinished") / totals.games
        support = Support.of(figure, value, unfinished, name, seated, won=bool(totals.joint_wins.any()))
        return cls(UNDEFINED if support.lack else reading, limits, support.unfinished, totals=totals, support=support)


@dataclass(frozen=True)
class Goal:
    """A `cautious` one ranks by the worse end of each interval, so that fits which disagree can't win by luck."""

    kind: Literal["minimise", "maximise", "target"]
    target: float | None = None
    cautious: bool = False

    def rank(self, option: Option) -> tuple[float, float]:
        """Less is better: first how far its limits seem broken, and then the goal."""
        value, low, high = option.reading.estimate()
        if self.target is not None:
            loss = abs(value - self.target)
        else:
            loss = -(low if self.cautious else value) if self.kind == "maximise" else high if self.cautious else value
        return sum(limit.excess for limit in option.limits), math.inf if math.isnan(loss) else loss

    def compare(self, a: Option, b: Option, level: float) -> int:
        """1 if `a` is clearly better than `b`, -1 if it is clearly worse, or else 0."""
        if self.target is None:
            return a.reading.minus(b.reading, level).sign * (1 if self.kind == "maximise" else -1)
        level = shared_level(3, 1 - level)  # three intervals are read
        miss_a, miss_b = (Estimate(*(x - self.target for x in side.reading.estimate(level))) for side in (a, b))
        if miss_a.sign and miss_a.sign == miss_b.sign:
            return -miss_a.sign * a.reading.minus(b.reading, level).sign
        return int(_nearer(miss_a, miss_b)) - int(_nearer(miss_b, miss_a))

    def usable(self, options: Mapping[K, Option]) -> list[K]:
        """Those whose figure arose and whose games finish, best first."""
        most = min(VOID, STALLING + min((option.unfinished for option in options.values()), default=0))
        ranks = {key: self.rank(option) for key, option in options.items() if option.unfinished <= most}
        return sorted((key for key, rank in ranks.items() if rank[1] < math.inf), key=ranks.__getitem__)

    def leaders(self, options: Mapping[K, Option], count: int) -> list[K]:
        """The best few. Those tend to sit right on a limit, so one place is kept for the best that is clear of all."""
        ranked = self.usable(options)
        safe = next((place for place, key in enumerate(ranked) if options[key].verdict(0.999) == "confirmed"), 0)
        return ranked[:count] if safe < count or count == 1 else [*ranked[: count - 1], ranked[safe]]

    def rivals(self, options: Mapping[K, Option], best: Option) -> list[K]:
        """The options that don't clearly break a limit or trail `best`."""
        level, usable = pairs_level(options), set(self.usable(options))
        close = (key for key in options if key in usable and self.compare(options[key], best, level) >= 0)
        return [key for key in close if options[key].verdict(level) != "broken"]


def _nearer(a: Estimate, b: Estimate) -> bool:
    """Whether all of one interval is nearer to zero than any of another."""
    return max(-a.low, a.high) < max(b.low, -b.high)


def pairs_level(options: Mapping[K, Option]) -> float:
    """Any option could have come first, so every pair shares the error."""
    return shared_level(math.comb(len(options), 2))


def limits_level(options: Mapping[K, Option]) -> float:
    return shared_level(sum(max(len(option.limits), 1) for option in options.values()))


@dataclass(frozen=True)
class Selection(Generic[K]):
    """`picks` start with the best. `tied` were in the last stage, and `not_ruled_out` only in an earlier one."""

    picks: list[K]
    fresh: Mapping[Any, Sample]  # the picks, and anything that they were measured beside
    tied: list[K]
    not_ruled_out: list[K]

    @property
    def best(self) -> K:
        return self.picks[0]


def select_best(
    goal: Goal,
    stages: Sequence[Mapping[K, Option]],
    again: Callable[[list[K]], Mapping[Any, Sample]],
    among: Iterable[K] | None = None,
    count: int = 1,
) -> Selection[K] | None:
    """Pick `count` of the last stage's options, or of `among` them, and have them measured `again` on fresh deals.

    Their order stands unless the fresh games clearly overturn it, so that the luck of those doesn't choose the first.
    """
    last = stages[-1]
    if not (picks := goal.leaders({key: last[key] for key in (last if among is None else among)}, count)):
        return None
    fresh = again(picks)
    verdicts = {key: fresh[key].verdict(limits_level(fresh)) for key in picks}

    def order(key: K) -> tuple[int, int]:
        peers = [fresh[peer] for peer in picks if verdicts[peer] == verdicts[key] != "broken"]
        return VERDICTS.index(verdicts[key]), sum(goal.compare(x, fresh[key], pairs_level(fresh)) > 0 for x in peers)

    picks = sorted(picks, key=order)
    best, judged, rivals = picks[0], set(picks), []
    for stage in reversed(stages):  # each option is judged in the last stage that it reached
        own = stage.get(best) if stage is last or not goal.cautious else None  # a quick fit's interval is too short
        rivals.append([key for key in goal.rivals(stage, own or fresh[best]) if key not in judged])
        judged |= stage.keys()
    return Selection(picks, fresh, rivals[0], [key for earlier in rivals[1:] for key in earlier])
