import pytest

import balance as bl
from balance.games.fighting_chance import DRAW_LUCK, EVENT_LUCK, flow
from balance.games.fighting_chance.rules import EVENT_NAMES


def kinds(letters):
    return ["fswm".index(letter) for letter in letters]


@pytest.fixture
def table():
    """A game from the start of round 1, with hands and draws as letters: food, soldier, wall, monk.

    Draws that aren't given are food, so that such a turn changes nothing. Events that aren't given are calm.
    `out` lists the queue, whose players must have no civilians.
    """

    def stage(*hands, civilians=None, out=(), draws="", events="", deck=None, agents="random", **rules):
        rules = {"players": len(hands), "start_food": 0, "food_cards": 100, "calm_events": 8, **rules}
        position = bl.Position("fighting-chance", rules, agents=agents)
        s, r = position.state, position.rules
        for name in vars(position.game.state):
            if not name.startswith("_"):
                setattr(s, name, getattr(s, name) * 0)
        s.round = s.length = s.ending = s._told = 0
        s._tallies[:] = s._marks[:] = 0
        position.game.hooks["setup"](s, r)
        for seat, hand in enumerate(hands):
            for card in kinds(hand):
                s.hand[seat, card] += 1
                s.deck[card] -= 1
        if deck is not None:
            s.discards[:] = s.deck - [deck.count(letter) for letter in "fswm"]
            s.deck -= s.discards
        s.hand_size[:], s.deck_size = s.hand.sum(axis=1), int(s.deck.sum())
        s.score[: s.players] = civilians or r.start_civilians
        s.queue[: len(out)], s.out = out, len(out)
        position.script(DRAW_LUCK, *kinds(draws + "f" * 60))
        position.script(EVENT_LUCK, *map(EVENT_NAMES.index, [*events.split(), *["calm"] * 8]))
        flow.begin(s, r)
        return position

    return stage


@pytest.fixture
def play(says):
    """Take actions by their words, checking the invariant after each."""

    def take(position, texts):
        for text in texts.split():
            position.play(position.legal[says(position).index(text)])
            position.game.hooks["invariant"](position.state, position.rules)
        return position

    return take
