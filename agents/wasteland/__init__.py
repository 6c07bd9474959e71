"""Wasteland's stock bots."""

from .strategies import (
    Builder,
    Buyer,
    Gatherer,
    Grower,
    Heuristic,
    Overgrower,
    Raider,
    Scavenger,
    Settler,
    Trader,
    Veteran,
)

__all__ = [
    "Builder",
    "Buyer",
    "Gatherer",
    "Grower",
    "Heuristic",
    "Overgrower",
    "Raider",
    "Scavenger",
    "Settler",
    "Trader",
    "Veteran",
]
