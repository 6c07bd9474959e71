"""Whole bots, with a policy for every decision, and a sharper endgame to lay over them."""

import math

import balance as bl
from balance.games.atom_war import BLEED, DRAW, RANKS, Goal, Rules, State, standing, stoppers

from .choosing import (
    COIN,
    Stockpiler,
    best_launch,
    best_seat,
    chance_to_land,
    cheapest_defence,
    damage_counts,
    is_easy_prey,
    largest_set,
    restocks,
)


class Heuristic(Stockpiler):
    """Draws while it can, then launches its high ranks and keeps the low ones and aces to stop what it can.

    It pounces on a rival with no cards who isn't behind it, and otherwise aims at a leader, at random among equals.
    Under most_damage, or against one rival, it launches its largest sets at the smallest hand, starting in time
    to empty its own.
    """

    bulk: float = bl.fraction(1.5, -6, 20, "what each card adds to a set's appeal, in ranks")
    ace_value: float = bl.fraction(13.0, 0, 20, "how far down the ranks it puts aces, when choosing what to launch")
    spite: float = bl.fraction(1.0, -2, 2, "a target's appeal for each point of its standing")
    drain: float = bl.fraction(0.0, -2, 2, "a target's appeal for each card in its hand")
    margin: int = bl.number(-2, -30, 30, "under most_damage, it bleeds if the attacker would still trail by this much")
    merits: bl.Array = bl.memory(bl.MAX_SEATS, real=True)

    def play(self, view: State, rules: Rules, legal: bl.Array) -> int:
        if restocks(view, rules, legal, self.stock, self.patience):
            return DRAW
        if damage_counts(rules):
            return largest_set(legal)
        return best_launch(legal, self.bulk, 1.0, -self.ace_value)

    def target(self, view: State, rules: Rules, legal: bl.Array) -> int:
        for seat in legal:
            if rules.goal == Goal.MOST_DAMAGE:
                self.merits[seat] = -view.hand_size[seat]
            else:
                self.merits[seat] = self.spite * standing(view, rules, seat) + self.drain * view.hand_size[seat]
                self.merits[seat] += 1000 if is_easy_prey(view, seat) else 0
        return best_seat(legal, self.merits, bl.roll(self, COIN))

    def defend(self, view: State, rules: Rules, legal: bl.Array) -> int:
        harmless = view.score[view.attacker] + view.missiles + self.margin <= view.score[self.seat]
        if rules.goal == Goal.MOST_DAMAGE and rules.players > 2 and harmless and bl.allowed(legal, BLEED):
            return BLEED
        return cheapest_defence(view, legal)


class Counter(Heuristic):
    """Counts the cards played, and weighs the damage that a set should do against the unseen cards it could stop.

    Otherwise it plays as `heuristic` does.
    """

    aggression: float = bl.fraction(1.0, 0, 20, "what each card that should land adds to a set's appeal, in ranks")

    def play(self, view: State, rules: Rules, legal: bl.Array) -> int:
        if restocks(view, rules, legal, self.stock, self.patience):
            return DRAW
        hand = -view.hand_size[self.seat]
        for seat in range(view.players):
            hand += view.hand_size[seat]
        hand //= view.players - 1
        choice, best = DRAW, -math.inf
        for action in legal:
            if action != DRAW:
                rank, count = bl.arg(action, 0), bl.arg(action, 1)
                damage = count * chance_to_land(view, rules, rank, count, hand)
                if damage_counts(rules):
                    merit = count + damage  # a stopped set still costs the target as many cards
                else:
                    guard = self.ace_value * share_stopped(view, rules, rank)
                    merit = self.aggression * damage + self.bulk * count - guard
                if merit > best:
                    choice, best = action, merit
        return choice


def share_stopped(view: State, rules: Rules, defence: int) -> float:
    """The share of the unseen cards that a rank defends against."""
    unseen = stopped = 0
    for rank in range(RANKS):
        copies = view.unplayed[rank] - view.hand[view.seat, rank]
        unseen += copies
        stopped += copies * (stoppers(rules, rank) >> defence & 1)
    return stopped / max(unseen, 1)


class Closer(bl.Agent):
    """Once the deck is gone, launches its largest set if it is behind or a rival is about to run out.

    Otherwise, and wherever `heuristic` goes for size anyway, it leaves the choice to the layer below.
    """

    short: int = bl.number(1, 0, 20, "a rival with no more cards than this is about to run out")

    def play(self, view: State, rules: Rules, legal: bl.Array) -> int | None:
        if view.deck_size or damage_counts(rules):
            return None
        for seat in range(view.players):
            ahead = view.casualties[seat] < view.casualties[self.seat]
            if seat != self.seat and (ahead or view.hand_size[seat] <= self.short):
                return largest_set(legal)
        return None
