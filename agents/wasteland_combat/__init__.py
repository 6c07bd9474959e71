"""Bots for one Wasteland fight. Their only choice is when to flee."""

from .fighters import Cautious, Coward, Heuristic, Stubborn

__all__ = ["Cautious", "Coward", "Heuristic", "Stubborn"]
