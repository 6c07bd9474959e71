"""Ways to pick from a legal list, shared by the bots."""

import math

import balance as bl
from balance.games.atom_war import ACE, BLEED, DRAW, RANKS, Rules, State, stops

COIN = 840  # every number of tied seats divides it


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


def restocks(view: State, legal: bl.Array, stock: int) -> bool:
    """Whether to draw: it is allowed, and the hand is smaller than `stock`."""
    return bool(view.hand_size[view.seat] < stock) and bl.allowed(legal, DRAW)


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
        if stops(rules, defence, rank):
            chance *= chance_of_fewer(count, view.unplayed[defence] - view.hand[view.seat, defence], hand, unseen)
    return chance
