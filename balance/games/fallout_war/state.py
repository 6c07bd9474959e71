"""What is on the table. A player's survivors are its `score`. A mask has bit k set for seat k, or for pile k."""

import balance as bl

from .cards import COLOURS, FACES
from .rules import SEATS

POOL, SHARE = SEATS, SEATS + 1  # two more rows of `piles`: the cards of tied bidders, and one bidder's part
ATTACKER, DEFENDER = 0, 1  # the sides of a fight
PROPOSER, REPLIER = 0, 1  # the sides of an offer
HIGHEST, LOWEST = 1, -1  # the two ends of the bidding, as signs


class State(bl.State):
    playing: int = bl.public(bits=8)  # mask of those not eliminated
    waiting: int = bl.public(bits=8)  # mask of those yet to finish this phase
    active: int = bl.public(bits=8)  # whose turn it is to trade or to threaten
    last_round: int = bl.public(bits=8)
    opening: bl.Array = bl.public(SEATS)  # survivors as the round began

    # Cards are kept as a count per face, and their backs as a count per colour.
    hand: bl.Array = bl.private(SEATS, FACES, bits=8, shown_to="shown")
    shown: bl.Array = bl.public(SEATS, bits=8)  # for each hand, a mask of the others who see it
    backs: bl.Array = bl.public(SEATS, COLOURS, bits=16)
    deck: bl.Array = bl.hidden(FACES + 1, bits=8)
    discards: bl.Array = bl.public(FACES, bits=8)  # face up
    unseen: bl.Array = bl.hidden(FACES, bits=8)  # discarded face down
    extra: bl.Array = bl.public(FACES, bits=8)  # gifts, which add to the rules' copies
    set_aside: int = bl.public(bits=8)  # doomsday cards
    deck_size: int = bl.public(bits=16)
    unseen_size: int = bl.public(bits=16)

    # Bidding.
    sealed: bl.Array = bl.private(SEATS, bits=16)  # a bid or a delivery, until all are in
    bids: bl.Array = bl.public(SEATS, bits=16)
    pile_size: bl.Array = bl.public(POOL + 1, bits=16)
    pile_backs: bl.Array = bl.public(POOL + 1, COLOURS, bits=8)  # zeros while the colours don't show
    piles: bl.Array = bl.hidden(SHARE + 1, FACES, bits=8)
    untaken: int = bl.public(bits=8)  # mask of piles
    reserved: bl.Array = bl.hidden(SEATS, bits=8)  # a gift: the pile, from 1, that is kept for a seat in round 1
    topped_up: bl.Array = bl.hidden(SEATS, bits=8)  # and whether it comes with one more card
    cutter: int = bl.public(bits=8)  # -1 unless two are sharing a cake
    chooser: int = bl.public(bits=8)
    cutters_pile: int = bl.public(bits=8)
    cutting: int = bl.public(bits=8)  # the colour of the card to be placed
    halves: bl.Array = bl.public(2, COLOURS, bits=8)

    # Trading and fighting.
    sides: bl.Array = bl.public(2, bits=8)  # the seats of the two who trade or fight
    items: bl.Array = bl.public(2, bits=8)  # what each side would give: a face, or minus a number of survivors
    counters_left: int = bl.public(bits=8)
    demanded: int = bl.public(bits=8)  # a colour, or minus a number of survivors
    defended: int = bl.public(bits=8)  # mask of those attacked this round
    fed: int = bl.public(bits=8)  # mask of those who have redeemed food this round

    # Weapons on the table are kept as a count per value, from 1.
    buffer: bl.Array = bl.public(SEATS, 3, bits=8)
    face_down: bl.Array = bl.private(SEATS, 3, bits=8)
    face_down_count: bl.Array = bl.public(2, bits=8)  # by side, as are the next three
    face_up: bl.Array = bl.public(2, 3, bits=8)
    undoubled: bl.Array = bl.public(2, 3, bits=8)
    strength: bl.Array = bl.public(2, bits=16)
    laying: int = bl.public(bits=8)  # mask of the sides that may lay more
    passes: int = bl.public(bits=8)
    due: int = bl.public(bits=8)  # cards that the winner has yet to take
