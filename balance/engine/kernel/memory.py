"""Whole-record operations. Compiled code does them on raw words, and the twin field by field."""

from typing import Any

from balance.engine.dual import bytes_at, compiled_as, words_at
from balance.engine.records import copy_twin
from balance.engine.state import FIRST_WORD, fill_view, position_fields


def _clear_words(t: Any) -> None:
    state = words_at(t.state, t.words)
    for index in range(FIRST_WORD, t.words):
        state[index] = 0


@compiled_as(_clear_words)
def clear_position(t: Any) -> None:
    """Zero the header and the game's fields."""
    for name, field in position_fields(t.state._layout).items():
        setattr(t.state, name, field.blank())


def _mask_words(t: Any, state: Any, view: Any, seat: int) -> None:
    size = t.words - FIRST_WORD
    source = words_at(state + 8 * FIRST_WORD, size)
    target = words_at(view + 8 * FIRST_WORD, size)
    mask = words_at(t.masks + 8 * (seat * t.words + FIRST_WORD), size)
    for index in range(size):
        target[index] = source[index] & mask[index]
    shown = words_at(t.shown, 3 * t.shown_count)
    source_bytes, target_bytes = bytes_at(state, 8 * t.words), bytes_at(view, 8 * t.words)
    for part in range(t.shown_count):
        if source_bytes[shown[3 * part]] >> seat & 1:
            for index in range(shown[3 * part + 1], shown[3 * part + 2]):
                target_bytes[index] = source_bytes[index]


@compiled_as(_mask_words)
def look(t: Any, state: Any, view: Any, seat: int) -> None:
    """Fill `view` with what a seat sees of `state`. Both are handles."""
    fill_view(view, state, seat)


def _copy_words(room: Any, template: Any, words: int) -> Any:
    source, target = words_at(template, words), words_at(room, words)
    for index in range(words):
        target[index] = source[index]
    return room


@compiled_as(_copy_words)
def fresh_copy(room: Any, template: Any, words: int) -> Any:
    """The handle of a copy of a record. Compiled code makes it in `room`."""
    return copy_twin(template)


def _event_words(t: Any, s: Any, index: int) -> None:
    event = words_at(t.event, 8)
    for place in range(8):
        event[place] = s._events[index, place]


@compiled_as(_event_words)
def load_event(t: Any, s: Any, index: int) -> None:
    """Copy one of the step's events to the record that observers are given."""
    for name, value in zip(t.event._layout.fields, s._events[index], strict=True):
        setattr(t.event, name, int(value))
