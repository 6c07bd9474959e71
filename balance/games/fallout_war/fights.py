"""One fight: laying weapons, fission, losses, the bunker, loot and buffers.

Whoever shows a technology card's back is asked about fission or a bunker, so being asked gives nothing away.
"""

import balance as bl

from . import events
from .cards import BUNKER, COLOUR_OF, FACES, FISSION, MONUMENT, TECHNOLOGY, WEAPON_1, WEAPONS
from .declarations import (
    ATTACKER_WINS,
    BUNKERS,
    CARD,
    COLOUR,
    DAMAGE,
    FIGHTS,
    FISSIONS,
    LAY,
    LOOT,
    LOOTED,
    PLAY,
    REPEAT_ATTACKS,
    SPOILS,
    STOP,
    THREATEN,
    USE_BUNKER,
    USE_FISSION,
    WIPEOUTS,
)
from .round_end import end_fighting
from .rules import Rules
from .state import ATTACKER, DEFENDER, State
from .table import (
    add_cards,
    allow_colours,
    cards_at_risk,
    draw_colour,
    eliminate,
    hand_over,
    next_seat,
    next_turn,
    play_cards,
    side_of,
)


def end_turn(s: State, r: Rules) -> None:
    """Go on to the next threat or, after the last, to the round's end."""
    if not eliminate(s, r) and not next_turn(s, THREATEN):
        end_fighting(s, r)


def points(weapons: bl.Array, row: int) -> int:
    """The total of one row of weapons that are counted by value."""
    return int(weapons[row, 0] + 2 * weapons[row, 1] + 3 * weapons[row, 2])


def start_fight(s: State, r: Rules) -> None:
    attacker, defender = s.sides[ATTACKER], s.sides[DEFENDER]
    bl.tally(s, FIGHTS)
    bl.tally(s, REPEAT_ATTACKS, s.defended >> defender & 1)
    bl.emit(s, events.ATTACKS, attacker, defender)
    s.defended |= 1 << defender
    s.laying = 1 << ATTACKER | int(points(s.buffer, defender) == 0) << DEFENDER
    if r.all_in_attacks:
        for value in range(1, 4):
            for _ in range(s.hand[attacker, WEAPON_1 + value - 1]):
                lay_weapon(s, r, ATTACKER, value)
    next_lay(s, r, ATTACKER)


def lay_weapon(s: State, r: Rules, side: int, value: int) -> None:
    seat = s.sides[side]
    add_cards(s, seat, WEAPON_1 + value - 1, -1)
    if r.open_hands:  # everyone saw it leave the hand
        s.face_up[side, value - 1] += 1
    else:
        s.face_down[seat, value - 1] += 1
        s.face_down_count[side] += 1
    bl.emit(s, events.LAYS, seat)


def next_lay(s: State, r: Rules, first: int) -> None:
    able = 0
    for side in range(2):
        able |= int(s.backs[s.sides[side], WEAPONS] > 0) << side
    if able & s.laying:
        bl.prompt(s, s.sides[next_seat(able & s.laying, first)], LAY)
        return
    show_cards(s)
    next_fission(s, r, ATTACKER)


@LAY.options
def list_weapons(s: State, r: Rules) -> None:
    seat, laid = s.seat, s.face_down_count[ATTACKER] + points(s.face_up, ATTACKER)
    bl.allow(s, STOP, (seat == s.sides[DEFENDER]) | (laid > 0))
    for value in range(1, 4):
        bl.allow(s, value, s.hand[seat, WEAPON_1 + value - 1] > 0)


@LAY.play
def lay(s: State, r: Rules, action: int) -> None:
    side = side_of(s, s.seat)
    if action == STOP:
        s.laying &= 0 if r.stop_ends_fight else ~(1 << side)
        bl.emit(s, events.STOPS_LAYING, s.seat)
    else:
        lay_weapon(s, r, side, action)
    next_lay(s, r, 1 - side)


def show_cards(s: State) -> None:
    for side in range(2):
        seat = s.sides[side]
        for index in range(3):
            s.face_up[side, index] += s.face_down[seat, index]
            s.face_down[seat, index] = 0
            s.undoubled[side, index] = s.face_up[side, index] + (s.buffer[seat, index] if side == DEFENDER else 0)
        s.face_down_count[side] = 0
        s.strength[side] = points(s.undoubled, side)
    s.passes = 0
    buffered = int(points(s.buffer, s.sides[DEFENDER]) > 0)
    bl.emit(s, events.CARDS_SHOWN, s.sides[0], s.sides[1], a=s.strength[0], b=s.strength[1], c=buffered)


