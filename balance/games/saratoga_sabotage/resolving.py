"""Turning the cards over: all plays resolve at once.

A seat's result depends only on the plays, so the seats are settled one by one. Conditions are multiplied
in rather than tested, because the processor can't predict which cards were laid.
"""

import numpy as np

import balance as bl

from . import clashes as c
from .clashes import part
from .declarations import (
    ATTACKS_FOILED,
    CONVOYS_RETURNED,
    IDLE_DEFENCES,
    PROGRESS_LOST,
    RAIDS_JOINED,
    RECOVERS,
    RESULTS,
    REVEALS,
    Outcome,
    Play,
)
from .rules import SEATS, Rules, Scope
from .state import State
from .talk import note_promises

SAME_SEAT = np.eye(SEATS, dtype=np.int64)  # the compiler would turn a comparison back into a branch
ATTACK_UNITS = np.array([{Play.SABOTAGE: 1, Play.RAID: 1 << 32}.get(play, 0) for play in Play])


def resolve(s: State, r: Rules) -> None:
    attacks = 0  # how many aim at each seat, in four bits a seat: saboteurs in the low half, and raiders in the high
    for seat in range(s.players):
        play, aim = s.play[seat], s.aim[seat]
        attacks += ATTACK_UNITS[play] << 4 * aim
        bl.emit(s, REVEALS[0] + play, seat, aim)
    if r.talk:
        note_promises(s)
    raids = attacks >> 32
    for seat in range(s.players):
        play, aim = s.play[seat], s.aim[seat]
        answer = c.ANSWER_NUMBERS[s.play[aim]] * SAME_SEAT[seat, s.aim[aim]]  # what its target played on it
        settle(s, r, seat, aim, c.clash_of(play, answer, part(raids, aim) >= 2, part(attacks, seat), part(raids, seat)))


def settle(s: State, r: Rules, seat: int, aim: int, clash: int) -> None:
    """Move a seat's progress and supplies as its clash says."""
    damage = part(clash, c.BULLETS) * r.sabotage_damage + part(clash, c.RAIDS) * r.raid_damage
    idle = part(clash, c.IDLE) - part(clash, c.SPARED) * r.lone_raid_is_attack
    reflects = part(clash, c.REFLECTS)
    penalty = idle * (reflects * r.reflect_idle_penalty + (1 - reflects) * r.idle_defence_penalty)

    # Losses come before gains.
    if r.circle_scope == Scope.TURN:
        lost = least(s.score[seat], (damage >> part(clash, c.CIRCLES)) + penalty)
    else:
        lost = loss_within_round(s, seat, damage, penalty)
    convoyed, jilted, foiled = part(clash, c.CONVOYED), part(clash, c.JILTED), part(clash, c.FOILED)
    s.score[seat] += part(clash, c.HEADS_WEST) * r.head_west_gain + convoyed * r.convoy_gain - lost
    paid = part(clash, c.PAID) + jilted * min(r.failed_convoy_cost, s.supplies[seat])
    s.supplies[seat] += part(clash, c.GETS_SUPPLIES) * r.supply_gain + foiled - paid

    s.sabotages[seat] += part(clash, c.SABOTAGES)
    note_convoy(s, seat, aim, convoyed, jilted)
    bl.tally(s, RAIDS_JOINED, part(clash, c.JOINED))
    bl.tally(s, IDLE_DEFENCES, idle)
    bl.tally(s, ATTACKS_FOILED, foiled)
    bl.tally(s, PROGRESS_LOST, lost)
    bl.emit(s, RESULTS[0] + outcome_of(r, clash, idle), seat, aim, lost, s.score[seat], s.supplies[seat])


def least(a: int, b: int) -> int:
    """`min`, written so that the compiler doesn't make a branch of it."""
    return b + ((a - b) & ((a - b) >> 63))


def loss_within_round(s: State, seat: int, damage: int, penalty: int) -> int:
    """The progress that a seat loses now, when circling the wagons halves the whole round's damage."""
    circles = s.play[seat] == Play.CIRCLE_WAGONS
    if s.turn == 1:
        s.circled[seat], s.first_damage[seat] = circles, damage
        damage = damage // 2 if circles else damage
    elif s.circled[seat]:
        damage = (s.first_damage[seat] + damage) // 2 - s.first_damage[seat] // 2
    elif circles:
        s.score[seat] += s.first_loss[seat]
        bl.tally(s, PROGRESS_LOST, -s.first_loss[seat])
        if s.first_loss[seat]:
            bl.emit(s, RECOVERS, seat, a=s.first_loss[seat])
        damage = (s.first_loss[seat] + damage) // 2
    lost: int = min(s.score[seat], damage + penalty)
    if s.turn == 1:
        s.first_loss[seat] = lost
    return lost


def note_convoy(s: State, seat: int, aim: int, convoyed: int, jilted: int) -> None:
    """Add a seat's convoy, if it played one, to its public record."""
    s.convoys[seat] += convoyed
    s.courted[seat] += (convoyed + jilted) * (aim - s.courted[seat])
    s.jilted[seat] = (s.jilted[seat] + jilted) * (1 - convoyed)
    bl.tally(s, CONVOYS_RETURNED, convoyed)


def outcome_of(r: Rules, clash: int, idle: int) -> int:
    """The Outcome to tell. A reflected lone raid can be both foiled and no attack, and is told as foiled."""
    told = part(clash, c.TOLD)
    harmless = (told == Outcome.REFLECTED) & ((r.sabotage_damage if part(clash, c.SABOTAGES) else r.raid_damage) == 0)
    return told * (1 - harmless) + idle * (told == Outcome.PLAIN) * Outcome.IDLE
