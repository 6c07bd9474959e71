"""One job's game in both its forms, compiled and plain, each of which can be put in any position."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from balance.analysis.verify.bounds import Guarded
from balance.engine.job import Job
from balance.engine.kernel.entries import RELIST
from balance.engine.kernel.probing import LOOK, RESAMPLE, STEP, probe
from balance.engine.linking import Linker
from balance.engine.records import Block, Layout, NarrowArray
from balance.engine.state import CORE, Array, position_fields, visible
from balance.engine.table import Table

FIRST_SAVED = CORE.offset("_keys") // 8  # a saved position is every word from here on: its luck, then its fields
PROBE_ARGUMENTS = (int, int, int, int)


class Cells:
    """Every number in a game's header and fields as one vector, so that whole positions compare in one operation."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.fields = layout, position_fields(layout)
        self.spans: dict[str, slice] = {}
        starts, widths, count = [], [], 0
        for name, field in self.fields.items():
            size, width = int(np.prod(field.shape)), np.dtype(field.kind).itemsize
            self.spans[name] = slice(count, count := count + size)
            first = layout.offset(name) - 8 * FIRST_SAVED
            starts.append(first + width * np.arange(size))
            widths.append(np.full(size, width))
        self.bits = 8 * np.concatenate(widths)
        self.highest = np.iinfo(np.int64).max >> 64 - self.bits
        self._by_width = [
            (np.dtype(f"int{8 * width}"), places, np.concatenate(starts)[places] // width)
            for width in (1, 2, 4, 8)
            for places in [np.flatnonzero(self.bits == 8 * width)]
        ]

    def unpack(self, saved: Array) -> Array:
        """The cells of a saved position, or of each of several."""
        cells = np.empty((*saved.shape[:-1], len(self.bits)), np.int64)
        for kind, places, sources in self._by_width:
            cells[..., places] = saved.view(kind)[..., sources]
        return cells

    def packed(self, saved: Array, cells: Array) -> Array:
        """A saved position with other cells."""
        saved = saved.copy()
        for kind, places, sources in self._by_width:
            saved.view(kind)[sources] = cells[places]
        return saved

    def of_twin(self, twin: Any) -> Array:
        return np.concatenate([getattr(twin, name) for name in self.fields], axis=None)

    def fill(self, twin: Any, cells: Array, kind: type[NarrowArray] = NarrowArray) -> Any:
        """Give a twin these cells, with its arrays of a `kind`."""
        cells = cells.copy()
        for name, field in self.fields.items():
            part = cells[self.spans[name]]
            value = self.layout.checked(name, part.reshape(field.shape), kind) if field.shape else int(part[0])
            object.__setattr__(twin, name, value)
        return twin

    def seen(self, twin: Any, seat: int) -> Array:
        """Which cells a seat sees, by the declarations."""
        seen = np.ones(len(self.bits), bool)
        for name, field in self.fields.items():
            if field.visibility != "public":
                seen[self.spans[name]] = visible(twin, field, seat).ravel()
        return seen

    def field(self, cell: int) -> str:
        return next(name for name, span in self.spans.items() if cell < span.stop)

    def name(self, cell: int) -> str:
        """A cell as game code writes it, such as hand[1, 3]."""
        name = self.field(cell)
        shape = self.fields[name].shape
        index = np.unravel_index(cell - self.spans[name].start, shape) if shape else ()
        return f"{name}[{', '.join(map(str, index))}]" if index else name

    def difference(self, one: Array, other: Array) -> tuple[str, Any, Any] | None:
        """The first cell in which two positions differ, with its two values."""
        for cell in np.flatnonzero(one != other)[:1]:
            return self.name(int(cell)), one[cell], other[cell]
        return None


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
        self.table.link_steps()
        self.twin, self.rules = Block(self.game.layout, jit=False), job.rules.block(jit=False).record
        self.twin.update({name: self.state[name] for name in ("_listening", "_utility_is_score")})
        for name, field in self.game.schema.layout.fields.items():
            if field.shape:
                setattr(self.rules, name, getattr(self.rules, name).view(Guarded))
        self._saved = self.state.memory[FIRST_SAVED : self.game.layout.words]
        self._probe = linker.kernel(probe, PROBE_ARGUMENTS, True)
        self._resample = linker.resample(self.game, True)
        self._plain_step = linker.step(self.game, False)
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

    def relist(self) -> list[int]:
        """Have the game list its legal actions again."""
        self.step(RELIST)
        return legal(self.state)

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
