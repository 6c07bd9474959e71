"""Wasteland, by Imanol Irizar."""

from .declarations import game
from .rules import Rules
from .state import State

__all__ = ["Rules", "State", "game"]
