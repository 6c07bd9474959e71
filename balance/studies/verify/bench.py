"""One job's game in both its forms, compiled and plain, each of which can be put in any position."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from balance.engine.job import Job
from balance.engine.kernel.probing import LOOK, RESAMPLE, STEP, probe
from balance.engine.linking import Linker
from balance.engine.records import Block
from balance.engine.state import Array
from balance.engine.table import Table
from balance.studies.verify.bounds import Guarded
from balance.studies.verify.cells import FIRST_SAVED, Cells

PROBE_ARGUMENTS = (int, int, int, int)


def legal(state: Block) -> list[int]:
    return [int(action) for action in state["_legal"][: state["_count"]]]


def events(state: Block) -> Array:
    return np.array(state["_events"][: state["_told"]])


class Bench:
    """`table` and `state` are compiled, and `twin` is plain. `done` counts the checks made, by name."""

    def __init__(self, job: Job, linker: Linker, cells: Cells, done: Counter[str]) -> None:
        self.job, self.game, self.linker, self.cells, self.done = job, job.game, linker, cells, done
        self.rng = np.random.default_rng(job.seed)
        self.table = Table(job, linker, narrated=True)
        self.state = self.table.state
        self.twin, self.rules = Block(self.game.layout, jit=False), job.rules.block(jit=False).record
        self.twin.update({name: self.state[name] for name in ("_listening", "_utility_is_score")})
        for name, field in self.game.schema.layout.fields.items():
            if field.shape:
                setattr(self.rules, name, getattr(self.rules, name).view(Guarded))
        self._saved = self.state.memory[FIRST_SAVED : self.game.layout.words]
        self._probe = linker.kernel(probe, PROBE_ARGUMENTS, True)
        self._resample = linker.resample(self.game, True)
        self._plain_step = linker.game(self.game, False)["step"]
        self.number, self.moment = 0, ""  # the game that the check in hand is about, and where in it

    def plain_table(self) -> Table:
        return Table(replace(self.job, jit=False), self.linker, narrated=True)

    def save(self) -> Array:
        return self._saved.copy()

    def position(self) -> Array:
        """The cells of the compiled state."""
        return self.cells.unpack(self._saved)

    def load(self, saved: Array) -> None:
        self._saved[:] = saved
        self.state["_told"] = 0

    def load_both(self, saved: Array) -> None:
        self.load(saved)
        self.cells.fill(self.twin.record, self.position(), Guarded)
        for state in (self.state, self.twin):
            state.update({"_told": 0, "_tallies": 0, "_marks": 0})
        self.twin.update({name: self.state[name] for name in ("_keys", "_streams", "_gift", "_legal")})
        self.twin["_count"] = int(self.state["_count"])

    def as_plain(self) -> Any:
        """The compiled state's position, for a game's ordinary Python."""
        return self.cells.fill(self.twin.record, self.position())

    def step(self, action: int) -> None:
        self._probe(self.table.control.handle, STEP, action, 0)

    def step_twin(self, action: int) -> None:
        self._plain_step(self.twin.record, self.rules, action)

    def resample(self, seat: int) -> None:
        self._probe(self.table.control.handle, RESAMPLE, seat, self._resample)

    def view(self, seat: int) -> Array:
        """The cells of a seat's view, as compiled code makes it."""
        self._probe(self.table.control.handle, LOOK, seat, 0)
        return self.cells.unpack(self.table.view.memory[FIRST_SAVED : self.game.layout.words])

    def words(self, actions: list[int]) -> str:
        """Some actions of the decision in hand."""
        said = [self.game.action_text(int(self.state["decision"]), action) for action in actions[:8]]
        return ", ".join(said) + (", ..." if len(actions) > 8 else "")
