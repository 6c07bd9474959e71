"""Fighting Chance, by Joseph Michael Martinez: feed your civilians, attack the others', and outlast the events."""

from . import flow as flow, inspection as inspection, resampling as resampling, setup as setup
from .declarations import (
    ATTACK as ATTACK,
    ATTACK_WITH as ATTACK_WITH,
    ATTACKS_WITH as ATTACKS_WITH,
    BLOCK as BLOCK,
    COMMIT as COMMIT,
    DRAW_LUCK as DRAW_LUCK,
    EVENT_LUCK as EVENT_LUCK,
    KEEP as KEEP,
    KEEP_WALL as KEEP_WALL,
    PASS as PASS,
    SWAP as SWAP,
    TARGET as TARGET,
    TIE_LUCK as TIE_LUCK,
    USE_WALL as USE_WALL,
    game as game,
)
from .rules import (
    AID as AID,
    CALM as CALM,
    CARDS as CARDS,
    FOOD as FOOD,
    MONK as MONK,
    PLAGUE as PLAGUE,
    REVERSE as REVERSE,
    REVIVE as REVIVE,
    SEATS as SEATS,
    SOLDIER as SOLDIER,
    SWAP_HANDS as SWAP_HANDS,
    WALL as WALL,
    EventTarget as EventTarget,
    Rules as Rules,
)
from .state import NOTHING as NOTHING, State as State, is_in as is_in
