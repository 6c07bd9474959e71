"""Table talk: the announcements, and the pacts that they make."""

import balance as bl

from .declarations import (
    ANNOUNCE,
    BREAKS_WORD,
    CALL_RAID,
    CALLS,
    OFFER_CONVOY,
    OFFERS,
    SAY_NOTHING,
    SAYS_NOTHING,
    WORD_KEPT,
    Play,
)
from .rules import SEATS, Rules
from .state import NOBODY, State


@ANNOUNCE.options
def list_announcements(s: State, r: Rules) -> None:
    seat, players = s.seat, s.players
    bl.allow(s, SAY_NOTHING)
    for place in range(players - 1):
        other = place + (place >= seat)
        bl.allow(s, bl.act(OFFER_CONVOY, other))
        bl.allow(s, bl.act(CALL_RAID, other))


def announce(s: State, action: int) -> None:
    seat, other = s.seat, bl.arg(action)
    offers, calls = bl.kind(action) == OFFER_CONVOY, bl.kind(action) == CALL_RAID
    s.offered[seat] = NOBODY + offers * (other - NOBODY)
    s.called[seat] = NOBODY + calls * (other - NOBODY)
    bl.emit(s, OFFERS if offers else CALLS if calls else SAYS_NOTHING, seat, max(s.offered[seat], s.called[seat]))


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


def note_promises(s: State) -> None:
    """Record who kept a pact. An offer or a call that nobody answered promised nothing."""
    for seat in range(s.players):
        convoy = in_convoy_pact(s, seat)
        if convoy | in_raid_pact(s, seat):
            promised = Play.CONVOY if convoy else Play.RAID
            kept = int((s.play[seat] == promised) & (s.aim[seat] == max(s.offered[seat], s.called[seat])))
            s.kept[seat] += kept
            s.broken[seat] += 1 - kept
            bl.tally(s, WORD_KEPT, kept)
            if not kept:
                bl.emit(s, BREAKS_WORD, seat)
