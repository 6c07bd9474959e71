"""The cards, and the rules that a designer can change."""

from enum import IntEnum

import balance as bl

RANK_NAMES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king", "ace")
RANKS = len(RANK_NAMES)  # a rank is its place in this order, which is that of an attack
ACE = RANKS - 1
SUITS = 4


class Goal(IntEnum):
    FEWEST_CASUALTIES = 0
    MOST_DAMAGE = 1


class Rules(bl.Rules):
    players: int = bl.number(4, 2, 8, "how many play", source="assumed")
    hand_size: int = bl.number(5, 0, 104, "cards dealt to each player")
    decks: int = bl.number(1, 1, 4, "52-card decks shuffled together")
    goal: int = bl.choice(Goal.FEWEST_CASUALTIES, "win by the smallest damage pile, or by adding most to the others'")
    equal_rank_defends: int = bl.flag(False, "an attack can also be stopped by its own rank")


def stoppers(r: Rules, attack: int) -> int:
    """The mask of the ranks that defend against one. An ace is low in defence, so it stops everything."""
    return (1 << attack + r.equal_rank_defends) - 1 | 1 << ACE
