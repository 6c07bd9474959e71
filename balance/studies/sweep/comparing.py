"""Comparing a sweep's points with the reference, under its own rules and under other assumed values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.analysis.assumed import movable, plausible
from balance.analysis.best import Sample
from balance.analysis.figures import differences, play_for
from balance.analysis.readings import read, shared_level
from balance.analysis.space import Point, Space
from balance.engine.job import Job
from balance.engine.learning.course import MOST_JOBS
from balance.engine.ruleset import RuleSet
from balance.engine.totals import Totals
from balance.inputs.values import whole_number
from balance.results.figure import Figure
from balance.results.sweep.records import Assumed, Difference, Repeat, Repeated, Survival, Sweep
from balance.running.lab import Lab

SETS = 8


def direction(totals: Totals, base: Totals, figure: Figure, comparisons: int) -> int:
    """1 or -1 if the figure clearly moved, allowing for the number of comparisons, and otherwise 0."""
    a, b = Sample.of(totals, figure), Sample.of(base, figure)
    return 0 if a.support.fault or b.support.fault else a.reading.minus(b.reading, shared_level(comparisons)).sign


def compared(
    number: int, point: Point, totals: Totals, reference: Point, base: Totals, figure: Figure, comparisons: int
) -> Difference:
    moved = direction(totals, base, figure, comparisons)
    return Difference(point=number, vary=point, against=reference, direction=moved, **differences(totals, base, figure))


def set_count(given: bool | int | None) -> int | None:
    """The number of sets that `assumed` asks for."""
    if given is None or isinstance(given, bool):
        return SETS if given else None
    return whole_number(given, "--assumed", 1, 1000)


def verdict(first: int, repeats: Sequence[int]) -> Survival:
    """What repeats say of a difference. Each is 1 or -1 if its interval excludes zero, or else 0."""
    seen = {first, *repeats}
    if {1, -1} <= seen:
        return "flips"
    return "holds" if repeats and 0 not in seen else "unresolved"


def _under(grid: Space, rules: RuleSet) -> Space:
    return replace(grid, setting=grid.setting.changed(rules=rules))


def assumed_sets(grid: Space, reference: Point, count: int) -> list[Point]:
    """Up to `count` other plausible sets of assumed values, under which every point can be played."""
    setting, others = grid.setting, [point for point in grid.points() if point != reference]

    def check(rules: RuleSet) -> list[Job]:
        return list(map(_under(grid, rules).job, [reference, *others]))

    return plausible(setting.rules, count, setting.fresh_seed("assumed"), grid.current, check) if others else []


def situations(grid: Space, reference: Point, sets: Sequence[Point]) -> Iterator[Job]:
    """What a sweep's learned bot trains on. Other assumed values get no more than half of the training."""
    own = [*grid.situations([reference]), *grid.sampled()]
    moved = (_under(grid, grid.setting.rules.changed(changes)) for changes in sets)
    others = [job for space in moved for job in space.sampled(max(MOST_JOBS // (2 * len(sets)), 2))]
    yield from own * (1 + len(others) // len(own)) + others


def repeated(lab: Lab, grid: Space, sweep: Sweep, figure: Figure, sets: list[Point]) -> Assumed:
    """Whether a sweep's finding survives other sets of assumed values, each on fresh deals."""
    setting = grid.setting
    rows = [
        Repeated(point=x.point, vary=x.vary, direction=x.direction, repeats=[], verdict="untested")
        for x in sweep.differences
    ]
    points = [sweep.reference.vary, *(row.vary for row in rows)]
    lab.progress.stage("other assumed values")
    for number, changes in enumerate(sets):
        moved_grid, seed = _under(grid, setting.rules.changed(changes)), setting.fresh_seed(f"assumed {number}")
        played = play_for(lab, figure, (moved_grid.job(point, seed) for point in points), setting.usual_games)
        base = next(played)
        for row, totals in zip(rows, played, strict=True):
            moved = direction(totals, base, figure, len(sets) * len(rows))
            row.repeats.append(Repeat(change=read(totals, figure).minus(read(base, figure)), direction=moved))
    for row in rows:
        row.verdict = verdict(row.direction, [repeat.direction for repeat in row.repeats])
    claims = {row.verdict for row in rows if row.direction or row.verdict == "flips"}
    overall: Survival = "flips" if "flips" in claims else "holds" if claims == {"holds"} else "unresolved"
    return Assumed(
        verdict=overall if sets else "untested", movable=movable(setting.rules, sweep.axes), sets=sets, points=rows
    )
