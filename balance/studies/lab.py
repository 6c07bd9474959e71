"""Where a study plays its games: the workers, the progress bar and the result's folder."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import Any, Self, TypeVar

from balance import stats
from balance.engine.job import Job
from balance.engine.linking import Linker
from balance.engine.totals import Totals
from balance.engine.workers import Batch, Played, Threads
from balance.results.base import Result
from balance.results.folder import Folder
from balance.studies.figures import estimate
from balance.studies.progress import Progress
from balance.studies.setting import Setting

BATCH_GAMES = 2_000_000
KEPT_BATCH_GAMES = 50_000

R = TypeVar("R", bound=Result)
Keeper = Callable[[int, Played], None]  # is given each batch with its rows, and the place of its request


class Lab:
    """Use it in a `with`, after all input has been checked, since entering it writes to `--out`.

    `own` holds the study's own options by their flags, as `Setting.command` takes them. With the setting
    they must fix the result: that is how a folder knows its own command from another.
    """

    def __init__(self, setting: Setting, study: str, own: Mapping[str, Any] | None = None) -> None:
        self.setting, self.study = setting, study.split()[0]
        self.command = setting.command(study, own or {})
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        setting = self.setting
        with ExitStack() as exits:
            self.progress = exits.enter_context(closing(Progress(setting.progress)))
            self.linker = Linker(self.progress.compiling)
            self.workers = Threads(self.linker, setting.threads, setting.move_timeout, self.progress.advance)
            self.folder = exits.enter_context(Folder(setting.out, self._manifest))
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._exits.__exit__(*error)

    def _manifest(self) -> dict[str, Any]:
        setting, game = self.setting, self.setting.game
        layers = [layer for bot in [*setting.pool, setting.all_rounder] for layer in bot.layers]
        return {
            "study": self.study,
            "command": self.command,
            "game": game.name,
            "source": game.source,
            "game_version": game.version,
            "rules": setting.rules.values,
            "agents": [bot.spec for bot in setting.bots],
            "seed": setting.seed,
            "code": {
                "game": self.linker.fingerprint(game),
                "agents": {layer.name: self.linker.fingerprint(game, layer.cls) for layer in layers},
            },
        }

    def play_deals(self, requests: Iterable[tuple[Job, range]], keep: Keeper | None = None) -> Iterator[Totals]:
        """The totals of each (job, deals), in order. Requests are read only a little ahead."""
        ends: deque[tuple[int, bool]] = deque()

        def batches() -> Iterator[Batch]:
            for place, (job, deals) in enumerate(requests):
                self.progress.expect(len(deals) * job.rotations)
                size = (KEPT_BATCH_GAMES if keep else BATCH_GAMES) // job.rotations
                for first in range(0, max(len(deals), 1), size):
                    ends.append((place, first + size >= len(deals)))
                    yield Batch(job, deals[first : first + size], keep is not None)

        so_far = None
        for played in self._exits.enter_context(closing(self.workers.play(batches()))):
            place, last = ends.popleft()
            if keep:
                keep(place, played)
            so_far = played.totals if so_far is None else so_far + played.totals
            if last:
                yield so_far
                so_far = None

    def play(self, jobs: Sequence[Job], games: int) -> list[Totals]:
        """At least this many games of each job. Jobs with one seed share their deals."""
        self.progress.expect(games * len(jobs))
        return list(self.play_deals((job, job.deals(games)) for job in jobs))

    def more(self, totals: Totals, games: int, keep: Keeper | None = None) -> Totals:
        """Totals that began at deal 0, with this many games more."""
        job = totals.job
        first = totals.games // job.rotations
        (added,) = self.play_deals([(job, range(first, first + len(job.deals(games))))], keep)
        return totals + added

    def play_as_asked(self, jobs: Iterable[Job], default_games: int, keep: Keeper | None = None) -> Iterator[Totals]:
        """Each job for `--games`, or until its seats' and agents' win rates are known to `--precision`."""
        precision = self.setting.precision
        if precision is None:
            games = self.setting.games or default_games
            yield from self.play_deals(((job, job.deals(games)) for job in jobs), keep)
            return
        for place, job in enumerate(jobs):
            keeper = (lambda _, played, place=place: keep(place, played)) if keep else None
            (totals,) = self.play_deals([(job, job.deals(stats.more_games([], 0, precision)))], keeper)
            rates = [f"{group}.{label}" for group in ("seat", "agent") for label in totals.columns.groups[group]]
            while games := stats.more_games((estimate(totals, name) for name in rates), totals.games, precision):
                totals = self.more(totals, games, keeper)
            yield totals

    def finish(self, kind: type[R], data: Mapping[str, Any]) -> R:
        """Make the result from its JSON data, and write it if there is an `--out`."""
        self.progress.close()
        about = self.setting.about() | {"command": self.command}
        result = kind({"schema": 1, **data, "about": about}, self.folder)
        if self.setting.out:
            result.save()
        return result
