"""One search: a budget of simulations, each of which goes down the trees and then rolls out."""

import math
from typing import Any

from balance.engine.dual import DEFER, call, record_at
from balance.engine.kernel.choosing import SHARED_COIN, any_place
from balance.engine.kernel.search.room import ROOM, edge_at, node_at
from balance.engine.kernel.search.tree import (
    back_up,
    clear_trees,
    clearly_better,
    descend,
    extended,
    find_node,
    most_visited,
)
from balance.engine.kernel.search.world import (
    appraise,
    check_still_legal,
    heuristic_choice,
    imagine,
    offer,
    place_of,
    seen,
)
from balance.engine.kernel.table import GAME_CODE, TABLE
from balance.engine.luck import below, next_word, subkey
from balance.engine.state import CORE

ROOT = 0  # the searcher's history at the start


def _choose(t: Any, w: Any, s: Any, me: Any, layer: int) -> int:
    """The place of the seat's choice: from its tree while it is in it, and after that by the rollout's policy."""
    place = place_of(s, heuristic_choice(t, w, s, layer)) if me.rollout else -1
    if place < 0:
        place = below(w.coin, 0, s._count)
    if w.growing >> s.seat & 1:
        slot = find_node(w, extended(w.history[s.seat], seen(t, w, s)), s._count, place)
        if slot >= 0:
            return descend(w, s.seat, slot, s._count, place, me.exploration)
        w.growing &= ~(1 << s.seat)
    return place


def _sealed_together(w: Any, s: Any, real: Any, chosen: int) -> bool:
    """Whether the seat to move is making the same sealed choice as the searcher. `chosen` already have."""
    same = s.decision == real.decision and s.round == real.round and s.length == real.length
    return bool(same and w.sealed[s.decision] and not chosen >> s.seat & 1)


def play_first(t: Any, w: Any, s: Any, me: Any, action: int) -> None:
    """Play the searcher's action in the imagined game, and any that are sealed together with it."""
    if w.resample != 0:
        check_still_legal(t, w, s, action)
    real, chosen = record_at(t.state, CORE), 1 << me.seat
    call(t.step, (w.state, t.rules, action, 0))
    # Seats asked before the searcher were resampled blindly. If those asked after it chose with more
    # care, the order of asking would favour some seats in a game whose choices are simultaneous.
    while s.ending == 0 and _sealed_together(w, s, real, chosen):
        chosen |= 1 << s.seat
        call(t.step, (w.state, t.rules, s._legal[below(w.coin, 0, s._count)], 0))


def _play_out(t: Any, w: Any, s: Any, me: Any, layer: int) -> None:
    """Play on to the end or the horizon."""
    for left in range(me.horizon - 1, -1, -1):
        if s.ending:
            return
        if not (w.growing or me.rollout):  # the rest is at random, which the game does by itself in one step
            s._coins[SHARED_COIN] = w.coin[0]
            s._next_coin[SHARED_COIN] = next_word(s._coins, SHARED_COIN)
            call(t.step, (w.state, t.rules, s._legal[any_place(s, SHARED_COIN)], left))
            return
        place = _choose(t, w, s, me, layer) if s._count > 1 else 0
        call(t.step, (w.state, t.rules, s._legal[place], 0))


def _simulate(t: Any, w: Any, s: Any, me: Any, legal: Any, root: int, key: int, layer: int) -> None:
    """Try an action. Every action's nth try meets the same luck, so that they are compared fairly."""
    w.growing, w.depth = (1 << t.seats) - 1, 0
    for seat in range(t.seats):
        w.history[seat] = ROOT
    action = legal[descend(w, me.seat, root, len(legal), below(me._stream, 0, len(legal)), me.exploration)]
    imagine(t, w, s, me, subkey(key, edge_at(w, w.path_edge[0]).visits))
    play_first(t, w, s, me, action)
    _play_out(t, w, s, me, layer)
    appraise(t, w, s)
    back_up(w)


def _advice(t: Any, w: Any, s: Any, me: Any, legal: Any, key: int, layer: int) -> int:
    """The place in `legal` of what the rollouts' heuristic would do, or -1."""
    if not me.rollout:
        return -1
    imagine(t, w, s, me, key)
    offer(s, legal)
    return place_of(s, heuristic_choice(t, w, s, layer))


def search(me: Any, legal: Any) -> int:
    """The action of `legal` that the agent's simulations favour, or DEFER if it is told to stop."""
    t, w = record_at(me._table, TABLE), record_at(me._room, ROOM)
    s = record_at(w.state, CORE)
    layer, t.asking = t.asking, GAME_CODE  # from here on, what can fail is the game's code
    clear_trees(w, me.budget, t.seats)
    w.cuts, w.gaps, w.levels = 0, 0.0, 0.0
    key = subkey(me._stream[0], -1)
    advice = _advice(t, w, s, me, legal, subkey(key, -1), layer)
    root = find_node(w, ROOT, len(legal), advice if advice >= 0 else below(me._stream, 0, len(legal)))
    total = squares = 0.0
    for _ in range(me.budget):
        if t.stop:
            return DEFER
        t.beat += 1
        _simulate(t, w, s, me, legal, root, key, layer)
        total += w.value[me.seat]
        squares += w.value[me.seat] * w.value[me.seat]
    t.asking = layer
    place = most_visited(w, node_at(w, root), len(legal))
    deviation = math.sqrt(max(squares - total * total / me.budget, 0.0) / me.budget)
    if advice >= 0 and not clearly_better(w, node_at(w, root), place, advice, deviation):
        place = advice  # a small budget's noise mustn't make it play worse than its own rollouts
    action: int = legal[place]
    return action
