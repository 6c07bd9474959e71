"""Stock bots for Atom War."""

from .heuristic import Closer as Closer, Counter as Counter, Heuristic as Heuristic
from .hints import (
    AttackHigh as AttackHigh,
    AttackLow as AttackLow,
    Defender as Defender,
    GangUp as GangUp,
    RandomTarget as RandomTarget,
    Spoiler as Spoiler,
    StrikeFirst as StrikeFirst,
    Wait as Wait,
)
