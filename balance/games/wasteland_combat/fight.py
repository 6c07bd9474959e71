"""The dice of a Wasteland fight. `wasteland` and `wasteland-combat` both borrow these declarations and this code."""

from enum import IntEnum

import balance as bl

ATTACKER, DEFENDER = 0, 1
SIDES = ("attacker", "defender")
STAY, RUN = 0, 1
FLEE_CHOICES = ("stay", "flee")


class Ground(IntEnum):
    BASE = 0
    BUILDING = 1
    OPEN = 2


class FightRules(bl.Rules):
    attack_dice: int = bl.number(4, 1, 10, "dice for the attacker of a base or building")
    defence_dice: int = bl.number(2, 1, 10, "dice for the defender of a base or building")
    open_dice: int = bl.number(3, 1, 10, "dice for each side on open ground")
    throws_per_turn: int = bl.number(10, 1, 50, "throws before a fight waits a turn; a fight alone just goes on")
    flee_below: int = bl.number(2, 1, 7, "one who flees and rolls below this loses as many survivors as the die shows")


class FightState(bl.State):
    """The fight in hand. Each array is the attacker's, then the defender's."""

    ground: int = bl.public(bits=8)
    force: bl.Array = bl.public(2)
    armed: bl.Array = bl.public(2)  # weapons committed
    tower: bl.Array = bl.public(2, bits=8)
    boost: bl.Array = bl.public(2, bits=8)  # added to every die of the next throw


def faces(dice: int) -> str:
    """A handful of dice in words, the highest first."""
    return " ".join(str(face) for face in range(6, 0, -1) for _ in range(dice >> 4 * face & 15))


fights = bl.Game("wasteland-fights", FightRules, FightState, players=2)
DICE = fights.luck("dice")
THROWS = fights.event("the dice show {a} against {b}, which leaves {c} attacking and {d} defending", a=faces, b=faces)
FLEES = fights.event("the {a} flees, rolls a {b} and loses {c}", a=SIDES)


def dice_for(s: FightState, r: FightRules, side: int) -> int:
    most = r.open_dice if s.ground == Ground.OPEN else r.attack_dice if side == ATTACKER else r.defence_dice
    return min(most, int(s.force[side]))


def roll(s: FightState, count: int) -> int:
    """A handful of dice, sorted as it is rolled: four bits count each face."""
    dice = 0
    for _ in range(count):
        dice += 16 << 4 * bl.randint(s, DICE, 6)
    return dice


def highest(dice: int) -> int:
    face = 6
    while dice >> 4 * face == 0:
        face -= 1
    return face


def bonus(s: FightState, side: int, place: int, rolled: int) -> int:
    """What is added to a side's die at a place, from 0 for its highest."""
    each, extra = divmod(s.armed[side], rolled)
    return int(each + (place < extra) + s.boost[side] + (s.tower[side] if place == 0 else 0))


def throw(s: FightState, r: FightRules) -> None:
    """Roll once for each side, pair the dice from the highest, and take the dead from `force`."""
    attacking, defending = dice_for(s, r, ATTACKER), dice_for(s, r, DEFENDER)
    attack = roll(s, attacking)
    defence = roll(s, defending)
    attack_left, defence_left = attack, defence
    for place in range(min(attacking, defending)):
        blow, parry = highest(attack_left), highest(defence_left)
        attack_left -= 1 << 4 * blow
        defence_left -= 1 << 4 * parry
        lead = blow + bonus(s, ATTACKER, place, attacking) - parry - bonus(s, DEFENDER, place, defending)
        s.force[ATTACKER] -= lead <= 0
        s.force[DEFENDER] -= lead > 0 or (lead == 0 and s.ground == Ground.OPEN)
    s.boost[ATTACKER] = s.boost[DEFENDER] = 0
    bl.emit(s, THROWS, a=attack, b=defence, c=s.force[ATTACKER], d=s.force[DEFENDER])


def both_stand(s: FightState) -> bool:
    return bool(s.force[ATTACKER] > 0 and s.force[DEFENDER] > 0)


def may_flee(s: FightState, side: int) -> bool:
    return side == ATTACKER or s.ground != Ground.BASE


def flee(s: FightState, r: FightRules, side: int) -> None:
    """Roll for a side that runs, and take its losses from `force`."""
    face = 1 + bl.randint(s, DICE, 6)
    lost = min(face, s.force[side]) if face < r.flee_below else 0
    s.force[side] -= lost
    bl.emit(s, FLEES, a=side, b=face, c=lost)
