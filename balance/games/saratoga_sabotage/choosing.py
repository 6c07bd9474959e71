"""Laying two cards face down."""

import balance as bl

from .cards import AIMED, DEFEND_CARD, SELF_CARD, affords, play_of
from .declarations import (
    BLOCK_BULLETS,
    BLOCK_RAID,
    CIRCLE_WAGONS,
    CONVOY,
    GET_SUPPLIES,
    HEAD_WEST,
    OUT_OF_SUPPLIES,
    PASS,
    PLAY,
    PLAYED,
    RAID,
    REFLECT,
    SABOTAGE,
    Play,
)
from .rules import Rules
from .state import State


@PLAY.options
def list_plays(s: State, r: Rules) -> None:
    seat, players = s.seat, s.players
    locked, supplies = s.locked[seat], s.supplies[seat]
    bl.allow(s, HEAD_WEST, affords(locked, supplies, Play.HEAD_WEST, seat))
    bl.allow(s, GET_SUPPLIES, affords(locked, supplies, Play.GET_SUPPLIES, seat))
    bl.allow(s, CIRCLE_WAGONS, affords(locked, supplies, Play.CIRCLE_WAGONS, seat))
    bl.allow(s, BLOCK_BULLETS, affords(locked, supplies, Play.BLOCK_BULLETS, seat))
    bl.allow(s, BLOCK_RAID, affords(locked, supplies, Play.BLOCK_RAID, seat))
    for place in range(players - 1):
        other = place + (place >= seat)
        bl.allow(s, bl.act(CONVOY, other), affords(locked, supplies, Play.CONVOY, other))
        bl.allow(s, bl.act(SABOTAGE, other), affords(locked, supplies, Play.SABOTAGE, other))
        bl.allow(s, bl.act(RAID, other), affords(locked, supplies, Play.RAID, other))
        bl.allow(s, bl.act(REFLECT, other), affords(locked, supplies, Play.REFLECT, other))
    bl.allow(s, PASS, must_pass(locked, supplies))


def must_pass(locked: int, supplies: int) -> bool:
    """Whether no play is left, which takes circling the wagons in turn 1 and then having no supply."""
    return (supplies == 0) & (locked & (DEFEND_CARD | SELF_CARD) == DEFEND_CARD | SELF_CARD)


def lay_cards(s: State, action: int) -> None:
    seat, play = s.seat, play_of(action)
    s.play[seat] = play
    s.aim[seat] = bl.arg(action) + seat * (1 - AIMED[play])
    bl.tally(s, PLAYED[play])
    bl.tally(s, OUT_OF_SUPPLIES, int(s.supplies[seat] == 0))
