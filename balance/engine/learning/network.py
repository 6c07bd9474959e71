"""A trained network, and the memory in which it plays a game."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from balance.engine import limits
from balance.engine.game import Game
from balance.engine.job import Job
from balance.engine.kernel.learning import records
from balance.engine.kernel.learning.thinking import think_at
from balance.engine.learning.shape import Cell, Kind, Shape, Value, rule_facts
from balance.engine.octets import EIGHT
from balance.engine.records import Block, Layout
from balance.engine.ruleset import RuleSet
from balance.engine.state import Array, position_fields

if TYPE_CHECKING:
    from balance.engine.linking import Linker

LINE = 64  # bytes that a processor fetches at once
UNREAD = ("ending", "players", "share", "utility", "_frames", "_depth", "_cells", "_sealed", "_sealing")


def aligned(shape: tuple[int, ...], kind: Any) -> Array:
    """Zeros that start on a line, so that no row of lanes straddles two."""
    size = prod(shape) * np.dtype(kind).itemsize
    room = np.zeros(size + LINE, np.uint8)
    return np.ndarray(shape, kind, room, -room.ctypes.data % LINE)


@dataclass(frozen=True)
class Subject:
    """What a network was trained on: enough to tell whether a game is still that one, and the rules that were fixed."""

    game: str
    version: str
    fields: Mapping[str, tuple[int, ...]]
    decisions: tuple[str, ...]
    actions: tuple[str, ...]
    cards: tuple[str, ...]
    rules: Mapping[str, Value]

    @classmethod
    def of(cls, rules: RuleSet) -> "Subject":
        game = rules.game
        return cls(
            game.name,
            str(game.version),
            {name: f.shape for name, f in position_fields(game.layout).items() if name not in UNREAD},
            tuple(decision.name for decision in game.decisions),
            tuple(action.name for action in game.actions),
            tuple(game.card_list.names) if game.card_list else (),
            rule_facts(rules.values),
        )

    def misfit(self, game: Game) -> str:
        """Why a network can't play a game, or "" if it can. Fields and actions may have been added since."""
        now = Subject.of(RuleSet(game))
        changed = [name for name, shape in self.fields.items() if now.fields.get(name) != shape]
        reasons = {
            f"it was trained for {self.game}": self.game != now.game,
            "the list of cards has changed since it was trained": self.cards != now.cards,
            f"the state's field {''.join(changed[:1])} has changed since it was trained": changed,
            "the decisions have changed since it was trained": self.decisions != now.decisions,
            "the actions have changed since it was trained": self.actions != now.actions[: len(self.actions)],
        }
        return next((reason for reason, holds in reasons.items() if holds), "")


@dataclass(frozen=True)
class Manner:
    """How a network plays, and what its forecasts mean: a utility is `centre + forecast / per_utility`."""

    centre: float = 0.0
    per_utility: float = 1.0
    sharpness: int = 1  # its logits are multiplied by this
    lookahead: int = 0  # simulations of search for each decision


@dataclass(frozen=True, eq=False)
class Network:
    """`weights` are half-precision, as they are saved, so a network plays alike before and after."""

    subject: Subject
    shape: Shape
    weights: Array
    manner: Manner = Manner()
    decisions: int = 0  # that it was trained on
    _bound: dict[Layout, "Bound"] = field(default_factory=dict, init=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.subject, self.shape, self.weights, self.manner, self.decisions)

    def __repr__(self) -> str:
        return f"<Network {self.digest}>"

    @cached_property
    def digest(self) -> str:
        """Differs whenever play could."""
        return hashlib.sha256(repr((self.shape, self.manner)).encode() + self.weights.tobytes()).hexdigest()[:16]

    def playing(self, **manner: Any) -> "Network":
        return replace(self, manner=replace(self.manner, **manner))

    def strange_rules(self, rules: RuleSet) -> list[str]:
        """The rules whose values lie outside all that it was trained under."""
        met: dict[str, tuple[Value, ...]] = {name: (value,) for name, value in self.subject.rules.items()}
        met |= {fact.name: fact.values for fact in self.shape.facts}

        def is_strange(value: Value, values: tuple[Any, ...]) -> bool:
            numbers = [known for known in values if not isinstance(known, str)]
            between = numbers and not isinstance(value, str) and min(numbers) <= value <= max(numbers)
            return not between and value not in values

        defaults = rule_facts(rules.game.schema.defaults())
        facts = rule_facts(rules.values).items()
        return [name for name, value in facts if is_strange(value, met.get(name, (defaults.get(name),)))]

    def bound(self, game: Game) -> "Bound":
        if game.layout not in self._bound:
            self._bound.setdefault(game.layout, Bound(self, game))
        return self._bound[game.layout]


def _cell_record(cell: Cell, seat: int, seats: int, first: int, layout: Layout, word: int) -> dict[str, int]:
    """`word` is how many bits are read."""

    def offset(name: str, place: int) -> int:
        return layout.offset(name) + place * layout.fields[name].bits // 8

    bits, (byte, bit) = layout.fields[cell.field].bits, divmod(cell.bits[seat] if cell.bits else 0, 8)
    return {
        "offset": offset(cell.field, cell.places[seat]) + byte,
        "left": word - 1 - bit if cell.bits else word - bits,
        "right": word - 1 if cell.bits else min(word - bits + cell.coarse, word - 1),
        "low": cell.low,
        "high": cell.low + cell.count - 1,
        "usual": cell.low + cell.usual,
        "first": first - cell.low,
        "pointer": offset(*cell.pointer) if cell.pointer else 0,
        "stride": cell.stride * bits // 8,
        "sign": 1 - 2 * seat if cell.turned == records.SIGNED else 1,
        "seats": seats if cell.turned == records.COUNTED else 0,
        "first_seat": cell.first_seat,
    }


