"""What every phase does: moving cards and survivors, taking turns, and eliminating players."""

import balance as bl

from . import events
from .cards import COLOUR_BASE, COLOUR_OF, COLOURS, FACE_BASE, FACES, FIRST_FACE, MONUMENTS, WEAPON_1
from .declarations import ALL_ELIMINATED, ELIMINATIONS, LAST_PLAYER, SURVIVORS, TURN_ORDER
from .rules import Rules
from .state import SHARE, State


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
    digits = total = 0
    for face in range(FACES - 1, -1, -1):
        count = int(s.piles[row, face])
        add_cards(s, seat, face, count)
        s.piles[row, face] = 0
        digits = digits * FACE_BASE + count
        total += count
    bl.emit(s, events.GETS, seat, a=digits, to=1 << seat | s.shown[seat])
    return total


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
    for face in range(FIRST_FACE[colour], FIRST_FACE[colour + 1]):
        bl.allow(s, face, s.hand[s.seat, face] > 0)


def card_count(s: State, seat: int) -> int:
    return int(s.backs[seat, 0] + s.backs[seat, 1] + s.backs[seat, 2] + s.backs[seat, 3])


def cards_at_risk(s: State, r: Rules, seat: int) -> int:
    """How many of a seat's cards can be demanded or looted."""
    return card_count(s, seat) - int(r.monuments_safe * s.backs[seat, MONUMENTS])


def count_seats(mask: int) -> int:
    return (mask & 1) + (mask >> 1 & 1) + (mask >> 2 & 1) + (mask >> 3 & 1) + (mask >> 4 & 1) + (mask >> 5 & 1)


def next_seat(s: State, mask: int, start: int) -> int:
    """The first seat in a mask, clockwise from `start` itself, or -1."""
    seat = start
    for _ in range(s.players):
        seat = seat if seat < s.players else 0
        if mask >> seat & 1:
            return seat
        seat += 1
    return -1


def random_seat(s: State, luck: int, mask: int) -> int:
    count = count_seats(mask)
    for _ in range(bl.randint(s, luck, count) if count > 1 else 0):
        mask &= mask - 1
    return next_seat(s, mask, 0)


def extreme_bidders(s: State, among: int, sign: int) -> int:
    """The mask of the highest bidders among some seats or, with a sign of -1, the lowest."""
    best, mask = -1000, 0
    for seat in range(s.players):
        bid = sign * s.bids[seat]
        if among >> seat & 1 and bid >= best:
            mask = (mask if bid == best else 0) | 1 << seat
            best = bid
    return mask


def start_turns(s: State, sign: int) -> None:
    """Give everyone one turn, from a highest bidder or, with a sign of -1, a lowest."""
    bl.seek(s, TURN_ORDER, s.round, 1 + sign)
    s.waiting = s.playing
    s.active = random_seat(s, TURN_ORDER, extreme_bidders(s, s.playing, sign))


def next_turn(s: State, decision: int) -> bool:
    """Ask the next player who has a turn to come, if there is one."""
    seat = next_seat(s, s.waiting & s.playing, s.active)
    if seat < 0:
        return False
    s.active = seat
    s.waiting &= ~(1 << seat)
    bl.prompt(s, seat, decision)
    return True


def eliminate(s: State, r: Rules) -> bool:
    """Under `eliminate_at_zero`, put out those with no survivors. Says whether the game has ended."""
    if not r.eliminate_at_zero:
        return False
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
