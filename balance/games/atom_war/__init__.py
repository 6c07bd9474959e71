"""Atom War, by Merle Zimmermann: launch sets of one rank, and stop them with as many of a lower one."""

from . import analysis as analysis, setup as setup
from .declarations import (
    BLEED as BLEED,
    BLEEDS as BLEEDS,
    DECK as DECK,
    DEFEND as DEFEND,
    DEFEND_WITH as DEFEND_WITH,
    DEFENDS as DEFENDS,
    DRAW as DRAW,
    DRAWS as DRAWS,
    LAUNCH as LAUNCH,
    LAUNCHES as LAUNCHES,
    PLAY as PLAY,
    TARGET as TARGET,
    game as game,
)
from .rules import (
    ACE as ACE,
    RANK_NAMES as RANK_NAMES,
    RANKS as RANKS,
    Goal as Goal,
    Rules as Rules,
    stoppers as stoppers,
)
from .state import NOBODY as NOBODY, State as State
from .turn import standing as standing
