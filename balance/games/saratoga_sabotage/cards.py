"""The cards that each play lays, and so which plays a seat can make."""

import numpy as np

import balance as bl

from .declarations import KIND_STEP, PASS, Play
from .rules import SEATS
from .state import State

# A set of cards is a mask. Its low bits are the colour cards, by seat.
MOVE_CARD, BULLET_CARD, RAID_CARD, DEFEND_CARD, SELF_CARD = (1 << SEATS + place for place in range(5))

_TABLE = {  # the cards, whether an opponent's colour goes with them, and the supplies needed
    Play.PASS: (0, 0, 0),
    Play.HEAD_WEST: (MOVE_CARD | SELF_CARD, 0, 0),
    Play.CONVOY: (MOVE_CARD, 1, 1),
    Play.GET_SUPPLIES: (BULLET_CARD | SELF_CARD, 0, 0),
    Play.SABOTAGE: (BULLET_CARD, 1, 1),
    Play.RAID: (RAID_CARD, 1, 1),
    Play.CIRCLE_WAGONS: (DEFEND_CARD | SELF_CARD, 0, 0),
    Play.BLOCK_BULLETS: (DEFEND_CARD | BULLET_CARD, 0, 0),
    Play.BLOCK_RAID: (DEFEND_CARD | RAID_CARD, 0, 0),
    Play.REFLECT: (DEFEND_CARD, 1, 0),
}
CARDS, AIMED, NEEDS = (np.array(column) for column in zip(*_TABLE.values(), strict=True))


def cards_of(play: int, aim: int) -> int:
    cards: int = CARDS[int(play)] | AIMED[int(play)] << aim
    return cards


def affords(locked: int, supplies: int, play: int, aim: int) -> bool:
    """Whether a player with these locked cards and supplies can make a play."""
    able: bool = (locked & cards_of(play, aim) == 0) & (supplies >= NEEDS[int(play)])
    return able


def can_play(s: State, seat: int, play: int, aim: int = 0) -> bool:
    """Whether any seat has the cards and the supply for a play. Everyone can see this."""
    return affords(s.locked[seat], s.supplies[seat], play, aim)


def play_of(action: int) -> int:
    """The Play that an action of the `play` decision makes."""
    return (bl.kind(action) - PASS) // KIND_STEP
