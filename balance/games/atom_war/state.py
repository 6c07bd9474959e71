"""What lies on the table. Suits don't matter, so every pile is a count per rank."""

import balance as bl

from .rules import RANKS

NOBODY = -1


class State(bl.State):
    hand: bl.Array = bl.private(bl.MAX_SEATS, RANKS, bits=8)
    deck: bl.Array = bl.hidden(RANKS, bits=8)
    unplayed: bl.Array = bl.public(RANKS, bits=8)  # in the deck and all hands together
    gifted: bl.Array = bl.public(RANKS, bits=8)  # added from outside the deck
    hand_size: bl.Array = bl.public(bl.MAX_SEATS, bits=16)
    casualties: bl.Array = bl.public(bl.MAX_SEATS, bits=16)
    deck_size: int = bl.public(bits=16)
    discarded: int = bl.public(bits=16)
    attacker: int = bl.public(bits=8)  # whose turn it is
    victim: int = bl.public(bits=8)  # the latest target, or NOBODY
    led: int = bl.public(bits=8)  # someone has been alone in the lead
    rank: int = bl.public(bits=8)  # of the set in flight
    missiles: int = bl.public(bits=8)  # its size, or 0
