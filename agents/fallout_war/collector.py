"""Amassing one colour, as a habit to lay over any bot."""

from enum import IntEnum

import balance as bl
from balance.games.fallout_war import Rules, State
from balance.games.fallout_war.cards import FOOD, MONUMENTS, TECHNOLOGY, WEAPONS
from balance.games.fallout_war.declarations import COLOUR, LEFT, RIGHT


class Colour(IntEnum):
    FOOD = FOOD
    WEAPON = WEAPONS
    TECHNOLOGY = TECHNOLOGY
    MONUMENT = MONUMENTS


def own_colour(bot: "Collector", legal: bl.Array) -> int | None:
    action = bl.act(COLOUR, bot.colour)
    return action if bl.allowed(legal, action) else None


class Collector(bl.Agent):
    """Takes the pile or half with the most of one colour, and demands and loots that colour whenever it can.

    Unlike a hoarder, it leaves bids and trades to the bot beneath it, so it doesn't overpay for its colour.
    """

    colour: int = bl.choice(Colour.FOOD, "the colour that it collects")

    def pick(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        best, most = 0, 0
        for pile in legal:
            count = view.pile_backs[pile, self.colour] if rules.pile_colours_visible else 0
            if count > most or (count == most and view.pile_size[pile] > view.pile_size[best]):
                best, most = pile, count
        return best if most else None

    def choose(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        lead = view.halves[LEFT, self.colour] - view.halves[RIGHT, self.colour]
        if lead == 0:
            return None
        return LEFT if lead > 0 else RIGHT

    def demand(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        return own_colour(self, legal)

    def loot(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        return own_colour(self, legal)
