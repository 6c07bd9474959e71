"""A turn: restock or attack, the target's defence, and the end of the game."""

import balance as bl

from . import declarations as d
from .rules import ACE, RANKS, Goal, Rules, stoppers
from .state import NOBODY, State


def ranks_held(s: State, seat: int, count: int) -> int:
    """The mask of the ranks of which a hand has at least `count`."""
    ranks = 0
    for rank in range(RANKS):
        ranks |= int(s.hand[seat, rank] >= count) << rank
    return ranks


def start_turn(s: State, seat: int) -> None:
    s.attacker = seat
    s.length += 1
    s.round += int(seat == 0)
    bl.prompt(s, seat, d.PLAY)


@d.PLAY.options
def list_plays(s: State, r: Rules) -> None:
    seat = s.seat
    bl.allow(s, d.DRAW, s.deck_size > 0)
    ranks = ranks_held(s, seat, 1)
    while ranks:
        rank = bl.lowest_bit(ranks)
        ranks &= ranks - 1
        held = s.hand[seat, rank]
        bl.allow(s, bl.act(d.LAUNCH, rank, 1))
        bl.allow(s, bl.act(d.LAUNCH, rank, 2), held > 1)
        for count in range(3, held + 1):
            bl.allow(s, bl.act(d.LAUNCH, rank, count))


@d.PLAY.play
def draw_or_launch(s: State, r: Rules, action: int) -> None:
    seat = s.seat
    if action == d.DRAW:
        rank = bl.draw(s, d.DECK, s.deck, s.deck_size)
        s.deck_size -= 1
        s.hand[seat, rank] += 1
        s.hand_size[seat] += 1
        bl.emit(s, d.DRAWS, seat, a=rank, to=1 << seat)
        end_turn(s, r)
    else:
        s.rank, s.missiles = bl.arg(action, 0), bl.arg(action, 1)
        lay_down(s, seat, s.rank, s.missiles)
        bl.prompt(s, seat, d.TARGET)


def lay_down(s: State, seat: int, rank: int, count: int) -> None:
    s.hand[seat, rank] -= count
    s.hand_size[seat] -= count
    s.unplayed[rank] -= count


@d.TARGET.options
def list_targets(s: State, r: Rules) -> None:
    for seat in range(s.players):
        bl.allow(s, seat, seat != s.seat)


@d.TARGET.play
def aim(s: State, r: Rules, victim: int) -> None:
    if s.victim == NOBODY:
        bl.mark(s, d.FIRST_STRIKE, s.seat, 0)
        bl.mark(s, d.FIRST_STRIKE, victim, 1)
    s.victim = victim
    bl.emit(s, d.LAUNCHES, s.seat, victim, a=s.rank, b=s.missiles)
    bl.prompt(s, victim, d.DEFEND)


@d.DEFEND.options
def list_defences(s: State, r: Rules) -> None:
    bl.allow(s, d.BLEED)
    ranks = ranks_held(s, s.seat, s.missiles) & stoppers(r, s.rank)
    while ranks:
        bl.allow(s, bl.act(d.DEFEND_WITH, bl.lowest_bit(ranks)))
        ranks &= ranks - 1


@d.DEFEND.play
def bleed_or_defend(s: State, r: Rules, action: int) -> None:
    landed = int(action == d.BLEED)
    if landed:
        s.casualties[s.seat] += s.missiles
        s.score[s.attacker if r.goal == Goal.MOST_DAMAGE else s.seat] += s.missiles
        bl.emit(s, d.BLEEDS, s.seat, s.attacker, a=s.missiles, b=s.casualties[s.seat])
        if not s.led:
            mark_first_leader(s, r)
    else:
        rank = bl.arg(action, 0)
        lay_down(s, s.seat, rank, s.missiles)
        s.discarded += 2 * s.missiles
        bl.tally(s, d.ACES_DEFENDING, s.missiles * (rank == ACE))
        bl.emit(s, d.DEFENDS, s.seat, s.attacker, a=rank, b=s.missiles)
    tally_attack(s, landed)
    s.missiles = 0
    end_turn(s, r)


def mark_first_leader(s: State, r: Rules) -> None:
    leader, alone = 0, True
    for seat in range(1, s.players):
        lead = standing(s, r, seat) - standing(s, r, leader)
        if lead >= 0:
            leader, alone = seat, lead > 0
    if alone:
        s.led = 1
        bl.mark(s, d.FIRST_LEAD, leader, 0)


def tally_attack(s: State, landed: int) -> None:
    bl.tally(s, d.ATTACKS)
    bl.tally(s, d.SET_SIZE, s.missiles)
    bl.tally(s, d.STOPPED, 1 - landed)
    bl.tally(s, d.LANDED[0] + s.rank, landed)
    bl.tally(s, d.ACES_LAUNCHED, s.missiles * (s.rank == ACE))


def end_turn(s: State, r: Rules) -> None:
    if s.deck_size == 0:
        for seat in range(s.players):
            if s.hand_size[seat] == 0:
                bl.emit(s, d.RUNS_OUT, seat)
                count_the_dead(s, r)
                return
    start_turn(s, s.attacker + 1 if s.attacker + 1 < s.players else 0)


def count_the_dead(s: State, r: Rules) -> None:
    bl.finish_by_score(s, lowest=r.goal == Goal.FEWEST_CASUALTIES)
    winners = 0
    for seat in range(s.players):
        winners += int(s.share[seat] > 0)
        bl.tally(s, d.CASUALTIES, s.casualties[seat])
        bl.mark(s, d.LAST_HAND, seat, int(s.hand_size[seat] > 0))
    bl.tally(s, d.SHARED_WINS, int(winners > 1))


@d.game.standing
def standing(s: State, r: Rules, seat: int) -> int:
    """The score, signed so that higher is better."""
    score: int = s.score[seat]
    return score if r.goal == Goal.MOST_DAMAGE else -score
