"""Table talk: the announcements, and the pacts that they make."""

import numpy as np

import balance as bl

from .declarations import (
    ANNOUNCE,
    BREAKS_WORD,
    CALL_RAID,
    KIND_STEP,
    OFFER_CONVOY,
    SAY_NOTHING,
    SAYS_NOTHING,
    WORD_KEPT,
    Play,
)
from .rules import SEATS, Rules
from .state import NOBODY, State


def _announcements(seat: int) -> list[int]:
    """What a seat may say at a full table. What it may say at a smaller one comes first."""
    others = [other for other in range(SEATS) if other != seat]
    return [SAY_NOTHING] + [bl.act(kind, other) for other in others for kind in (OFFER_CONVOY, CALL_RAID)]


ANNOUNCEMENTS = np.array([_announcements(seat) for seat in range(SEATS)])
BIT = np.array([0] + [1 << seat for seat in range(SEATS)])  # by seat, counting from NOBODY


@ANNOUNCE.options
def list_announcements(s: State, r: Rules) -> None:
    bl.allow_row(s, ANNOUNCEMENTS, s.seat, 2 * s.players - 1)


def announce(s: State, action: int) -> None:
    seat, other = s.seat, bl.arg(action)
    said = (bl.kind(action) - SAY_NOTHING) // KIND_STEP  # 0 for nothing, 1 for an offer and 2 for a call
    offered, called = other | ((said & 1) - 1), other | ((said >> 1) - 1)  # NOBODY has every bit set
    s.offered[seat], s.called[seat] = offered, called
    bl.emit(s, SAYS_NOTHING + said, seat, offered & called)


def has_spoken(s: State, seat: int) -> bool:
    """Whether a seat has had its say, during `announce`."""
    return (seat - s.first_speaker) % s.players < (s.seat - s.first_speaker) % s.players


def callers(s: State, target: int) -> int:
    """How many have called a raid on a seat this turn."""
    count = 0
    for seat in range(SEATS):
        count += int(s.called[seat] == target)
    return count


def in_convoy_pact(s: State, seat: int) -> bool:
    """Whether a seat and another have each offered the other a convoy."""
    other = s.offered[seat]
    pact: bool = (other != NOBODY) & (s.offered[max(other, 0)] == seat)
    return pact


def in_raid_pact(s: State, seat: int) -> bool:
    """Whether a seat and another have called a raid on the same player."""
    pact: bool = (s.called[seat] != NOBODY) & (callers(s, s.called[seat]) > 1)
    return pact


def in_pacts(s: State) -> int:
    """The mask of the seats that are in either kind of pact."""
    offers = calls = called_twice = 0  # `offers` has a byte for each seat, with a bit for the seat that it named
    for seat in range(s.players):
        offers |= BIT[s.offered[seat] - NOBODY] << 8 * seat
        call = BIT[s.called[seat] - NOBODY]
        called_twice |= calls & call
        calls |= call
    seats = 0
    for seat in range(s.players):
        returned = offers >> (8 * s.offered[seat] + seat & 63) & 1  # NOBODY reads the last byte, which is empty
        seats |= (returned | int(called_twice & BIT[s.called[seat] - NOBODY] != 0)) << seat
    return seats


def note_promises(s: State) -> None:
    """Record who kept a pact. An offer or a call that nobody answered promised nothing."""
    seats = in_pacts(s)
    while seats:
        seat = bl.lowest_bit(seats)
        seats &= seats - 1
        promised = Play.CONVOY if s.offered[seat] != NOBODY else Play.RAID
        kept = int((s.play[seat] == promised) & (s.aim[seat] == max(s.offered[seat], s.called[seat])))
        s.kept[seat] += kept
        s.broken[seat] += 1 - kept
        bl.tally(s, WORD_KEPT, kept)
        if not kept:
            bl.emit(s, BREAKS_WORD, seat)
