"""What every phase does: moving cards and survivors, taking turns, and eliminating players."""

import numpy as np

import balance as bl

from . import events
from .cards import COLOUR_BASE, COLOUR_OF, COLOURS, FACE_BASE, FACES, FIRST_FACE, MONUMENTS, WEAPON_1
from .declarations import ALL_ELIMINATED, COLOUR, ELIMINATIONS, LAST_PLAYER, SURVIVORS, TURN_ORDER
from .rules import SEATS, Rules
from .state import SHARE, State

ABOVE_ANY_BID = 1000
_MEMBERS = [[seat for seat in range(SEATS) if mask >> seat & 1] for mask in range(1 << SEATS)]
SEAT_COUNT = np.array([len(seats) for seats in _MEMBERS])  # by mask
NTH_SEAT = np.array([seats + [-1] * (SEATS - len(seats)) for seats in _MEMBERS])  # by mask, then from 0


def add_cards(s: State, seat: int, face: int, count: int) -> None:
    """Put cards in a hand or, with a negative count, take them out."""
    s.hand[seat, face] += count
    s.backs[seat, COLOUR_OF[face]] += count


def play_cards(s: State, seat: int, face: int, count: int) -> None:
    """Discard cards from a hand, face up."""
    add_cards(s, seat, face, -count)
    s.discards[face] += count


def discard_hand(s: State, r: Rules, seat: int, faces: int) -> None:
    """Discard a seat's cards of the first so many faces, without showing them."""
    for face in range(faces):
        count = s.hand[seat, face]
        add_cards(s, seat, face, -count)
        if r.open_hands:
            s.discards[face] += count
        else:
            s.unseen[face] += count
            s.unseen_size += count


def discard_buffer(s: State, seat: int) -> None:
    for index in range(3):
        s.discards[WEAPON_1 + index] += s.buffer[seat, index]
        s.buffer[seat, index] = 0


def draw_colour(s: State, luck: int, cards: bl.Array, colour: int) -> int:
    """Take a random card of one colour from a count per face."""
    first: int = FIRST_FACE[colour]
    return first + bl.draw(s, luck, cards[first : FIRST_FACE[colour + 1]])


def take_cards(s: State, seat: int, row: int = SHARE) -> int:
    """Move a row of `piles` into a hand, and return how many cards it had."""
    bl.emit(s, events.GETS, seat, a=faces_digits(s, row), to=1 << seat | s.shown[seat])
    total = 0
    for face in range(FACES):
        count = int(s.piles[row, face])
        add_cards(s, seat, face, count)
        s.piles[row, face] = 0
        total += count
    return total


def faces_digits(s: State, row: int) -> int:
    """A row of `piles` as one number, for an event."""
    digits = 0
    for face in range(FACES):
        digits = digits * FACE_BASE + int(s.piles[row, FACES - 1 - face])
    return digits


def backs_digits(backs: bl.Array, row: int) -> int:
    """A count per colour as one number, for an event."""
    digits = 0
    for colour in range(COLOURS):
        digits = digits * COLOUR_BASE + int(backs[row, COLOURS - 1 - colour])
    return digits


def hand_over(s: State, giver: int, taker: int, item: int) -> None:
    """Pass a card, whose face only the two see, or minus a number of survivors."""
    if item < 0:
        s.score[giver] += item
        s.score[taker] -= item
    else:
        add_cards(s, giver, item, -1)
        add_cards(s, taker, item, 1)
    witnesses = bl.EVERYONE if item < 0 else 1 << giver | 1 << taker | s.shown[giver]
    bl.emit(s, events.HANDS_OVER, giver, taker, a=item, to=witnesses)


def item_of(action: int) -> int:
    """What an offer, a request or a demand names: a face or a colour, or minus a number of survivors."""
    return -bl.arg(action) if bl.kind(action) == SURVIVORS else bl.arg(action)


def side_of(s: State, seat: int) -> int:
    return int(seat == s.sides[1])


def allow_faces(s: State, colour: int) -> None:
    """List the faces of one colour in the hand of the seat to move."""
    held = 0
    for face in range(FACES):
        held |= int(s.hand[s.seat, face] > 0) << face
    bl.allow_each(s, held & (1 << FIRST_FACE[colour + 1]) - (1 << FIRST_FACE[colour]))


def allow_colours(s: State, r: Rules, seat: int) -> None:
    """List the colours that can be demanded or looted from a seat."""
    for colour in range(COLOURS):
        bl.allow(s, bl.act(COLOUR, colour), s.backs[seat, colour] * (colour != MONUMENTS or not r.monuments_safe) > 0)


def card_count(s: State, seat: int) -> int:
    return int(s.backs[seat, 0] + s.backs[seat, 1] + s.backs[seat, 2] + s.backs[seat, 3])


def cards_at_risk(s: State, r: Rules, seat: int) -> int:
    """How many of a seat's cards can be demanded or looted."""
    return card_count(s, seat) - int(r.monuments_safe * s.backs[seat, MONUMENTS])


def count_seats(mask: int) -> int:
    return int(SEAT_COUNT[mask])


def next_seat(mask: int, start: int) -> int:
    """The first seat in a mask, clockwise from `start` itself, or -1."""
    later = mask >> start << start
    return int(NTH_SEAT[later if later else mask, 0])


def random_seat(s: State, luck: int, mask: int) -> int:
    count = count_seats(mask)
    return int(NTH_SEAT[mask, bl.randint(s, luck, count) if count > 1 else 0])


def extreme_bidders(s: State, among: int, sign: int) -> int:
    """The mask of the highest bidders among some seats or, with a sign of -1, the lowest."""
    best, mask = 0, 0
    for seat in range(SEATS):
        best = max(best, (ABOVE_ANY_BID + sign * s.bids[seat]) * (among >> seat & 1))
    for seat in range(SEATS):
        mask |= int(ABOVE_ANY_BID + sign * s.bids[seat] == best) << seat
    return mask & among


def start_turns(s: State, sign: int) -> None:
    """Give everyone one turn, from a highest bidder or, with a sign of -1, a lowest."""
    bl.seek(s, TURN_ORDER, s.round, 1 + sign)
    s.waiting = s.playing
    s.active = random_seat(s, TURN_ORDER, extreme_bidders(s, s.playing, sign))


def next_turn(s: State, decision: int) -> bool:
    """Ask the next player who has a turn to come, if there is one."""
    seat = next_seat(s.waiting & s.playing, s.active)
    if seat < 0:
        return False
    s.active = seat
    s.waiting &= ~(1 << seat)
    bl.prompt(s, seat, decision)
    return True


def eliminate(s: State, r: Rules) -> bool:
    """Under `eliminate_at_zero`, put out those with no survivors. Says whether the game has ended."""
    return r.eliminate_at_zero != 0 and put_out(s, r)


def put_out(s: State, r: Rules) -> bool:
    for seat in range(s.players):
        if s.playing >> seat & 1 and s.score[seat] == 0:
            s.playing &= ~(1 << seat)
            discard_hand(s, r, seat, FACES)
            discard_buffer(s, seat)
            bl.tally(s, ELIMINATIONS)
            bl.emit(s, events.IS_OUT, seat)
    if count_seats(s.playing) > 1:
        return False
    bl.finish(s, s.playing, LAST_PLAYER if s.playing else ALL_ELIMINATED)
    return True
