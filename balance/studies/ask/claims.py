"""Verdicts of yes or no. The margin is the least difference that matters, fixed before any game is played."""

import itertools
from collections.abc import Collection, Sequence
from typing import Any

from balance import stats
from balance.studies.ask.cases import name_of, trials_of, yardstick
from balance.studies.ask.forms import Part, Trial
from balance.studies.ask.trials import Bench, Conditions, Reading

YES, NO, UNCLEAR, DEPENDS = "yes", "no", "too close to call", "depends"


def judge(test: str, gap: stats.Estimate, margin: float) -> str:
    """`above` is yes if the gap surely exceeds the margin, and no if it surely doesn't."""
    if test == "near":
        inside, outside = -margin <= gap.low and gap.high <= margin, gap.low > margin or gap.high < -margin
        return YES if inside else NO if outside else UNCLEAR
    low, high = (gap.low, gap.high) if test == "above" else (-gap.high, -gap.low)
    return YES if low > margin else NO if high <= margin else UNCLEAR


def overall(verdicts: Collection[str]) -> str:
    if YES in verdicts and NO in verdicts:
        return DEPENDS
    return next(iter(verdicts)) if len(set(verdicts)) == 1 else UNCLEAR


def _gap(own: Reading, other: Reading | float, level: float) -> stats.Estimate:
    if isinstance(other, Reading):
        return own.minus(other, level)
    return stats.Estimate(*(end - other for end in own.value(level)))


def claim(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial]) -> dict[str, Any]:
    """Compare a figure with its yardstick in each case. The cases share the error."""
    stick, trials = yardstick(part), [trials_of(part, case) for case in cases]
    bench.read(conditions, [trial for pair in trials for trial in pair])
    rows: list[dict[str, Any]] = []
    for case, pair in zip(cases, trials, strict=True):
        own, *rest = bench.read(conditions, pair)
        other = rest[0] if rest else own.fair if stick == "fair" else float(stick)  # type: ignore[arg-type]
        rows.append(
            {
                "case": case.label,
                "value": own.value().json(),
                "other": other.value().json() if isinstance(other, Reading) else {"value": other},
                "difference": _gap(own, other, 0.95).json(),
                "verdict": judge(part.test, _gap(own, other, 1 - 0.05 / len(cases)), part.margin or 0),
                "games": own.totals.games,
            }
        )
    return {
        "verdict": overall([row["verdict"] for row in rows]),
        "this": name_of(part.this) if part.this else "",
        "yardstick": name_of(stick) if isinstance(stick, Trial) else "an equal share" if stick == "fair" else "",
        "cases": rows,
    }


def survey(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial]) -> list[dict[str, Any]]:
    """Each case's figure, less that of the part's `minus` if it has one."""
    trials = [trials_of(part, case) for case in cases]
    bench.read(conditions, [trial for group in trials for trial in group])
    rows = []
    for case, group in zip(cases, trials, strict=True):
        own, *rest = bench.read(conditions, group)
        value = own.minus(rest[0]) if part.minus else own.value()
        against = {"against": rest[-1].value().json()} if part.against else {}
        rows.append({"case": case.label, "value": value.json(), "games": own.totals.games, **against})
    return rows


def alike(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial]) -> dict[str, Any]:
    """Yes if every two cases are surely within the margin of each other, and no if any two surely aren't."""
    rows = survey(bench, conditions, part, cases)
    readings = bench.read(conditions, [part.over(case) for case in cases])
    pairs = list(itertools.combinations(range(len(cases)), 2))
    gaps = {(a, b): readings[a].minus(readings[b], 1 - 0.05 / len(pairs)) for a, b in pairs}
    verdicts = {judge("near", gap, part.margin or 0) for gap in gaps.values()}
    found: dict[str, Any] = {"verdict": NO if NO in verdicts else YES if verdicts == {YES} else UNCLEAR, "cases": rows}
    if gaps:
        (a, b), gap = max(gaps.items(), key=lambda item: abs(item[1].value))
        if gap.value < 0:
            a, b, gap = b, a, stats.Estimate(-gap.value, -gap.high, -gap.low)
        found["widest"] = {"high": cases[a].label, "low": cases[b].label, "difference": gap.json()}
    return found
