"""Serving the bids from the highest down: picking a pile, cutting a cake, and dealing out larger ties."""

import balance as bl

from . import declarations as d, events
from .cards import COLOUR_OF, COLOURS, FACES, digits
from .rules import Rules, TieRule
from .state import HIGHEST, POOL, SHARE, State
from .table import count_seats, draw_colour, extreme_bidders, next_seat, random_seat, seats_in, take_cards


def share_out(s: State, r: Rules) -> None:
    s.waiting, s.cutter = s.playing, -1
    for seat in seats_in(s.playing if s.round == 1 else 0):
        if s.reserved[seat] and s.untaken >> s.reserved[seat] - 1 & 1:
            take_reserved_pile(s, seat, s.reserved[seat] - 1)
    while s.waiting:
        tied = extreme_bidders(s, s.waiting, HIGHEST)
        if count_seats(tied) == 2 and r.tie_rule == TieRule.CAKE:
            s.cutter = random_seat(s, d.TIE_BREAKS, tied)
            s.chooser = next_seat(tied, s.cutter + 1)
            bl.emit(s, events.SHARE_CAKE, s.cutter, s.chooser)
        if s.cutter >= 0 or count_seats(tied) == 1 or r.tie_rule == TieRule.COIN:
            pick(s, s.cutter if s.cutter >= 0 else random_seat(s, d.TIE_BREAKS, tied))
        else:
            deal_evenly(s, tied)
    for pile in seats_in(s.untaken):
        discard_pile(s, pile)


def take_reserved_pile(s: State, seat: int, pile: int) -> None:
    """The gift that measures a pile's worth. Nobody knew of it when bidding, so it changed no bid."""
    if s.topped_up[seat] and sum(s.deck[:FACES]):
        bl.seek(s, d.START_CARDS, seat, 1)
        face = bl.draw(s, d.START_CARDS, s.deck[:FACES])
        s.deck[face] += 1  # the player gets a copy
        s.extra[face] += 1
        s.piles[pile, face] += 1
    bl.emit(s, events.IS_GIVEN_PILE, seat, a=pile)
    receive(s, seat, pile, pile)
    clear_pile(s, pile)


def pick(s: State, seat: int) -> None:
    """A bidder takes a pile. Of two who are tied, each picks one, the cutter first, and they share both."""
    while True:
        pile = s.ask(seat, d.PICK, [pile for pile in s.seats() if s.untaken >> pile & 1])
        bl.emit(s, events.PICKS, seat, a=pile)
        if seat != s.cutter:
            break
        s.cutters_pile, seat = pile, s.chooser
        s.untaken &= ~(1 << pile)
    if s.cutter < 0:
        receive(s, seat, pile, pile)
        clear_pile(s, pile)
    else:
        add_to_pool(s, s.cutters_pile)
        add_to_pool(s, pile)
        cut_and_choose(s)


def cut_and_choose(s: State) -> None:
    """The cutter places backs, monuments first. Which faces they hide is drawn once a half is chosen."""
    for face in range(FACES):
        s.pile_backs[POOL, COLOUR_OF[face]] += s.piles[POOL, face]
    while (colour := max(c if sum(s.halves[:, c]) < s.pile_backs[POOL, c] else -1 for c in range(COLOURS))) >= 0:
        s.cutting = colour
        half = s.ask(s.cutter, d.CUT)
        s.halves[half, s.cutting] += 1
    bl.emit(s, events.CUTS, s.cutter, a=digits(s.halves[d.LEFT]), b=digits(s.halves[d.RIGHT]))
    half = s.ask(s.chooser, d.CHOOSE)
    bl.emit(s, events.CHOOSES, s.chooser, a=half)
    for colour in range(COLOURS):
        for _ in range(s.halves[half, colour]):
            s.piles[SHARE, draw_colour(s, d.TIE_BREAKS, s.piles[POOL], colour)] += 1
    s.halves[:] = 0
    receive(s, s.chooser, SHARE, d.CUT_PILES)
    receive(s, s.cutter, POOL, d.CUT_PILES)
    clear_pile(s, POOL)
    bl.mark(s, d.CAKE_ROLE, s.cutter, 0)
    bl.mark(s, d.CAKE_ROLE, s.chooser, 1)
    s.cutter = -1


def deal_evenly(s: State, tied: int) -> None:
    count = count_seats(tied)
    for _ in range(count):
        add_to_pool(s, max(seats_in(s.untaken), key=lambda pile: s.pile_size[pile]))
    each = s.pile_size[POOL] // count
    bl.emit(s, events.DEALT_EVENLY, a=count, b=each, c=s.pile_size[POOL] - each * count)
    for seat in seats_in(tied):
        for _ in range(each):
            s.piles[SHARE, bl.draw(s, d.TIE_BREAKS, s.piles[POOL], s.pile_size[POOL])] += 1
            s.pile_size[POOL] -= 1
        receive(s, seat, SHARE, d.DEALT_PILES)
    discard_pile(s, POOL)


def receive(s: State, seat: int, row: int, label: int) -> None:
    bl.tally(s, d.EMPTY_HANDED, int(sum(s.piles[row]) == 0))
    take_cards(s, seat, row)
    bl.mark(s, d.PILE, seat, label)
    s.waiting &= ~(1 << seat)


def clear_pile(s: State, pile: int) -> None:
    s.untaken &= ~(1 << pile)
    s.piles[pile] = s.pile_backs[pile] = s.pile_size[pile] = 0


def add_to_pool(s: State, pile: int) -> None:
    s.piles[POOL] += s.piles[pile]
    s.pile_size[POOL] += s.pile_size[pile]
    clear_pile(s, pile)


def discard_pile(s: State, pile: int) -> None:
    s.unseen[:] += s.piles[pile]
    s.unseen_size = sum(s.unseen)
    clear_pile(s, pile)
