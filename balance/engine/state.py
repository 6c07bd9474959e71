"""A game's state: the header that every game shares, the game's own fields, and who sees which."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine import limits
from balance.engine.arguments import check, field_shape, instance, optional
from balance.engine.flow.verbs import Verbs
from balance.engine.records import HANDLE, Field, Layout, Visibility, check_size, declared
from balance.errors import BadInput

Array = NDArray[Any]

SEATS = (limits.MAX_SEATS,)

# What the engine needs beside the position. No view holds any of it.
WORKSPACE = {
    "_count": Field(),
    "_listening": Field(),
    "_told": Field(),
    "_is_view": Field(),
    "_utility_is_score": Field(),
    "_has_bots": Field(),  # whether anyone in the line-up is restricted, or other than `random`
    **dict.fromkeys(("_spare", "_began", "_answer", "_paused"), Field()),  # a straight-line step's progress
    **dict.fromkeys(("_host", "_table"), Field(kind=HANDLE)),  # who answers its questions on the spot, if anyone
    "_attended": Field(SEATS),  # a mask of the decisions for which a seat's agent has a policy
    "_coins": Field(SEATS),  # a stream for each seat's other choices
    "_next_coin": Field(SEATS),  # drawn ahead, so that a random choice doesn't wait for it
    "_gift": Field(SEATS),
    "_standing": Field(SEATS),
    "_legal": Field((limits.MAX_LEGAL,)),
    "_events": Field((limits.MAX_EVENTS, 8)),
    "_tallies": Field((limits.MAX_MEASURES, 2)),
    "_marks": Field((limits.MAX_SEATS, limits.MAX_LABELS + limits.MAX_KINDS)),
    "_keys": Field((limits.MAX_LUCK,)),
    "_streams": Field((limits.MAX_LUCK,)),
}
HEADER = {
    **{name: Field((), "int64", "public") for name in ("seat", "decision", "round", "length", "ending", "players")},
    **{name: Field(SEATS, "int64", "public") for name in ("score", "share", "utility")},
}
CORE = Layout(WORKSPACE | HEADER)
FIRST_WORD = CORE.offset("seat") // 8  # a position is every word from here on


class State(Verbs):
    """Subclass this, with one `public`, `private` or `hidden` field a line. Every field starts a game at 0.

    The header below is public. A game keeps `round` (from 1), `length` and `score` up to date;
    `prompt` and `finish` set the rest.

    >>> import balance as bl
    >>> class State(bl.State):
    ...     pot = bl.public()
    ...     hand = bl.private(2, 5)
    ...     deck = bl.hidden(13, bits=8)
    >>> game = bl.Game("duel", bl.Rules, State, players=2)
    """

    seat: int
    decision: int
    round: int
    length: int
    ending: int
    players: int
    score: Array
    share: Array
    utility: Array


def _field(visibility: Visibility, shape: tuple[int, ...], bits: int, shown_to: str | None) -> Field:
    if bits not in (8, 16, 32, 64):
        raise BadInput(f"A field is 8, 16, 32 or 64 bits wide, not {bits!r}.")
    check(visibility, "shown_to", shown_to, optional(instance("the name of a field", str)))
    return Field(field_shape(visibility, shape, 1), f"int{int(bits)}", visibility, shown_to)


def public(*shape: int, bits: int = 32) -> Any:
    """Declare a signed whole number, or an array of them, that every seat sees.

    shape: the array's sizes. With none, it is one number.
    bits: 8, 16, 32 or 64. A value that doesn't fit stops the game with an error.

    Returns the field, to assign in a State.

    >>> import balance as bl
    >>> class State(bl.State):
    ...     pot = bl.public()
    ...     board = bl.public(3, 3, bits=8)
    """
    return _field("public", shape, bits, None)


def private(seats: int, *shape: int, bits: int = 32, shown_to: str | None = None) -> Any:
    """Declare an array with a row for each seat. A seat sees its own row, and zeros for the others.

    seats: the number of rows, which is the most that can play.
    shape: the sizes of one row. With none, it is one number.
    bits: as for `public`.
    shown_to: as for `hidden`, to show rows to other seats too.

    Returns the field, to assign in a State.

    >>> import balance as bl
    >>> class State(bl.State):
    ...     bid = bl.private(4)
    ...     hand = bl.private(4, 13, bits=8)
    """
    return _field("private", (seats, *shape), bits, shown_to)


def hidden(*shape: int, bits: int = 32, shown_to: str | None = None) -> Any:
    """Declare a field that reads as zero in every view.

    shape, bits: as for `public`.
    shown_to: the name of a field of seat masks (bit k for seat k) whose shape is the start of this one's.
        The part of this field under each mask is seen by the seats in it.

    Returns the field, to assign in a State.

    >>> import balance as bl
    >>> class State(bl.State):
    ...     deck = bl.hidden(52)
    ...     peeked = bl.public()
    ...     top_card = bl.hidden(shown_to="peeked")
    """
    return _field("hidden", shape, bits, shown_to)


def state_layout(cls: type[State]) -> Layout:
    """The whole record of a game whose fields are declared by `cls`."""
    fields: dict[str, Field] = declared(cls, Field)
    for name, field in fields.items():
        if name in CORE.fields or name.startswith("_"):
            raise BadInput(f"The state's field {name!r} has a name that the engine uses. Rename it.")
        if field.shown_to is not None:
            mask = fields.get(field.shown_to)
            if mask is None or field.shape[: len(mask.shape)] != mask.shape:
                raise BadInput(
                    f"{name} is shown_to={field.shown_to!r}, which must be a field whose shape starts {name}'s."
                )
    check_size(cls.__name__, fields)
    for name in {field.shown_to for field in fields.values() if field.shown_to}:
        if fields[name].bits == 8:  # a mask with the eighth seat in it wouldn't fit, since fields are signed
            fields[name] = replace(fields[name], kind="int16")
    return Layout(CORE.fields | fields)


def position_fields(layout: Layout) -> dict[str, Field]:
    """The header and the game's own fields."""
    return {name: field for name, field in layout.fields.items() if name not in WORKSPACE}


