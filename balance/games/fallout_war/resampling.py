"""Filling in at random what one seat can't see, for search."""

import balance as bl

from .cards import COLOUR_OF, COLOURS, DOOMSDAY, FACES, FOOD, FOOD_1, SPOILED, WEAPON_1, WEAPONS
from .declarations import ASK, BID, DECK, DELIVER, OFFER, REPLY, game
from .rules import Rules
from .state import POOL, PROPOSER, REPLIER, State
from .table import card_count, draw_colour


@game.resample
def resample(s: State, r: Rules, seat: int) -> None:
    """Gather every unseen card in the deck, and deal it back out: first where a colour is known."""
    gather_unseen(s, r)
    if not r.lying:
        keep_promise(s, r, seat)
    for other in range(s.players):
        deal_to_backs(s, s.hand[other], s.backs[other, 0], s.backs[other, 1], s.backs[other, 2], s.backs[other, 3])
    for side in range(2):
        if s.sides[side] != seat:
            for _ in range(s.face_down_count[side]):
                s.face_down[s.sides[side], draw_colour(s, DECK, s.deck, WEAPONS) - WEAPON_1] += 1
    for pile in range(POOL + 1):
        backs = s.pile_backs[pile]
        deal_to_backs(s, s.piles[pile], backs[0], backs[1], backs[2], backs[3])
    for pile in range(POOL + 1):
        deal_to_size(s, s.piles[pile], s.pile_size[pile])
    deal_to_size(s, s.unseen, s.unseen_size)
    guess_sealed_choices(s, r, seat)


def gather_unseen(s: State, r: Rules) -> None:
    s.deck[DOOMSDAY] = r.copies[DOOMSDAY] - s.set_aside
    for face in range(FACES):
        s.deck[face] = r.copies[face] + s.extra[face] - s.discards[face]
        for seat in range(s.players):
            s.deck[face] -= s.hand[seat, face]
    for index in range(3):
        s.deck[WEAPON_1 + index] -= s.face_up[0, index] + s.face_up[1, index]
        for seat in range(s.players):
            s.deck[WEAPON_1 + index] -= s.buffer[seat, index] + s.face_down[seat, index]


def keep_promise(s: State, r: Rules, seat: int) -> None:
    """Without lying, a proposer holds the face that it offered, or something that it can offer."""
    proposer, face = s.sides[PROPOSER], -1
    if proposer == seat or r.open_hands:
        return
    if s.decision == ASK or s.decision == REPLY:
        face = s.items[PROPOSER]
    elif (
        s.decision == OFFER
        and min(r.trade_limit, s.score[proposer]) + card_count(s, proposer) == s.backs[proposer, FOOD]
    ):
        spoiled = s.deck[SPOILED]
        s.deck[SPOILED] = 0
        face = draw_colour(s, DECK, s.deck, FOOD)
        s.deck[SPOILED] = spoiled
        s.deck[face] += 1
    if face >= FOOD_1:
        s.deck[face] -= 1
        s.hand[proposer, face] += 1


def deal_to_backs(s: State, cards: bl.Array, food: int, weapons: int, technology: int, monuments: int) -> None:
    """Top up a count per face to so many of each colour."""
    for colour in range(COLOURS):
        missing = (food, weapons, technology, monuments)[colour]
        for face in range(FACES):
            missing -= cards[face] if COLOUR_OF[face] == colour else 0
        for _ in range(missing):
            cards[draw_colour(s, DECK, s.deck, colour)] += 1


def deal_to_size(s: State, cards: bl.Array, size: int) -> None:
    for face in range(FACES):
        size -= cards[face]
    for _ in range(size):
        cards[bl.draw(s, DECK, s.deck[:FACES])] += 1


def guess_sealed_choices(s: State, r: Rules, seat: int) -> None:
    proposer = s.sides[PROPOSER]
    if s.decision == BID:
        for other in range(s.players):
            if other != seat and (s.playing & ~s.waiting) >> other & 1:
                most = min(r.max_bid, s.score[other])
                s.sealed[other] = most - bl.randint(s, DECK, most - min(r.min_bid, most) + 1)
    elif s.decision == DELIVER and s.seat == s.sides[REPLIER] and proposer != seat and s.items[PROPOSER] >= 0:
        face = draw_colour(s, DECK, s.hand[proposer], COLOUR_OF[s.items[PROPOSER]])
        s.hand[proposer, face] += 1
        s.sealed[proposer] = face