def next_fission(s: State, r: Rules, side: int) -> None:
    while s.passes < 2:
        if min(s.backs[s.sides[side], TECHNOLOGY], points(s.undoubled, side)) > 0:
            bl.prompt(s, s.sides[side], USE_FISSION)
            return
        s.passes += 1
        side = 1 - side
    settle(s, r)


def highest_undoubled(s: State, side: int) -> int:
    return int(max(1, 2 * (s.undoubled[side, 1] > 0), 3 * (s.undoubled[side, 2] > 0)))


@USE_FISSION.options
@USE_BUNKER.options
def list_technology(s: State, r: Rules) -> None:
    bl.allow(s, STOP)
    bl.allow(s, PLAY, s.hand[s.seat, FISSION if s.decision == USE_FISSION else BUNKER] > 0)


@USE_FISSION.play
def use_fission(s: State, r: Rules, action: int) -> None:
    side = side_of(s, s.seat)
    s.passes = 0 if action == PLAY else s.passes + 1
    if action == PLAY:
        value = highest_undoubled(s, side)
        s.undoubled[side, value - 1] -= 1
        s.strength[side] += value * (r.fission_factor - 1)
        play_cards(s, s.seat, FISSION, 1)
        bl.tally(s, FISSIONS)
        bl.emit(s, events.DOUBLES, s.seat, a=value, b=s.strength[side])
    next_fission(s, r, 1 - side)


def losing_side(s: State) -> int:
    return DEFENDER if s.strength[ATTACKER] > s.strength[DEFENDER] else ATTACKER


def settle(s: State, r: Rules) -> None:
    side = losing_side(s)
    loser, difference = s.sides[side], abs(s.strength[ATTACKER] - s.strength[DEFENDER])
    loss = min(difference, s.score[loser], r.damage_cap if r.damage_cap else difference)
    s.score[loser] -= loss
    wiped_out = loss > 0 and s.score[loser] == 0
    s.due = 0 if difference == 0 else r.wipeout_spoils if wiped_out else r.spoils
    bl.tally(s, ATTACKER_WINS, int(side == DEFENDER))
    bl.tally(s, DAMAGE, loss)
    bl.tally(s, WIPEOUTS, int(wiped_out))
    bl.emit(s, events.WINS_FIGHT if difference else events.FIGHT_DRAWN, s.sides[1 - side], loser, loss, s.score[loser])
    if (s.due > 0) & (side == DEFENDER) & (s.backs[loser, TECHNOLOGY] > 0):
        bl.prompt(s, loser, USE_BUNKER)
    else:
        next_loot(s, r)


@USE_BUNKER.play
def use_bunker(s: State, r: Rules, action: int) -> None:
    if action == PLAY:
        play_cards(s, s.seat, BUNKER, 1)
        s.due = max(0, s.due - r.bunker_saves)
        bl.tally(s, BUNKERS)
        bl.emit(s, events.SHELTERS, s.seat)
    next_loot(s, r)


def next_loot(s: State, r: Rules) -> None:
    side = losing_side(s)
    loser, winner = s.sides[side], s.sides[1 - side]
    looting = min(s.due, cards_at_risk(s, r, loser)) > 0
    if r.spoils_seen and not r.open_hands:
        s.shown[loser] = int(looting) << winner
    if looting:
        bl.prompt(s, winner, LOOT)
    else:
        put_weapons_away(s, r)
        end_turn(s, r)


@LOOT.options
def list_loot(s: State, r: Rules) -> None:
    loser = s.sides[losing_side(s)]
    if r.spoils_seen:
        for face in range(MONUMENT if r.monuments_safe else FACES):
            bl.allow(s, bl.act(CARD, face), s.hand[loser, face] > 0)
    else:
        allow_colours(s, r, loser)


@LOOT.play
def loot(s: State, r: Rules, action: int) -> None:
    loser, face = s.sides[losing_side(s)], bl.arg(action)
    if bl.kind(action) == COLOUR:
        face = draw_colour(s, SPOILS, s.hand[loser], bl.arg(action))
        s.hand[loser, face] += 1  # it leaves the hand below
    bl.tally(s, LOOTED)
    bl.emit(s, events.LOOTS, s.seat, loser, a=COLOUR_OF[face])
    hand_over(s, loser, s.seat, face)
    s.due -= 1
    next_loot(s, r)


def put_weapons_away(s: State, r: Rules) -> None:
    for side in range(2):
        keeps = r.defender_keeps_weapons and side == DEFENDER and s.strength[DEFENDER] > s.strength[ATTACKER]
        for index in range(3):
            count = s.face_up[side, index]
            s.face_up[side, index] = 0
            if keeps:
                add_cards(s, s.sides[side], WEAPON_1 + index, count)
            elif r.defence_buffer:
                s.buffer[s.sides[side], index] += count
            else:
                s.discards[WEAPON_1 + index] += count
