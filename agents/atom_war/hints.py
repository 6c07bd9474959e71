"""Partial bots: one for each of the author's hints, and their controls. Lay them over `heuristic`."""

import balance as bl
from balance.games.atom_war import BLEED, DRAW, RANKS, Rules, State, standing

from .choosing import COIN, Stockpiler, best_launch, best_seat, cheapest_defence, largest_set, restocks


class Wait(bl.Agent):
    """Draws until it holds a big set or the deck is gone, then launches its largest set."""

    size: int = bl.number(4, 2, 8, "cards in a set that is worth launching while the deck lasts")

    def play(self, view: State, rules: Rules, legal: bl.Array) -> int:
        launch = largest_set(legal)
        return DRAW if bl.arg(launch, 1) < self.size and bl.allowed(legal, DRAW) else launch


class StrikeFirst(bl.Agent):
    """Launches its largest set whenever it has a card, to run out before the others can strike back."""

    def play(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return largest_set(legal)


class AttackLow(Stockpiler):
    """Stocks up, then launches all of its lowest rank, which is the hardest to stop."""

    def play(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return DRAW if restocks(view, rules, legal, self.stock, self.patience) else best_launch(legal, 0.01, -1.0, 0.0)


class AttackHigh(Stockpiler):
    """Stocks up, then launches all of its highest rank, to drain the others of low cards. Aces go last."""

    def play(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return (
            DRAW
            if restocks(view, rules, legal, self.stock, self.patience)
            else best_launch(legal, 0.01, 1.0, -float(RANKS))
        )


class GangUp(bl.Agent):
    """Aims at whoever was attacked last, or at one agreed seat, so that several of these share a victim."""

    victim: int = bl.number(-1, -1, 7, "the agreed seat, or -1 to join the latest attack")

    def target(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        victim = view.victim if self.victim < 0 else self.victim
        return victim if bl.allowed(legal, victim) else None


class Spoiler(bl.Agent):
    """Aims at whoever is in the lead."""

    merits: bl.Array = bl.memory(bl.MAX_SEATS, real=True)

    def target(self, view: State, rules: Rules, legal: bl.Array) -> int:
        for seat in legal:
            self.merits[seat] = standing(view, rules, seat)
        return best_seat(legal, self.merits, bl.roll(self, COIN))


class RandomTarget(bl.Agent):
    """Aims at random: the control for the other ways to aim."""

    def target(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return int(legal[bl.roll(self, len(legal))])


class Defender(bl.Agent):
    """Stops every attack that is big enough, with the cards that it will miss least, and bleeds the rest."""

    size: int = bl.number(1, 1, 17, "cards in the smallest attack that it stops; 17 never defends")

    def defend(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return BLEED if view.missiles < self.size and bl.allowed(legal, BLEED) else cheapest_defence(view, legal)
