"""Bidders whose odds for each bid are meant to be fitted by `sweep --adapt`."""

import balance as bl
from balance.games.fallout_war import Rules, State

from .bidders import raise_to
from .worth import _Valuer, colour_worths, pile_worth

STAGES = ("first round", "middle rounds", "last round")
BIDS = (0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12)
SHARES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0, 1.3)


def stage(view: State) -> int:
    return 2 if view.round == view.last_round else min(view.round - 1, 1)


def pile_gap(view: State, rules: Rules, seat: int, taste: bl.Array) -> float:
    """How much more the best pile is worth than the worst."""
    worths = colour_worths(view, rules, seat, taste)
    most, least = 0.0, 1e9
    for pile in range(view.players):
        worth = pile_worth(view, rules, pile, worths)
        most, least = max(most, worth), min(least, worth)
    return most - least


class OddsBidder(bl.Agent):
    bids: bl.Array = bl.mixed(STAGES, [str(bid) for bid in BIDS], "odds of each bid", "1-1-1-1-1-1")

    def bid(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return bl.nearest(legal, BIDS[bl.pick(self, self.bids[stage(view)])])


class GapBidder(_Valuer):
    bids: bl.Array = bl.mixed(STAGES, [str(bid) for bid in SHARES], "odds of each bid", "1-1-1-1-1-1")

    def bid(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return bl.nearest(legal, SHARES[bl.pick(self, self.bids[stage(view)])] * pile_gap(view, rules, self.seat, self.taste))
