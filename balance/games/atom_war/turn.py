"""A turn: restock or attack, the target's defence, and the end of the game."""

import balance as bl

from . import declarations as d
from .rules import ACE, RANKS, Goal, Rules, stoppers
from .state import NOBODY, State


@d.game.flow(narrate=False)
def play(s: State, r: Rules) -> None:
    while True:
        s.length += 1
        s.round += int(s.attacker == 0)
        take_turn(s, r, s.attacker)
        if s.deck_size == 0:
            for seat in s.seats():
                if s.hand_size[seat] == 0:
                    bl.emit(s, d.RUNS_OUT, seat)
                    count_the_dead(s, r)
        s.attacker = s.attacker + 1 if s.attacker + 1 < s.players else 0


def take_turn(s: State, r: Rules, seat: int) -> None:
    action = s.ask(seat, d.PLAY, [d.DRAW] if s.deck_size else [], sets_held(s, seat))
    if s.deck_size:
        bl.tally(s, d.RESTOCKED, int(action == d.DRAW))
    if action == d.DRAW:
        restock(s, seat)
        return
    s.rank, s.missiles = bl.arg(action, 0), bl.arg(action, 1)
    lay_down(s, seat, s.rank, s.missiles)
    victim = s.ask(seat, d.TARGET, [other for other in s.seats() if other != seat])
    if s.victim == NOBODY:
        bl.mark(s, d.FIRST_STRIKE, seat, 0)
        bl.mark(s, d.FIRST_STRIKE, victim, 1)
    s.victim = victim
    bl.emit(s, d.LAUNCHES, seat, victim, a=s.rank, b=s.missiles)
    defend(s, r, victim)


def sets_held(s: State, seat: int) -> list[int]:
    return [bl.act(d.LAUNCH, rank, count) for rank in range(RANKS) for count in range(1, s.hand[seat, rank] + 1)]


def restock(s: State, seat: int) -> None:
    rank = bl.draw(s, d.DECK, s.deck, s.deck_size)
    s.deck_size -= 1
    s.hand[seat, rank] += 1
    s.hand_size[seat] += 1
    bl.emit(s, d.DRAWS, seat, a=rank, to=1 << seat)


def lay_down(s: State, seat: int, rank: int, count: int) -> None:
    s.hand[seat, rank] -= count
    s.hand_size[seat] -= count
    s.unplayed[rank] -= count


def defend(s: State, r: Rules, seat: int) -> None:
    action = s.ask(seat, d.DEFEND, [d.BLEED], defences(s, seat, stoppers(r, s.rank)))
    if action == d.BLEED:
        s.casualties[seat] += s.missiles
        s.score[s.attacker if r.goal == Goal.MOST_DAMAGE else seat] += s.missiles
        bl.emit(s, d.BLEEDS, seat, s.attacker, a=s.missiles, b=s.casualties[seat])
        if not s.led and sole_leader(s, r) != NOBODY:
            s.led = 1
            bl.mark(s, d.FIRST_LEAD, sole_leader(s, r), 0)
    else:
        rank = bl.arg(action)
        lay_down(s, seat, rank, s.missiles)
        s.discarded += 2 * s.missiles
        bl.tally(s, d.ACES_DEFENDING, s.missiles * (rank == ACE))
        bl.emit(s, d.DEFENDS, seat, s.attacker, a=rank, b=s.missiles)
    tally_attack(s, int(action == d.BLEED))
    s.missiles = 0


def defences(s: State, seat: int, ranks: int) -> list[int]:
    return [
        bl.act(d.DEFEND_WITH, rank) for rank in range(RANKS) if s.hand[seat, rank] >= s.missiles and ranks >> rank & 1
    ]


def sole_leader(s: State, r: Rules) -> int:
    leader = max(s.seats(), key=lambda seat: standing(s, r, seat))
    return leader if sum(s.score[seat] == s.score[leader] for seat in s.seats()) == 1 else NOBODY


def tally_attack(s: State, landed: int) -> None:
    bl.tally(s, d.ATTACKS)
    bl.tally(s, d.SET_SIZE, s.missiles)
    bl.tally(s, d.STOPPED, 1 - landed)
    bl.tally(s, d.LANDED[0] + s.rank, landed)
    bl.tally(s, d.ACES_LAUNCHED, s.missiles * (s.rank == ACE))


def count_the_dead(s: State, r: Rules) -> None:
    for seat in s.seats():
        bl.tally(s, d.CASUALTIES, s.casualties[seat])
        bl.tally(s, d.UNHURT, int(s.casualties[seat] == 0))
        bl.mark(s, d.LAST_HAND, seat, int(s.hand_size[seat] > 0))
    bl.tally(s, d.SHARED_WINS, int(sole_leader(s, r) == NOBODY))
    bl.finish_by_score(s, lowest=r.goal == Goal.FEWEST_CASUALTIES)


@d.game.standing
def standing(s: State, r: Rules, seat: int) -> int:
    """The score, signed so that higher is better."""
    score: int = s.score[seat]
    return score if r.goal == Goal.MOST_DAMAGE else -score
