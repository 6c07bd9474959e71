"""Pig: roll as often as you dare, but a 1 loses the turn's points."""

import balance as bl


class Rules(bl.Rules):
    players: int = bl.number(2, 2, 8, "how many play")
    goal: int = bl.number(100, 1, 1000, "points that win, once banked")
    sides: int = bl.number(6, 2, 20, "sides of the die")


class State(bl.State):
    at_stake: int = bl.public()


game = bl.Game("pig", Rules, State, about="A push-your-luck dice race", sweep={"goal": "25,50,100,200"})
DIE = game.luck("die")
TURN = game.decision("turn", ["roll", "hold"])
ROLL, HOLD = 0, 1
ROLLS = game.event("{actor} rolls a {a}, and has {b} at stake")
HOLDS = game.event("{actor} holds, and has {a} points")


@game.setup
def setup(s: State, r: Rules) -> None:
    start_turn(s, 0)


def start_turn(s: State, seat: int) -> None:
    s.at_stake = 0
    s.length += 1
    s.round += seat == 0
    bl.prompt(s, seat, TURN)


@TURN.options
def roll_or_hold(s: State, r: Rules) -> None:
    bl.allow(s, ROLL)
    bl.allow(s, HOLD)


@TURN.play
def take_turn(s: State, r: Rules, action: int) -> None:
    if action == ROLL:
        face = 1 + bl.randint(s, DIE, r.sides)
        s.at_stake = s.at_stake + face if face > 1 else 0
        bl.emit(s, ROLLS, s.seat, a=face, b=s.at_stake)
        if face > 1:
            return
    else:
        s.score[s.seat] += s.at_stake
        bl.emit(s, HOLDS, s.seat, a=s.score[s.seat])
    if s.score[s.seat] >= r.goal:
        bl.finish(s, 1 << s.seat)
    else:
        start_turn(s, s.seat + 1 if s.seat + 1 < s.players else 0)


class Hold(bl.Agent):
    """Rolls until it has a set number of points at stake, or enough to win."""

    at: int = bl.number(20, 1, 100, "points at stake at which it holds")

    def turn(self, view: State, rules: Rules, legal: bl.Array) -> int:
        return HOLD if view.at_stake >= min(self.at, rules.goal - view.score[self.seat]) else ROLL


class Heuristic(Hold):
    """Holds at 20, where one more roll stops gaining points on average."""
