"""The fighting phase's turns: one threat each, from the highest bidder."""

import balance as bl

from . import events
from .cards import WEAPONS
from .declarations import (
    ANSWER,
    DEMAND,
    DEMANDS,
    PASS,
    REFUSE,
    SURRENDER,
    SURVIVORS,
    THREAT,
    THREATEN,
    YIELD,
    YIELDED,
)
from .fights import end_turn, start_fight
from .rules import SEATS, Rules
from .state import ATTACKER, DEFENDER, State
from .table import allow_colours, allow_faces, cards_at_risk, hand_over, item_of, start_turns


def start_threats(s: State, r: Rules) -> None:
    start_turns(s, 1)
    end_turn(s, r)


@THREATEN.options
def list_targets(s: State, r: Rules) -> None:
    targets = 0
    if s.backs[s.seat, WEAPONS] > 0:
        for seat in range(s.players):
            targets |= int(min(r.threat_ceiling, s.score[seat]) + cards_at_risk(s, r, seat) > 0) << seat
        targets &= ~(1 << s.seat | (s.defended if r.attack_once else 0))
    bl.allow(s, PASS, targets == 0 or not r.all_in_attacks)
    for seat in range(SEATS):
        bl.allow(s, bl.act(THREAT, seat), targets >> seat & 1)


@THREATEN.play
def threaten(s: State, r: Rules, action: int) -> None:
    if action == PASS:
        end_turn(s, r)
        return
    s.sides[ATTACKER], s.sides[DEFENDER] = s.seat, bl.arg(action)
    if r.threats:
        bl.prompt(s, s.seat, DEMAND)
    else:
        start_fight(s, r)


@DEMAND.options
def list_demands(s: State, r: Rules) -> None:
    target = s.sides[DEFENDER]
    for count in range(1, min(r.threat_ceiling, s.score[target]) + 1):
        bl.allow(s, bl.act(SURVIVORS, count))
    allow_colours(s, r, target)


@DEMAND.play
def demand(s: State, r: Rules, action: int) -> None:
    s.demanded = item_of(action)
    bl.tally(s, DEMANDS)
    bl.emit(s, events.DEMANDS, s.seat, s.sides[DEFENDER], a=s.demanded)
    bl.prompt(s, s.sides[DEFENDER], ANSWER)


@ANSWER.options
def list_answers(s: State, r: Rules) -> None:
    bl.allow(s, YIELD)
    bl.allow(s, REFUSE)


@ANSWER.play
def answer(s: State, r: Rules, action: int) -> None:
    bl.tally(s, YIELDED, int(action == YIELD))
    bl.emit(s, events.ANSWERS, s.seat, a=action)
    if action == REFUSE:
        start_fight(s, r)
    elif s.demanded < 0:
        surrender(s, r, s.demanded)
    else:
        bl.prompt(s, s.seat, SURRENDER)


@SURRENDER.options
def list_surrenders(s: State, r: Rules) -> None:
    allow_faces(s, s.demanded)


@SURRENDER.play
def surrender(s: State, r: Rules, action: int) -> None:
    hand_over(s, s.sides[DEFENDER], s.sides[ATTACKER], action)
    end_turn(s, r)
