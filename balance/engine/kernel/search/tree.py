"""The seats' trees: one hash table of nodes, keyed by history, each with an edge for every legal action.

A seat sees its legal actions, so they are part of its history. Every action of a node is therefore
available at each of its visits, and the node keeps the one availability count for them all.
"""

import math
from typing import Any

from balance.engine.dual import either, folded, wrapping_add
from balance.engine.kernel.search.room import MAX_PATH, edge_at, edges_for, node_at, slots_for
from balance.engine.luck import GOLDEN

STRIDE = 7919  # a prime above any count of actions: steps of it reach each action once, well spread
ROOT_LOG = [math.sqrt(math.log(max(n, 1))) for n in range(2048)]
PART = [1 / max(n, 1) for n in range(2048)]
ROOT_PART = [math.sqrt(part) for part in PART]


def clear_trees(w: Any, budget: int, seats: int) -> None:
    w.search += 1
    w.slots = slots_for(budget, seats)
    w.free_slots, w.free_edges = w.slots // 2, edges_for(w.slots)
    w.lowest, w.highest = math.inf, -math.inf


def extended(history: int, more: int) -> int:
    """The hash of a history with one more action or view."""
    return folded(wrapping_add(history, more), GOLDEN)


def find_node(w: Any, history: int, count: int, first: int) -> int:
    """The slot of a history's node, or -1 if there is no room for it. A new one will try the place `first` first."""
    slot: int = history & (w.slots - 1)
    while node_at(w, slot).search == w.search:
        if node_at(w, slot).history == history:
            return slot
        slot = (slot + 1) & (w.slots - 1)
    if w.free_slots == 0 or w.free_edges < count:
        return -1
    w.free_slots -= 1
    w.free_edges -= count
    node = node_at(w, slot)
    node.search, node.history, node.available, node.edges, node.first = w.search, history, 0, w.free_edges, first
    return slot


def _tried_nth(node: Any, count: int, nth: int) -> int:
    place: int = (node.first + nth * STRIDE) % count
    return place


def _most_promising(w: Any, node: Any, count: int, place: int, exploration: float) -> int:
    """The place with the highest upper confidence bound. The scan starts at `place`, which so wins ties."""
    width = exploration * (w.highest - w.lowest) if w.highest > w.lowest else 1.0
    visits = node.available
    reach = width * (ROOT_LOG[visits] if visits < len(ROOT_LOG) else math.sqrt(math.log(visits)))
    best, best_bound = place, -math.inf
    for _ in range(count):
        edge = edge_at(w, node.edges + place)
        bound = edge.mean + reach * edge.doubt
        best, best_bound = either(bound > best_bound, place, best), max(best_bound, bound)
        place = either(place + 1 < count, place + 1, 0)
    return best


def descend(w: Any, seat: int, slot: int, count: int, favoured: int, exploration: float) -> int:
    """Choose a place at a node, and put its edge on the path. After an untried one the seat leaves its tree."""
    node = node_at(w, slot)
    if node.available < count:
        place = _tried_nth(node, count, node.available)
        edge = edge_at(w, node.edges + place)
        edge.visits, edge.mean = 0, 0.0
        w.growing &= ~(1 << seat)
    else:
        place = _most_promising(w, node, count, favoured, exploration)
    node.available += 1
    w.history[seat] = extended(node.history, place + 1)
    w.path_edge[w.depth], w.path_seat[w.depth] = node.edges + place, seat
    w.depth += 1
    if w.depth == MAX_PATH:
        w.growing = 0
    return place


def back_up(w: Any) -> None:
    """Credit each edge on the path with the value for the seat that chose it."""
    for step in range(w.depth):
        edge, value = edge_at(w, w.path_edge[step]), w.value[w.path_seat[step]]
        edge.visits += 1
        if edge.visits < len(PART):
            part, edge.doubt = PART[edge.visits], ROOT_PART[edge.visits]
        else:
            part, edge.doubt = 1 / edge.visits, math.sqrt(1 / edge.visits)
        edge.mean += (value - edge.mean) * part
        w.lowest, w.highest = min(w.lowest, value), max(w.highest, value)


def most_visited(w: Any, node: Any, count: int) -> int:
    """The place tried most often, and of those the best on average. The one tried first wins a full tie."""
    best: int = node.first
    for nth in range(1, min(count, node.available)):
        place = _tried_nth(node, count, nth)
        edge, leader = edge_at(w, node.edges + place), edge_at(w, node.edges + best)
        if edge.visits > leader.visits or (edge.visits == leader.visits and edge.mean > leader.mean):
            best = place
    return best


def clearly_better(w: Any, node: Any, place: int, other: int, deviation: float) -> bool:
    """Whether one place beats another by over two standard errors, given the deviation of a single result."""
    edge, rival = edge_at(w, node.edges + place), edge_at(w, node.edges + other)
    error = deviation * math.sqrt(1 / edge.visits + 1 / rival.visits)
    return bool(edge.mean - rival.mean > 2 * error)