def visible(state: Any, field: Field, seat: int) -> NDArray[np.bool_]:
    """Which elements of one of a twin's fields a seat sees."""
    seen = np.full(field.shape, field.visibility == "public")
    if field.visibility == "private" and seat < field.shape[0]:
        seen[seat] = True
    if field.shown_to is not None:
        seen[np.asarray(getattr(state, field.shown_to)) >> seat & 1 == 1] = True
    return seen


def fill_view(view: Any, state: Any, seat: int) -> None:
    """Make the twin `view` what a seat sees of the twin `state`."""
    for name, field in position_fields(state._layout).items():
        value = getattr(state, name)
        if field.visibility != "public":
            value = value * visible(state, field, seat)
        setattr(view, name, np.array(value) if field.shape else int(value))


def view_tables(layout: Layout) -> tuple[Array, Array]:
    """How compiled code makes views: a bit mask per seat, and (mask, start, stop) bytes for `shown_to`."""
    masks = np.zeros((limits.MAX_SEATS, layout.words * 8), np.uint8)
    shown = []
    for name, field in position_fields(layout).items():
        start, size = layout.offset(name), layout.dtype[name].itemsize
        if field.visibility == "public":
            masks[:, start : start + size] = 255
        elif field.visibility == "private":
            row = size // field.shape[0]
            for seat in range(min(field.shape[0], limits.MAX_SEATS)):
                masks[seat, start + seat * row : start + (seat + 1) * row] = 255
        if field.shown_to is not None:
            mask = layout.dtype[field.shown_to]
            parts = mask.itemsize // mask.base.itemsize
            for part in range(parts):
                first = start + part * size // parts
                shown.append((layout.offset(field.shown_to) + part * mask.base.itemsize, first, first + size // parts))
    return masks.view(np.int64), np.array(shown, np.int64).reshape(-1, 3)
