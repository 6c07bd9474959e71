"""Trading policies. An item is a face, or minus a number of survivors."""

import balance as bl
from balance.games.fallout_war import MOST_ROUNDS, PROPOSER, REPLIER, Rules, State, item_of, side_of
from balance.games.fallout_war.cards import (
    BUNKER,
    COLOUR_OF,
    FACES,
    FIRST_FACE,
    FOOD_1,
    IRRIGATION,
    MONUMENT,
    SPOILED,
    WEAPON_1,
)
from balance.games.fallout_war.declarations import ACCEPT, COUNTER, PASS, REFUSE

from .worth import PLAIN, Prices, Worths, _Valuer, appraise, cheapest, sees, taste_of, worth

NOTHING = 0  # in place of an item: no promise names spoiled food
IMPOSSIBLE = 1e6
RESERVE = 4  # survivors that it won't trade away where players can be eliminated
SWEETENER = 0.25  # what it leaves the other side to gain


def believed(prices: Prices, rules: Rules, item: int, trust: float) -> float:
    """What a promise is worth, if a lie means the poorest card of its colour."""
    if item < 0 or item == MONUMENT or not rules.lying:
        return worth(prices, item)
    poorest = BUNKER if item >= IRRIGATION else WEAPON_1 if item >= WEAPON_1 else FOOD_1
    poorest = SPOILED if poorest == FOOD_1 and rules.spoiled_food_cards else poorest
    return trust * worth(prices, item) + (1 - trust) * min(worth(prices, item), worth(prices, poorest))


def cost(view: State, prices: Prices, seat: int, face: int, lies: bool) -> float:
    """What a seat loses by promising a face."""
    least = IMPOSSIBLE
    for held in range(
        FIRST_FACE[COLOUR_OF[face]] if lies else face, FIRST_FACE[COLOUR_OF[face] + 1] if lies else face + 1
    ):
        if view.hand[seat, held]:
            least = min(least, worth(prices, held))
    return least


def spendable(view: State, rules: Rules, seat: int) -> int:
    return int(min(rules.trade_limit, view.score[seat] - RESERVE * rules.eliminate_at_zero))


def best_deal(
    view: State, rules: Rules, seat: int, other: int, lies: bool, trust: float, taste: Worths
) -> tuple[float, int, int]:
    """(gain, give, get): the best sale, purchase or swap that should look good to a side with the same trust."""
    best = (0.0, NOTHING, NOTHING)
    mine, theirs = appraise(view, rules, seat, 1, taste), appraise(view, rules, other, 0, PLAIN)
    sale, sale_cost, sale_price = NOTHING, 0.0, 0.0
    for face in range(FOOD_1, FACES):
        if view.hand[seat, face] or (lies and view.backs[seat, COLOUR_OF[face]] * rules.copies[face]):
            loss = cost(view, mine, seat, face, lies) if lies else worth(mine, face)
            price = believed(theirs, rules, face, trust) - SWEETENER
            if price - loss > sale_price - sale_cost:
                sale, sale_cost, sale_price = face, loss, price
                survivors = min(int(price), spendable(view, rules, other))
                if survivors - loss > best[0]:
                    best = (survivors - loss, face, -survivors)
    mine, theirs = appraise(view, rules, seat, 0, taste), appraise(view, rules, other, 1, PLAIN)
    known = sees(view, seat, other)
    for face in range(FOOD_1, FACES):
        price = worth(theirs, face)
        if sale == NOTHING and worth(mine, face) <= price:
            continue
        if face != sale and (
            view.hand[other, face] if known else view.backs[other, COLOUR_OF[face]] * rules.copies[face]
        ):
            survivors = int(price + SWEETENER) + 1
            swap = price < sale_price
            gain = believed(mine, rules, face, 0.0 if lies else trust) - (sale_cost if swap else survivors)
            if gain > best[0] and (swap or survivors <= spendable(view, rules, seat)):
                best = (gain, sale if swap else -survivors, face)
    return best


