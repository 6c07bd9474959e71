"""The adapted half of a sweep."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from balance import stats
from balance.analysis.adapt.measuring import Fitted, adapt_to, habit_gain, reply_gain, search_gain
from balance.analysis.adapt.members import Population
from balance.analysis.adapt.replies import together
from balance.analysis.adapt.settings import AdaptSettings, landmark
from balance.analysis.best import Goal, Limit, Sample, select_best
from balance.analysis.figures import run_record
from balance.analysis.readings import read
from balance.engine.mixed import Mixed
from balance.results.figure import Figure
from balance.results.sweep import records
from balance.running.lab import Lab
from balance.studies.sweep.comparing import compared

REFERENCE = -1  # the number of a reference that is not one of the sweep's points
LEAST = Goal("minimise", cautious=True)


class AdaptedSweep:
    """Adapts to each point. With many points and a best one to find, a quick fit of each picks the finalists."""

    def __init__(self, lab: Lab, settings: AdaptSettings, fixed: records.Sweep) -> None:
        self.lab, self.settings, self.fixed, self.declared = lab, settings, fixed, lab.setting.game.adapt
        self.points = dict(enumerate(settings.space.points()))
        self.reference = next((n for n, point in self.points.items() if point == fixed.reference.vary), REFERENCE)
        self.points.setdefault(self.reference, fixed.reference.vary)
        self.quick: dict[int, Fitted] = {}
        self.full = self._adapt(self._finalists(), "adapted")

    def _adapt(self, numbers: Sequence[int], purpose: str) -> dict[int, Fitted]:
        self.lab.progress.stage(f"Fitting ({purpose})")
        fits, fit_games, games = self.settings.fits, self.settings.fit_games, self.fixed.reference.games
        if purpose == "screening":
            fits, fit_games, games = 1, fit_games // 2, -(-games // fits)
        arenas = [self.settings.arena(self.points[number]) for number in numbers]
        return dict(zip(numbers, adapt_to(self.lab, arenas, fits, fit_games, games, purpose), strict=True))

    def _samples(self, fitted: Mapping[int, Fitted]) -> dict[int, Sample]:
        """Each point by the game's own goal: the least of one figure, while others reach their floors."""
        names, samples = self.lab.setting.game.figure_names, {}
        for number, totals in ((number, fits.totals) for number, fits in fitted.items()):
            floors = [Limit(read(totals, Figure.named(name, names)), low) for name, low in self.declared.floors.items()]
            samples[number] = Sample.of(totals, Figure.named(str(self.declared.least), names), floors)
        return samples

    def _finalists(self) -> list[int]:
        sure = [n for n, point in self.points.items() if n == self.reference or landmark(self.settings.space, point)]
        others = [number for number in self.points if number not in sure]
        if not self.declared.least or len(others) <= self.settings.finalists:
            return list(self.points)
        self.quick = self._adapt(others, "screening")
        hopeful = {n: sample for n, sample in self._samples(self.quick).items() if sample.seems_within_limits}
        return sorted([*sure, *LEAST.usable(hopeful)[: self.settings.finalists]])

    def _best(self) -> records.BestSetting | None:
        if not self.declared.least or len(self.points) < 2:
            return None
        stages = [self._samples(self.quick), self._samples(self.full)]
        sure = [number for number, sample in stages[-1].items() if sample.verdict() == "confirmed"]
        if not (found := select_best(LEAST, stages, lambda best: self._samples(self._adapt(best, "confirming")), sure)):
            return None
        again = found.fresh[found.best]
        return records.BestSetting(
            vary=self.points[found.best],
            point=found.best,
            value=again.reading.estimate(),
            floors={name: x.reading.estimate() for name, x in zip(self.declared.floors, again.limits, strict=True)},
            floors_hold=again.verdict() == "confirmed",
            tied=found.tied,
            not_ruled_out=found.not_ruled_out,
        )

    def _runs(self) -> list[records.AdaptedRun]:
        lab, fitted = self.lab, {number: self.full.get(number) or self.quick[number] for number in self.points}
        lab.progress.stage("Best replies")
        lab.progress.expect(3 * sum(fits.fit_games for fits in fitted.values()))
        replies = together(lab, [reply_gain(lab, fits) for fits in fitted.values()])
        runs = {number: self._run(number, fitted[number], reply) for number, reply in zip(fitted, replies, strict=True)}
        for name, action in self.declared.forced_habits.items():
            gains = together(lab, [habit_gain(lab, fits, action) for fits in self.full.values()])
            for number, gained in zip(self.full, gains, strict=True):
                runs[number].habits[name] = gained
        if budget := self.settings.search:
            lab.progress.stage("Search")
            gains = together(lab, [search_gain(lab, fits, budget) for fits in self.full.values()])
            for number, gained in zip(self.full, gains, strict=True):
                runs[number].search = gained
        return list(runs.values())

    def _run(self, number: int, fitted: Fitted, reply: records.Reply) -> records.AdaptedRun:
        by_seat = {
            seat if fitted.arena.per_seat else None: fits for seat, fits in enumerate(zip(*fitted.fits, strict=True))
        }
        return records.AdaptedRun(
            point=number,
            vary=self.points[number],
            landmark=landmark(self.settings.space, self.points[number]),
            quick=number not in self.full,
            fit_games=fitted.fit_games,
            mix=[
                records.Share(seat=seat, agent=member.name, share=_mean([fit.share_of(member.name) for fit in fits]))
                for seat, fits in by_seat.items()
                for member in fitted.arena.members
            ],
            choices=[odds for seat, fits in by_seat.items() for odds in _choices(seat, fits)],
            fits=[[_bots(population) for population in fit] for fit in fitted.fits],
            reply=reply,
            habits={},
            search=None,
            **run_record(fitted.totals, Figure.parse(self.fixed.measure, self.lab.setting.game.figure_names)).row(),
        )

    def record(self, figure: Figure) -> records.Adapted:
        base, reference, differences = self.full[self.reference].totals, self.points[self.reference], []
        fixed = {row.point: row[figure].sign for row in self.fixed.differences}
        for number, fitted in self.full.items():
            if number != self.reference:
                row = compared(number, self.points[number], fitted.totals, reference, base, figure, len(self.full) - 1)
                row.flips = row[figure].sign * fixed[number] < 0
                differences.append(row)
        least = self.declared.least
        return records.Adapted(
            utility=self.lab.setting.game.utility,
            search_budget=self.settings.search,
            reference=self.reference,
            goal=records.AdaptGoal(least=least, floors=dict(self.declared.floors)) if least else None,
            best=self._best(),
            points=self._runs(),
            differences=differences,
        )


def _bots(population: Population) -> list[records.FittedBot]:
    return [records.FittedBot(agent=m.name, spec=m.bot.spec, weight=w) for m, w in zip(*population, strict=True)]


def _mean(shares: Sequence[float]) -> stats.Estimate:
    value, low, high = stats.mean(shares, np.ones(len(shares)))
    return stats.Estimate(value, float(np.maximum(low, 0)), float(np.minimum(high, 1)))


def _choices(seat: int | None, fits: Sequence[Population]) -> Iterator[records.Odds]:
    """One seat's fitted mixed choices, averaged over the fits. Members that started as one agent share them."""
    names = [member.name for member in fits[0].members]
    for place in map(names.index, dict.fromkeys(names)):
        for dial in fits[0].members[place].dials:
            if isinstance(rule := dial.rule, Mixed):
                weights = np.array([fit.members[place].value(dial) for fit in fits], dtype=float)
                shares = weights / weights.sum(axis=1, keepdims=True)
                odds = dict(zip(rule.options, map(_mean, shares.T.tolist()), strict=True))
                yield records.Odds(
                    seat=seat,
                    agent=names[place],
                    parameter=dial.parameter,
                    meaning=rule.meaning,
                    situation=rule.situations[dial.part],
                    odds=odds,
                )
