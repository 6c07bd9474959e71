"""Setting up, and dealing each round's piles."""

import balance as bl

from . import declarations as d, events
from .cards import COLOUR_OF, DOOMSDAY, FACE_NAMES, FACES, FOOD, WEAPONS, digits
from .rules import SEATS, Auction, Rules
from .state import SHARE, State
from .table import draw_colour, take_cards


@d.game.setup
def setup(s: State, r: Rules) -> None:
    s.playing = (1 << s.players) - 1
    s.last_round = r.rounds
    s.deck[:] = r.copies
    for seat in s.seats():
        s.score[seat] = r.start_survivors
        s.shown[seat] = s.playing if r.open_hands else 0
        bl.seek(s, d.START_CARDS, seat)
        for card in range(r.start_food + r.start_weapons):
            s.piles[SHARE, draw_colour(s, d.START_CARDS, s.deck, FOOD if card < r.start_food else WEAPONS)] += 1
        take_cards(s, seat)
    s.deck_size = sum(s.deck)


@d.game.gifts(*FACE_NAMES, "survivor", on_request=(*d.PILE_GIFTS, *d.LARGER_PILE_GIFTS))
def give(s: State, r: Rules, seat: int, gift: int) -> None:
    """A card comes from outside the deck, so that the piles stay as they would have been."""
    if gift > FACES:
        s.reserved[seat] = (gift - FACES - 1) % SEATS + 1
        s.topped_up[seat] = int(gift > FACES + SEATS)
    elif gift == FACES:
        s.score[seat] += 1
    else:
        s.extra[gift] += 1
        s.piles[SHARE, gift] = 1
        take_cards(s, seat)


def deal_round(s: State, r: Rules) -> None:
    s.round = s.length = s.round + 1
    s.defended = s.fed = 0
    bl.emit(s, events.ROUND_BEGINS, a=s.round)
    bl.seek(s, d.TIE_BREAKS, s.round)
    bl.seek(s, d.SPOILS, s.round)
    for place in s.seats():
        deal_pile(s, r, place)
        s.opening[place] = s.score[place]
        s.bids[place] = min(r.min_bid, s.score[place]) if r.auction == Auction.OPEN else 0
    s.untaken = (1 << s.players) - 1


def deal_pile(s: State, r: Rules, pile: int) -> None:
    bl.seek(s, d.DECK, s.round, pile)
    size, dealt = r.piles[s.round - 1, pile], 0
    while dealt < size and (s.deck_size > 0 or reshuffle(s)):
        face = bl.draw(s, d.DECK, s.deck, s.deck_size)
        s.deck_size -= 1
        if face == DOOMSDAY:
            s.set_aside += 1
            s.last_round = s.round
            bl.emit(s, events.DOOMSDAY_DRAWN)
        else:
            s.piles[pile, face] += 1
            dealt += 1
            s.pile_backs[pile, COLOUR_OF[face]] += 1 if r.pile_colours_visible else 0
    s.pile_size[pile] = dealt
    if r.pile_colours_visible:
        bl.emit(s, events.PILE_SHOWS, a=pile, b=digits(s.pile_backs[pile]))
    else:
        bl.emit(s, events.PILE_HAS, a=pile, b=s.pile_size[pile])


def reshuffle(s: State) -> bool:
    """Turn the discards into a new deck, and say whether there were any."""
    s.deck[:FACES] = s.discards
    s.deck[:FACES] += s.unseen
    s.discards[:] = s.unseen[:] = s.unseen_size = 0
    s.deck_size = sum(s.deck[:FACES])
    if s.deck_size:
        bl.emit(s, events.RESHUFFLED, a=s.deck_size)
    return s.deck_size > 0
