"""Filling in what a seat can't see, for search."""

import balance as bl

from .declarations import DRAW_LUCK, game
from .rules import CARDS, WALL, Rules
from .state import EVENT, NOTHING, State
from .survival import best_of, still_in


@game.resample
def resample(s: State, r: Rules, seat: int) -> None:
    """Deal the unseen cards afresh, round those that `seat` knows to be in each hand."""
    for card in range(CARDS):
        s.deck[card] = r.cards[card] + s.gifted[card] - s.discards[card] - s.hand[seat, card] - s.offer[seat, card]
    for other in range(s.players):
        if other != seat:
            place_known_cards(s, seat, other)
    walls = s.deck[WALL]
    s.deck[WALL] = 0
    fill_hands(s, s.unwalled)
    s.deck[WALL] = walls
    fill_hands(s, bl.EVERYONE)
    if s.seat != seat:
        for _ in range(s.offer_size):
            s.offer[s.seat, bl.draw(s, DRAW_LUCK, s.deck)] += 1
    for other in range(s.players):
        if other != seat and s.laid >> other & 1:
            s.committed[other] = any_kind_held(s, other) if s.face_up[other] == NOTHING else s.face_up[other]
    if s.phase == EVENT:
        s.about_to_win = best_of(s, still_in(s))


def place_known_cards(s: State, seat: int, other: int) -> None:
    for card in range(CARDS):
        if not s.handed_by[other] >> seat & 1:
            s.handed_over[other, card] = 0
        s.hand[other, card] = max(s.known[other, card], s.handed_over[other, card])
        s.offer[other, card] = 0
        s.deck[card] -= s.hand[other, card]


def fill_hands(s: State, seats: int) -> None:
    for seat in range(s.players):
        if seats >> seat & 1:
            missing = s.hand_size[seat]
            for card in range(CARDS):
                missing -= s.hand[seat, card]
            for _ in range(missing):
                s.hand[seat, bl.draw(s, DRAW_LUCK, s.deck)] += 1


def any_kind_held(s: State, seat: int) -> int:
    kinds = chosen = 0
    for card in range(CARDS):
        if s.hand[seat, card]:
            kinds += 1
            chosen = card if bl.randint(s, DRAW_LUCK, kinds) == 0 else chosen
    return chosen
