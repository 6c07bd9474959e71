"""Putting one job through every check."""

import math
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from balance.engine.job import Job
from balance.engine.kernel.entries import START
from balance.engine.kernel.table import GAME_CODE
from balance.engine.linking import Linker
from balance.engine.moves import UNFINISHED
from balance.engine.state import Array
from balance.engine.table import Table, link_job
from balance.engine.totals import Columns
from balance.engine.watch import watched
from balance.errors import Broken
from balance.studies.verify import moments
from balance.studies.verify.bench import Bench
from balance.studies.verify.cells import Cells
from balance.studies.verify.ending import check_ended
from balance.studies.verify.faults import Fault
from balance.studies.verify.invariant import check_invariant
from balance.studies.verify.leaks import check_leaks
from balance.studies.verify.listing import check_listing
from balance.studies.verify.matching import check_agents_match, check_both
from balance.studies.verify.repeating import check_repeats, outcome
from balance.studies.verify.resampling import check_resample
from balance.studies.verify.sealing import check_sealed
from balance.studies.verify.wording import check_wording

# For each moment that gets every check, this many steps are played in a batch, and this many recorded.
BATCH_STEPS, RECORDED_STEPS = 600, 60
GAME_STEPS = 60  # what starting a game costs in a batch, in steps


class Failed(Broken):
    """A check failed. The message has the whole story."""

    def __init__(self, message: str, check: str = "") -> None:
        super().__init__(message)
        self.check = check


@dataclass
class Trials:
    """Tries jobs of one game. `done` counts the checks made, and the games that were `unfinished`."""

    linker: Linker
    cells: Cells
    timeout: float
    done: Counter[str] = field(default_factory=Counter)
    met: Counter[int] = field(default_factory=Counter)

    def run(self, job: Job, budget: int) -> None:
        """Raise Failed at the first fault. `budget` is how many moments get every check."""
        link_job(job, self.linker)
        bench, batch = Bench(job, self.linker, self.cells, self.done), Table(job, self.linker)
        bench.table.link_steps()
        try:
            number, last = watched(batch, self.timeout, lambda: self._play_batch(batch, budget))
            steps = int(batch.control["beat"])
            watched(bench.table, self.timeout, lambda: self._examine(bench, number, last, steps, budget))
        except Fault as fault:
            number = int(bench.table.control["game"])
            command = job.replay_command(number, bench.table.seated)
            story = f"In game {number}, at {bench.moment}, {fault.cause}.\nReplay it: {command}"
            raise Failed(story, fault.check) from fault
        except Broken as error:
            if error.__cause__ is None and "--move-timeout" in str(error):
                raise Failed(str(error)) from error
            raise Failed(str(error), "bounds" if isinstance(error.__cause__, IndexError) else "runs") from error

    def _play_batch(self, table: Table, budget: int) -> tuple[int, tuple[Array, Array] | None]:
        """The number and outcome of the last game played. One that goes wrong stops the batch, and has no outcome."""
        columns, number = Columns(table.job), 0
        while True:
            try:
                last = outcome(table, number, columns)
                check_ended(table)
            except (Broken, Fault):
                return number, None
            self.done.update(runs=1, ends=1, unfinished=int(table.state["ending"] == UNFINISHED))
            spent = table.control["beat"] + GAME_STEPS * number
            if table.control["stop"] or (number and spent >= BATCH_STEPS * budget):
                return number, last
            number += 1

    def _examine(self, bench: Bench, number: int, last: tuple[Array, Array] | None, steps: int, budget: int) -> None:
        if last is None:
            self._follow(bench, number, 1 / RECORDED_STEPS)
            raise Fault("repeats", "it breaks in a batch, and not when played alone")
        check_repeats(bench, number, last)
        length = steps / (number + 1)
        games = max(1, min(math.ceil(RECORDED_STEPS * budget / length), budget // 2))
        for game in range(games):
            self._follow(bench, game, budget / (games * length))
        check_agents_match(bench, 0, 2 * budget if any(p.bot.active_layers for p in bench.job.players) else 2)

    def _follow(self, bench: Bench, number: int, share: float) -> None:
        """Play a game, and give a share of its steps every check."""
        state, first = bench.state, 0
        while not bench.table.control["stop"]:
            stretch = moments.record(bench, number, first)
            memory = state.memory.copy()
            if stretch.actions:
                count = math.ceil(min(share, 1 if first == 0 else 0.02) * len(stretch.actions))
                for step in moments.pick(self.cells, stretch, count, self.met, bench.rng):
                    _inspect(bench, stretch, step)
            state.memory[:] = memory
            if stretch.error:
                _diagnose(bench, stretch, stretch.error)
            if state["ending"]:
                bench.moment = f"the decision {bench.game.decisions[state['decision']].name}"
                check_ended(bench.table)
                return
            first += len(stretch.actions)


def _step(bench: Bench, saved: Array, action: int, number: int) -> None:
    """Take one step in both forms."""
    _locate(bench, saved, action, number)
    check_both(bench, saved, partial(bench.step_twin, action), partial(bench.step, action))


def _locate(bench: Bench, saved: Array, action: int, number: int) -> None:
    bench.load(saved)
    state = bench.state
    decision = bench.game.decisions[state["decision"]].name
    bench.moment = "set-up" if action == START else f"move {number}, seat {state['seat']}'s decision {decision}"


def _inspect(bench: Bench, stretch: moments.Stretch, step: int) -> None:
    saved, action = stretch.saved[step], stretch.actions[step]
    if action != START:
        _locate(bench, saved, action, stretch.first + step)
        actions = check_listing(bench, saved)
        check_invariant(bench)
        check_leaks(bench, saved, actions)
        bench.load(saved)
        if bench.game.decisions[bench.state["decision"]].sealed and (
            chosen := moments.choosers(bench.cells, stretch, step)
        ):
            try:
                check_sealed(bench, saved, actions, chosen)
            except Fault:
                raise
            except Exception:
                for other in actions:
                    _step(bench, saved, other, stretch.first + step)
                raise
    _step(bench, saved, action, stretch.first + step)
    check_wording(bench, whole=bench.done["replay"] % 8 == 0)
    check_invariant(bench)
    if action != START:
        check_resample(bench, saved, actions)


def _diagnose(bench: Bench, stretch: moments.Stretch, error: Broken) -> None:
    """Compiled code can't say on which line it broke, so take the step again as plain Python."""
    control = bench.table.control
    if control["asking"] == GAME_CODE:
        saved = stretch.saved[-1] if control["steps"] else moments.before_setup(bench)
        _step(bench, saved, int(control["action"]), int(control["steps"]))
    raise error
