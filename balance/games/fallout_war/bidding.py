"""The auction, sealed or open, up to the payment of the bids."""

import balance as bl

from . import events
from .declarations import (
    BID,
    BID_RANK,
    BID_SIZE,
    MAXIMUM_BIDS,
    MEAN_BID,
    PLAY,
    RAISE,
    STOP,
    TIED_BIDS,
    TIES,
    TOP_BID,
    TOP_BID_LABEL,
)
from .rules import BidLoss, Rules
from .sharing import serve
from .state import State
from .table import NTH_SEAT, count_seats, eliminate, extreme_bidders, next_seat


@BID.options
def list_bids(s: State, r: Rules) -> None:
    most = min(r.max_bid, s.score[s.seat])
    for amount in range(min(r.min_bid, most), most + 1):
        bl.allow(s, amount)


@BID.play
def bid(s: State, r: Rules, action: int) -> None:
    s.sealed[s.seat] = action
    s.waiting &= ~(1 << s.seat)
    if s.waiting:
        bl.prompt(s, next_seat(s.waiting, s.seat), BID)
        return
    for seat in range(s.players):
        s.bids[seat] = s.sealed[seat]
        s.sealed[seat] = 0
    pay_bids(s, r)


@RAISE.options
def list_raises(s: State, r: Rules) -> None:
    bl.allow(s, STOP)
    bl.allow(s, PLAY, s.bids[s.seat] < min(r.max_bid, s.score[s.seat]))


@RAISE.play
def raise_bid(s: State, r: Rules, action: int) -> None:
    if action == STOP:
        s.waiting &= ~(1 << s.seat)
    else:
        s.bids[s.seat] += 1
    bl.emit(s, events.STOPS_RAISING if action == STOP else events.RAISES, s.seat, a=s.bids[s.seat])
    if s.waiting:
        bl.prompt(s, next_seat(s.waiting, s.seat + 1), RAISE)
    else:
        pay_bids(s, r)


def pay_bids(s: State, r: Rules) -> None:
    for seat in range(s.players):
        if s.playing >> seat & 1:
            amount, most = s.bids[seat], min(r.max_bid, s.score[seat])
            if most > r.min_bid:
                bl.tally(s, MAXIMUM_BIDS, int(amount == most))
            s.score[seat] -= (amount + 1) // 2 if r.bid_loss == BidLoss.HALF else amount
            bl.emit(s, events.BIDS, seat, a=amount, b=s.score[seat])
    measure_bids(s)
    if not eliminate(s, r):
        s.waiting = s.playing
        serve(s, r)


def measure_bids(s: State) -> None:
    left, rank = int(s.playing), 0
    while left:
        equals = extreme_bidders(s, left, 1)
        count, amount = count_seats(equals), s.bids[NTH_SEAT[equals, 0]]
        if rank == 0:
            bl.tally(s, TOP_BID, amount)
        bl.tally(s, TIES, int(count > 1))
        for nth in range(count):
            seat = NTH_SEAT[equals, nth]
            bl.tally(s, MEAN_BID, amount)
            bl.tally(s, TIED_BIDS, int(count > 1))
            bl.mark(s, BID_RANK, seat, rank, count)
            bl.mark(s, BID_SIZE, seat, min(amount, TOP_BID_LABEL))
        left &= ~equals
        rank += count
