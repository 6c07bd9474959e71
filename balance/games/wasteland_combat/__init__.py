"""One fight from Imanol Irizar's Wasteland, as a two-seat game."""

from .duel import FLEE, Rules, State, Watchtower, game
from .fight import ATTACKER, DEFENDER, DICE, RUN, STAY, FightRules, FightState, Ground

__all__ = [
    "ATTACKER", "DEFENDER", "DICE", "FLEE", "RUN", "STAY",
    "FightRules", "FightState", "Ground", "Rules", "State", "Watchtower", "game",
]  # fmt: skip
