"""The parameters that all the stock bots share. Each bot is a choice of defaults for them."""

from enum import IntEnum
from typing import Any

import balance as bl


class Refusal(IntEnum):
    NEVER = 0
    WITHOUT_TALK = 1
    ALWAYS = 2


def sociability(default: float) -> Any:
    return bl.fraction(default, 0, 2, "how much it wants convoys; at 0 it joins none")


def trust(default: float) -> Any:
    return bl.fraction(default, 0, 1, "share of their pacts that others must have kept for it to deal with them")


def refuses(default: Refusal) -> Any:
    return bl.choice(default, "when it refuses a convoy that would carry a player ahead of it to the goal")


def betray_within(default: int) -> Any:
    return bl.number(default, 0, 20, "once a game, lets down a convoy partner this near the goal; at 0 it never does")


def sabotage(default: float) -> Any:
    return bl.fraction(default, 0, 3, "what a point of sabotage damage to its chief rival is worth, in progress")


def raid(default: float) -> Any:
    return bl.fraction(default, 0, 3, "what a point of raid damage to its chief rival is worth, in progress")


def alarm(default: float) -> Any:
    return bl.fraction(default, 0, 3, "what a point of damage is worth on top, when that rival is about to win")


def caution(default: float) -> Any:
    return bl.fraction(default, 0, 5, "how much it makes of the attacks that it expects")


def thrift(default: float) -> Any:
    return bl.fraction(default, 0, 1, "what each further supply is worth, as a share of the one before")


def haste(default: float) -> Any:
    return bl.fraction(default, 0, 1, "what a raid is worth in turn 1, as a share of its worth in turn 2")


def variety(default: float) -> Any:
    return bl.fraction(default, 0, 1, "how far it varies the worth of sabotage and reflecting, to be hard to predict")


def reads_cards(default: bool) -> Any:
    return bl.flag(default, "reads the locked cards, to tell who can attack it and who can defend")


class Style(bl.Agent):
    """A way of weighing the plays."""

    sociability: float = sociability(1.0)
    trust: float = trust(0.8)
    refuses: Refusal = refuses(Refusal.ALWAYS)
    betray_within: int = betray_within(0)
    sabotage: float = sabotage(0.0)
    raid: float = raid(0.0)
    alarm: float = alarm(0.0)
    caution: float = caution(1.0)
    thrift: float = thrift(0.5)
    haste: float = haste(1.0)
    variety: float = variety(0.0)
    reads_cards: bool = reads_cards(False)

    has_betrayed: int = bl.memory()
