"""The result of `sweep`."""

from collections.abc import Iterator, Sequence

from balance.errors import BadInput
from balance.report import Page
from balance.results.points import PointsResult, Run, figure_rows, with_varied
from balance.results.record import Row, Values
from balance.results.sections import FIXED_BOTS, caveat, study_page
from balance.results.sweep import adapted_page, assumed, fixed_page, ranked_page
from balance.results.sweep.adapted import Adaptation
from balance.results.sweep.outline import Outline
from balance.results.sweep.ranked import Advice
from balance.results.sweep.records import Adapted, Ranking, Sweep
from balance.stats import Estimate

NO_BEST = (
    f"{FIXED_BOTS} A change may only show how well they fit a setting, so this report names no best rules. "
    "Add --agents learned to let the bots adjust."
)
RANKED = ("ranking", "habits", "worths")
RANKED_COLUMNS = {"stage", "training_seed", "place", "habit", "wins", "verdict", "what", "gift", "gain"}


class SweepResult(PointsResult[Sweep]):
    """Tables: figures, points, seats, agents, groups, sides and differences, and games and game_seats if kept.

    With `adapt`, also adapted (every figure of the adapted bots), adapted_differences and fitted (their choices).
    With `assumed`, also assumed (the change at each point, under each set of assumed values).
    With `rank`, also ranking (each setting, at each stage), habits (what each wins there) and worths.
    """

    study = "sweep"
    tables = (*PointsResult.tables, "differences", "adapted", "adapted_differences", "fitted", "assumed", *RANKED)

    @property
    def point_data(self) -> Sequence[Run]:
        return self._record.points

    def _rows(self, table: str) -> Iterator[Row]:
        sweep = self._record
        if table in PointsResult.tables:
            yield from super()._rows(table)
        elif table == "differences":
            yield from (row for change in sweep.differences for row in figure_rows(change.point, change))
        elif table == "assumed":
            yield from assumed.rows(sweep.assumed) if sweep.assumed else ()
        elif table in RANKED:
            yield from _ranked_rows(sweep.ranked, table) if sweep.ranked else ()
        elif sweep.adapted:
            yield from _adapted_rows(sweep.adapted, table)

    def adapted_figure(self, name: str, point: int = 0) -> Estimate:
        """Like `figure`, for the adapted bots."""
        if not self._record.adapted:
            raise BadInput("This sweep's bots didn't adapt. Run it with adapt=True, or --adapt.")
        return self._record.adapted.points[self._place(point)].find(name)

    def page(self) -> Page:
        sweep = self._record
        if sweep.ranked:
            return ranked_page.page(Advice(sweep.ranked, self._about), list(sweep.axes))
        outline = Outline(sweep, self._about)
        evidence, finding, notes = outline.evidence, outline.finding, [caveat(self._about, NO_BEST)]
        sections = fixed_page.sections(outline)
        if sweep.adapted:
            adaptation = Adaptation(outline, sweep.adapted)
            evidence, finding, notes = adaptation.evidence, adaptation.finding, adaptation.notes()
            sections = adapted_page.sections(adaptation, sections)
        survival = assumed.finding(sweep.assumed, bool(sweep.adapted)) if sweep.assumed else ""
        sections += assumed.sections(outline, sweep.assumed) if sweep.assumed else []
        about, subject = self._about, f"what {outline.varying}"
        return study_page(about, subject, evidence, lambda: f"{finding()} {survival}", sections, notes, sweep.axes)


def _ranked_rows(ranked: Ranking, table: str) -> Iterator[Row]:
    """A row's `stage` is all, fresh or trained, and its `place` counts from 1 within that and its ruling."""
    if table == "worths":
        found = (worths for contest in ranked.contests for worths in contest.worths)
        yield from (_varied(x.vary) | worth.row() for x in found for worth in x.values)
        return
    stages = [(name, runs) for x in ranked.contests for name, runs in (("all", x.ranking), ("fresh", x.fresh))]
    for stage, runs in [*stages, ("trained", ranked.confirmation.runs if ranked.confirmation else [])]:
        for place, run in enumerate(runs, 1):
            keys = _varied(run.vary) | {"stage": stage, "training_seed": -1 if run.seed is None else run.seed}
            if table == "habits":
                yield from (keys | {"habit": name, "wins": wins} for name, wins in run.habits.items())
            else:
                yield (
                    keys | {"place": place, "habit": run.habit, "wins": run.wins, "verdict": run.verdict} | run.figures
                )


def _varied(vary: Values) -> Row:
    return {f"rule.{name}" if name in RANKED_COLUMNS else name: value for name, value in vary.items()}


def _adapted_rows(adapted: Adapted, table: str) -> Iterator[Row]:
    if table == "adapted_differences":
        yield from (row for change in adapted.differences for row in figure_rows(change.point, change))
    for run in adapted.points:
        if table == "adapted":
            yield from figure_rows(run.point, run, {f"gain.{name}": gain for name, gain in run.gains.items()})
        for choice in run.choices if table == "fitted" else ():
            keys = with_varied(run.point, run.vary, run.measures) | choice.row("meaning", "odds")
            yield from (keys | {"option": option, "share": share} for option, share in choice.odds.items())
