"""Turning the cards over: all plays resolve at once.

A seat's result depends only on the plays, so the seats are settled one by one. Conditions are multiplied
in rather than tested, because the processor can't predict which cards were laid.
"""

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
from .rules import Rules, Scope
from .state import State
from .talk import note_promises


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
    sabotages, raids, reflects = int(play == Play.SABOTAGE), int(play == Play.RAID), int(play == Play.REFLECT)

    # Attacks, less those that are blocked or reflected, and with its own if that is reflected.
    bullets_foiled = saboteurs * (play == Play.BLOCK_BULLETS) + reflects * (answer == Play.SABOTAGE)
    raids_foiled = raiders * (play == Play.BLOCK_RAID) + reflects * (answer == Play.RAID)
    rebound = (sabotages * r.sabotage_damage + raids * (party > 1) * r.raid_damage) * (answer == Play.REFLECT)
    damage = (saboteurs - bullets_foiled) * r.sabotage_damage
    damage += (raiders - raids_foiled) * (raiders > 1) * r.raid_damage + rebound
    foiled = bullets_foiled + raids_foiled

    # Losses come before gains.
    idle = int(is_idle(r, play, saboteurs, raiders))
    penalty = idle * (reflects * r.reflect_idle_penalty + (1 - reflects) * r.idle_defence_penalty)
    if r.circle_scope == Scope.TURN:
        lost = min(s.score[seat], (damage >> int(play == Play.CIRCLE_WAGONS)) + penalty)
    else:
        lost = loss_within_round(s, seat, damage, penalty)
    convoyed = int((play == Play.CONVOY) & (answer == Play.CONVOY))
    jilted = int(play == Play.CONVOY) - convoyed
    s.score[seat] += (play == Play.HEAD_WEST) * r.head_west_gain + convoyed * r.convoy_gain - lost

    paid = sabotages + raids + convoyed + jilted * min(r.failed_convoy_cost, s.supplies[seat])
    s.supplies[seat] += (play == Play.GET_SUPPLIES) * r.supply_gain + foiled - paid

    record(s, seat, convoyed, party, idle, foiled, lost)
    outcome = outcome_of(convoyed, jilted, raids * (party == 1), rebound, foiled, idle)
    bl.emit(s, RESULTS[outcome], seat, aim, lost, s.score[seat], s.supplies[seat])


def is_idle(r: Rules, play: int, saboteurs: int, raiders: int) -> bool:
    """Whether a play is a defence that nobody attacked."""
    one_is_enough = (r.lone_raid_is_attack != 0) | (play == Play.BLOCK_RAID)
    return (play >= Play.CIRCLE_WAGONS) & (saboteurs == 0) & (raiders + one_is_enough < 2)


def loss_within_round(s: State, seat: int, damage: int, penalty: int) -> int:
    """The progress that a seat loses now, when circling the wagons halves the whole round's damage."""
    circles = s.play[seat] == Play.CIRCLE_WAGONS
    if s.turn == 1:
        s.circled[seat], s.first_damage[seat] = circles, damage
        damage = damage // 2 if circles else damage
    elif s.circled[seat]:
        damage = (s.first_damage[seat] + damage) // 2 - s.first_damage[seat] // 2
    elif circles and s.first_loss[seat]:
        s.score[seat] += s.first_loss[seat]
        bl.tally(s, PROGRESS_LOST, -s.first_loss[seat])
        bl.emit(s, RECOVERS, seat, a=s.first_loss[seat])
        damage = (s.first_loss[seat] + damage) // 2
    elif circles:
        damage //= 2
    lost: int = min(s.score[seat], damage + penalty)
    if s.turn == 1:
        s.first_loss[seat] = lost
    return lost


def record(s: State, seat: int, convoyed: int, party: int, idle: int, foiled: int, lost: int) -> None:
    """Add a seat's turn to its public record and to the measures."""
    play = s.play[seat]
    s.sabotages[seat] += play == Play.SABOTAGE
    if play == Play.CONVOY:
        s.convoys[seat] += convoyed
        s.courted[seat] = s.aim[seat]
        s.jilted[seat] = (s.jilted[seat] + 1) * (1 - convoyed)
        bl.tally(s, CONVOYS_RETURNED, convoyed)
    elif play == Play.RAID:
        bl.tally(s, RAIDS_JOINED, int(party > 1))
    bl.tally(s, IDLE_DEFENCES, idle)
    bl.tally(s, ATTACKS_FOILED, foiled)
    bl.tally(s, PROGRESS_LOST, lost)


def outcome_of(convoyed: int, jilted: int, alone: int, rebound: int, foiled: int, idle: int) -> int:
    """The one Outcome that holds, or PLAIN."""
    convoy = convoyed * Outcome.CONVOYED + jilted * Outcome.JILTED
    attack = alone * Outcome.LONE_RAID + int(rebound > 0) * Outcome.REFLECTED
    return convoy + attack + int(foiled > 0) * Outcome.FOILED_ATTACK + idle * Outcome.IDLE
