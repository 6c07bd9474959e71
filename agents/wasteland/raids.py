"""Picking fights, and finding the way to them."""

import balance as bl
from balance.games.wasteland import Rules, State, declarations as d, land, pieces, tables as t
from balance.games.wasteland.maps import SIDE
from balance.games.wasteland.state import BASE, GONE, HORDE, MAX_PIECES, PARTY, ZOMBIES, Layer

from . import places
from .chores import NONE
from .mind import Mind

SMALLEST_PARTY = 3


def prize(me: Mind, v: State, force: int, owner: int, piece: int) -> float:
    """What it is worth to attack a piece with so many; 0 if the odds are too poor. Leaders are worth more."""
    kind, defenders = v.kind[owner, piece], pieces.people_at(v, owner, piece)
    armed = force + min(v.stock[me.seat, t.WEAPONS], force) / 2
    if kind == GONE or armed < me.odds * defenders * (1.5 if kind >= PARTY else 0.7):
        return 0.0
    if owner == ZOMBIES or v.survivors[owner] == 0:
        return 1.0 if kind < BASE else 0.0
    return float((8 if kind == BASE else 5 if kind == t.WELL else 3) + v.score[owner])


def pick_goal(me: Mind, v: State, force: int, start: int) -> bool:
    """Aim at the best prize for the distance, if there is any."""
    best = 0.0
    for owner in range(v.players):
        for piece in range(v.slots[owner] if owner != me.seat else 0):
            tile = v.tile[owner, piece]
            if me.cut_off[tile // SIDE] >> tile % SIDE & 1 == 0:
                worth = prize(me, v, force, owner, piece) / (4 + land.distance(start, tile))
                if worth > best:
                    me.goal, me.goal_gap, best = tile, int(v.kind[owner, piece] < BASE), worth
    return best > 0


def party_size(me: Mind, v: State) -> int:
    return int(me.raiding * (v.idle[me.seat] - v.returned))


def best_attack(me: Mind, v: State, legal: bl.Array) -> int:
    chosen, best = NONE, 0.0
    for index in range(len(legal)):
        action = int(legal[index])
        if bl.kind(action) == d.ATTACK:
            party, target = divmod(bl.arg(action, 2), MAX_PIECES)
            worth = prize(me, v, v.crew[me.seat, party], bl.arg(action, 1), target)
            if worth > best:
                chosen, best = action, worth
    return chosen


def raid(me: Mind, v: State, legal: bl.Array) -> int:
    """Attack, or march on a goal, or come home for want of one, or set out."""
    action = best_attack(me, v, legal)
    for index in range(len(legal) if action == NONE else 0):
        option = int(legal[index])
        kind, piece = bl.kind(option), bl.arg(option)
        if kind == d.FORM_PARTY and v.owned[me.seat, PARTY] == 0 and v.activities > 1:
            size = party_size(me, v)
            ready = size >= SMALLEST_PARTY and v.survivors[me.seat] >= me.raid_from
            if ready and pick_goal(me, v, size, v.tile[me.seat, piece]):
                return option
        elif kind in (d.MOVE, d.DISBAND):
            force = v.crew[me.seat, piece]
            fit = force >= SMALLEST_PARTY or v.owned[me.seat, BASE] == 0
            if (fit and pick_goal(me, v, force, v.tile[me.seat, piece])) == (kind == d.MOVE):
                return option
    return action


def spread(me: Mind, v: State) -> bool:
    """Grow `wave` by a step over walkable tiles, and say whether it grew."""
    above = grown = 0
    for row in range(SIDE):
        here = me.wave[row]
        near = above | here | (me.wave[row + 1] if row + 1 < SIDE else 0)
        me.wave[row] |= (near | near << 1 | near >> 1) & land.walkable(v, row)
        grown |= me.wave[row] ^ here
        above = here
    return grown != 0


def step_towards_goal(me: Mind, v: State, legal: bl.Array) -> int:
    """The destination with the shortest walk left, round any water: a wave spreads from the goal to meet one."""
    for row in range(SIDE):
        me.wave[row] = land.square(me.goal, me.goal_gap, row) & land.walkable(v, row)
    while True:
        met = 0
        for row in range(SIDE):
            met |= me.wave[row] & v.layers[Layer.CHOICE, row]
        for index in range(len(legal) if met else 0):
            if me.wave[legal[index] // SIDE] >> legal[index] % SIDE & 1:
                return int(legal[index])
        if not spread(me, v):
            me.cut_off[me.goal // SIDE] |= 1 << me.goal % SIDE
            return places.closest(legal, me.goal)


def threatened(v: State, r: Rules, seat: int) -> bool:
    """Whether a rival's party, or a horde, could be at a seat's base before its next turn."""
    for owner in range(ZOMBIES + 1):
        for piece in range(v.slots[owner] if owner != seat and v.owned[owner, PARTY] + v.owned[owner, HORDE] else 0):
            speed = r.party_speed if v.kind[owner, piece] == PARTY else 1 if v.kind[owner, piece] == HORDE else -1
            if land.distance(v.tile[owner, piece], places.home(v, seat)) <= speed:
                return True
    return False


def waylay(me: Mind, v: State, r: Rules, legal: bl.Array) -> int:
    """Force a fight on a party that has walked in, with twice its numbers."""
    for index in range(len(legal)):
        if bl.kind(legal[index]) == d.ATTACK:
            party, own = divmod(bl.arg(legal[index], 2), MAX_PIECES)
            if pieces.people_at(v, me.seat, own) >= 2 * me.odds * v.crew[v.mover, party]:
                return int(legal[index])
    return d.PASS
