"""Wasteland's stock bots."""

from .strategies import Builder, Gatherer, Grower, Heuristic, Overgrower, Raider, Scavenger, Settler, Trader

__all__ = ["Builder", "Gatherer", "Grower", "Heuristic", "Overgrower", "Raider", "Scavenger", "Settler", "Trader"]
