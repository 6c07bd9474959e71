"""Ways to pick from a legal list, shared by the bots."""

import math

import balance as bl
from balance.games.atom_war import ACE, BLEED, DRAW, RANKS, Goal, Rules, State, stoppers

COIN = 840  # every number of tied seats divides it


class Stockpiler(bl.Agent):
    """The parameters of the bots that share one sense of when to draw."""

    stock: int = bl.number(30, 0, 60, "it draws while it holds fewer cards than this")
    patience: float = bl.fraction(2.0, 0, 6, "under most_damage or in a duel, sets it holds for each turn left")


def best_seat(legal: bl.Array, merits: bl.Array, coin: int) -> int:
    """The listed seat of the highest merit. `coin`, below COIN, chooses evenly among equals."""
    best, ties = -math.inf, 0
    for seat in legal:
        if merits[seat] > best:
            best, ties = merits[seat], 0
        ties += int(merits[seat] == best)
    skip = coin % ties
    for seat in legal:
        skip -= int(merits[seat] == best)
        if skip < 0:
            break
    return int(seat)


def best_launch(legal: bl.Array, per_card: float, per_rank: float, ace: float) -> int:
    """The set that scores most by its size and rank, with a bonus for aces. It draws only if it can't launch."""
    choice, best = DRAW, -math.inf
    for action in legal:
        rank = bl.arg(action, 0)
        merit = per_card * bl.arg(action, 1) + per_rank * rank + (ace if rank == ACE else 0.0)
        if action != DRAW and merit > best:
            choice, best = action, merit
    return choice


def largest_set(legal: bl.Array) -> int:
    """The launch with the most cards; of equals, the lowest rank."""
    return best_launch(legal, float(RANKS), -1.0, 0.0)


def damage_counts(rules: Rules) -> bool:
    """Whether every card that lands is a full point gained on the field."""
    return rules.goal == Goal.MOST_DAMAGE or rules.players == 2


def is_easy_prey(view: State, seat: int) -> bool:
    """Whether another seat has no cards, and so may end the game, while it has lost no more than the viewer."""
    return bool(seat != view.seat and view.hand_size[seat] == 0 and view.casualties[seat] <= view.casualties[view.seat])


def restocks(view: State, rules: Rules, legal: bl.Array, stock: int, patience: float) -> bool:
    """Whether to draw rather than launch.

    It stops at `stock` cards, for easy prey or, where damage counts, in time to launch the whole hand.
    """
    if view.hand_size[view.seat] >= stock or not bl.allowed(legal, DRAW):
        return False
    if not damage_counts(rules):
        for seat in range(view.players):
            if is_easy_prey(view, seat):
                return False
        return True
    sets = 0
    for rank in range(RANKS):
        sets += int(view.hand[view.seat, rank] > 0)
    shortest = view.hand_size[view.seat]
    for seat in range(view.players):
        shortest = min(shortest, view.hand_size[seat])
    return bool(sets < patience * (view.deck_size / view.players + shortest / 2))


def cheapest_defence(view: State, legal: bl.Array) -> int:
    """The defence that breaks up the smallest set; of equals, the highest rank, with aces last."""
    choice, least = BLEED, math.inf
    for action in legal:
        rank = bl.arg(action, 0)
        cost = RANKS * view.hand[view.seat, rank] + (RANKS - 1 if rank == ACE else ACE - 1 - rank)
        if action != BLEED and cost < least:
            choice, least = action, cost
    return choice


def chance_of_fewer(wanted: int, copies: int, hand: int, unseen: int) -> float:
    """The chance that a random hand holds fewer than `wanted` of the `copies` among the unseen cards."""
    if min(copies, hand) < wanted:
        return 1.0
    fewest = max(0, hand + copies - unseen)
    term = 1.0  # the hypergeometric chance of exactly `fewest`
    for index in range(copies - fewest):
        term *= (unseen - hand - index) / (unseen - index)
    for index in range(fewest):
        term *= (copies - index) / (fewest - index) * (hand - index) / (unseen - copies + fewest - index)
    total = 0.0
    for held in range(fewest, wanted):
        total += term
        term *= (copies - held) * (hand - held) / ((held + 1) * (unseen - copies - hand + held + 1))
    return total


def chance_to_land(view: State, rules: Rules, rank: int, count: int, hand: int) -> float:
    """Roughly, the chance that a hand of some size can't stop a set. It takes the ranks as independent."""
    unseen = view.deck_size - view.hand_size[view.seat]
    for seat in range(view.players):
        unseen += view.hand_size[seat]
    chance = 1.0
    for defence in range(RANKS):
        if stoppers(rules, rank) >> defence & 1:
            chance *= chance_of_fewer(count, view.unplayed[defence] - view.hand[view.seat, defence], hand, unseen)
    return chance