def action_for(view: State, seat: int, legal: bl.Array, item: int, offering: bool) -> int:
    """The action that names an item. Made to trade without one, it offers little that it has, and asks for much."""
    fallback: int = legal[0 if offering else len(legal) - 1]
    for index in range(len(legal) - 1, -1, -1):
        named = item_of(legal[index])
        if named == item:
            return int(legal[index])
        if offering and (named < 0 or view.hand[seat, named] > 0):
            fallback = legal[index]
    return fallback


class HonestTrader(_Valuer):
    """Proposes trades that look good for both sides, accepts those that profit it, and delivers what it promised."""

    profit: float = bl.fraction(0.2, 0, 5, "the least gain, in survivors, that it trades for")
    trust: float = bl.fraction(0.7, 0, 1, "how far it believes a promise, in rounds when it is honest itself")
    lying_rounds: int = bl.number(0, 0, MOST_ROUNDS, "it lies in this many of the last rounds")
    give: int = bl.memory()
    get: int = bl.memory()

    def partner(self, view: State, rules: Rules, legal: bl.Array) -> int:
        """It sounds out one player, at random."""
        may_pass = legal[0] == PASS
        action: int = legal[may_pass + bl.roll(self, len(legal) - may_pass)]
        return action if plan_deal(self, view, rules, bl.arg(action)) or not may_pass else PASS

    def offer(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return action_for(view, self.seat, legal, self.give, True)

    def ask(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return action_for(view, self.seat, legal, self.get if self.give == view.items[PROPOSER] else NOTHING, False)

    def reply(self, view: State, rules: Rules, legal: bl.Array) -> int:
        """It counters only in good faith."""
        lies = will_lie(view, rules, self.lying_rounds)
        if offered_gain(view, rules, self.seat, lies, self.trust, taste_of(self)) > self.profit:
            return ACCEPT if bl.allowed(legal, ACCEPT) else REFUSE
        if not lies and bl.allowed(legal, COUNTER) and plan_deal(self, view, rules, view.sides[PROPOSER]):
            return COUNTER
        return REFUSE

    def deliver(self, view: State, rules: Rules, legal: bl.Array) -> int:
        promised = int(view.items[side_of(view, self.seat)])
        honest = not will_lie(view, rules, self.lying_rounds) and bl.allowed(legal, promised)
        return promised if honest else cheapest(view, rules, self.seat, legal)


def will_lie(view: State, rules: Rules, lying_rounds: int) -> bool:
    return rules.lying != 0 and view.last_round - view.round < lying_rounds


def plan_deal(bot: HonestTrader, view: State, rules: Rules, other: int) -> bool:
    """Remember the best deal with another seat, and say whether it is worth proposing."""
    lies = will_lie(view, rules, bot.lying_rounds)
    gain, bot.give, bot.get = best_deal(view, rules, bot.seat, other, lies, bot.trust, taste_of(bot))
    return gain > bot.profit


def offered_gain(view: State, rules: Rules, seat: int, lies: bool, trust: float, taste: Worths) -> float:
    """What the replier expects from accepting."""
    proposer, offered, asked = view.sides[PROPOSER], view.items[PROPOSER], view.items[REPLIER]
    if lies or (offered >= 0 and sees(view, seat, proposer) and view.hand[proposer, offered] == 0):
        trust = 0.0
    gain = believed(appraise(view, rules, seat, 0, taste), rules, offered, trust)
    if asked < 0:
        return float(gain + asked if -asked <= spendable(view, rules, seat) else -IMPOSSIBLE)
    return gain - cost(view, appraise(view, rules, seat, 1, taste), seat, asked, lies)


class Liar(HonestTrader):
    """Promises its best-sounding card, delivers its worst of that colour, and believes nobody."""

    lying_rounds: int = bl.number(MOST_ROUNDS, 0, MOST_ROUNDS, "it lies in this many of the last rounds")


class NoTrader(bl.Agent):
    """Never proposes a trade, and refuses every offer."""

    def partner(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        return PASS if bl.allowed(legal, PASS) else None

    def reply(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return REFUSE
