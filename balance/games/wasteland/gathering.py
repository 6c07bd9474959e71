"""Gathering by hand. A player chooses the terrain, and its tiles that a rival could also reach go first."""

import balance as bl

from . import declarations as d, land, people, story, tables as t
from .maps import SIDE
from .rules import Rules
from .state import FROM_GATHERING, Layer, State

MAX_BATCH = 12  # gatherers in one action, which may span several activities


def ungathered(s: State, row: int) -> int:
    """A row of the tiles that the mover can gather."""
    spoilt = s.layers[Layer.GATHERED, row] | s.layers[Layer.RADIATION, row]
    return int(s.reach[s.mover, row] & s.layers[Layer.LAID, row] & ~spoilt)


def count_free_tiles(s: State) -> None:
    for terrain in range(t.UNLAID):
        s.free[terrain] = 0
    for row in range(SIDE):
        columns = ungathered(s, row)
        while columns:
            s.free[s.terrain[row * SIDE + land.first_column(columns)]] += 1
            columns &= columns - 1


def allow_gathering(s: State, r: Rules) -> None:
    most = min(s.hands, s.places + s.activities * r.survivors_per_activity, MAX_BATCH)
    for terrain in range(t.UNLAID if most else 0):
        for count in range(1, min(most, s.free[terrain]) + 1):
            bl.allow(s, bl.act(d.GATHER, terrain, count))
    for good in range(t.GOODS if s.tool_uses else 0):
        if land.tile_yield(s, r, s.last_gathered, good):
            for count in range(1, s.tool_uses + 1):
                bl.allow(s, bl.act(d.USE_TOOLS, good, count))


def strip_tiles(s: State, terrain: int, count: int, contested: int) -> int:
    """Mark up to `count` tiles as gathered, only those in a rival's reach if so asked. Returns the rest."""
    for row in range(SIDE):
        columns = ungathered(s, row)
        if contested and columns:
            rivals = 0
            for seat in range(s.players):
                rivals |= s.reach[seat, row] if seat != s.mover and s.survivors[seat] else 0
            columns &= rivals
        while columns:
            tile = row * SIDE + land.first_column(columns)
            columns &= columns - 1
            if s.terrain[tile] == terrain:
                land.put(s, Layer.GATHERED, tile)
                bl.emit(s, story.GATHERS, s.mover, a=terrain, b=tile)
                count -= 1
                if count == 0:
                    return 0
    return count


def gather(s: State, r: Rules, terrain: int, count: int) -> None:
    s.hands -= count
    s.places -= count
    while s.places < 0:
        s.places += r.survivors_per_activity
        s.activities -= 1
    s.free[terrain] -= count
    s.last_gathered, s.tool_uses = terrain, min(count, s.stock[s.mover, t.TOOLS])
    left = strip_tiles(s, terrain, count, 1)
    if left:
        strip_tiles(s, terrain, left, 0)
    for good in range(t.GOODS):
        people.gain(s, s.mover, good, count * land.tile_yield(s, r, terrain, good), FROM_GATHERING)


def use_tools(s: State, good: int, count: int) -> None:
    s.tool_uses -= count
    people.spend(s, s.mover, t.TOOLS, count)
    people.gain(s, s.mover, good, count, FROM_GATHERING)
    bl.emit(s, story.USES_TOOLS, s.mover, a=good, b=count)
