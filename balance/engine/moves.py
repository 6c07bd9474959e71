"""Actions, and the calls with which a game asks for one, lists the legal ones, and ends."""

from typing import Any

import numpy as np

from balance.engine.dual import compiled_as, copy_bytes, lowest_bit
from balance.engine.limits import MAX_LEGAL, WHOLE
from balance.engine.state import Array

KIND_SHIFT = 48
KIND_MASK = 0x7FFF << KIND_SHIFT
FINISHED, UNFINISHED = 1, 2  # the endings that every game has; 0 is a game in play


def act(kind: int, a: int = 0, b: int = 0, c: int = 0) -> int:
    """The action of a kind with up to three arguments, each from 0 to 65,535."""
    if (a | b | c) >> 16:
        raise ValueError("an action's arguments must be from 0 to 65,535")
    return kind | a << 32 | b << 16 | c


def kind(action: int) -> int:
    """The kind that an action was made from, or 0 for a plain number."""
    return action & KIND_MASK


def arg(action: int, index: int = 0) -> int:
    """One of an action's arguments, counted from 0."""
    return action >> (32 - 16 * index) & 0xFFFF


def prompt(s: Any, seat: int, decision: int) -> None:
    """Say who decides next, and what. Return from the step after it."""
    s.seat = seat
    s.decision = decision


def allow(s: Any, action: int, when: Any = True) -> None:
    """List an action as legal, if `when` holds. List each once."""
    count = s._count
    s._legal[count] = action
    s._count = count + (1 if when else 0)


def allow_each(s: Any, mask: int) -> None:
    """List as legal each number whose bit is set in a mask, lowest first. It is quicker than a loop of `allow`."""
    if mask < 0:
        raise ValueError("allow_each() takes a mask of 0 or more")
    count = s._count
    while mask:
        s._legal[count] = lowest_bit(mask)
        count += 1
        mask &= mask - 1
    s._count = count


def _copy_whole_row(s: Any, table: Array, row: int, count: int) -> None:
    """Copy past `count` where there is room, because a copy of a fixed size has no branch to mispredict."""
    start, size = s._count, 8 * table.shape[1]
    if table.strides[1] == table.itemsize == 8 and 0 <= start <= MAX_LEGAL - table.shape[1]:
        target: Any = np.int64(s._legal.ctypes.data) + 8 * start
        source: Any = np.int64(table.ctypes.data) + row * table.strides[0]
        copy_bytes(target, source, size)
    else:
        for place in range(count):
            s._legal[start + place] = table[row, place]


@compiled_as(_copy_whole_row)
def _copy_row(s: Any, table: Array, row: int, count: int) -> None:
    for place in range(count):
        s._legal[s._count + place] = table[row, place]


def allow_row(s: Any, table: Array, row: int, count: int) -> None:
    """List as legal the first `count` actions in a row of a table. It is quickest with a narrow, constant table."""
    if not (0 <= row < table.shape[0] and 0 <= count <= table.shape[1]):
        raise IndexError("allow_row() was given a row or a count that the table doesn't have")
    end = s._count + count
    _copy_row(s, table, row, count)
    s._count = end


def finish(s: Any, winners: int, ending: int = FINISHED) -> None:
    """End the game. `winners` is a mask of the seats that share the win (1 << seat each), or 0 for nobody."""
    if winners >> s.players:
        raise ValueError("finish() takes a mask of seats in the game, such as 1 << seat")
    count = 0
    for seat in range(s.players):
        count += winners >> seat & 1
    part = WHOLE if count == 1 else WHOLE // (count if count else s.players)
    for seat in range(s.players):
        share = part * (winners >> seat & 1)
        s.share[seat] = share
        s.utility[seat] = s.score[seat] * WHOLE if s._utility_is_score else share if count else part
    s.ending = ending


def finish_by_score(s: Any, ending: int = FINISHED, lowest: Any = False) -> None:
    """End the game in favour of the highest score, or the lowest. Ties share."""
    best = s.score[0]
    for seat in range(1, s.players):
        best = min(best, s.score[seat]) if lowest else max(best, s.score[seat])
    winners = 0
    for seat in range(s.players):
        winners |= int(s.score[seat] == best) << seat
    finish(s, winners, ending)


def abandon(s: Any) -> None:
    """Stop a game that has hit a cap of ours. It counts as unfinished, and nobody wins."""
    finish(s, 0, UNFINISHED)


def allowed(legal: Array, action: int) -> bool:
    """Whether an action is among the legal ones."""
    for index in range(len(legal)):
        if legal[index] == action:
            return True
    return False


def nearest(legal: Array, wish: float) -> int:
    """The legal number that is closest to a wish; of two, the one listed first."""
    best: int = legal[0]
    for index in range(1, len(legal)):
        if abs(legal[index] - wish) < abs(best - wish):
            best = legal[index]
    return best
