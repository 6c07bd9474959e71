"""Whole-record operations. Compiled code does them on raw words, and the twin field by field."""

from typing import Any

from balance.engine.dual import bytes_at, compiled_as, copy_bytes, mask_eight_words, words_at
from balance.engine.records import copy_twin
from balance.engine.state import FIRST_WORD, fill_view, position_fields


def _clear_words(t: Any) -> None:
    state = words_at(t.state, t.words)
    for index in range(FIRST_WORD, t.words):
        state[index] = 0


@compiled_as(_clear_words)
def clear_position(t: Any) -> None:
    """Zero the header and the game's fields."""
    for name in position_fields(t.state._layout):
        setattr(t.state, name, t.state._layout.blank(name))


def _mask_words(t: Any, state: Any, view: Any, seat: int) -> None:
    mask, last = t.masks + 8 * seat * t.words, 8 * (t.words - 8)
    for place in range(8 * FIRST_WORD, last, 64):
        mask_eight_words(view + place, state + place, mask + place)
    mask_eight_words(view + last, state + last, mask + last)
    shown, source = words_at(t.shown, 3 * t.shown_count), bytes_at(state, 8 * t.words)
    for part in range(0, 3 * t.shown_count, 3):
        if source[shown[part]] >> seat & 1:
            start = shown[part + 1]
            copy_bytes(view + start, state + start, shown[part + 2] - start)


@compiled_as(_mask_words)
def look(t: Any, state: Any, view: Any, seat: int) -> None:
    """Fill `view` with what a seat sees of `state`. Both are handles."""
    fill_view(view, state, seat)


def _copy_words(room: Any, template: Any, words: int) -> Any:
    copy_bytes(room, template, 8 * words)
    return room


@compiled_as(_copy_words)
def fresh_copy(room: Any, template: Any, words: int) -> Any:
    """The handle of a copy of a record. Compiled code makes it in `room`."""
    return copy_twin(template)


def load_event(event: Any, s: Any, index: int) -> None:
    """Copy one of the step's events to the record that an observer is given."""
    told = s._events
    event.kind, event.actor, event.target = int(told[index, 0]), int(told[index, 1]), int(told[index, 2])
    event.a, event.b, event.c = int(told[index, 3]), int(told[index, 4]), int(told[index, 5])
    event.d, event.to = int(told[index, 6]), int(told[index, 7])
