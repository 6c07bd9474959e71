"""Handles for the functions of games, agents and the runner: addresses of machine code, or plain Python."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from balance.engine.agent import Agent, agent_schema, policies
from balance.engine.flow.units import FIXED, STEP
from balance.engine.game import Game
from balance.engine.kernel import entries, runner
from balance.engine.loading import known_agents
from balance.engine.native.calling import caller
from balance.engine.native.freezing import Freezer, instruction_lines, reads_argument
from balance.engine.records import Layout
from balance.engine.search.agent import Networked, Search
from balance.engine.settings import Schema
from balance.engine.state import CORE

if TYPE_CHECKING:
    from balance.engine.native.loader import Entry

DEALS = (int, int, int)  # the arguments of `play_deals`


def jit_disabled() -> bool:
    """Whether Numba's own switch asks for plain Python."""
    try:
        return bool(int(os.environ.get("NUMBA_DISABLE_JIT", "0")))
    except ValueError:  # Numba ignores it too
        return False


@dataclass(frozen=True)
class LinkedAgent:
    schema: Schema
    policy: list[Any]  # a handle per decision, or 0
    looks: list[bool]  # whether that policy reads its view
    observe: Any

    @cached_property
    def attended(self) -> int:
        """The mask of the decisions that it has a policy for."""
        return sum(1 << decision for decision, handle in enumerate(self.policy) if handle)


def _units_of(game: Game) -> list[entries.Function | None]:
    units = game.program.parts.units if game.program else None
    return [units.function(slot) for slot in range(len(units.slots))] if units else []


def sizes_of(game: Game) -> dict[str, int]:
    """The fields of a table that its game fixes."""
    sides = game.declared_sides
    counts = {"words": game.layout.words, "shown_count": len(game.view_tables[1]), "lucks": len(game.lucks)}
    counts |= {"measures": len(game.measures), "labels": game.label_count}
    return counts | {"sides": len(sides.labels) if sides else 0, "first_side_label": sides.first if sides else 0}


def _as_compiled(game: Game, policy: entries.Function) -> entries.Function:
    """The policies of a straight-line game's own agents are translated as its rules are."""
    is_ours = (policy.__module__ or "").startswith("balance.engine")
    return game.program.policy(policy) if game.program and not is_ours else policy


