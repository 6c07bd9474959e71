"""Stock agents for Saratoga Sabotage."""

from .bots import (
    Betrayer as Betrayer,
    CardReader as CardReader,
    ConvoyPartner as ConvoyPartner,
    Heuristic as Heuristic,
    Loner as Loner,
    RaidCaller as RaidCaller,
    Saboteur as Saboteur,
    Turncoat as Turncoat,
    Turtle as Turtle,
)
