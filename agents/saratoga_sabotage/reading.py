"""Reading the table: who can be trusted, who is about to win, and who may attack."""

import balance as bl
from balance.games import saratoga_sabotage as ss
from balance.games.saratoga_sabotage import NOBODY, Play, Rules, State

from .style import Refusal, Style

PATIENCE = 2  # convoys in a row that it will play unanswered, when there is no talk
COURTING_ROUNDS = 3  # after these, a first unannounced convoy has too few rounds left to repay the risk


def trusts(me: Style, view: State, other: int) -> bool:
    return bool(view.kept[other] >= me.trust * (view.kept[other] + view.broken[other]))


def crowns(view: State, rules: Rules, seat: int, other: int) -> bool:
    """Whether a seat's convoy would carry a player who is ahead of it to the goal."""
    return bool(view.score[other] > view.score[seat] and view.score[other] + rules.convoy_gain >= rules.goal)


def would_convoy(me: Style, view: State, rules: Rules, other: int) -> bool:
    """Whether a convoy with a seat is possible now, and welcome."""
    able = ss.can_play(view, me.seat, Play.CONVOY, other) and ss.can_play(view, other, Play.CONVOY, me.seat)
    pays = me.sociability > 0 and rules.convoy_gain >= max(1, rules.head_west_gain)
    refuses = me.refuses == Refusal.ALWAYS or (me.refuses == Refusal.WITHOUT_TALK and not rules.talk)
    return able and pays and trusts(me, view, other) and not (refuses and crowns(view, rules, me.seat, other))


def tacit_partner(me: Style, view: State, rules: Rules) -> int:
    """With no talk, the seat to try a convoy with: its partner, a suitor, its own last choice, or a stranger."""
    if view.turn == 2 and rules.card_lockout:
        return NOBODY
    courts = view.courted[me.seat] == NOBODY and view.round <= COURTING_ROUNDS and bl.roll(me, 2) == 0
    best, most = NOBODY, 0.0
    for other in range(view.players):
        if other == me.seat or not would_convoy(me, view, rules, other):
            continue
        suitor = view.courted[other] == me.seat and view.jilted[other] < PATIENCE
        chosen = view.courted[me.seat] == other and view.jilted[me.seat] < PATIENCE
        taken = view.courted[other] != NOBODY and view.jilted[other] == 0 and not suitor
        claim = 4 * int(suitor) + 2 * int(chosen) + int(courts)
        if claim and not taken:
            rank = claim + bl.uniform(me)
            if rank > most:
                best, most = other, rank
    return best


def prospect(view: State, rules: Rules, seat: int) -> int:
    """The progress that a seat can expect at the end of the round, if nobody attacks it."""
    progress: int = view.score[seat]
    if view.locked[seat] & ss.MOVE_CARD:
        return progress
    return progress + (rules.convoy_gain if ss.in_convoy_pact(view, seat) else rules.head_west_gain)


def best_prospect(view: State, rules: Rules, but: int) -> int:
    best = 0
    for seat in range(view.players):
        if seat != but:
            best = max(best, prospect(view, rules, seat))
    return best


def limelight(view: State, rules: Rules, seat: int, attacker: int) -> float:
    """The chance that an attacker who picks among its chief rivals picks this seat."""
    best, leaders = best_prospect(view, rules, attacker), 0
    for other in range(view.players):
        leaders += int(other != attacker and prospect(view, rules, other) == best)
    return 1 / leaders if prospect(view, rules, seat) == best else 0.0


def menace(me: Style, view: State, rules: Rules, other: int, appetite: float) -> float:
    """What a point of damage to a seat is worth."""
    theirs, mine = prospect(view, rules, other), prospect(view, rules, me.seat)
    if theirs >= rules.goal and theirs >= mine:
        return appetite + me.alarm
    chief = theirs == best_prospect(view, rules, me.seat)
    return appetite * (1.0 if chief else 0.3) * (1.0 if theirs >= mine - 1 else 0.5)


def exposure(me: Style, view: State, other: int, announced: bool) -> float:
    """The chance that an attack on a seat lands. A raid that was called is easy to block."""
    if not me.reads_cards:
        return 0.7
    if view.locked[other] & ss.DEFEND_CARD or ss.in_convoy_pact(view, other) or ss.in_raid_pact(view, other):
        return 1.0
    if announced:
        return 0.5 if view.locked[other] & ss.RAID_CARD else 0.1
    return 0.6


def sabotage_risk(me: Style, view: State, rules: Rules, other: int) -> float:
    """The chance that a seat sabotages it this turn, from that seat's habits and from who leads."""
    if view.supplies[other] == 0:
        return 0.0
    winning = prospect(view, rules, me.seat) >= rules.goal
    habit: float = (view.sabotages[other] + (3.0 if winning else 0.3)) / (2 * view.round + 1)
    risk = min(habit, 0.7) * max(limelight(view, rules, me.seat, other), 0.1)
    if ss.in_convoy_pact(view, other) or ss.in_raid_pact(view, other):
        risk *= 0.1
    if me.reads_cards and view.turn == 2 and rules.card_lockout:
        risk *= 1.5 if ss.can_play(view, other, Play.SABOTAGE, me.seat) else 0.0
    return min(0.95, risk * me.caution)


def ambush_risk(me: Style, view: State, rules: Rules) -> float:
    """The chance of a raid that nobody called. It fears one only with no talk, at the goal, and ever less."""
    if rules.talk or prospect(view, rules, me.seat) < rules.goal:
        return 0.0
    return min(0.9, me.caution * limelight(view, rules, me.seat, NOBODY) * 3 / (4 + view.round))


def will_raid(me: Style, view: State, other: int, target: int) -> bool:
    """Whether a seat has called a raid on a target, and is to be believed."""
    able = not me.reads_cards or ss.can_play(view, other, Play.RAID, target)
    return bool(view.called[other] == target) and able and trusts(me, view, other)


def raiders(me: Style, view: State, target: int) -> int:
    """How many others it expects to raid a target."""
    count = 0
    for other in range(view.players):
        count += int(other != me.seat and will_raid(me, view, other, target))
    return count
