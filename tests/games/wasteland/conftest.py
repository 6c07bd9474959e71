import pytest

import balance as bl
from balance.games.wasteland import declarations as d, game, invariants, people, pieces, tables as t
from balance.games.wasteland.maps import SIDE
from balance.games.wasteland_combat import DICE

# Seat 0's base is at B2, seat 1's at G2 and seat 2's at G6. The river runs down column E but for its last row.
MAP = "GGWWVBBB/GBWSVBBB/GGRAVBBM/BBBLVBBB/BBBBVBBB/BBBBBBBB"


def tile(name):
    return (int(name[1:]) - 1) * SIDE + ord(name[0]) - ord("A")


class Table(bl.Position):
    """A game at seat 0's first turn, with no events unless asked for. The invariant is checked after each move."""

    tile = staticmethod(tile)

    def __init__(self, agents="random", script=None, gifts=None, **rules):
        rules = {name.replace("__", "."): value for name, value in rules.items()}
        rules = {"players": 2, "map": MAP, "events": False, "trading": False, **rules}
        super().__init__(game, rules, agents=agents, script=script, gifts=gifts)
        self.play(*map(tile, ("B2", "G2", "G6")[: rules["players"]]))

    def play(self, *actions):
        for action in actions:
            super().play(action)
            invariants.check(self.state, self.rules)

    def do(self, *moves):
        """Play moves by their names, such as gather:grass:2 or C3."""
        for move in moves:
            assert move in self.moves, f"{move} isn't among {self.moves}"
            self.play(self.legal[self.moves.index(move)])

    @property
    def moves(self):
        return [game.action_text(self.state.decision, action) for action in self.legal]

    @property
    def said(self):
        return game.action_text(self.state.decision, self.choice())

    def starting(self, prefix):
        return [move for move in self.moves if move.startswith(prefix)]

    def stock(self, seat=0):
        return dict(zip(t.RESOURCES, map(int, self.state.stock[seat]), strict=True))

    def draw(self, card="find_rock", scavengers=0):
        """Staff nothing more, declare scavengers, and draw a card."""
        while self.decision == "staff":
            self.do("pass")
        self.script(d.CARD_LUCK, t.CARDS.index(card))
        self.do(f"scavenge:{scavengers}" if scavengers else "pass")
        return self

    def skip(self, turns=1):
        """Let whole turns go by, from wherever the present one has got to."""
        for _ in range(turns):
            if self.decision != "activity":
                self.draw(t.CARDS[int(self.state.decks[1, : t.GOODS].argmax())])
            self.do("pass")
        return self

    def put(self, seat, kind, where, crew=0):
        """Give a seat a piece, with a crew of extra survivors. Returns its slot."""
        piece = pieces.add(self.state, self.rules, seat, kind, tile(where), 0)
        self.state.crew[seat, piece] = crew
        if seat < self.state.players:
            self.state.survivors[seat] += crew
            people.rescore(self.state, self.rules, seat)
        return piece

    def dice(self, *faces):
        self.script(DICE, *(face - 1 for face in faces))

    def attack(self, kind):
        self.do(self.starting(f"attack:{kind}:")[0])


@pytest.fixture
def table():
    return Table


@pytest.fixture
def rich():
    """A table at which nobody goes short."""
    return lambda **rules: Table(**{"start_stock": "99-99-50-50-50-50-0-50", **rules})