class Linker:
    """Compiles what a study needs, once. It keeps code as it first saw it, so each study makes its own."""

    def __init__(self, on_compile: Callable[[str], None] = lambda what: None) -> None:
        self._on_compile = on_compile
        self.before_compiling: Callable[[], None] | None = None  # called once, if there is going to be a wait
        self._freezer = Freezer()
        self._known: dict[tuple[Any, ...], Any] = {}

    def _once(self, key: tuple[Any, ...], make: Callable[[], Any]) -> Any:
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]

    def _entry(self, function: entries.Function, arguments: tuple[Any, ...], **known: Any) -> "Entry":
        from balance.engine.native.loader import Entry  # --no-jit doesn't need LLVM

        kinds = tuple(kind.dtype if isinstance(kind, Layout) else kind for kind in arguments)
        return Entry(self._freezer.function(function), kinds, known)

    def _load(self, entry: "Entry", what: str) -> int:
        from balance.engine.native.loader import load

        if not entry.is_ready:
            first, self.before_compiling = self.before_compiling, None
            if first:
                first()
            self._on_compile(what)
        return load(entry).address

    def plan(self, link: Callable[["Linker"], None]) -> list["Entry"]:
        """What a function would have a linker load, in order. Nothing is compiled."""
        planner = _Planner()
        planner._freezer = self._freezer
        link(planner)
        return planner.entries

    def handle(self, function: entries.Function, arguments: tuple[Any, ...], what: str, jit: bool, **known: Any) -> Any:
        """What the kernel's `call` takes. `arguments` are Layouts for records, and `int` for numbers."""
        return self._load(self._entry(function, arguments, **known), what) if jit else function

    def kernel(self, function: entries.Function, arguments: tuple[Any, ...], jit: bool) -> entries.Function:
        """One of the runner's functions, for Python to call. Compiled, it releases the interpreter lock."""

        def link() -> entries.Function:
            return caller(self.handle(function, arguments, "the runner", jit), arguments)

        return self._once((function,), link) if jit else function

    def step(self, game: Game, jit: bool) -> Any:
        """The handle of a game's step, in the form that stops at each decision."""

        def link() -> Any:
            arguments = (game.layout, game.schema.layout, int, int)
            step = self.handle(entries.step_entry(game), arguments, game.name, jit, _host=0)
            if game.program and jit:
                self.units(game)[STEP] = step
            return step

        return self._once(("step", game, jit), link)

    def standing(self, game: Game, jit: bool) -> Any:
        """The handle of a game's `standing`, or 0 if it has none."""

        def link() -> Any:
            entry = entries.standing_entry(game.hooks["standing"])
            return self.handle(entry, (game.layout, game.schema.layout), game.name, jit)

        return self._once(("standing", game, jit), link) if "standing" in game.hooks else 0

    def whole_games(self, game: Game, jit: bool, **fixed: int) -> Any:
        """The handle of `play_deals` and a game's rules as one program, for a table whose other fields are `fixed`."""

        def link() -> Any:
            records, known = (game.layout, game.schema.layout), dict[str, Any]()
            known["step"] = self._entry(entries.step_entry(game), (*records, int, int))
            standing = game.hooks.get("standing")
            known["standing"] = self._entry(entries.standing_entry(standing), records) if standing else 0
            known["_host"] = self._entry(runner.answer_on_the_spot, (int,)) if game.program else 0
            known |= sizes_of(game) | {"_is_view": 0, "_utility_is_score": int(game.utility == "score")} | fixed
            return self.handle(runner.play_deals, DEALS, game.name, jit, **known)

        return self._once(("whole", game, *fixed.items()), link) if jit else runner.play_deals

    def host(self, game: Game, jit: bool) -> Any:
        """The handle through which a straight-line game's units have their questions answered on the spot."""
        if jit and not any(_units_of(game)[len(FIXED) :]):
            return 1  # it has none that can ask, and `whole_games` holds a host of its own
        return self._once(("host", jit), lambda: self.handle(runner.answer_on_the_spot, (int,), "the runner", jit))

    def units(self, game: Game) -> Any:
        """The addresses of the parts of a straight-line game that are compiled alone, as an array by slot."""

        def link() -> Any:
            records, units = (game.layout, game.schema.layout), _units_of(game)
            units[STEP] = None  # until it is needed
            numbers = [(f, (int,) * (f.__code__.co_argcount - 2) if f else ()) for f in units]
            return np.array([self.handle(f, (*records, *more), game.name, True) if f else 0 for f, more in numbers])

        return self._once(("units", game), link)

    def resample(self, game: Game, jit: bool) -> Any:
        """The handle of a game's `resample`, or 0 if it has none. Only search needs it."""

        def link() -> Any:
            entry = entries.resample_entry(game.hooks["resample"])
            return self.handle(entry, (game.layout, game.schema.layout, int), game.name, jit)

        return self._once(("resample", game, jit), link) if "resample" in game.hooks else 0

    def agent(self, game: Game, cls: type[Agent], jit: bool) -> LinkedAgent:
        def link() -> LinkedAgent:
            schema, methods = agent_schema(cls), policies(cls, game)
            what = f"the agent {cls.__name__}"
            arguments = (schema.layout, game.layout, game.schema.layout, CORE)
            if cls is Search or issubclass(cls, Networked):  # these name no field, so all games share their code
                arguments = (schema.layout, CORE, CORE, CORE)
            chosen = [methods.get(decision.name, methods.get("decide")) for decision in game.decisions]
            handles = {
                f: self.handle(entries.policy_entry(_as_compiled(game, f)), arguments, what, jit)
                for f in dict.fromkeys(chosen)
                if f
            }
            observe = 0
            if "observe" in methods:
                observe = self.handle(entries.observer_entry(methods["observe"]), (schema.layout, CORE, int), what, jit)
            looks = [f is not None and reads_argument(f.__code__, 1) for f in chosen]
            return LinkedAgent(schema, [handles[f] if f else 0 for f in chosen], looks, observe)

        return self._once((game, cls, jit), link)  # type: ignore[no-any-return]

    def place(self, digest: str, instruction: int) -> str:
        """The file and line of an instruction in a function that has been compiled."""
        code = self._freezer.code(digest)
        return f"{code.co_filename}, line {instruction_lines(code)[instruction]}"

    def fingerprint(self, game: Game, cls: type[Agent] | None = None) -> str:
        """A digest of a game's code, or of an agent's, that changes whenever its play could. Compiles nothing."""

        def digest() -> str:
            functions: dict[str, entries.Function]
            if cls is None:
                functions = {name: game.hooks[name] for name in ("standing", "resample") if name in game.hooks}
                functions["step"] = entries.step_entry(game)
                functions |= {f"unit {slot}": unit for slot, unit in enumerate(_units_of(game)) if unit}
                layout = game.layout
            else:
                functions, layout = policies(cls, game), agent_schema(cls).layout
                functions |= {name: _as_compiled(game, f) for name, f in functions.items() if name != "observe"}
            parts = [(name, self._freezer.function(f).digest) for name, f in sorted(functions.items())]
            parts += [(name, repr(table.tolist())) for name, table in getattr(game.schema, "presets", {}).items()]
            heuristic = known_agents(game).get("heuristic") if cls is Search else None
            if heuristic and heuristic is not Search:  # it may play the search's rollouts
                parts.append((self.fingerprint(game, heuristic), repr(agent_schema(heuristic).defaults())))
            return hashlib.sha256(repr((parts, layout.fields)).encode()).hexdigest()[:16]

        return self._once(("fingerprint", game, cls), digest)  # type: ignore[no-any-return]


class _Planner(Linker):
    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []

    def _load(self, entry: "Entry", what: str) -> int:
        self.entries.append(entry)
        return 0