def _cell_octets(shape: Shape, plain: bool, layout: Layout) -> Array:
    """The records of the plain cells, or of the others, with a row for each seat. Zeros past the last read nothing."""
    cells = [pair for pair in zip(shape.cells, shape.input_rows, strict=False) if pair[0].is_plain == plain]
    octets = np.zeros((shape.seats, -(-len(cells) // EIGHT)), records.CELLS.dtype)
    for number, some in enumerate(cells[first : first + EIGHT] for first in range(0, len(cells), EIGHT)):
        octets["wide"][:, number] = wide = any(layout.fields[c.field].bits == 64 and not c.bits for c, _ in some)
        for seat in range(shape.seats):
            rows = [_cell_record(cell, seat, shape.seats, first, layout, 32 + 32 * wide) for cell, first in some]
            for name in records.COLUMNS:
                octets[name][seat, number, : len(rows)] = np.array([row[name] for row in rows])  # which may wrap
    return octets


def _kind_record(kind: Kind, first: int) -> dict[str, Any]:
    a, b, c = (part.count for part in kind.parts)
    return {
        "top": (a - 1, b - 1, c - 1),
        "step": (b * c, c, 1) if kind.joint else (1, 1, 1),
        "first": (first, 0, 0) if kind.joint else (first, first + a, first + a + b),
        "joint": kind.joint,
    } | {name: [getattr(part, name) for part in kind.parts] for name in ("shift", "mask", "turned")}


def _packed(layout: Layout, record: Mapping[str, Any]) -> tuple[Any, ...]:
    return tuple(record[name] for name in layout.fields)


class Bound:
    """A network laid out for one game's state. Any number of threads may read it."""

    def __init__(self, network: Network, game: Game) -> None:
        shape, kind_count = network.shape, len(game.actions) + 2
        plain, others = (_cell_octets(shape, is_plain, game.layout) for is_plain in (True, False))
        self._cells = aligned((shape.seats, plain.shape[1] + others.shape[1]), records.CELLS.dtype)
        self._cells[:] = np.concatenate([plain, others], axis=1)
        self._kinds = np.zeros((shape.decisions, kind_count), records.KIND.dtype)
        for kind, first in zip(shape.kinds, shape.action_rows, strict=False):
            self._kinds[kind.decision, kind.number] = _packed(records.KIND, _kind_record(kind, first))
        self._weights = aligned(network.weights.shape, np.float32)
        self._weights[:] = network.weights
        self.record = Block(records.NET, jit=True).update(
            {
                "weights": self._weights.ctypes.data,
                "cells": self._cells.ctypes.data,
                "kinds": self._kinds.ctypes.data,
                "kind_count": kind_count,
                "cell_octets": self._cells.shape[1],
                "plain_octets": plain.shape[1],
                "inputs": 1,
            }
            | {name: getattr(shape, name) for name in ("seats", "blocks", "hidden", "forecasts")}
        )


class Desk:
    """One thread's scratch space: room for the largest note there can be, and `spare` bytes for more."""

    def __init__(self, spare: int = 0) -> None:
        largest = records.note_bytes(records.MAX_BLOCKS, limits.MAX_LEGAL, records.MAX_INPUTS + 1 + EIGHT)
        self._notes = aligned((spare + largest,), np.uint8)
        first = self._notes.ctypes.data
        self.record = Block(records.DESK, jit=True).update({"note": first, "first_note": first})
        self.record["last_note"] = first + spare
        self._keep: list[Any] = []  # memory that agents' records point to

    def fields_for(self, network: Network, job: Job, linker: "Linker") -> dict[str, Any]:
        """What the record of an agent that plays by a network starts with."""
        rows = [network.shape.fact_rows(job, player) for player in job.players]
        self._keep += (facts := [np.array([len(some), *some], np.int64) for some in rows])
        addresses = [some.ctypes.data for some in facts]
        return {
            "_net": network.bound(job.game).record.handle,
            "_desk": self.record.handle if job.jit else _TwinDesk(self, job.game, linker),
            "_facts": addresses + [0] * (limits.MAX_PLAYERS - len(addresses)),
            "_sharpness": network.manner.sharpness,
            "_centre": network.manner.centre,
            "_per_utility": network.manner.per_utility,
        }

    def note(self) -> Any:
        """The first note, as plain Python reads it."""
        note = self._notes[: records.NOTE.dtype.itemsize].view(records.NOTE.dtype)[0]
        options = self._notes[note["options"] - self._notes.ctypes.data :][: note["count"] * records.OPTION_BYTES]
        chances = options.view(records.OPTION.dtype).view(np.recarray)
        return SimpleNamespace(count=int(note["count"]), options=chances, forecast=note["forecast"])


class _TwinDesk:
    """Under --no-jit the game is plain Python, and its views are packed for the network, which is still compiled."""

    def __init__(self, desk: Desk, game: Game, linker: "Linker") -> None:
        self._desk, self._view = desk, Block(game.layout, jit=True)
        self._think = linker.kernel(think_at, (int,) * 7, jit=True)

    def think(self, net: int, view: Any, facts: int, legal: Array, sharpness: int) -> Any:
        self._view.update({name: getattr(view, name) for name in position_fields(self._view.layout)})
        legal = np.array(legal, np.int64)
        self._think(net, self._desk.record.handle, self._view.handle, facts, legal.ctypes.data, len(legal), sharpness)
        return self._desk.note()
