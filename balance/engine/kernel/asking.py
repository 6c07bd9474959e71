"""What straight-line rules run on: questions, the frames of a game that has stopped at one, and seats.

With a `_host` to answer each question on the spot, the rules run through to their end. Without one they stop: each
function on the way out pushes its live locals and where it was, and the next step comes back in the same way, popping
them. So `_depth` is 0 while the rules run. Code that is compiled for a host has none of that left in it.
"""

from typing import Any

from balance.engine.dual import DEFER, call, count_bits, lowest_bit, nth_bit, words_at
from balance.engine.faults import PastLimit
from balance.engine.kernel.choosing import SHARED_COIN, any_place, needs_agent
from balance.engine.kernel.zones import NONE
from balance.engine.limits import EVERYONE, MAX_LEGAL
from balance.engine.luck import randint
from balance.engine.moves import OUT_OF_RANGE, SPLIT_IT, TOO_MANY, allow_row
from balance.engine.tracking import emit

NO_ANSWER = -1
SILENT = -1  # in place of an event
FEW = 16  # options that are quicker to try all than to loop over some
MAX_UNITS = 4096  # separately compiled parts of one game


def unit_at(r: Any, slot: int) -> int:
    """The address of a separately compiled part of the game. Compiled code only."""
    return words_at(r._units, MAX_UNITS)[slot]  # type: ignore[no-any-return]


def push(s: Any, value: int) -> int:
    if s._host == 0:
        _push(s, value)
    return 0


def _push(s: Any, value: int) -> None:
    if s.ending == 0:
        if s._depth == len(s._frames):
            raise ValueError("too much is under way at one question. Raise nesting= in @game.flow(...)")
        s._frames[s._depth] = value | 0  # a fraction fails here
        s._depth += 1


def pop(s: Any) -> int:
    return 0 if s._host != 0 or s._depth == 0 else _pop(s)


def _pop(s: Any) -> int:
    """Frames are zeroed as they are read, so that nothing stale tells two equal positions apart."""
    s._depth -= 1
    value = int(s._frames[s._depth])
    s._frames[s._depth] = 0
    return value


def halted(s: Any) -> bool:
    """Whether the game has stopped at a question, or ended."""
    return bool(s.ending if s._host != 0 else s._paused | s.ending)


def turn_to(s: Any, seat: int, question: int) -> None:
    if not 0 <= seat < s.players:
        raise ValueError("asked a seat that isn't in the game")
    s.seat, s.decision, s._count = seat, question, 0


def offer(s: Any, action: int, when: Any = True) -> None:
    """List an option that can't be listed already."""
    count = s._count
    if count == MAX_LEGAL or (action < 0 and when):
        if not when:
            return
        if count == MAX_LEGAL:
            raise PastLimit(TOO_MANY, SPLIT_IT)
        raise ValueError("an option can't be negative or None")
    s._legal[count] = action
    s._count = count + (1 if when else 0)


def offer_action(s: Any, kind: int, a: int, b: int, c: int, when: Any) -> None:
    """As `offer`, for an action whose arguments needn't be valid unless it is listed."""
    if (a | b | c) >> 16:
        if when:
            raise ValueError(OUT_OF_RANGE)
    else:
        offer(s, kind | a << 32 | b << 16 | c, when)


def offer_once(s: Any, action: int, when: Any = True) -> None:
    for place in range(s._count):
        if s._legal[place] == action:
            return
    offer(s, action, when)


def offer_rising(s: Any, action: int, highest: int) -> int:
    """As `offer_once`, with no search while the options rise. Returns the new `highest` of those listed."""
    if action > highest:
        offer(s, action)
        return action
    offer_once(s, action)
    return highest


def offer_row(s: Any, table: Any, row: int, count: int) -> None:
    """List `table[row, :count]`."""
    width = table.shape[1]
    allow_row(s, table, row, min(count, width) if count >= 0 else max(width + count, 0))


def run_of_bits(start: int, stop: int, room: int, first: int) -> int:
    """The bits from `start` up to `stop`, counted from the bit `first`, or -1 if that isn't within `room` of them."""
    if not (0 <= start <= room and 0 <= stop <= room):
        return -1
    return ((1 << stop) - 1) >> start << start << first


