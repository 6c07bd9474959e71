"""Where a study plays its games: the workers, the progress bar and the result's folder."""

import errno
import importlib.util
import json
import os
import shlex
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar
from weakref import WeakSet

from balance import stats
from balance.engine.job import Job
from balance.engine.keys import digest, source_digest
from balance.engine.learning.saved import bot_bytes
from balance.engine.learning.tutor import Tutor, file_name
from balance.engine.linking import Linker
from balance.engine.totals import Totals
from balance.engine.workers import Batch, Played, Threads, Workers
from balance.errors import BadInput, Broken
from balance.inputs.setting import Setting
from balance.report import csv_text
from balance.results.base import Result
from balance.results.record import Learning, Record, Values
from balance.running.parts import Part, Parts, unsaved
from balance.running.progress import Progress
from balance.shell import command_line
from balance.storage.claiming import claimed, discard
from balance.storage.folder import CARD_SHEET, PARTS, Folder
from balance.storage.manifest import FORMAT, Checksums, Manifest
from balance.version import VERSION

BATCH_GAMES = 2_000_000
KEPT_BATCH_GAMES = 50_000
WORTH_KEEPING = 10.0  # seconds of play. With less, bad input or a broken game leaves a new folder unwritten
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

R = TypeVar("R", bound=Result[Any])
# Is given each batch with its rows, and the place of its request. If it stores the rows in the folder, it returns
# the files' checksums, and a resumed study doesn't give it that batch again while they hold.
Keeper = Callable[[int, Played], Checksums | None]


