"""Biased rock-paper-scissors. Paper has the least to lose, and rock gains most against a blind opponent."""

import balance as bl

ROCK, PAPER, SCISSORS = range(3)
PAYS = [[0, -20, 100], [20, 0, -10], [-100, 10, 0]]
FORFEIT = 7  # less than the 10 that the first seat must lose if its throw is answered


class Rules(bl.Rules):
    sealed: bool = bl.flag(True, "the first throw is unseen")
    optional: bool = bl.flag(False, "the first seat may pay a forfeit instead of playing")
    careless: bool = bl.flag(False, "resampling changes the legal actions")


class State(bl.State):
    throw: bl.Array = bl.private(2, shown_to="seen_by")
    seen_by: bl.Array = bl.public(2)
    barred: int = bl.hidden()


game = bl.Game("throws", Rules, State, players=2, utility="score")
GUESS = game.luck("guess")
ENTER, HIDE, SHOW = game.decision("enter"), game.decision("hide", sealed=True), game.decision("show")
THROWN = game.measure("thrown")
THROWS = game.event("{actor} throws")


@game.setup
def setup(s, r):
    bl.prompt(s, 0, ENTER if r.optional else HIDE if r.sealed else SHOW)


@ENTER.options
def no_or_yes(s, r):
    bl.allow(s, 0)
    bl.allow(s, 1)


@ENTER.play
def enter(s, r, enters):
    if enters:
        bl.prompt(s, 0, HIDE if r.sealed else SHOW)
    else:
        s.score[0], s.score[1] = -FORFEIT, FORFEIT
        bl.finish_by_score(s)


@HIDE.options
@SHOW.options
def shapes(s, r):
    for shape in range(s.barred, 3):
        bl.allow(s, shape)


@HIDE.play
@SHOW.play
def throw(s, r, shape):
    s.throw[s.seat], s.seen_by[s.seat] = shape, 0 if r.sealed else 3
    bl.tally(s, THROWN)
    bl.emit(s, THROWS, s.seat)
    if s.seat == 0:
        bl.prompt(s, 1, s.decision)
    else:
        s.score[0] = PAYS[s.throw[0]][shape]
        s.score[1] = -s.score[0]
        bl.finish_by_score(s)


@game.resample
def resample(s, r, seat):
    s.barred = r.careless
    if seat == 1 and r.sealed:
        s.throw[0] = bl.randint(s, GUESS, 3)


class Cutter(bl.Agent):
    """Throws scissors when its throw is sealed, and has no other policy."""

    def hide(self, view, rules, legal):
        return SCISSORS
