"""Stock agents for Saratoga Sabotage."""

from .bots import (
    Betrayer as Betrayer,
    CardReader as CardReader,
    ConvoyPartner as ConvoyPartner,
    Heuristic as Heuristic,
    Loner as Loner,
    RaidCaller as RaidCaller,
    Saboteur as Saboteur,
    Turtle as Turtle,
)
