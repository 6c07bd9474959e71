import pytest

import balance as bl
from balance.games import saratoga_sabotage as ss


class Table(bl.Position):
    """A position with no talk unless asked for, whose turns are played as lines such as "convoy:1 head_west"."""

    def __init__(self, agents="random", progress=None, supplies=None, seed=0, **rules):
        super().__init__(ss.game, {"talk": False} | rules, agents=agents, seed=seed)
        for field, values in ((self.state.score, progress), (self.state.supplies, supplies)):
            if values is not None:
                field[: len(values)] = values

    def text(self, action):
        return self.game.action_text(self.state.decision, action)

    @property
    def options(self):
        return {self.text(action) for action in self.legal}

    def go(self, line):
        for word in line.split():
            self.play({self.text(action): action for action in self.legal}[word])
        return self

    def turn(self, line):
        """Play for the first seats. The others head west or, when they can't, play something that harms nobody."""
        self.go(line)
        for _ in range(self.state.players - len(line.split())):
            harmless = ("head_west", "reflect:0", "reflect:1", "reflect:2", "pass")
            self.go(next(word for word in harmless if word in self.options))
        return self

    @property
    def progress(self):
        return self.state.score[: self.state.players].tolist()

    @property
    def supplies(self):
        return self.state.supplies[: self.state.players].tolist()

    @property
    def chosen(self):
        return self.text(self.choice())


@pytest.fixture(scope="session")
def table():
    return Table
