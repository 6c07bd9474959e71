"""Bidding policies. In an open auction, each raises up to the bid that it would have sealed."""

import balance as bl
from balance.games.fallout_war import SEATS, BidLoss, Rules, State
from balance.games.fallout_war.cards import WEAPONS
from balance.games.fallout_war.declarations import LEFT, PLAY, RIGHT, STOP

from .worth import Worths, _Valuer, colour_worths, mean_value, pile_worth, taste_of


def raise_to(view: State, seat: int, limit: float) -> int:
    return PLAY if view.bids[seat] + 0.5 < limit else STOP


def highest_to_stay_in(view: State, rules: Rules, seat: int) -> int:
    is_fatal = rules.eliminate_at_zero and (rules.bid_loss == BidLoss.ALL or view.score[seat] == 1)
    return int(view.score[seat]) - int(is_fatal)


class FixedBidder(bl.Agent):
    """Bids the same amount every round, or as near as it can."""

    amount: int = bl.number(5, 0, 200, "survivors bid")

    def bid(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return bl.nearest(legal, self.amount)

    def raise_(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return raise_to(view, self.seat, self.amount)


class NeverBid(FixedBidder):
    """Bids as little as the rules allow."""

    amount: int = bl.number(0, 0, 0, "survivors bid")


class AllIn(FixedBidder):
    """Bids as much as the rules allow, even its last survivor."""

    amount: int = bl.number(200, 200, 200, "survivors bid")


class SteadyBidder(bl.Agent):
    """Bids the same amount every round, or as near as it can without putting itself out of the game."""

    amount: int = bl.number(5, 0, 200, "survivors bid")

    def bid(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return bl.nearest(legal, min(self.amount, highest_to_stay_in(view, rules, self.seat)))

    def raise_(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return raise_to(view, self.seat, min(self.amount, highest_to_stay_in(view, rules, self.seat)))


class RoundBidder(bl.Agent):
    """Bids a set amount for each round. Rounds after the sixth are bid like the sixth."""

    amounts: bl.Array = bl.numbers("8-6-4-4-4-4", 0, 200, "survivors bid in each round")

    def bid(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return bl.nearest(legal, self.amounts[min(view.round, len(self.amounts)) - 1])

    def raise_(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return raise_to(view, self.seat, self.amounts[min(view.round, len(self.amounts)) - 1])


class ShareBidder(bl.Agent):
    """Bids a share of its survivors."""

    share: float = bl.fraction(0.6, 0, 1, "the share of its survivors that it bids")

    def bid(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return bl.nearest(legal, self.share * view.score[self.seat])

    def raise_(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return raise_to(view, self.seat, self.share * view.score[self.seat])


def affordable(view: State, rules: Rules, seat: int, wish: float) -> float:
    """A bid cut down so as not to invite elimination, where that is a rule."""
    if not rules.eliminate_at_zero:
        return wish
    spare = view.score[seat] - max(1.0, min(6.0 + rules.hunger, 0.6 * view.score[seat]))
    return float(min(wish, spare * (2 if rules.bid_loss == BidLoss.HALF else 1)))


class RangeBidder(bl.Agent):
    """Bids at random, evenly over a range. Where players can be eliminated, it keeps a reserve."""

    low: int = bl.number(2, 0, 200, "one end of the range")
    high: int = bl.number(10, 0, 200, "the other end")
    limit: int = bl.memory()
    limit_round: int = bl.memory()

    def bid(self, view: State, rules: Rules, legal: bl.Array) -> int:
        wish = min(self.low, self.high) + bl.roll(self, abs(self.high - self.low) + 1)
        return bl.nearest(legal, affordable(view, rules, self.seat, float(wish)))

    def raise_(self, view: State, rules: Rules, legal: bl.Array) -> int:
        if self.limit_round != view.round:
            self.limit_round = view.round
            self.limit = min(self.low, self.high) + bl.roll(self, abs(self.high - self.low) + 1)
        return raise_to(view, self.seat, affordable(view, rules, self.seat, float(self.limit)))


def fair_bid(view: State, rules: Rules, seat: int, taste: Worths, prizes: bl.Array, chance: float) -> float:
    """The bid that just repays itself if it beats each rival with some chance. `prizes` is room to work in.

    It is the expected worth of the pile so won, less that of the pile which a bid of nothing gets.
    """
    worths = colour_worths(view, rules, seat, taste)
    rivals = -1
    for pile in range(view.players):
        rivals += view.playing >> pile & 1
        worth = pile_worth(view, rules, pile, worths)
        for place in range(pile):  # keep them sorted, the best first
            prizes[place], worth = max(prizes[place], worth), min(prizes[place], worth)
        prizes[pile] = worth
    floor = prizes[rivals]
    for left in range(rivals, 0, -1):  # settle one rival at a time: losing to it means the next pile down
        for place in range(left):
            prizes[place] = chance * prizes[place] + (1 - chance) * prizes[place + 1]
    return float((prizes[0] - floor) * (2 if rules.bid_loss == BidLoss.HALF else 1))


def contest(view: State, seat: int, limit: float) -> int:
    """Raise within a limit, but only while some rival is still raising or can be overtaken."""
    for other in range(view.players):
        if other != seat and view.playing >> other & 1:
            if view.waiting >> other & 1:
                if view.bids[seat] + 0.5 < limit:
                    return PLAY
            elif view.bids[seat] <= view.bids[other] < limit + 0.5 and limit > 0.5:
                return PLAY
    return STOP


class MixedBidder(_Valuer):
    """Bids unpredictably, by the piles' worth: it draws a chance of beating each rival, and bids what that is worth.

    With boldness and variety at 1 and no exposure, it plays the equilibrium of an all-pay auction for common prizes.
    """

    boldness: float = bl.fraction(1.2, 0, 3, "its bid, as a multiple of the one that just repays itself")
    variety: float = bl.fraction(1, 0, 1, "how widely the chance is drawn around one half")
    exposure: float = bl.fraction(0.7, 0, 2, "how much it expects to lose of the survivors that rivals could take")
    prizes: bl.Array = bl.memory(SEATS, real=True)
    limit: float = bl.memory(real=True)
    limit_round: int = bl.memory()

    def bid(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return bl.nearest(legal, planned_bid(self, view, rules))

    def raise_(self, view: State, rules: Rules, legal: bl.Array) -> int:
        if self.limit_round != view.round:
            self.limit_round, self.limit = view.round, planned_bid(self, view, rules)
        if affordable(view, rules, self.seat, view.bids[self.seat] + 1.0) < view.bids[self.seat] + 1:
            return STOP
        return contest(view, self.seat, self.limit)


def danger(view: State, rules: Rules, seat: int) -> float:
    """The survivors that rivals could take this round, with their weapons and the piles', if it always yields."""
    weapons, rivals = 0.0, 0
    for place in range(view.players):
        weapons += pile_worth(view, rules, place, (0.0, 1.0, 0.0, 0.0))
        rival = (view.playing & ~(1 << seat)) >> place & 1
        weapons += view.backs[place, WEAPONS] * rival
        rivals += rival
    total = weapons * mean_value(rules, WEAPONS)
    if rules.threats:
        return min(total, float(rivals * rules.threat_ceiling))
    return min(total, float(rivals * rules.damage_cap)) if rules.damage_cap else total


def planned_bid(bot: MixedBidder, view: State, rules: Rules) -> float:
    """Where a real bid would leave only survivors that demands and fights will take anyway, it bids those too."""
    chance = 0.5 + bot.variety * (bl.uniform(bot) - 0.5)
    wish = bot.boldness * fair_bid(view, rules, bot.seat, taste_of(bot), bot.prizes, chance)
    if wish >= 1 and view.score[bot.seat] <= wish + bot.exposure * danger(view, rules, bot.seat):
        wish = max(wish, float(view.score[bot.seat]))
    return affordable(view, rules, bot.seat, wish)


class ValueBidder(MixedBidder):
    """Bids by the piles' expected worth: a multiple of what an even chance against each rival would gain."""

    boldness: float = bl.fraction(1, 0, 3, "its bid, as a multiple of the one that just repays itself")
    variety: float = bl.fraction(0, 0, 1, "how widely the chance is drawn around one half")
    exposure: float = bl.fraction(0, 0, 2, "how much it expects to lose of the survivors that rivals could take")


class _Picker(_Valuer):
    """Takes the best pile or half, and cuts a cake evenly."""

    def pick(self, view: State, rules: Rules, legal: bl.Array) -> int:
        worths = colour_worths(view, rules, self.seat, taste_of(self))
        best, most = 0, -1.0
        for pile in legal:
            worth = pile_worth(view, rules, pile, worths)
            if worth > most:
                best, most = pile, worth
        return best

    def cut(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return 1 - better_half(view, rules, self.seat, taste_of(self))

    def choose(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return better_half(view, rules, self.seat, taste_of(self))


def better_half(view: State, rules: Rules, seat: int, taste: Worths) -> int:
    worths = colour_worths(view, rules, seat, taste)
    lead = 0.0
    for colour in range(len(worths)):
        lead += worths[colour] * (view.halves[LEFT, colour] - view.halves[RIGHT, colour])
    return LEFT if lead > 0 else RIGHT