class Lab:
    """Use it in a `with`, after all input has been checked, since entering it writes to `--out`.

    `own` holds the study's own options by their flags, as `Setting.command` takes them. With the setting
    they must fix the result, as do the rules of any other `versions` of the game: that is how a folder knows its own
    command from another.
    """

    def __init__(
        self,
        setting: Setting,
        study: str | Sequence[str],
        own: Mapping[str, Any] | None = None,
        versions: Sequence[Setting] = (),
    ) -> None:
        self._words = setting.words(study, own or {})
        self.setting, self.study, self._versions = setting, self._words[1], versions
        self.command = command_line(self._words)
        self._exits = ExitStack()
        self._playing: WeakSet[Generator[Part, None, None]] = WeakSet()
        self._parts: Parts | None = None
        self._shelf: Parts | None = None
        self._basis: str | None = None
        self._remind_at: float | None = time.monotonic() + WORTH_KEEPING if setting.out and setting.progress else None

    def __enter__(self) -> Self:
        setting = self.setting
        with ExitStack() as exits:
            self.progress = exits.enter_context(closing(Progress(setting.progress)))
            self.linker = Linker(self.progress.compiling)
            self.tutor = Tutor(self.linker, setting.threads, setting.move_timeout, self.progress)
            self.keys, self.side_finder = self.tutor.keys, self.tutor.side_finder
            self.folder = Folder(None)
            if setting.out:
                exits.push(self._explain_full_disk)
                self.folder = exits.enter_context(claimed(setting.out, self._manifest(), self.progress.note))
                exits.push(self._take_back)
                for path in self.folder.found_damaged:
                    self.progress.note(f"{path} is missing or damaged. It is written again from the saved games.")
                self._parts = exits.enter_context(closing(Parts(self.folder, self.keys, self.progress)))
            self.workers = self._hire(exits)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        if isinstance(error[1], KeyboardInterrupt) and self._worth_keeping(error[1]):  # first: closing may be cut short
            self.progress.close()
            self.progress.note(f"Finished games are saved. To resume, {self._how_to_resume}")
        for playing in list(self._playing):
            self._exits.callback(playing.close)
        self._exits.__exit__(*error)

    def save_games_in(self, path: Path) -> None:
        """Without `--out`, keep played games here, and play none that any earlier command has kept."""
        own = path / source_digest("engine/**/*.py")
        (own / PARTS).mkdir(parents=True, exist_ok=True)
        self._shelf = self._exits.enter_context(closing(Parts(Folder(own), self.keys, self.progress)))

    def _hire(self, exits: ExitStack) -> Workers:
        setting = self.setting
        if setting.scheduler is None:
            return Threads(self.linker, setting.threads, setting.move_timeout, self._advance)
        if not (isinstance(setting.scheduler, str) and setting.scheduler.strip()):
            raise BadInput("--scheduler needs an address, such as tcp://HOST:8786, or the word local.")
        if not importlib.util.find_spec("distributed"):
            raise BadInput("--scheduler needs Dask. Install this package's extra `dask`, or: pip install distributed")
        from balance.running.cluster import connection, parcels, spreading, training

        cluster = connection.Connection(setting.scheduler, setting.threads, self.progress.note, exits)
        packer = parcels.Packer(self.keys, setting.move_timeout)
        self.tutor.elsewhere = partial(training.train_all, cluster, packer, self.progress.training)
        return spreading.Spread(cluster, packer, self.linker, self._advance)

    @property
    def _how_to_resume(self) -> str:
        return f"run the same command with --out {command_line([self.setting.out])}"

    def _advance(self, games: int) -> None:
        self.progress.advance(games)
        if self._remind_at and time.monotonic() > self._remind_at:
            self._remind_at = None
            self.progress.note(f"Games are saved as they finish. If this is stopped, {self._how_to_resume}")

    def _worth_keeping(self, error: BaseException) -> bool:
        least = WORTH_KEEPING if isinstance(error, BadInput | Broken) else 0
        return self._parts is not None and (not self.folder.fresh or self._parts.seconds > least)

    def _take_back(self, _: object, error: BaseException | None, __: object) -> None:
        if error and not self._worth_keeping(error):
            discard(self.folder)

    def _explain_full_disk(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, OSError) and error.errno in NO_ROOM:
            kept = "Finished games are saved. " if self._worth_keeping(error) else ""
            advice = f"{kept}Free some space, and {self._how_to_resume}"
            raise OSError(error.errno, f"There is no room on the disk for {self.setting.out}.\n{advice}") from error

    def _manifest(self) -> Manifest:
        setting, game = self.setting, self.setting.game
        layers = [layer for bot in [*setting.pool, setting.all_rounder] for layer in bot.layers]
        agents: list[object] = [self.keys.agent(game, layer.cls) for layer in layers]
        agents += [*(a.network for a in layers if a.network), *(self.keys.rules(x.rules) for x in self._versions)]
        return {
            "format": FORMAT,
            "toolkit_version": VERSION,
            "python": "{}.{}".format(*sys.version_info),
            "engine": source_digest("engine/**/*.py"),
            "study": self.study,
            "command": shlex.join(word.replace(os.sep, "/") for word in self._words),  # alike on every system
            "game": game.name,
            "source": game.source,
            "game_version": game.version,
            "rules": json.loads(json.dumps(setting.rules.values)),  # as they read back
            "agents": [bot.spec for bot in setting.bots],
            "seed": setting.seed,
            "code": {
                "setup": digest(self.keys.rules(setting.rules), agents).hex(),
                "game": self.linker.fingerprint(game),
                "agents": {layer.name: self.linker.fingerprint(game, layer.cls) for layer in layers},
            },
        }

    def keeper(self, varied: Callable[[int], Values], most_seats: int, order: Sequence[int | None] = (0,)) -> Keeper:
        """Writes each batch's rows to the folder as they come.

        `varied` gives a point's varied rules, and `order` the point of each request, or None for one that isn't kept.
        """
        from balance.running.kept import write_rows  # Arrow is slow to import

        def keep(place: int, played: Played) -> Checksums:
            point = order[place]
            return {} if point is None else write_rows(self.folder, played, point, varied(point), most_seats)

        return keep

    def play_deals(self, requests: Iterable[tuple[Job, range]], keep: Keeper | None = None) -> Iterator[Totals]:
        """The totals of each (job, deals), in order. Requests are read only a little ahead."""
        ends: deque[tuple[int, bool]] = deque()

        def batches() -> Iterator[Batch]:
            for place, (job, deals) in enumerate(requests):
                self.progress.expect(len(deals) * job.rotations)
                size = (KEPT_BATCH_GAMES if keep else BATCH_GAMES) // job.rotations
                job = self.tutor.schooled(job)
                for first in range(0, max(len(deals), 1), size):
                    ends.append((place, first + size >= len(deals)))
                    yield Batch(job, deals[first : first + size], keep is not None)

        parts = self._parts or self._shelf
        playing = parts.play(batches(), self.workers) if parts else unsaved(batches(), self.workers)
        self._playing.add(playing)
        so_far = None
        for part in playing:
            place, is_last = ends.popleft()
            played = part.played
            totals = replace(played.totals, sides=self.side_finder.sides(played.batch.job, played.totals))
            if keep and part.files is None:
                part.files = keep(place, played._replace(totals=totals))
            if parts:
                parts.save(part)
            so_far = totals if so_far is None else so_far + totals
            if is_last:
                yield so_far
                so_far = None

    def play(self, jobs: Sequence[Job], games: int) -> list[Totals]:
        """At least this many games of each job. Jobs with one seed share their deals."""
        self.progress.expect(games * len(jobs))
        return list(self.play_deals((job, job.deals(games)) for job in jobs))

    def more(self, totals: Totals, games: int, keep: Keeper | None = None) -> Totals:
        """Totals that began at deal 0, with this many games more."""
        job, first = totals.job, totals.deals
        (added,) = self.play_deals([(job, range(first, first + len(job.deals(games))))], keep)
        return totals + added

    def play_each(self, jobs: Iterable[Job], games: int, keep: Keeper | None = None) -> Iterator[Totals]:
        """Each job for this many games or, with `--precision`, until its seats', agents' and sides' rates are known."""
        if (precision := self.setting.precision) is None:
            yield from self.play_deals(((job, job.deals(games)) for job in jobs), keep)
            return
        for place, job in enumerate(jobs):
            keeper = (lambda _, played, place=place: keep(place, played)) if keep else None
            (totals,) = self.play_deals([(job, job.deals(stats.more_games([], 0, precision)))], keeper)
            while games := stats.more_games(_win_rates(totals), totals.games, precision):
                totals = self.more(totals, games, keeper)
            yield totals

    def stored(self, kind: type[R], jobs: Iterable[Job], *facts: object) -> R | None:
        """The folder's result, if it is whole and this build made it. The jobs and facts must be all that it rests on.

        A study that doesn't ask works its figures out again from the saved games.
        """
        if not self._parts:
            return None
        build = source_digest("**/*.py", "report/**/*.j2", "report/**/*.css")
        basis = digest(build, self.setting.about().data(), facts)
        for job in jobs:
            basis = digest(basis, self.keys.job(self.tutor.schooled(job)))
        self._basis = basis.hex()
        whole = not (self.folder.found_damaged or self._parts.damaged)
        same = self.folder.manifest.get("basis") == self._basis
        return kind(self.folder.read_data(), self.folder) if whole and same else None

    def finish(self, kind: type[R], record: Record, learned: Learning | None = None) -> R:
        """Make the result from its record, and write it if there is an `--out`. `appraise` gives `learned`."""
        self.progress.close()
        about = self.setting.about().changed(command=self.command)
        result = kind.of(record, about.changed(learned=learned) if learned else about, self.folder)
        if self._parts:
            if self.progress.drawn:
                self.progress.note("Writing the tables and the report")
            self._parts.tidy()
            self._save_cards()
            for network in filter(None, {layer.network for layer in self.tutor.seated}):
                self.folder.write_bytes(file_name(network), bot_bytes(network))
            result.save()
            self.folder.seal(self._basis)
        return result

    def _save_cards(self) -> None:
        """Keep the list of cards, since the designer's own sheet will change."""
        game = self.setting.game
        if game.card_list is not None:
            from balance.inputs.card_sheets import as_sheet

            header, *rows = as_sheet(game.card_list, game.schema.defaults())
            self.folder.write_text(CARD_SHEET, csv_text(list(map(str, header)), rows))


def _win_rates(totals: Totals) -> Iterator[stats.Estimate]:
    groups = ("seat", "agent", "side") if totals.sides else ("seat", "agent")
    for name in (f"{group}.{label}" for group in groups for label in totals.columns.groups[group]):
        yield stats.rate(*totals.ratio(name), deals=totals.deals)
