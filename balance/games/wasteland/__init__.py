"""Wasteland, by Imanol Irizar. `flow` has the order of play, and each phase has a file of its own."""

from . import drawing, flow, invariants
from .declarations import game
from .rules import Rules
from .state import State

__all__ = ["Rules", "State", "drawing", "flow", "game", "invariants"]
