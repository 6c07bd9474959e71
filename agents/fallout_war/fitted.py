"""The bidder that `sweep --adapt` fits. Losers pay too, so no one bid is safe: it keeps odds, and draws each round."""

import balance as bl
from balance.games.fallout_war import Rules, State

from .bidders import contest

STAGES = ("first round", "middle rounds", "last round")
TOP = 12  # the last option stands for the most that the rules allow
BIDS = (*(str(bid) for bid in range(TOP)), "most")


def stage(view: State) -> int:
    return 2 if view.round == view.last_round else min(view.round - 1, 1)


def amount(view: State, rules: Rules, seat: int, option: int) -> int:
    """The bid for one of BIDS. Where the rules allow more than two dice show, the options stretch to cover it."""
    most = min(rules.max_bid, view.score[seat])
    return int(min(most, option if most <= TOP else (option * most + TOP // 2) // TOP))


class FittedBidder(bl.Agent):
    """Draws each round's bid afresh, from odds for the first, the middle and the last round."""

    bids: bl.Array = bl.mixed(STAGES, BIDS, "odds of each bid, which is cut to the survivors that it has")
    limit: int = bl.memory()
    limit_round: int = bl.memory()

    def bid(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return bl.nearest(legal, amount(view, rules, self.seat, bl.pick(self, self.bids[stage(view)])))

    def raise_(self, view: State, rules: Rules, legal: bl.Array) -> int:
        if self.limit_round != view.round:
            self.limit_round = view.round
            self.limit = amount(view, rules, self.seat, bl.pick(self, self.bids[stage(view)]))
        return contest(view, self.seat, float(self.limit))
