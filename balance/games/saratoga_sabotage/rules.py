"""The rules that a designer can change."""

from enum import IntEnum

import balance as bl

SEATS = 6


class Scope(IntEnum):
    TURN = 0
    ROUND = 1


class Tie(IntEnum):
    SHARE = 0
    SUPPLIES = 1
    PLAY_ON = 2


class Rules(bl.Rules):
    players: int = bl.number(4, 4, SEATS, "how many play")
    start_progress: int = bl.number(5, 0, 100, "progress that each player starts with")
    start_supplies: int = bl.number(5, 0, 100, "supplies that each player starts with")
    goal: int = bl.number(12, 1, 200, "progress that ends the game, at the end of a round")
    head_west_gain: int = bl.number(1, 0, 20, "progress for heading west")
    convoy_gain: int = bl.number(2, 0, 20, "progress for each of two players who convoy each other")
    supply_gain: int = bl.number(2, 0, 20, "supplies for getting supplies")
    sabotage_damage: int = bl.number(1, 0, 20, "damage of a sabotage")
    raid_damage: int = bl.number(2, 0, 20, "damage per raider, when two or more raid one player")
    idle_defence_penalty: int = bl.number(1, 0, 20, "progress lost for circling or blocking when nobody attacked")
    failed_convoy_cost: int = bl.number(0, 0, 20, "supplies lost on a convoy that is not returned", "assumed")
    lone_raid_is_attack: bool = bl.flag(
        True, "a lone raid spares any defender the idle penalty, and not only one who blocks raids", "assumed"
    )
    reflect_idle_penalty: int = bl.number(0, 0, 20, "progress lost for reflecting when nobody attacked")
    card_lockout: bool = bl.flag(True, "the cards of a round's first turn can't be played in its second")
    circle_scope: Scope = bl.choice(Scope.TURN, "whose damage circling halves: the turn's or the round's", "assumed")
    talk: bool = bl.flag(True, "players announce a convoy or a raid before each turn")
    max_rounds: int = bl.number(100, 1, 1000, "rounds after which the game is stopped unfinished", "assumed")
    tie_rule: Tie = bl.choice(
        Tie.SHARE, "leaders who are level at the goal share the win, compare supplies, or all play on", "assumed"
    )
