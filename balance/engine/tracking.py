"""What a game reports as it goes: events, measures and groupings."""

from typing import Any

from balance.engine.limits import EVERYONE, MAX_EVENTS, WHOLE
from balance.engine.records import Field, Layout

EVENT = Layout(dict.fromkeys(("kind", "actor", "target", "a", "b", "c", "d", "to"), Field()))


class Event:
    """What an agent's `observe` is given. `kind` equals the handle from `game.event`."""

    kind: int
    actor: int
    target: int
    a: int
    b: int
    c: int
    d: int


def _store_event(s: Any, values: tuple[int, ...]) -> None:
    if s._told == MAX_EVENTS:
        raise ValueError("too many events between two decisions")
    for index in range(len(values)):
        s._events[s._told, index] = values[index]
    s._told += 1


def emit(
    s: Any,
    event: int,
    actor: int = -1,
    target: int = -1,
    a: int = 0,
    b: int = 0,
    c: int = 0,
    d: int = 0,
    to: int = EVERYONE,
) -> None:
    """Say that something happened, to the seats in the mask `to`. A replay narrates every event."""
    if s._listening:
        _store_event(s, (event, int(actor), int(target), int(a), int(b), int(c), int(d), to))


def tally(s: Any, measure: int, amount: int = 1) -> None:
    """Add a whole number to one of the game's measures."""
    s._tallies[measure, 0] += amount
    s._tallies[measure, 1] += 1


def mark(s: Any, grouping: int, seat: int, label: int, among: int = 1) -> None:
    """Count a seat in a group, by the place of its label. A seat may be marked many times a game.

    `among` spreads the mark evenly over that many labels, from `label` on, as tied ranks need.
    """
    if label < 0 or label + among > grouping >> 16:
        raise IndexError("mark() was given a label that the grouping doesn't have")
    first = (grouping & 0xFFFF) + label
    if among == 1:
        s._marks[seat, first] += WHOLE
    else:
        for index in range(first, first + among):
            s._marks[seat, index] += WHOLE // among
