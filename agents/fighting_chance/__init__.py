"""Stock bots for Fighting Chance."""

from .heuristic import Heuristic as Heuristic
from .tactics import (
    Aggressor as Aggressor,
    Bluffer as Bluffer,
    Drafter as Drafter,
    HoldBack as HoldBack,
    WallSaver as WallSaver,
)
from .targeting import Leader as Leader, RandomTarget as RandomTarget, Revenge as Revenge, Weakest as Weakest
