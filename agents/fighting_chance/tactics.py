"""Partial bots for holding back, bluffing, drafting and optional walls. Lay them over `heuristic`."""

import balance as bl
from balance.games.fighting_chance import (
    FOOD,
    KEEP_WALL,
    MONK,
    PASS,
    SOLDIER,
    USE_WALL,
    WALL,
    Rules,
    State,
)

from .judging import first_of, short_of_food, strongest_attack, too_early


class HoldBack(bl.Agent):
    """Keeps its soldiers and monks until the last rounds, or until one rival is left."""

    rounds: int = bl.number(4, 0, 30, "it attacks in this many last rounds")
    rivals: int = bl.number(1, 0, 5, "it also attacks once no more rivals than this are in")

    def attack(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        return PASS if too_early(view, rules, self.rounds, self.rivals) and bl.allowed(legal, PASS) else None

    def commit(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        return first_of(legal, WALL, FOOD, SOLDIER, MONK) if too_early(view, rules, self.rounds, self.rivals) else None


class Aggressor(bl.Agent):
    """Attacks whenever it can, with a monk before a soldier: the control for holding back."""

    def attack(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return strongest_attack(legal)

    def commit(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return first_of(legal, MONK, SOLDIER, WALL, FOOD)


class Bluffer(bl.Agent):
    """Under `bluffing`, sometimes lays food face down though it holds something better."""

    rate: float = bl.fraction(0.3, 0, 1, "how often it bluffs when it can")

    def commit(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        return FOOD if bl.allowed(legal, FOOD) and bl.uniform(self) < self.rate else None


class Drafter(bl.Agent):
    """Under `draft`, keeps food only when its larder is low, and otherwise arms itself: monks, then soldiers."""

    meals: int = bl.number(1, 0, 12, "food that it wants in hand")

    def keep(self, view: State, rules: Rules, legal: bl.Array) -> int:
        if short_of_food(view, rules, self.meals):
            return first_of(legal, FOOD, MONK, SOLDIER, WALL)
        return first_of(legal, MONK, SOLDIER, WALL, FOOD)


class WallSaver(bl.Agent):
    """Under `wall_optional`, takes hits while it has civilians to spare, and keeps its walls for later."""

    danger: int = bl.number(2, 0, 10, "it uses a wall when it has no more civilians than this")

    def block(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return bl.nearest(legal, USE_WALL if view.score[self.seat] <= self.danger else KEEP_WALL)
