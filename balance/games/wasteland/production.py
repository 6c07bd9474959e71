"""What buildings make."""

import balance as bl

from . import land, people, pieces, story, tables as t
from .maps import SIDE
from .rules import Rules
from .state import ARMING, FROM_BUILDINGS, Layer, Stage, State


def harvest(s: State, r: Rules, kind: int, tile: int) -> int:
    """What one worker of a farm, a camp or a quarry gathers on and around a tile."""
    good, terrains = t.HARVEST[kind][0], t.HARVEST[kind][1]
    total = 0
    for row in range(max(tile // SIDE - 1, 0), min(tile // SIDE + 2, SIDE)):
        for near in range(row * SIDE + max(tile % SIDE - 1, 0), row * SIDE + min(tile % SIDE + 2, SIDE)):
            if terrains >> s.terrain[near] & 1 and not land.has(s, Layer.RADIATION, near):
                total += r.terrain[s.terrain[near], good]
    return total


def operate(s: State, r: Rules, seat: int, kind: int, tile: int, shifts: int, arming: int) -> None:
    """Work a building for a seat, once for each shift that has its materials."""
    for good in range(t.ROCK, t.WOOD + 1):
        if r.buildings[kind, t.USES_ROCK + good - t.ROCK]:
            shifts = min(shifts, s.stock[seat, good] // r.buildings[kind, t.USES_ROCK + good - t.ROCK])
    people.spend(s, seat, t.ROCK, shifts * r.buildings[kind, t.USES_ROCK])
    people.spend(s, seat, t.WOOD, shifts * r.buildings[kind, t.USES_WOOD])
    unmade = -1 if kind != t.WORKSHOP else t.TOOLS if arming else t.WEAPONS
    for good in range(t.GOODS):
        each = r.buildings[kind, good] if good != unmade else 0
        if kind >= t.FARM and good == t.HARVEST[kind][0]:
            each += harvest(s, r, kind, tile)
        if each * shifts:
            people.gain(s, seat, good, each * shifts, FROM_BUILDINGS)
            bl.emit(s, story.PRODUCES, seat, a=kind, b=good, c=each * shifts)


def produce(s: State, r: Rules) -> None:
    """Workshops come last, so that they can use what the others have just made."""
    seat = s.mover
    for last in range(2 if s.owned[seat, t.WORKSHOP] else 1):
        for piece in range(s.slots[seat]):
            kind = s.kind[seat, piece]
            if pieces.usable(s, seat, piece) and int(kind == t.WORKSHOP) == last:
                shifts = int(s.crew[seat, piece]) if r.buildings[kind, t.WORKERS] else 1
                if shifts:
                    operate(s, r, seat, kind, s.tile[seat, piece], shifts, s.flags[seat, piece] & ARMING)
    s.stage = Stage.MARKET
