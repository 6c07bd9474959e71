"""Trading policies. An item is a face, or minus a number of survivors."""

import math

import balance as bl
from balance.games.fallout_war import MOST_ROUNDS, PROPOSER, REPLIER, Rules, State, item_of, side_of
from balance.games.fallout_war.cards import COLOUR_OF, FACES, FIRST_FACE, FOOD_1
from balance.games.fallout_war.declarations import ACCEPT, COUNTER, PASS, REFUSE

from .worth import _Valuer, cheapest, face_worth, item_worth, sees

NOTHING = 0  # in place of an item: no promise names spoiled food
IMPOSSIBLE = 1e6


def worst_face(view: State, rules: Rules, seat: int, giver: int, promised: int) -> int:
    """The card that a giver would deliver if it lied, as far as a seat can tell."""
    colour = COLOUR_OF[promised]
    worst, least, known = promised, IMPOSSIBLE, sees(view, seat, giver)
    for face in range(FIRST_FACE[colour], FIRST_FACE[colour + 1]):
        if view.hand[giver, face] > 0 if known else rules.copies[face] > 0:
            worth = face_worth(view, rules, giver, face, 1)
            if worth < least:
                worst, least = face, worth
    return worst


def cost(view: State, rules: Rules, seat: int, item: int, lies: bool, taste: bl.Array) -> float:
    """What a seat loses by promising an item."""
    if item < 0:
        return IMPOSSIBLE if rules.eliminate_at_zero and view.score[seat] + item < 4 else float(-item)
    face = worst_face(view, rules, seat, seat, item) if lies else item
    return item_worth(view, rules, seat, face, 1, taste) if view.hand[seat, face] else IMPOSSIBLE


def benefit(view: State, rules: Rules, seat: int, giver: int, item: int, trust: float, taste: bl.Array) -> float:
    """What a seat expects from a promised item."""
    worth = item_worth(view, rules, seat, item, 0, taste)
    if item < 0 or not rules.lying:
        return worth
    if sees(view, seat, giver) and view.hand[giver, item] == 0:
        trust = 0.0
    return trust * worth + (1 - trust) * item_worth(
        view, rules, seat, worst_face(view, rules, seat, giver, item), 0, taste
    )


def best_deal(
    view: State, rules: Rules, seat: int, other: int, lies: bool, trust: float, taste: bl.Array
) -> tuple[float, int, int]:
    """(gain, give, get): the best sale, purchase or swap that looks fair to the other side."""
    best = (0.0, NOTHING, NOTHING)
    sale, sale_cost, sale_price = NOTHING, 0.0, 0.0
    for face in range(FOOD_1, FACES):
        if view.backs[seat, COLOUR_OF[face]] if lies and rules.copies[face] else view.hand[seat, face]:
            mine, theirs = cost(view, rules, seat, face, lies, taste), face_worth(view, rules, other, face, 0)
            if theirs - mine > sale_price - sale_cost:
                sale, sale_cost, sale_price = face, mine, theirs
            price = min(math.ceil(theirs) - 1, rules.trade_limit, view.score[other])
            if price - mine > best[0]:
                best = (price - mine, face, -price)
    known = sees(view, seat, other)
    for face in range(FOOD_1, FACES):
        if view.hand[other, face] if known else view.backs[other, COLOUR_OF[face]] * rules.copies[face]:
            theirs = face_worth(view, rules, other, face, 1)
            price = int(theirs) + 1
            swap = theirs < sale_price
            if swap or (
                price <= min(rules.trade_limit, view.score[seat])
                and item_worth(view, rules, seat, face, 0, taste) > price
            ):
                paid = sale_cost if swap else cost(view, rules, seat, -price, lies, taste)
                gain = benefit(view, rules, seat, other, face, trust, taste) - paid
                if gain > best[0] and face != sale:
                    best = (gain, sale if swap else -price, face)
    return best


