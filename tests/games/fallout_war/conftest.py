import numpy as np
import pytest

import balance as bl
from balance.games.fallout_war import cards, declarations as d


class Stage(bl.Position):
    """Fallout War with empty hands, and shorthands for laying out a table. Seats have 10 survivors."""

    def __init__(self, hands=(), survivors=(), agents="random", seed=0, script=None, **rules):
        rules = {"start_food": 0, "start_weapons": 0} | rules
        super().__init__("fallout-war", rules, agents=agents, seed=seed, script=script)
        self.state.score[: len(survivors)] = survivors
        for seat, hand in enumerate(hands):
            for face in hand:
                self.state.hand[seat, face] += 1
                self.state.backs[seat, cards.COLOUR_OF[face]] += 1
                self.state.extra[face] += 1

    def turn(self, seat, decision):
        """Jump to the first turn of trading or fighting."""
        self.state.active, self.state.waiting = seat, self.state.playing & ~(1 << seat)
        self.ask(seat, decision)
        return self

    def attack(self, attacker, defender):
        """Make a first demand, and have it refused."""
        self.turn(attacker, d.THREATEN).play(bl.act(d.THREAT, defender))
        self.play(self.legal[0], d.REFUSE)
        return self

    def finish_round(self, *irrigations):
        """Jump past the last threat."""
        self.turn(0, d.THREATEN).state.waiting = 0
        self.play(d.PASS, *irrigations)
        return self

    def hand(self, seat):
        return np.repeat(np.arange(cards.FACES), self.state.hand[seat]).tolist()

    @property
    def survivors(self):
        return self.state.score[: self.state.players].tolist()

    @property
    def hand_sizes(self):
        return self.state.hand[: self.state.players].sum(1).tolist()

    @property
    def pile_sizes(self):
        return self.state.pile_size[: self.state.players].tolist()

    @property
    def asked(self):
        return self.seat, self.decision


@pytest.fixture
def stage():
    return Stage
