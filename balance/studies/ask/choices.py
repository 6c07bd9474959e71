"""The verdict `best`: the winner, measured again on fresh deals, with every option that can't be told from it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from balance import stats
from balance.studies.ask.cases import limit_trial, standing_case
from balance.studies.ask.claims import UNCLEAR, survey
from balance.studies.ask.forms import Limit, Part, Trial
from balance.studies.ask.trials import Bench, Conditions, Reading

BEST = "best"
FINALISTS = 5
SCREENED_ABOVE = 12  # more options than this get a quick look first


class Contest:
    """Some options under one set of conditions."""

    def __init__(self, bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial]) -> None:
        self.bench, self.conditions, self.part, self.cases = bench, conditions, part, list(cases)
        self.rows = survey(bench, conditions, part, cases)
        self.readings = bench.read(conditions, [part.over(case) for case in cases])
        self.sign = 1 if part.best == "highest" else -1
        self.limits = [[self._limit(case, limit) for limit in part.limits] for case in cases]

    def _limit(self, case: Trial, limit: Limit) -> tuple[stats.Estimate, float, float]:
        trials = [limit_trial(self.part, side, limit) for side in ([case, Trial()] if limit.within else [case])]
        own, *usual = (reading.value() for reading in self.bench.read(self.conditions, trials))
        low, high = -math.inf if limit.min is None else limit.min, math.inf if limit.max is None else limit.max
        if limit.within:
            reach = abs(usual[0].value) * limit.within
            low, high = max(low, usual[0].value - reach), min(high, usual[0].value + reach)
        return own, low, high

    def within_limits(self, place: int) -> bool | None:
        """True or False if it is sure, and otherwise None."""
        if any(value.high < low or value.low > high for value, low, high in self.limits[place]):
            return False
        return all(low <= value.low and value.high <= high for value, low, high in self.limits[place]) or None

    def ranking(self) -> list[int]:
        """The options whose estimates meet the limits, best first. Adapted ones go by their intervals' worse ends."""
        end = "value" if not self.part.adapt else "low" if self.sign > 0 else "high"
        values = [self.sign * getattr(reading.value(), end) for reading in self.readings]
        fit = [p for p, limits in enumerate(self.limits) if all(low <= v.value <= high for v, low, high in limits)]
        return sorted((place for place in fit if not math.isnan(values[place])), key=lambda place: -values[place])

    def beats(self, winner: Reading, place: int, level: float) -> bool:
        return self.within_limits(place) is False or winner.minus(self.readings[place], level).sign == self.sign

    def tied_with(self, place: int) -> list[int]:
        level = 1 - 0.05 / max(1, len(self.cases) - 1)
        others = (other for other in range(len(self.cases)) if other != place)
        return [other for other in others if not self.beats(self.readings[place], other, level)]


def choose(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial]) -> dict[str, Any]:
    standing = standing_case(part, conditions, list(cases)) if part.advice else None
    finalists, quick = list(range(len(cases))), None
    if len(cases) > SCREENED_ABOVE:
        brief = replace(conditions.fresh("screening", 0.15), fit_scale=conditions.fit_scale * 0.6, one_fit=True)
        quick = Contest(bench, brief, part, cases)
        finalists = sorted({*quick.ranking()[:FINALISTS], *([] if standing is None else [standing])})
    contest = Contest(bench, conditions, part, [cases[place] for place in finalists])
    rows = (
        [row | {"quick": True, "within_limits": quick.within_limits(p)} for p, row in enumerate(quick.rows)]
        if quick
        else []
    )
    rows = rows or [{}] * len(cases)
    for place, number in enumerate(finalists):
        rows[number] = contest.rows[place] | {"quick": False, "within_limits": contest.within_limits(place)}
    if not (ranking := contest.ranking()):
        return {"verdict": UNCLEAR, "cases": rows}
    winner = finalists[ranking[0]]
    compared = [winner, *([] if standing in (None, winner) else [standing])]
    again = Contest(bench, conditions.fresh("confirming"), part, [cases[place or 0] for place in compared])
    tied = [finalists[place] for place in contest.tied_with(ranking[0])]
    if quick:
        level = 1 - 0.05 / len(cases)
        tied += [p for p in range(len(cases)) if p not in finalists and not quick.beats(again.readings[0], p, level)]
    found = {
        "verdict": BEST,
        "best": cases[winner].label,
        "rules": part.over(cases[winner]).rules,
        "tied": [cases[place].label for place in tied],
        "confirmed": again.rows[0]["value"],
        "limits_hold": again.within_limits(0),
        "cases": rows,
        "standing": None if standing is None else cases[standing].label,
    }
    if len(compared) > 1:
        gain = again.readings[0].minus(again.readings[1])
        helps = gain.sign == contest.sign and again.within_limits(0) is not False
        found["over_standing"] = {"value": again.rows[1]["value"], "difference": gain.json(), "helps": helps}
    return found
