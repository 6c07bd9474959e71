"""What lies on the table. Piles are counts per kind, and a player's civilians are their score."""

import balance as bl

from .rules import CARDS, EVENTS, SEATS

NOTHING = -1
RESOURCES, COMMITS, ATTACKS, EVENT = range(4)  # the phases of a round


class State(bl.State):
    hand: bl.Array = bl.private(SEATS, CARDS, bits=8)  # with any committed card
    offer: bl.Array = bl.private(SEATS, CARDS, bits=8)  # drawn in a draft, and not yet chosen from
    deck: bl.Array = bl.hidden(CARDS, bits=8)
    discards: bl.Array = bl.public(CARDS, bits=8)
    gifted: bl.Array = bl.public(CARDS, bits=8)  # added from outside the deck
    hand_size: bl.Array = bl.public(SEATS, bits=16)
    deck_size: int = bl.public(bits=16)
    offer_size: int = bl.public(bits=8)

    # What players have learnt of each other's hands.
    known: bl.Array = bl.public(SEATS, CARDS, bits=8)  # starting food and shown cards, until played
    handed_over: bl.Array = bl.hidden(SEATS, CARDS, bits=8, shown_to="handed_by")  # got in a swap, until played
    handed_by: bl.Array = bl.public(SEATS, bits=8)  # the hand's last owner, as a mask
    unwalled: int = bl.public(bits=8)  # mask: shown to have no wall, and hasn't drawn since

    committed: bl.Array = bl.private(SEATS, bits=8)  # a card, where `laid` has the seat's bit
    face_up: bl.Array = bl.public(SEATS, bits=8)  # the committed card once it is shown, or NOTHING
    laid: int = bl.public(bits=8)  # mask: has a committed card on the table

    events: bl.Array = bl.public(EVENTS, bits=8)  # still face down, in no order
    event: int = bl.public(bits=8)  # the latest drawn
    next_event: int = bl.public(bits=8)  # face up under open_events, or NOTHING

    phase: int = bl.public(bits=8)
    place: int = bl.public(bits=8)  # seats that the phase has been to
    quiet: int = bl.public(bits=8)  # nobody has been asked anything this round
    piece: int = bl.public(bits=8)
    direction: int = bl.public(bits=8)  # 1 is clockwise, -1 the other way
    attacker: int = bl.public(bits=8)
    weapon: int = bl.public(bits=8)  # the card being aimed or blocked, already among the discards

    queue: bl.Array = bl.public(SEATS, bits=8)  # those who are out, longest first
    out: int = bl.public(bits=8)  # how many they are
    revived: int = bl.public(bits=8)  # mask: has come back at least once
    monks_played: bl.Array = bl.public(SEATS, bits=16)
    about_to_win: int = bl.hidden(bits=8)  # mask: who led before the latest event, for measures


def is_in(s: State, seat: int) -> bool:
    return bool(s.score[seat] > 0)


def seat_at(s: State, place: int) -> int:
    """The seat that is some places on from the starting piece, in the direction of play."""
    seat = s.piece + place * s.direction
    seat += s.players if seat < 0 else 0
    return seat - s.players if seat >= s.players else seat


def take(s: State, seat: int, card: int) -> None:
    s.hand[seat, card] += 1
    s.hand_size[seat] += 1
    s.unwalled &= ~(1 << seat)


def discard(s: State, seat: int, card: int, count: int = 1) -> None:
    s.hand[seat, card] -= count
    s.hand_size[seat] -= count
    s.discards[card] += count
    s.known[seat, card] = max(s.known[seat, card] - count, 0)
    s.handed_over[seat, card] = max(s.handed_over[seat, card] - count, 0)


def clear_commitment(s: State, seat: int) -> None:
    s.laid &= ~(1 << seat)
    s.committed[seat] = 0
    s.face_up[seat] = NOTHING
