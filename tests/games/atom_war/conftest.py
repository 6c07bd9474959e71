import pytest

import balance as bl
from balance.games.atom_war import RANK_NAMES, RANKS


@pytest.fixture
def table():
    """A position with the hands given, as in "2 2 ace". The rest is the deck or, if `deck` is given, discarded."""

    def stage(*hands, deck=None, agents="random", seed=0, **rules):
        position = bl.Position("atom-war", {"players": len(hands), "hand_size": 0, **rules}, agents=agents, seed=seed)
        s = position.state
        for seat, hand in enumerate(hands):
            for name in hand.split():
                s.hand[seat, RANK_NAMES.index(name)] += 1
        s.deck -= s.hand.sum(axis=0)
        if deck is not None:
            s.deck[:] = [deck.split().count(name) for name in RANK_NAMES]
        s.hand_size[:], s.deck_size = s.hand.sum(axis=1), int(s.deck.sum())
        s.unplayed[:] = s.deck + s.hand.sum(axis=0)
        s.discarded = 4 * RANKS * position.rules.decks - int(s.unplayed.sum())
        return position

    return stage


@pytest.fixture
def play(says):
    """Take actions by their words."""

    def take(position, *texts):
        for text in texts:
            position.play(position.legal[says(position).index(text)])
        return position

    return take
