"""Whole bots, with a policy for every decision."""

import math

import balance as bl
from balance.games.atom_war import ACE, BLEED, DRAW, Goal, Rules, State, standing

from .choosing import COIN, best_launch, best_seat, chance_to_land, cheapest_defence, restocks


class Heuristic(bl.Agent):
    """Draws while it can, then launches its largest sets at a leader with few cards, and stops what it can."""

    stock: int = bl.number(30, 0, 60, "it draws while it holds fewer cards than this")
    height: float = bl.fraction(0.0, -1, 1, "what one step up in rank adds to a set's appeal, in cards")
    ace_value: float = bl.fraction(1.5, 0, 5, "how much larger a set of aces must be to be launched, in cards")
    caution: float = bl.fraction(0.2, 0, 3, "how much each card in a hand puts it off that target, in points of lead")
    margin: int = bl.number(2, -20, 20, "under most_damage, it bleeds if the attacker would still trail by this much")
    merits: bl.Array = bl.memory(bl.MAX_SEATS, real=True)

    def play(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return DRAW if restocks(view, legal, self.stock) else best_launch(legal, 1.0, self.height, -self.ace_value)

    def target(self, view: State, rules: Rules, legal: bl.Array) -> int:
        for seat in legal:
            lead = standing(view, rules, seat) if rules.goal == Goal.FEWEST_CASUALTIES else 0
            self.merits[seat] = lead - self.caution * view.hand_size[seat]
        return best_seat(legal, self.merits, bl.roll(self, COIN))

    def defend(self, view: State, rules: Rules, legal: bl.Array) -> int:
        harmless = view.score[view.attacker] + view.missiles + self.margin <= view.score[self.seat]
        if rules.goal == Goal.MOST_DAMAGE and harmless and bl.allowed(legal, BLEED):
            return BLEED
        return cheapest_defence(view, legal)


class Counter(Heuristic):
    """Counts the cards played, and launches the set that should do most damage. Otherwise it is `heuristic`."""

    drain: float = bl.fraction(0.5, 0, 1, "what a stopped card is worth, against 1 for a card that lands")

    def play(self, view: State, rules: Rules, legal: bl.Array) -> int:
        if restocks(view, legal, self.stock):
            return DRAW
        hand = -view.hand_size[self.seat]
        for seat in range(view.players):
            hand += view.hand_size[seat]
        hand //= view.players - 1
        choice, best = DRAW, -math.inf
        for action in legal:
            if action != DRAW:
                rank, count = bl.arg(action, 0), bl.arg(action, 1)
                chance = chance_to_land(view, rules, rank, count, hand)
                merit = count * (chance + self.drain * (1 - chance)) + self.height * rank
                merit -= self.ace_value if rank == ACE else 0.0
                if merit > best:
                    choice, best = action, merit
        return choice