def _answer(s: Any) -> int:
    """An agent's choice, or DEFER to leave it to a coin, or NO_ANSWER if the game must stop."""
    if s._count == 0:
        raise ValueError("a question has no options. Ask with s.may(), or only when there are some")
    if s._host == 0:
        if s._spare == 0:
            s._paused = 1
            return NO_ANSWER
    elif s._spare == 0 or s.round != s._began or needs_agent(s):
        return call(s._host, (s._table,))
    s._spare -= 1
    return DEFER


def _coin(s: Any) -> int:
    return SHARED_COIN if s._host == 0 else s.seat


def decide(s: Any) -> int:
    """The answer to the question just listed, or NO_ANSWER if the game must stop for it."""
    action = _answer(s)
    return s._legal[any_place(s, _coin(s))] if action == DEFER else action


def _list_bits(s: Any, actions: Any, mask: int) -> None:
    if len(actions) <= FEW:
        count = 0
        for bit in range(len(actions)):
            s._legal[count] = actions[bit]
            count += mask >> bit & 1
        return
    for place in range(s._count):
        s._legal[place] = actions[lowest_bit(mask)]
        mask &= mask - 1


def decide_among(s: Any, actions: Any, mask: int) -> int:
    """As `decide`, for the actions whose bits are set in a mask. They are listed only if someone will read them."""
    s._count = count_bits(mask)
    if s._spare == 0 if s._host == 0 else s._has_bots and (s._spare == 0 or needs_agent(s)):
        _list_bits(s, actions, mask)
    action = _answer(s)
    return int(actions[nth_bit(mask, any_place(s, _coin(s)))]) if action == DEFER else action


def tell_answer(s: Any, event: int, action: int, secret: int) -> None:
    emit(s, event, s.seat, -1, action, 0, 0, 0, 1 << s.seat if secret else EVERYONE)


def seal(s: Any, action: int) -> int:
    """Keep a sealed answer, and return the next seat to ask, or -1."""
    s._sealed[s.seat] = action
    return next_in(s, 0, s.seat + 1)


def unseal(s: Any, seat: int, event: int) -> int:
    if seat >= s.players or s._out >> seat & 1:
        return NONE
    action = int(s._sealed[seat])
    s._sealed[seat] = 0
    if event != SILENT:
        emit(s, event, seat, -1, action)
    return action


def seat_at(s: Any, origin: int, steps: int) -> int:
    seat = origin + steps
    return seat - s.players if seat >= s.players else seat


def next_in(s: Any, origin: int, steps: int) -> int:
    """The fewest steps, `steps` or more, from a seat to one that is still in, or -1 once round the table."""
    if not 0 <= origin < s.players:
        raise ValueError("this takes a seat that is in the game")
    while steps < s.players:
        if not s._out >> seat_at(s, origin, steps) & 1:
            return steps
        steps += 1
    return -1


def next_turn(s: Any, seat: int, first: int) -> int:
    """Begin the turn after a seat's, or after -1 the first. Returns -1 if every seat is out."""
    if not 0 <= first < s.players:
        raise ValueError("turns() takes a seat that is in the game")
    seat = first if seat < 0 else seat_at(s, seat, 1)
    s.round += seat == first
    while s._out >> seat & 1:
        if s._out == (1 << s.players) - 1:
            return -1
        seat = seat_at(s, seat, 1)
        s.round += seat == first
    s.length += 1
    return seat


def set_out(s: Any, seat: int, out: int, event: int) -> None:
    if not 0 <= seat < s.players:
        raise ValueError("this takes a seat that is in the game")
    if out and not s._out >> seat & 1 and event != SILENT:
        emit(s, event, seat)
    s._out = s._out & ~(1 << seat) | out << seat


def roll(s: Any, luck: int, sides: int, event: int) -> int:
    face = 1 + randint(s, luck, sides)
    if event != SILENT:
        emit(s, event, -1, -1, face)
    return face
