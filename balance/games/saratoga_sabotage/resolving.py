"""Turning the cards over: all plays resolve at once.

A seat's result depends only on the plays, so the seats are settled one by one. Conditions are multiplied
in rather than tested, because the processor can't predict which cards were laid.
"""

import numpy as np

import balance as bl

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

SAME_PLAY = np.eye(len(Play), dtype=np.int64)
IS_DEFENCE = np.array([int(play >= Play.CIRCLE_WAGONS) for play in Play])
IS_PARTY = np.array([int(raiders >= 2) for raiders in range(SEATS)])


def one_if(play: int, wanted: int) -> int:
    """1 if a play is the wanted one, or else 0. The compiler would turn a comparison back into a branch."""
    same: int = SAME_PLAY[int(wanted), play]
    return same


def resolve(s: State, r: Rules) -> None:
    saboteurs = raiders = 0  # how many aim at each seat, in four bits a seat
    for seat in range(s.players):
        play, aim = s.play[seat], s.aim[seat]
        saboteurs += int(play == Play.SABOTAGE) << 4 * aim
        raiders += int(play == Play.RAID) << 4 * aim
        bl.emit(s, REVEALS[play], seat, aim)
    if r.talk:
        note_promises(s)
    for seat in range(s.players):
        settle(s, r, seat, saboteurs >> 4 * seat & 15, raiders >> 4 * seat & 15, raiders >> 4 * s.aim[seat] & 15)


def settle(s: State, r: Rules, seat: int, saboteurs: int, raiders: int, party: int) -> None:
    """Settle a seat that `saboteurs` and `raiders` attack. `party` is how many raid the seat that it aims at."""
    play, aim = s.play[seat], s.aim[seat]
    answer = s.play[aim] * (s.aim[aim] == seat)  # what its target played on it, or PASS
    sabotages, raids, reflects = one_if(play, Play.SABOTAGE), one_if(play, Play.RAID), one_if(play, Play.REFLECT)

    # Attacks, less those that are blocked or reflected, and with its own if that is reflected.
    bullets_foiled = saboteurs * one_if(play, Play.BLOCK_BULLETS) + reflects * one_if(answer, Play.SABOTAGE)
    raids_foiled = raiders * one_if(play, Play.BLOCK_RAID) + reflects * one_if(answer, Play.RAID)
    own_share = sabotages * r.sabotage_damage + raids * IS_PARTY[party] * r.raid_damage
    rebound = own_share * one_if(answer, Play.REFLECT)
    damage = (saboteurs - bullets_foiled) * r.sabotage_damage + rebound
    damage += (raiders - raids_foiled) * IS_PARTY[raiders] * r.raid_damage
    foiled = bullets_foiled + raids_foiled

    # A defence that nobody attacked.
    lone_raid_counts = r.lone_raid_is_attack | one_if(play, Play.BLOCK_RAID)
    idle = IS_DEFENCE[play] & (saboteurs + IS_PARTY[raiders] + raiders * lone_raid_counts == 0)
    penalty = (idle & reflects) * r.reflect_idle_penalty + (idle & ~reflects) * r.idle_defence_penalty

    # Losses come before gains.
    if r.circle_scope == Scope.TURN:
        lost = min(s.score[seat], (damage >> one_if(play, Play.CIRCLE_WAGONS)) + penalty)
    else:
        lost = loss_within_round(s, seat, damage, penalty)
    convoyed = one_if(play, Play.CONVOY) * one_if(answer, Play.CONVOY)
    jilted = one_if(play, Play.CONVOY) - convoyed
    s.score[seat] += one_if(play, Play.HEAD_WEST) * r.head_west_gain + convoyed * r.convoy_gain - lost
    paid = sabotages + raids + convoyed + jilted * min(r.failed_convoy_cost, s.supplies[seat])
    s.supplies[seat] += one_if(play, Play.GET_SUPPLIES) * r.supply_gain + foiled - paid

    s.sabotages[seat] += sabotages
    note_convoy(s, seat, convoyed, jilted)
    bl.tally(s, RAIDS_JOINED, raids * IS_PARTY[party])
    bl.tally(s, IDLE_DEFENCES, idle)
    bl.tally(s, ATTACKS_FOILED, foiled)
    bl.tally(s, PROGRESS_LOST, lost)
    outcome = outcome_of(convoyed, jilted, raids * (party == 1), rebound, foiled, idle)
    bl.emit(s, RESULTS[outcome], seat, aim, lost, s.score[seat], s.supplies[seat])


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


def note_convoy(s: State, seat: int, convoyed: int, jilted: int) -> None:
    """Add a seat's convoy, if it played one, to its public record."""
    s.convoys[seat] += convoyed
    s.courted[seat] += (convoyed + jilted) * (s.aim[seat] - s.courted[seat])
    s.jilted[seat] = (s.jilted[seat] + jilted) * (1 - convoyed)
    bl.tally(s, CONVOYS_RETURNED, convoyed)


def outcome_of(convoyed: int, jilted: int, alone: int, rebound: int, foiled: int, idle: int) -> int:
    """The Outcome to tell. A reflected lone raid can be both foiled and no attack, and is told as foiled."""
    convoy = convoyed * Outcome.CONVOYED + jilted * Outcome.JILTED
    attack = alone * Outcome.LONE_RAID + int(rebound > 0) * Outcome.REFLECTED
    return convoy + attack + (Outcome.FOILED_ATTACK if foiled else idle * Outcome.IDLE)
