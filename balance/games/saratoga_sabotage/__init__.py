"""Saratoga Sabotage, by Rory Fitz-Gerald, Jon Manning, Leo Cho, Taylor Kalajan, Ryan Milligan and Ozzy."""

from . import flow as flow, invariants as invariants, resampling as resampling
from .cards import (
    BULLET_CARD as BULLET_CARD,
    DEFEND_CARD as DEFEND_CARD,
    MOVE_CARD as MOVE_CARD,
    RAID_CARD as RAID_CARD,
    SELF_CARD as SELF_CARD,
    can_play as can_play,
)
from .declarations import (
    ANNOUNCE as ANNOUNCE,
    BLOCK_BULLETS as BLOCK_BULLETS,
    BLOCK_RAID as BLOCK_RAID,
    CALL_RAID as CALL_RAID,
    CIRCLE_WAGONS as CIRCLE_WAGONS,
    CONVOY as CONVOY,
    GET_SUPPLIES as GET_SUPPLIES,
    HEAD_WEST as HEAD_WEST,
    OFFER_CONVOY as OFFER_CONVOY,
    PASS as PASS,
    PLAY as PLAY,
    RAID as RAID,
    REFLECT as REFLECT,
    SABOTAGE as SABOTAGE,
    SAY_NOTHING as SAY_NOTHING,
    Play as Play,
    game as game,
)
from .rules import Rules as Rules, Scope as Scope, Tie as Tie
from .state import NOBODY as NOBODY, State as State
from .talk import (
    callers as callers,
    has_spoken as has_spoken,
    in_convoy_pact as in_convoy_pact,
    in_raid_pact as in_raid_pact,
)
