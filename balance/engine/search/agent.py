"""The agent that plays any game."""

from enum import IntEnum
from typing import Any

from balance.engine import rules
from balance.engine.agent import Agent
from balance.engine.kernel.search.loop import search
from balance.engine.records import HANDLE, Field
from balance.engine.state import Array


class Rollout(IntEnum):
    RANDOM = 0
    HEURISTIC = 1


class Search(Agent):
    """Plays many imagined games from what its seat can see, and takes the action that does best in them."""

    budget: int = rules.number(200, 1, 1_000_000, "simulations for each decision")
    rollout: Rollout = rules.choice(Rollout.RANDOM, "the agent that plays each simulation out, in every seat")
    horizon: int = rules.number(100, 0, 100_000, "decisions after which a simulation is scored by standing")
    exploration: float = rules.fraction(0.7, 0, 10, "how readily it tries actions that have done worse so far")
    all_seeing: bool = rules.flag(False, "it cheats by seeing all that is hidden, to show a ceiling")
    _room = Field(kind=HANDLE)

    def decide(self, view: Any, rules: Any, legal: Array) -> int:
        # It reaches the view and the rules by handle, so that one compiled search serves every game.
        return search(self, legal)
