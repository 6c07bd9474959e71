"""One decision: restrict the legal list, then ask the seat's layers from the top down."""

from typing import Any

from balance.engine.dual import DEFER, call, mix, wrapping_add
from balance.engine.kernel.memory import look
from balance.engine.kernel.table import GAME_CODE
from balance.engine.luck import GOLDEN, bounded
from balance.engine.restrictions import ANY_DECISION

ILLEGAL = "illegal action"
SHARED_COIN = 0  # the one that all seats use in a search's rollout


def _extreme(s: Any, mask: int, value: int, end: int) -> int:
    """The highest of the actions that match or, if `end` is -1, the lowest. With none it is -1."""
    found = -1
    for index in range(s._count):
        action = s._legal[index]
        if action & mask == value and (found < 0 or action * end > found * end):
            found = action
    return found


def _narrow(t: Any, s: Any, row: int) -> None:
    """Move the actions that a restriction removes to just past the end of the legal list."""
    force, decision = t.restrictions[row, 1] != 0, t.restrictions[row, 5]
    mask, value = t.restrictions[row, 6], t.restrictions[row, 7]
    if t.restrictions[row, 8]:
        mask, value = -1, _extreme(s, mask, value, t.restrictions[row, 8])
    kept = 0
    for index in range(s._count):
        if (s._legal[index] & mask == value) == force:
            s._legal[kept], s._legal[index] = s._legal[index], s._legal[kept]
            kept += 1
    if kept == 0:
        # A forced kind of action that isn't tied to a decision simply doesn't arise in the others.
        t.waived += not force or decision != ANY_DECISION
    elif kept < s._count:
        s._count = kept
        t.narrowed += 1


def _restrict(t: Any, s: Any) -> None:
    for row in range(t.restriction_count):
        if (
            t.restrictions[row, 0] == t.player[s.seat]
            and t.restrictions[row, 2] >> s.seat & 1
            and t.restrictions[row, 3] <= s.round <= t.restrictions[row, 4]
            and (t.restrictions[row, 5] == ANY_DECISION or t.restrictions[row, 5] == s.decision)
        ):
            _narrow(t, s, row)


def _place_in_list(s: Any, action: int, count: int) -> int:
    for index in range(count):
        if s._legal[index] == action:
            return index
    return count


def _consult(t: Any, s: Any, offered: int) -> int:
    """The first action that one of the seat's layers chooses, or DEFER."""
    seat = s.seat
    player = t.player[seat]
    for depth in range(t.depth[player] - 1, -1, -1):
        layer = t.first_layer[player] + depth
        policy = t.policy[layer, s.decision]
        if policy == 0:
            continue
        if t.looks[layer, s.decision]:
            look(t, t.state, t.sight, seat)
        t.asking = layer
        action = call(policy, (t.me[seat, depth], t.sight, t.rules, t.state))
        place = offered if action == DEFER else _place_in_list(s, action, offered)
        if place == offered and action != DEFER:
            t.action = action
            raise ValueError(ILLEGAL)
        t.asking = GAME_CODE
        if place < s._count:  # a choice that only a restriction rules out passes to the layer below
            return action
    return DEFER


def needs_agent(s: Any) -> bool:
    """Whether the seat to move has a choice, and a policy for it."""
    return bool(s._has_bots and s._attended[s.seat] >> s.decision & 1 and s._count > 1)


def any_place(s: Any, coin: int) -> int:
    """A place in the legal list by a seat's coin, which a forced move leaves unused."""
    count = s._count
    place = bounded(s._next_coin[coin], s._coins, coin, count)
    s._coins[coin] = position = wrapping_add(s._coins[coin], GOLDEN * int(count > 1))
    s._next_coin[coin] = mix(position)
    return place


def agents_choice(t: Any, s: Any) -> int:
    """The action that the seat to move takes, or DEFER if it is left to the seat's coin."""
    offered = s._count
    if t.restriction_count:
        _restrict(t, s)
    action = _consult(t, s, offered) if needs_agent(s) else DEFER
    return s._legal[any_place(s, s.seat)] if action == DEFER and t.restriction_count else action


def choose(t: Any, s: Any) -> int:
    action = agents_choice(t, s)
    return s._legal[any_place(s, s.seat)] if action == DEFER else action


def tell_observers(t: Any, s: Any) -> None:
    """Pass the last step's events to each layer that observes, if its seat saw them."""
    for seat in range(t.seats):
        player = t.player[seat]
        for depth in range(t.depth[player]):
            layer = t.first_layer[player] + depth
            if t.observe[layer] != 0:
                t.asking = layer
                call(t.observe[layer], (t.me[seat, depth], t.state, seat))
                t.asking = GAME_CODE
