"""The threads, tables and memory in which a network plays batches of practice games."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from balance.engine.agent import Bot
from balance.engine.kernel.learning.practice import attend
from balance.engine.kernel.learning.records import LESSON, SAMPLED_ACTIONS
from balance.engine.learning.course import PUPIL, Course, with_bots
from balance.engine.learning.network import Desk, Network
from balance.engine.learning.survey import Survey
from balance.engine.linking import Linker
from balance.engine.records import Block
from balance.engine.state import FIRST_WORD
from balance.engine.table import Table, link_job
from balance.engine.watch import POLL_SECONDS, Pulse

NOTE_ROOM = 2_000_000  # bytes of notes, after which a long game is learned from in parts
MOST_STEPS = 10_000  # after which a practice game is stopped
SURVEY_BYTES, SURVEY_SAMPLES = 40_000_000, 12_000
SURVEY_GAMES = (8, 2000)  # the fewest and the most
SURVEY_STEPS = 400_000


class Classroom:
    """Each thread has a desk, and a table for each job. They share the network and the lesson."""

    def __init__(self, course: Course, network: Network, linker: Linker, threads: int, timeout: float) -> None:
        pupil = Bot((replace(PUPIL.layers[0], network=network),))
        jobs = [with_bots(job, lambda bot: pupil if bot == PUPIL else bot) for job in course.jobs]
        for job in jobs:
            link_job(job, linker, threads)
        self._attend, self._timeout = linker.kernel(attend, (int, int), True), timeout
        self.net = network.bound(jobs[0].game).record
        self.lesson = Block(LESSON, jit=True).update({"table_count": len(course.own_jobs), "key": jobs[0].seed})
        self.spars = course.spars and not jobs[0].together
        self.desks = [Desk(NOTE_ROOM) for _ in range(threads)]
        self._tables = [[Table(job, linker, desk=desk) for job in jobs] for desk in self.desks]
        self._handles = np.array([[table.control.handle for table in tables] for tables in self._tables], np.int64)
        for desk, tables, handles in zip(self.desks, self._tables, self._handles, strict=True):
            desk.record.update({"lesson": self.lesson.handle, "tables": handles.ctypes.data})
            for table in tables:
                table.control["max_steps"] = min(table.control["max_steps"], MOST_STEPS)
                table.run_through(True)

    def _table_at(self, thread: int) -> Table:
        return self._tables[thread][int(self.desks[thread].record["table"])]

    def take(self, name: str) -> int:
        """The sum of one of the desks' counters, which starts again from 0."""
        counts = [int(desk.record[name]) for desk in self.desks]
        for desk in self.desks:
            desk.record[name] = 0
        return sum(counts)

    def run(self, next_batch: Callable[[], bool], on_wait: Callable[[], None] = lambda: None) -> None:
        """Play batches for as long as `next_batch` sets one up in the lesson. No thread plays while it is called."""
        errors: list[BaseException] = []
        busy, going = [False] * len(self.desks), True

        def between() -> None:
            nonlocal going
            going, self.lesson["ticket"] = next_batch(), 0

        barrier = threading.Barrier(len(self.desks), between)

        def serve(thread: int) -> None:
            try:
                while barrier.wait() >= 0 and going:
                    busy[thread] = True
                    self._attend(self.net.handle, self.desks[thread].record.handle)
                    busy[thread] = False
            except threading.BrokenBarrierError:
                pass
            except BaseException as error:
                errors.append(self._table_at(thread).explained(error) if busy[thread] else error)  # type: ignore[arg-type]
                barrier.abort()

        threads = [threading.Thread(target=serve, args=(n,), daemon=True) for n in range(len(self.desks))]
        pulses: dict[Table, Pulse] = {}
        try:
            for thread in threads:
                thread.start()
            while (alive := [thread for thread in threads if thread.is_alive()]) and not errors:
                alive[0].join(POLL_SECONDS)
                for table in [self._table_at(n) for n in range(len(threads)) if busy[n]]:
                    pulses.setdefault(table, Pulse(table)).check(self._timeout)
                on_wait()
            if errors:
                raise errors[0]
        except BaseException:
            barrier.abort()
            for table in (table for tables in self._tables for table in tables):
                table.control["stop"] = 1
            raise

    def survey(self, on_wait: Callable[[], None]) -> Survey:
        """Play without learning, a game at a time, and keep a sample of what the pupil saw. It takes one thread."""
        (desk,), game = self.desks, self._table_at(0).job.game
        words = 1 + SAMPLED_ACTIONS + game.layout.words - FIRST_WORD
        samples = np.zeros((max(100, min(SURVEY_SAMPLES, SURVEY_BYTES // (8 * words))), words), np.int64)
        desk.record.update({"samples": samples.ctypes.data, "sample_room": len(samples), "sample_words": words})
        ends: list[list[Any]] = []

        def next_game() -> bool:
            if self.lesson["games"]:
                state, seats = self._table_at(0).state, self._table_at(0).job.rules.players
                ends.append([*(state[n][:seats].copy() for n in ("utility", "share", "_standing")), state["length"]])
            self.lesson.update({"first_game": len(ends), "games": 1, "sparring": self.spars / 2})
            fewest, most = SURVEY_GAMES
            return len(ends) < (most if desk.record["steps"] < SURVEY_STEPS else fewest)

        self.run(next_game, on_wait)
        utilities, shares, standings, lengths = map(np.array, zip(*ends, strict=True))
        samples = samples[: desk.record["sampled"]]
        return Survey(game, samples, utilities, shares, standings, lengths, self.take("decisions"), self.take("steps"))
