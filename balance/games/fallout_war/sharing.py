"""Serving the bids from the highest down: picking a pile, cutting a cake, and dealing out larger ties."""

import balance as bl

from . import events
from .cards import COLOUR_OF, COLOURS, FACES
from .declarations import (
    CAKE_ROLE,
    CHOOSE,
    CUT,
    CUT_PILES,
    DEALT_PILES,
    EMPTY_HANDED,
    LEFT,
    PICK,
    PILE,
    RIGHT,
    TIE_BREAKS,
)
from .rules import SEATS, Rules, TieRule
from .state import POOL, SHARE, State
from .table import backs_digits, count_seats, draw_colour, extreme_bidders, next_seat, random_seat, take_cards
from .trading import start_trading


def serve(s: State, r: Rules) -> None:
    """Serve the highest bids still waiting, and after the last go on to trading."""
    s.cutter = -1
    while s.waiting:
        tied = extreme_bidders(s, s.waiting, 1)
        count = count_seats(tied)
        cake = count == 2 and r.tie_rule == TieRule.CAKE
        if count == 1 or cake or r.tie_rule == TieRule.COIN:
            first = random_seat(s, TIE_BREAKS, tied)
            if cake:
                s.cutter, s.chooser = first, next_seat(tied, first + 1)
                bl.emit(s, events.SHARE_CAKE, first, s.chooser)
            bl.prompt(s, first, PICK)
            return
        deal_evenly(s, tied, count)
    if s.untaken:
        for pile in range(s.players):
            add_to_pool(s, pile)
        discard_pool(s)
    start_trading(s, r)


def receive(s: State, seat: int, row: int, label: int) -> None:
    bl.tally(s, EMPTY_HANDED, int(take_cards(s, seat, row) == 0))
    bl.mark(s, PILE, seat, label)
    s.waiting &= ~(1 << seat)


def clear_pile(s: State, pile: int) -> None:
    s.untaken &= ~(1 << pile)
    s.pile_size[pile] = 0
    for colour in range(COLOURS):
        s.pile_backs[pile, colour] = 0


def add_to_pool(s: State, pile: int) -> None:
    for face in range(FACES):
        s.piles[POOL, face] += s.piles[pile, face]
        s.piles[pile, face] = 0
    s.pile_size[POOL] += s.pile_size[pile]
    clear_pile(s, pile)


def discard_pool(s: State) -> None:
    for face in range(FACES):
        s.unseen[face] += s.piles[POOL, face]
        s.unseen_size += s.piles[POOL, face]
        s.piles[POOL, face] = 0
    clear_pile(s, POOL)


@PICK.options
def list_piles(s: State, r: Rules) -> None:
    untaken = s.untaken
    for pile in range(SEATS):
        bl.allow(s, pile, untaken >> pile & 1)


@PICK.play
def pick(s: State, r: Rules, action: int) -> None:
    bl.emit(s, events.PICKS, s.seat, a=action)
    if s.cutter < 0:
        receive(s, s.seat, action, action)
        clear_pile(s, action)
        serve(s, r)
    elif s.seat == s.cutter:
        s.cutters_pile = action
        s.untaken &= ~(1 << action)
        bl.prompt(s, s.chooser, PICK)
    else:
        add_to_pool(s, s.cutters_pile)
        add_to_pool(s, action)
        for face in range(FACES):
            s.pile_backs[POOL, COLOUR_OF[face]] += s.piles[POOL, face]
        next_cut(s)


def next_cut(s: State) -> None:
    """The cutter places backs, monuments first. Which faces they hide is drawn once a half is chosen."""
    unplaced = 0  # one more than the last colour with a card left
    for colour in range(COLOURS):
        placed = s.halves[LEFT, colour] + s.halves[RIGHT, colour]
        unplaced = max(unplaced, (colour + 1) * (placed < s.pile_backs[POOL, colour]))
    if unplaced:
        s.cutting = unplaced - 1
        bl.prompt(s, s.cutter, CUT)
        return
    bl.emit(s, events.CUTS, s.cutter, a=backs_digits(s.halves, LEFT), b=backs_digits(s.halves, RIGHT))
    bl.prompt(s, s.chooser, CHOOSE)


@CUT.options
@CHOOSE.options
def list_halves(s: State, r: Rules) -> None:
    bl.allow(s, LEFT)
    bl.allow(s, RIGHT)


@CUT.play
def cut(s: State, r: Rules, action: int) -> None:
    s.halves[action, s.cutting] += 1
    next_cut(s)


@CHOOSE.play
def choose(s: State, r: Rules, action: int) -> None:
    bl.emit(s, events.CHOOSES, s.chooser, a=action)
    for colour in range(COLOURS):
        for _ in range(s.halves[action, colour]):
            s.piles[SHARE, draw_colour(s, TIE_BREAKS, s.piles[POOL], colour)] += 1
        s.halves[LEFT, colour] = s.halves[RIGHT, colour] = 0
    receive(s, s.chooser, SHARE, CUT_PILES)
    receive(s, s.cutter, POOL, CUT_PILES)
    clear_pile(s, POOL)
    bl.mark(s, CAKE_ROLE, s.cutter, 0)
    bl.mark(s, CAKE_ROLE, s.chooser, 1)
    serve(s, r)


def deal_evenly(s: State, tied: int, count: int) -> None:
    for _ in range(count):
        largest = -1
        for pile in range(s.players):
            if s.untaken >> pile & 1 and (largest < 0 or s.pile_size[pile] > s.pile_size[largest]):
                largest = pile
        add_to_pool(s, largest)
    each = s.pile_size[POOL] // count
    bl.emit(s, events.DEALT_EVENLY, a=count, b=each, c=s.pile_size[POOL] - each * count)
    for seat in range(s.players):
        if tied >> seat & 1:
            for _ in range(each):
                s.piles[SHARE, bl.draw(s, TIE_BREAKS, s.piles[POOL], s.pile_size[POOL])] += 1
                s.pile_size[POOL] -= 1
            receive(s, seat, SHARE, DEALT_PILES)
    discard_pool(s)
