"""Bases, buildings, parties and hordes: putting them on the map, moving them and taking them off."""

import balance as bl

from . import land, story, tables as t
from .maps import SIDE
from .rules import Rules
from .state import BASE, GONE, MAX_PIECES, NEW, OWNER, PARTY, PIECE, UNFINISHED, Layer, State


def free_slot(s: State, owner: int) -> int:
    """Where an owner's next piece goes. MAX_PIECES means that there is no room."""
    for piece in range(s.slots[owner]):
        if s.kind[owner, piece] == GONE:
            return piece
    return int(s.slots[owner])


def has_room(s: State, owner: int) -> bool:
    return bool(s.slots[owner] < MAX_PIECES or free_slot(s, owner) < MAX_PIECES)


def update_reach(s: State, r: Rules, seat: int) -> None:
    s.reach_rows[seat] = 0
    for row in range(SIDE):
        s.reach[seat, row] = 0
    for piece in range(s.slots[seat]):
        if BASE <= s.kind[seat, piece] <= PARTY:
            tile = s.tile[seat, piece]
            for row in range(max(tile // SIDE - r.reach, 0), min(tile // SIDE + r.reach + 1, SIDE)):
                s.reach[seat, row] |= land.square(tile, r.reach, row)
                s.reach_rows[seat] |= 1 << row


def add(s: State, r: Rules, owner: int, kind: int, tile: int, flags: int) -> int:
    piece = free_slot(s, owner)
    s.slots[owner] = max(s.slots[owner], piece + 1)
    s.kind[owner, piece], s.tile[owner, piece], s.flags[owner, piece] = kind, tile, flags
    s.owned[owner, kind] += 1
    if land.takes_tile(r, kind):
        land.put(s, Layer.TAKEN, tile)
    if BASE <= kind <= PARTY:
        update_reach(s, r, owner)
    return piece


def remove(s: State, r: Rules, owner: int, piece: int) -> None:
    """Take a piece off the map, which ends any unfinished fight that it is in."""
    kind = s.kind[owner, piece]
    s.kind[owner, piece], s.crew[owner, piece], s.flags[owner, piece] = GONE, 0, 0
    s.owned[owner, kind] -= 1
    if land.takes_tile(r, kind):
        land.put(s, Layer.TAKEN, s.tile[owner, piece], 0)
    if BASE <= kind <= PARTY:
        update_reach(s, r, owner)
    leave_sieges(s, owner, piece)


def leave_sieges(s: State, owner: int, piece: int) -> None:
    while siege_of(s, owner, piece) >= 0:
        drop_siege(s, siege_of(s, owner, piece))


def siege_of(s: State, owner: int, piece: int, sides: int = 2) -> int:
    """An unfinished fight that a piece is in, or -1. With `sides` 1, only one in which it attacks."""
    for siege in range(s.siege_count):
        for side in range(sides):
            if s.sieges[siege, side, OWNER] == owner and s.sieges[siege, side, PIECE] == piece:
                return siege
    return -1


def drop_siege(s: State, siege: int) -> None:
    s.siege_count -= 1
    for side in range(2):
        for part in range(3):
            s.sieges[siege, side, part] = s.sieges[s.siege_count, side, part]


def usable(s: State, owner: int, piece: int) -> bool:
    """Whether a piece is a building that was finished before this turn."""
    return bool(s.kind[owner, piece] < BASE and s.flags[owner, piece] & (UNFINISHED | NEW) == 0)


def radios(s: State, seat: int) -> int:
    count = 0
    if s.owned[seat, t.RADIO]:
        for piece in range(s.slots[seat]):
            count += s.kind[seat, piece] == t.RADIO and usable(s, seat, piece)
    return count


def people_at(s: State, owner: int, piece: int) -> int:
    """Who would defend a piece."""
    return int(s.idle[owner] if s.kind[owner, piece] == BASE else s.crew[owner, piece])


def found_base(s: State, r: Rules, seat: int, tile: int) -> None:
    add(s, r, seat, BASE, tile, 0)
    bl.emit(s, story.SETTLES, seat, a=tile, b=s.terrain[tile])


def resettle(s: State, r: Rules, seat: int) -> None:
    """A player with no base founds one where a party stands, if the tile allows."""
    for piece in range(s.slots[seat]):
        if s.kind[seat, piece] == PARTY and s.owned[seat, BASE] == 0 and has_room(s, seat):
            tile = s.tile[seat, piece]
            if land.has(s, Layer.SETTLE, tile) and not land.has(s, Layer.TAKEN, tile):
                found_base(s, r, seat, tile)


def move_party(s: State, r: Rules, seat: int, party: int, tile: int) -> None:
    bl.emit(s, story.MOVES, seat, a=s.crew[seat, party], b=s.tile[seat, party], c=tile)
    s.tile[seat, party] = tile
    update_reach(s, r, seat)
    resettle(s, r, seat)
