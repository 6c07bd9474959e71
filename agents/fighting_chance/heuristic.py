"""The all-rounder."""

import balance as bl
from balance.games.fighting_chance import (
    ATTACK_WITH,
    CARDS,
    FOOD,
    MONK,
    PASS,
    SEATS,
    SOLDIER,
    SWAP_HANDS,
    USE_WALL,
    WALL,
    Rules,
    State,
    is_in,
)

from .judging import (
    COIN,
    best,
    first_of,
    monk_can_wait,
    short_of_food,
    strongest_attack,
    sure_of,
    too_early,
    unknown_cards,
    wall_chance,
)

WORTH = (1.0, 0.4, 0.6, 1.4)  # a rough worth of each card, in civilians
UNKNOWN_WORTH = 0.7
RIVALRY = 0.05  # of two like hands, it takes the stronger rival's


class Heuristic(bl.Agent):
    """Attacks the strongest rival that is unlikely to have a wall, always blocks, and swaps for the best hand.

    It drafts monks, then food, and commits a monk before anything else. If the next event lies face up, it spends
    a hand that it must swap, and holds back rather than let a monk's prize draw plague or forfeit aid.
    """

    wall_odds: float = bl.fraction(0.5, 0, 1, "the chance it gives each unknown card in a hand of being a wall")
    wall_fear: float = bl.fraction(1.0, 0, 10, "how much a sure wall puts it off a target, in civilians")
    finish: float = bl.fraction(0.0, 0, 10, "the appeal of putting a player out, in civilians")
    larder: float = bl.fraction(0.5, 0, 2, "what a rival's known food adds to their strength, in civilians")
    nerve: float = bl.fraction(1.0, 0, 1, "it keeps a soldier back if every rival is likelier than this to block")
    late: int = bl.number(6, 0, 30, "it saves its soldiers for this many last rounds, while several rivals are in")
    guard: int = bl.number(0, 0, 20, "it commits a wall before a soldier with no more civilians than this")
    meals: int = bl.number(4, 0, 12, "food that it drafts before walls and soldiers")
    merits: bl.Array = bl.memory(SEATS, real=True)

    def keep(self, view: State, rules: Rules, legal: bl.Array) -> int:
        if not short_of_food(view, rules, self.meals):
            return first_of(legal, MONK, WALL, SOLDIER, FOOD)
        if view.score[self.seat] == 1 and short_of_food(view, rules, 1):
            return first_of(legal, FOOD, MONK, WALL, SOLDIER)
        return first_of(legal, MONK, FOOD, WALL, SOLDIER)

    def commit(self, view: State, rules: Rules, legal: bl.Array) -> int:
        if view.score[self.seat] <= self.guard:
            return first_of(legal, MONK, WALL, SOLDIER, FOOD)
        return first_of(legal, MONK, SOLDIER, WALL, FOOD)

    def attack(self, view: State, rules: Rules, legal: bl.Array) -> int:
        choice = strongest_attack(legal)
        if not bl.allowed(legal, PASS) or (view.next_event == SWAP_HANDS and view.piece == self.seat):
            return choice
        if choice == bl.act(ATTACK_WITH, MONK) and monk_can_wait(view, rules):
            return PASS
        if choice != bl.act(ATTACK_WITH, SOLDIER):
            return choice
        if too_early(view, rules, self.late, 1):
            return PASS
        nerve = self.nerve if view.round < rules.rounds - 1 and view.players - view.out > 2 else 1.0
        for seat in range(view.players):
            if seat != self.seat and is_in(view, seat) and wall_chance(view, rules, seat, self.wall_odds) <= nerve:
                return choice
        return PASS

    def target(self, view: State, rules: Rules, legal: bl.Array) -> int:
        for seat in legal:
            blocked = wall_chance(view, rules, seat, self.wall_odds) if view.weapon == SOLDIER else 0.0
            merit = view.score[seat] + self.larder * sure_of(view, seat, FOOD) - self.wall_fear * blocked
            self.merits[seat] = merit + (self.finish * (1 - blocked) if view.score[seat] == 1 else 0.0)
        return best(legal, self.merits, bl.roll(self, COIN))

    def block(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return bl.nearest(legal, USE_WALL)

    def swap(self, view: State, rules: Rules, legal: bl.Array) -> int:
        for seat in legal:
            self.merits[seat] = UNKNOWN_WORTH * unknown_cards(view, seat) + RIVALRY * view.score[seat]
            for card in range(CARDS):
                self.merits[seat] += WORTH[card] * sure_of(view, seat, card)
        return best(legal, self.merits, bl.roll(self, COIN))
