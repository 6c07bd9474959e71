"""Putting one job through every check."""

import math
from collections import Counter
from dataclasses import dataclass, field

from balance.analysis.verify.bench import Bench, Cells
from balance.analysis.verify.checks import at_random, check_ended, check_repeats, outcome
from balance.analysis.verify.faults import Fault, check_for
from balance.analysis.verify.inspecting import Inspector
from balance.analysis.verify.matching import check_agents_match
from balance.engine.job import Job
from balance.engine.linking import Linker
from balance.engine.moves import UNFINISHED
from balance.engine.state import Array
from balance.engine.table import Table, link_job
from balance.engine.totals import Columns
from balance.engine.watch import watched
from balance.errors import Broken

# For each moment that gets every check, this many steps are played in a batch, and this many recorded.
BATCH_STEPS, RECORDED_STEPS = 600, 60
GAME_STEPS = 60  # what starting a game costs in a batch, in steps

Outcome = tuple[Array, Array]


class Failed(Broken):
    """A check failed, or with no `check` something never returned."""

    def __init__(self, message: str, check: str = "") -> None:
        super().__init__(message)
        self.check = check


@dataclass
class Trials:
    """Tries jobs of one game. `done` counts the checks made, and the games that were `unfinished`."""

    linker: Linker
    cells: Cells
    timeout: float
    must_end: bool
    done: Counter[str] = field(default_factory=Counter)
    met: Counter[int] = field(default_factory=Counter)

    def run(self, job: Job, budget: int) -> int:
        """Raise Failed at the first fault, or return the steps played. About `budget` moments get every check."""
        link_job(job, self.linker)
        bench, batch = Bench(job, self.linker, self.cells, self.done), Table(job, self.linker)
        try:
            bench.number, last, steps = watched(batch, self.timeout, lambda: self._play_batch(batch, budget))
            watched(bench.table, self.timeout, lambda: self._examine(bench, last, steps, budget))
        except Fault as fault:
            command = job.replay_command(bench.number, bench.table.seated)
            story = f"In game {bench.number}, at {bench.moment}, {fault.cause}.\nReplay it: {command}"
            raise Failed(story, fault.check) from fault
        except Broken as error:
            check = check_for(error.__cause__)
            raise Failed(str(error), "" if "(--move-timeout)" in str(error) else check) from error
        return steps

    def _play_batch(self, table: Table, budget: int) -> tuple[int, Outcome | None, int]:
        """The number and outcome of the last game played, and the steps of all.

        One that goes wrong stops the batch, and has no outcome. The heartbeat counts search's simulations, but only
        once for all the decisions that a game runs through.
        """
        columns, number, decisions = Columns(table.job), 0, 0
        while True:
            try:
                last = outcome(table, number, columns)
                if self.must_end:
                    check_ended(table)
            except (Broken, Fault):
                return number, None, int(table.control["beat"])
            unfinished = int(table.state["ending"] == UNFINISHED)
            self.done.update(runs=1, ends=int(at_random(table.job)), unfinished=unfinished)
            decisions += int(table.control["steps"])
            steps = max(decisions, int(table.control["beat"]))
            if table.control["stop"] or (number and steps + GAME_STEPS * number >= BATCH_STEPS * budget):
                return number, last, steps
            number += 1

    def _examine(self, bench: Bench, last: Outcome | None, steps: int, budget: int) -> None:
        inspector = Inspector(bench, self.met, self.must_end)
        if last is None:
            inspector.follow(bench.number, 1 / RECORDED_STEPS)
            raise Fault("repeats", "it had broken in a batch, and not when played alone")
        check_repeats(bench, last)
        length = steps / (bench.number + 1)
        games = max(1, min(math.ceil(RECORDED_STEPS * budget / length), budget // 2))
        for number in range(games):
            inspector.follow(number, budget / (games * length))
        bench.number = 0
        check_agents_match(bench, 2 if at_random(bench.job) and not bench.game.program else 2 * budget)
        inspector.resample()