def action_for(legal: bl.Array, item: int) -> int:
    """The legal action that names an item, or -1."""
    for action in legal:
        if item_of(action) == item:
            return int(action)
    return -1


class HonestTrader(_Valuer):
    """Proposes trades that look good for both sides, accepts those that profit it, and delivers what it promised."""

    profit: float = bl.fraction(0.2, 0, 5, "the least gain, in survivors, that it trades for")
    trust: float = bl.fraction(0.7, 0, 1, "how far it believes a promise, in rounds when it is honest itself")
    lying_rounds: int = bl.number(0, 0, MOST_ROUNDS, "it lies in this many of the last rounds")

    def partner(self, view: State, rules: Rules, legal: bl.Array) -> int:
        """It sounds out one player, at random."""
        action: int = legal[bl.roll(self, len(legal))]
        while action == PASS:
            action = legal[bl.roll(self, len(legal))]
        return (
            action if deal(self, view, rules, bl.arg(action))[0] > self.profit or not bl.allowed(legal, PASS) else PASS
        )

    def offer(self, view: State, rules: Rules, legal: bl.Array) -> int:
        action = action_for(legal, deal(self, view, rules, view.sides[REPLIER])[1])
        return action if action >= 0 else hard_bargain(view, rules, self.seat, legal, -1)

    def ask(self, view: State, rules: Rules, legal: bl.Array) -> int:
        _, give, get = deal(self, view, rules, view.sides[REPLIER])
        action = action_for(legal, get if give == view.items[PROPOSER] else NOTHING)
        return action if action >= 0 else hard_bargain(view, rules, self.seat, legal, 1)

    def reply(self, view: State, rules: Rules, legal: bl.Array) -> int:
        lies, other = will_lie(view, rules, self.lying_rounds), view.sides[PROPOSER]
        gain = benefit(view, rules, self.seat, other, view.items[PROPOSER], 0.0 if lies else self.trust, self.taste)
        if gain - cost(view, rules, self.seat, view.items[REPLIER], lies, self.taste) > self.profit:
            return ACCEPT if bl.allowed(legal, ACCEPT) else REFUSE
        return COUNTER if bl.allowed(legal, COUNTER) and deal(self, view, rules, other)[0] > self.profit else REFUSE

    def deliver(self, view: State, rules: Rules, legal: bl.Array) -> int:
        promised = int(view.items[side_of(view, self.seat)])
        honest = not will_lie(view, rules, self.lying_rounds) and bl.allowed(legal, promised)
        return promised if honest else cheapest(view, rules, self.seat, legal)


def will_lie(view: State, rules: Rules, lying_rounds: int) -> bool:
    return rules.lying != 0 and view.last_round - view.round < lying_rounds


def deal(bot: HonestTrader, view: State, rules: Rules, other: int) -> tuple[float, int, int]:
    lies = will_lie(view, rules, bot.lying_rounds)
    return best_deal(view, rules, bot.seat, other, lies, 0.0 if lies else bot.trust, bot.taste)


def hard_bargain(view: State, rules: Rules, seat: int, legal: bl.Array, sign: int) -> int:
    """For a bot made to trade with no deal in mind: the dearest item or, with a sign of -1, the cheapest."""
    best, most = 0, -2 * IMPOSSIBLE
    for action in legal:
        item = item_of(action)
        worth = float(-item) if item < 0 else face_worth(view, rules, seat, item, 0)
        if sign < 0 <= item and view.hand[seat, item] == 0:
            worth = IMPOSSIBLE
        if sign * worth > most:
            best, most = action, sign * worth
    return best


class Liar(HonestTrader):
    """Promises its best-sounding card, delivers its worst of that colour, and believes nobody."""

    lying_rounds: int = bl.number(MOST_ROUNDS, 0, MOST_ROUNDS, "it lies in this many of the last rounds")


class NoTrader(bl.Agent):
    """Never proposes a trade, and refuses every offer."""

    def partner(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        return PASS if bl.allowed(legal, PASS) else None

    def reply(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return REFUSE
