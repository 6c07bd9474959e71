"""Partial bots that choose only whom to attack. Lay them over `heuristic`."""

import balance as bl
from balance.games.fighting_chance import ATTACKS_WITH, SEATS, Rules, State

from .judging import COIN, best


class RandomTarget(bl.Agent):
    """Attacks anyone at random, as the author's playtesters did."""

    def target(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return int(legal[bl.roll(self, len(legal))])


class Leader(bl.Agent):
    """Attacks whoever has the most civilians."""

    def target(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return best(legal, view.score, bl.roll(self, COIN))


class Weakest(bl.Agent):
    """Attacks whoever has the fewest civilians, to put them out."""

    merits: bl.Array = bl.memory(SEATS, real=True)

    def target(self, view: State, rules: Rules, legal: bl.Array) -> int:
        for seat in legal:
            self.merits[seat] = -view.score[seat]
        return best(legal, self.merits, bl.roll(self, COIN))


class Revenge(bl.Agent):
    """Attacks whoever attacked it last, of those still in. With no grudge, it leaves the choice to the layer below."""

    attacks: int = bl.memory()
    latest: bl.Array = bl.memory(SEATS)

    def observe(self, event: bl.Event) -> None:
        if event.kind == ATTACKS_WITH and event.target == self.seat:
            self.attacks += 1
            self.latest[event.actor] = self.attacks

    def target(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        enemy = best(legal, self.latest, 0)
        return enemy if self.latest[enemy] else None
