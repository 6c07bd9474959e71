"""When to flee. Flight gives up the win, so it only ever saves survivors."""

import balance as bl
from balance.games.wasteland_combat import RUN, STAY, Rules, State


class Cautious(bl.Agent):
    """Flees once it is outnumbered, which saves survivors and costs wins."""

    odds: float = bl.fraction(1.0, 0.0, 3.0, "flees with fewer than this many survivors for each of the enemy's")

    def flee(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return RUN if view.force[self.seat] < self.odds * view.force[1 - self.seat] else STAY


class Heuristic(Cautious):
    """Fights to the end, since one who flees can't win. Raise `odds` to make it value its survivors."""

    odds: float = bl.fraction(0.0, 0.0, 3.0, "flees with fewer than this many survivors for each of the enemy's")


class Stubborn(bl.Agent):
    """Holds on until it is down to its last survivor, and then flees."""

    last: int = bl.number(1, 0, 200, "flees with this many survivors left, or fewer")

    def flee(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return RUN if view.force[self.seat] <= self.last else STAY


class Coward(bl.Agent):
    """Flees at the first chance."""

    def flee(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return RUN
