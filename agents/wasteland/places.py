"""Choosing tiles by their terrain."""

import balance as bl
from balance.games.wasteland import Rules, State, land, production, tables as t
from balance.games.wasteland.maps import SIDE
from balance.games.wasteland.state import BASE, BRIDGE, Layer

from .mind import Mind

UNKNOWN = 8  # the appeal of a square that isn't laid yet


def appeal(me: Mind, r: Rules, terrain: int) -> int:
    """A builder will dig for its water. Anyone else must gather it."""
    total = (me.waterside if me.building > 0 else 8) * r.terrain[terrain, t.WATER] + 3 * r.terrain[terrain, t.FOOD]
    for good in range(t.MEDICINE, t.GOODS):
        total += r.terrain[terrain, good]
    return int(total)


def sum_appeal(me: Mind, v: State, r: Rules) -> None:
    """Fill `sums` with the appeal of all tiles above and left of each corner. A rival's tiles count half."""
    for kind in range(t.UNLAID):
        me.appeals[kind] = appeal(me, r, kind)
    for row in range(SIDE):
        rivals = running = 0
        for seat in range(v.players):
            rivals |= v.reach[seat, row]
        for column in range(SIDE):
            terrain = v.terrain[row * SIDE + column]
            worth = me.appeals[terrain] if terrain != t.UNLAID else UNKNOWN * (land.inside(r, row) >> column & 1)
            running += worth * (2 - (rivals >> column & 1))
            me.sums[row + 1, column + 1] = me.sums[row, column + 1] + running


def survey_fields(me: Mind, v: State, r: Rules) -> None:
    for row in range(SIDE):
        for column in range(SIDE):
            me.fields[row, column] = 0
        for column in range(SIDE):
            if v.layers[Layer.BUILD, row] >> column & 1:
                harvest = production.harvest(v, r, t.FARM, row * SIDE + column)
                for near in range(max(column - r.reach, 0), min(column + r.reach + 1, SIDE)):
                    me.fields[row, near] = max(me.fields[row, near], harvest)


def base_site(me: Mind, v: State, r: Rules, legal: bl.Array) -> int:
    """The tile with the richest land in reach, ground water for a well and, if it cares, grass for a farm."""
    sum_appeal(me, v, r)
    if me.farmland:
        survey_fields(me, v, r)
    for row in range(SIDE):
        me.wet[row] = 0
        for near in range(max(row - r.reach, 0), min(row + r.reach + 1, SIDE)):
            me.wet[row] |= v.layers[Layer.GROUND_WATER, near]
    chosen, best = 0, -1
    for index in range(len(legal)):
        tile = int(legal[index])
        top, bottom = max(tile // SIDE - r.reach, 0), min(tile // SIDE + r.reach + 1, SIDE)
        left, right = max(tile % SIDE - r.reach, 0), min(tile % SIDE + r.reach + 1, SIDE)
        worth = me.sums[bottom, right] - me.sums[top, right] - me.sums[bottom, left] + me.sums[top, left]
        wells = me.wet[tile // SIDE] & (1 << right) - (1 << left)
        harvest = 0
        for row in range(top, bottom if me.farmland else top):
            harvest = max(harvest, me.fields[row, tile % SIDE])
        worth = (worth + (100 if wells else 0) + me.farmland * harvest) * 64 + bl.roll(me, 64)
        if worth > best:
            chosen, best = tile, worth
    return chosen


def home(v: State, seat: int) -> int:
    """A seat's first base, or else where its first piece is or was."""
    for piece in range(v.slots[seat]):
        if v.kind[seat, piece] == BASE:
            return int(v.tile[seat, piece])
    return int(v.tile[seat, 0])


def closest(legal: bl.Array, goal: int, sign: int = 1) -> int:
    """The legal tile nearest to another, or with `sign` -1 the farthest."""
    chosen, best = 0, SIDE
    for index in range(len(legal)):
        away = sign * land.distance(legal[index], goal)
        if away < best:
            chosen, best = int(legal[index]), away
    return chosen


def building_site(me: Mind, v: State, r: Rules, legal: bl.Array) -> int:
    """The best harvest for a building that gathers. Anything else goes near home."""
    if v.held < t.FARM or v.held == BRIDGE:
        return closest(legal, home(v, me.seat))
    chosen, best = 0, -1
    for index in range(len(legal)):
        harvest = production.harvest(v, r, v.held, legal[index])
        if harvest > best:
            chosen, best = int(legal[index]), harvest
    return chosen


def tile_site(me: Mind, v: State, r: Rules, legal: bl.Array) -> int:
    """A good tile goes near home, and a poor one far away."""
    return closest(legal, home(v, me.seat), 1 if appeal(me, r, v.held) >= UNKNOWN - 1 else -1)
