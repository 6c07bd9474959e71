"""The position as text, and what must hold of it at every decision."""

import numpy as np

import balance as bl

from .cards import DOOMSDAY, FACE_NAMES, FACES, FIRST_FACE, WEAPON_1, listed, survivors_text
from .declarations import game
from .rules import Rules
from .state import POOL, SHARE, State


@game.describe
def describe(s: State, r: Rules) -> str:
    return "\n".join(
        f"  Seat {seat} has {survivors_text(s.score[seat])}, and holds {listed(s.hand[seat], FACE_NAMES)}."
        if s.playing >> seat & 1
        else f"  Seat {seat} is out."
        for seat in range(s.players)
    )


def _backs(cards: bl.Array) -> bl.Array:
    return np.add.reduceat(cards.astype(int), FIRST_FACE[:-1], axis=1)


@game.invariant
def invariant(s: State, r: Rules) -> None:
    for name in ("score", "hand", "deck", "discards", "unseen", "piles", "buffer", "face_down", "face_up", "bids"):
        assert getattr(s, name).min() >= 0, f"{name} is negative"

    cards = s.hand.sum(0) + s.piles.sum(0) + s.deck[:FACES] + s.discards + s.unseen
    cards[WEAPON_1 : WEAPON_1 + 3] += s.buffer.sum(0) + s.face_down.sum(0) + s.face_up.sum(0)
    assert (cards == r.copies[:FACES] + s.extra).all(), "cards aren't conserved"
    assert s.deck[DOOMSDAY] + s.set_aside == r.doomsday_cards, "doomsday cards aren't conserved"

    assert (s.deck_size, s.unseen_size) == (s.deck.sum(), s.unseen.sum()), "the deck or the discards are miscounted"
    assert (s.backs == _backs(s.hand)).all(), "a hand's backs don't match its faces"
    assert (s.pile_size == s.piles[:SHARE].sum(1)).all(), "a pile is miscounted"
    showing = _backs(s.piles[:SHARE])
    showing[:POOL] *= r.pile_colours_visible
    assert (s.pile_backs == showing).all(), "a pile's backs don't match its faces"
    assert (s.face_down_count == s.face_down[s.sides].sum(1)).all(), "laid weapons are miscounted"

    assert 1 <= s.round <= s.last_round <= r.rounds, "the game has run past its last round"
    assert s.ending or s.playing >> s.seat & 1, "an eliminated player is to move"
    for seat in range(s.players):
        held = s.score[seat] + s.hand[seat].sum() + s.buffer[seat].sum()
        assert s.playing >> seat & 1 or not held, "an eliminated player still has something"
