"""The attack phase: soldiers, walls and monks, played from the hand or committed face down."""

import balance as bl

from . import declarations as d
from .rules import CARDS, FOOD, MONK, SOLDIER, WALL, Rules
from .state import State, clear_commitment, discard, is_in
from .survival import go_out


@d.COMMIT.options
def list_cards(s: State, r: Rules) -> None:
    for card in range(CARDS):
        bl.allow(s, card, s.hand[s.seat, card] > 0)


def commit(s: State, seat: int, card: int) -> None:
    s.committed[seat] = card
    s.laid |= 1 << seat
    bl.tally(s, d.BLUFFS, int(card == FOOD and s.hand_size[seat] > s.hand[seat, FOOD]))
    bl.emit(s, d.COMMITS_CARD, seat, a=card, to=1 << seat)


def open_attack(s: State, r: Rules, seat: int) -> bool:
    """Start a player's turn to attack. Returns whether they have been asked anything."""
    if r.bluffing:
        return show(s, seat)
    bl.prompt(s, seat, d.ATTACK)
    return bool(s.hand_size[seat] > 0)


def show(s: State, seat: int) -> bool:
    """Turn a committed card face up. A soldier or a monk must attack."""
    if not s.laid >> seat & 1:
        return False
    card = s.committed[seat]
    bl.emit(s, d.SHOWS, seat, a=card)
    if card in (SOLDIER, MONK):
        clear_commitment(s, seat)
        send(s, seat, card)
        return True
    s.face_up[seat] = card
    s.known[seat, card] = max(s.known[seat, card], 1)
    return False


@d.ATTACK.options
def list_attacks(s: State, r: Rules) -> None:
    bl.allow(s, d.PASS)
    bl.allow(s, bl.act(d.ATTACK_WITH, SOLDIER), s.hand[s.seat, SOLDIER] > 0)
    bl.allow(s, bl.act(d.ATTACK_WITH, MONK), s.hand[s.seat, MONK] > 0)


def send(s: State, seat: int, card: int) -> None:
    discard(s, seat, card)
    s.attacker, s.weapon = seat, card
    bl.tally(s, d.ATTACKS_MADE)
    bl.prompt(s, seat, d.TARGET)


@d.TARGET.options
@d.SWAP.options
def list_others(s: State, r: Rules) -> None:
    for seat in range(s.players):
        bl.allow(s, seat, (seat != s.seat) & is_in(s, seat))


def strike(s: State, r: Rules, target: int) -> bool:
    """Carry out the attack. Returns whether the target has been asked to block."""
    bl.emit(s, d.ATTACKS_WITH, s.attacker, target, a=s.weapon)
    if s.weapon == MONK:
        convert(s, r, target)
    elif r.wall_optional:
        bl.prompt(s, target, d.BLOCK)  # even without a wall, so that being asked gives nothing away
        return True
    else:
        walled = has_wall(s, r, target)
        s.unwalled |= int(not walled and not r.bluffing) << target
        meet_soldier(s, r, target, walled)
    return False


def has_wall(s: State, r: Rules, seat: int) -> bool:
    """Whether a player could stop a soldier now."""
    if r.bluffing:
        return bool(s.committed[seat] == WALL)
    return bool(s.hand[seat, WALL] > 0)


@d.BLOCK.options
def list_blocks(s: State, r: Rules) -> None:
    bl.allow(s, d.KEEP_WALL)
    bl.allow(s, d.USE_WALL, has_wall(s, r, s.seat))


def meet_soldier(s: State, r: Rules, target: int, walled: bool) -> None:
    bl.tally(s, d.BLOCKED, int(walled))
    if walled:
        discard(s, target, WALL)
        clear_commitment(s, target)
        bl.emit(s, d.BLOCKS, target, s.attacker)
    else:
        s.score[target] -= 1
        bl.tally(s, d.KILLED)
        bl.emit(s, d.KILLS, s.attacker, target, a=s.score[target])
        if not is_in(s, target):
            go_out(s, r, target)


def convert(s: State, r: Rules, target: int) -> None:
    s.score[target] -= 1
    s.score[s.attacker] += 1
    s.monks_played[s.attacker] += 1
    bl.tally(s, d.CONVERTED)
    bl.emit(s, d.CONVERTS, s.attacker, target, a=s.score[s.attacker], b=s.score[target])
    if not is_in(s, target):
        go_out(s, r, target)
