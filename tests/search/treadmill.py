"""A game that never ends, in which the lowest score stands best. It has a secret, and no way to resample it."""

import balance as bl


class Rules(bl.Rules):
    players: int = bl.number(3, 1, 8)
    choices: int = bl.number(4, 2, 1000)


class State(bl.State):
    secret: int = bl.hidden()


game = bl.Game("treadmill", Rules, State)
WALK = game.decision("walk")


@game.setup
def setup(s, r):
    bl.prompt(s, 0, WALK)


@WALK.options
def distances(s, r):
    for distance in range(r.choices):
        bl.allow(s, distance)


@WALK.play
def walk(s, r, distance):
    s.score[s.seat] += distance
    bl.prompt(s, (s.seat + 1) % s.players, WALK)


@game.standing
def least_tired(s, r, seat):
    return -s.score[seat]
