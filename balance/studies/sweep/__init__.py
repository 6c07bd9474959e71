"""What changes when a rule does?"""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Unpack

from balance.analysis.adapt.settings import AdaptOptions, AdaptSettings
from balance.analysis.figures import focus, play_for, run_record
from balance.analysis.learned import Finalist, appraise
from balance.analysis.space import Point, Space
from balance.engine.job import Job
from balance.engine.learning.tutor import needs_network
from balance.engine.totals import Totals
from balance.errors import BadInput
from balance.inputs.setting import GameSpec, Options, Setting
from balance.inputs.values import Vary
from balance.results.figure import Figure
from balance.results.points import Run
from balance.results.record import Stored
from balance.results.sweep import SweepResult
from balance.results.sweep.records import Difference, Reference, Sweep
from balance.running.lab import Lab
from balance.studies.sweep.adapted import AdaptedSweep
from balance.studies.sweep.comparing import assumed_sets, compared, repeated, set_count, situations
from balance.studies.sweep.rank_settings import Rank, RankSettings, for_ranking
from balance.studies.sweep.ranked import RankedSweep
from balance.text import settings_text

SAMPLED = 16  # points whose sides have a say in what a sweep is about


def sweep(
    game: GameSpec,
    vary: Vary | None = None,
    *,
    measure: str | None = None,
    keep_games: bool | None = None,
    adapt: bool | AdaptOptions | None = None,
    assumed: bool | int | None = None,
    rank: Rank | None = None,
    effort: float | None = None,
    **options: Unpack[Options],
) -> SweepResult:
    """Play every combination of the varied values on the same deals, and compare each with the printed rules.

    game: a game's name, the path of its Python file, a `Game`, or a study file.
    vary: {name: values}, for rules or AGENT.param. Without it, the game runs its own sweep.
    measure: the figure that the finding is about.
    keep_games: keep a row for each game and seat.
    adapt: also refit the bots at each point by self-play: True, or a dict with any of `fits`, `fit_games`,
        `finalists` and `search`.
    assumed: repeat the sweep under other plausible values of the assumed rules: True, or the number of sets.
    rank: rank the values of these varied rules, or with True of all, by how little the game's simple habits win
        against learned bots. Each value of any other varied rule gets its own ranking.
    effort: rank, and confirm it with bots trained afresh from three seeds, each at this effort.
    options: the keywords that all studies share. Without `agents`, tables are drawn from the game's pool.

    Returns a result with a run's tables for every point, and their differences from the reference.

    >>> import balance as bl
    >>> result = bl.sweep("pig", {"goal": [20, 100]}, agents="hold", games=500, measure="length")
    >>> result.figure("length", point=0).high < result.figure("length", point=1).low
    True
    """
    if str(game).lower().endswith(".toml"):
        from balance.studies.sweep.file import read_study  # only a file needs pydantic, which is slow to import

        own = {"vary": vary, "measure": measure, "keep_games": keep_games, "adapt": adapt, "assumed": assumed}
        return sweep(**read_study(Path(str(game)), {**own, "rank": rank, "effort": effort, **options}))
    setting = Setting.read(game, options)
    if ranks := bool(rank) or effort is not None:
        others = {"--adapt": adapt not in (None, False), "--assumed": assumed, "--measure": measure}
        for flag in (flag for flag, given in others.items() if given):
            raise BadInput(f"--rank and --effort don't go with {flag}. Leave one out.")
        setting = for_ranking(setting)
    if not (vary or setting.game.sweep):
        raise BadInput(f"{setting.game.name} has no sweep of its own. Say what to vary, as --vary RULE=A,B.")
    figure = Figure.parse(measure, setting.game.figure_names) if measure else None
    grid = Space.of(setting, figure).grid(vary or setting.game.sweep)
    fullest = max(grid.points(), key=lambda point: _seats_at(grid, point))
    figure, most_seats = figure and grid.figure(figure, fullest), _seats_at(grid, fullest)
    reference = grid.point(0) if grid.refusal(grid.current) else grid.current
    flags: dict[str, Any] = {"vary": grid.flags, "measure": measure, "keep_games": keep_games}
    flags["assumed"] = sets = set_count(assumed)
    adapting = None if adapt is None or adapt is False else AdaptSettings(grid, adapt)
    if figure and ((adapting and figure.is_lone) or (figure.kind == "luck" and (adapting or keep_games))):
        raise BadInput(f"{figure.name} needs games of its own. Leave out {'--adapt' if adapting else '--keep-games'}.")
    if adapting:
        adapting.check(reference)
        flags |= adapting.flags
    ranking = RankSettings(grid, reference, rank or True, effort) if ranks else None
    flags |= ranking.flags if ranking else {}
    other_values = assumed_sets(grid, reference, sets) if sets else []
    with Lab(setting, "sweep", flags) as lab:
        lab.tutor.adapt_to(itertools.chain(situations(grid, reference, other_values), _beyond(grid, ranking)))
        some = itertools.islice(grid.points(), 0, None, int(grid.size // SAMPLED) + 1)
        figure = focus(lab, grid.job(reference), figure, map(grid.job, itertools.chain(some, [fullest])))
        jobs = map(grid.job, itertools.chain([reference], grid.points()))
        plain = not (adapting or ranking or sets or keep_games)
        result = lab.stored(SweepResult, jobs, figure, setting.game.sweep_games) if plain else None
        if result is None:
            ranked = RankedSweep(lab, ranking) if ranking else None
            _announce(lab, grid, reference, len(other_values), adapting, ranked)
            played = _all_totals(lab, grid, reference, figure, most_seats if keep_games else None)
            kept = list(played) if ranked else []
            found = _record(lab, grid, reference, figure, iter(kept) if ranked else played)
            if ranked:
                found.ranked = ranked.record(kept[1:])
            if adapting:
                found.adapted = AdaptedSweep(lab, adapting, found).record(figure)
            if sets:
                found.assumed = repeated(lab, grid, found, figure, other_values)
            result = lab.finish(SweepResult, found, appraise(lab, () if ranked else _finalists(grid, found, figure)))
    tutor = lab.tutor
    result._job_at = lambda number: tutor.schooled(grid.job(grid.point(number)))
    return result


def _beyond(grid: Space, ranking: RankSettings | None) -> Iterator[Job]:
    """The settings that a ranking plays besides the sweep's own points and its reference."""
    if ranking:
        known = [ranking.reference, *grid.points()]
        yield from grid.situations(x for ruling in ranking.rulings for x in ranking.points(ruling) if x not in known)


def _announce(
    lab: Lab, grid: Space, reference: Point, sets: int, adapting: AdaptSettings | None, ranked: RankedSweep | None
) -> None:
    """Tell the progress bar of every stage, so that its time left is for the whole."""
    points = int(grid.size) + all(point != reference for point in grid.points())
    games = 0 if lab.setting.precision else points * lab.setting.usual_games * (1 + sets)
    games += ranked.planned_games if ranked else adapting.planned_games(reference) if adapting else 0
    lab.progress.expect(games)
    if ranked:
        lab.progress.trainings_ahead = ranked.trainings + bool(ranked.trainings)
    elif any(needs_network(x) for bot in grid.bots for x in bot.layers) and lab.tutor.shares(grid.job(reference)):
        lab.progress.trainings_ahead = min(points, 2)


def _finalists(grid: Space, found: Sweep, figure: Figure) -> Iterator[Finalist]:
    """The two points with the smallest gap or, since no other figure has a best value, its two ends."""
    runs = itertools.chain(found.points, [found.reference])
    usable = {settings_text(x.vary): (x[figure].value, x.vary, x.games) for x in runs if not x.support(figure).fault}
    names = sorted(usable, key=lambda name: usable[name][0])
    for name in names[:2] if figure.kind == "spread" else dict.fromkeys(names[:1] + names[-1:]):
        yield Finalist(name, grid.job(usable[name][1]), figure, usable[name][2])


def _seats_at(grid: Space, point: Point) -> int:
    try:
        return grid.job(point).rules.players
    except BadInput:
        raise BadInput("At {}: {}".format(*grid.clash(point))) from None


def _all_totals(lab: Lab, grid: Space, reference: Point, figure: Figure, kept_seats: int | None) -> Iterator[Totals]:
    """The reference's totals, and then each point's. A reference that is a point is played once."""
    own = next((number for number, point in enumerate(grid.points()) if point == reference), None)
    order = [own, *(number for number in range(int(grid.size)) if number != own)]
    keep = lab.keeper(grid.point, kept_seats, order) if kept_seats else None
    jobs = (grid.job(reference if number is None else grid.point(number)) for number in order)
    played = play_for(lab, figure, jobs, lab.setting.usual_games, keep)
    yield (base := next(played))
    yield from (base if number == own else next(played) for number in range(int(grid.size)))


def _record(lab: Lab, grid: Space, reference: Point, figure: Figure, played: Iterator[Totals]) -> Sweep:
    base, others = next(played), sum(point != reference for point in grid.points())
    points = Stored(Run, lab.folder.records("points"))
    differences = Stored(Difference, lab.folder.records("differences"))
    for number, (point, totals) in enumerate(zip(grid.points(), played, strict=True)):
        points.append(run_record(totals, figure).changed(vary=point))
        if totals is not base:
            differences.append(compared(number, point, totals, reference, base, figure, others))
    return Sweep(
        game=lab.setting.game.name,
        measure=figure.text,
        axes={axis.name: list(axis.values) for axis in grid.axes},
        points=points,
        differences=differences,
        reference=Reference(vary=reference, printed=reference == grid.current, **run_record(base, figure).row()),
    )
