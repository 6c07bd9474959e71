"""What each announcement and each play is worth to a bot, roughly in progress."""

import balance as bl
from balance.games import saratoga_sabotage as ss
from balance.games.saratoga_sabotage import NOBODY, Play, Rules, State

from .reading import ambush_risk, exposure, menace, prospect, raiders, sabotage_risk, trusts, will_raid, would_convoy
from .style import Style

HONOUR = 1000.0  # keeping a pact outweighs anything else
NEVER = -1000.0
PLENTY = 8  # supplies, beyond which it stops counting


def supply_worth(me: Style, rules: Rules, held: int) -> float:
    """What one more supply is worth to a bot that holds so many."""
    use = max(me.sociability * (rules.convoy_gain - rules.head_west_gain), me.sabotage, me.raid, 0.3 * me.alarm)
    worth = 0.8 * min(use, 1.0)
    for _ in range(min(held, PLENTY)):
        worth *= me.thrift
    return worth


def move_worth(me: Style, view: State, rules: Rules) -> float:
    """What heading west now is worth. In turn 1 the Move card can as well wait, and may yet find a convoy."""
    worth = float(rules.head_west_gain)
    if view.turn == 2 or not rules.card_lockout:
        return worth * (3 if view.score[me.seat] + worth >= rules.goal else 1)
    for other in range(view.players):
        free = other != me.seat and not ss.in_convoy_pact(view, other)
        willing = view.offered[other] != NOBODY or view.convoys[other] > 0
        if rules.talk and free and willing and rules.convoy_gain > worth and would_convoy(me, view, rules, other):
            return 0.0
    return 0.25 * worth


def attack_worth(me: Style, view: State, rules: Rules, other: int, is_raid: bool) -> float:
    damage = min(rules.raid_damage if is_raid else rules.sabotage_damage, view.score[other])
    worth = menace(me, view, rules, other, me.raid if is_raid else me.sabotage)
    lands = exposure(me, view, other, is_raid and rules.talk != 0)
    return float(damage * worth * lands)


def offer_worth(me: Style, view: State, rules: Rules, other: int) -> float:
    """Answering an offer is best, then asking a seat that is still to speak: an old partner, or one behind."""
    answers = view.offered[other] == me.seat
    if not would_convoy(me, view, rules, other) or (ss.has_spoken(view, other) and not answers):
        return NEVER
    worth = me.sociability * rules.convoy_gain
    for rival in range(view.players):
        if view.offered[rival] == other:
            worth *= 0.5
    liking = 0.1 * (view.courted[me.seat] == other and view.jilted[me.seat] == 0)
    liking += 0.03 * (view.score[me.seat] - view.score[other]) / rules.goal
    return float(worth * ((1.0 if answers else 0.8) + liking))


def call_worth(me: Style, view: State, rules: Rules, target: int) -> float:
    """A call needs a second raider: one who has called already, or one who still can."""
    helpers = 0
    for other in range(view.players):
        if other != me.seat and other != target and not ss.has_spoken(view, other):
            helpers += int(ss.can_play(view, other, Play.RAID, target) and trusts(me, view, other))
    joins = raiders(me, view, target) > 0
    if not ss.can_play(view, me.seat, Play.RAID, target) or not (joins or helpers):
        return NEVER
    worth = 2 * attack_worth(me, view, rules, target, True) - supply_worth(me, rules, view.supplies[me.seat] - 1)
    if view.turn == 1 and rules.card_lockout:
        worth *= me.haste  # raiders who convoy last can be raided back, with no defence
    return worth if joins else 0.8 * worth


def announcement_worth(me: Style, view: State, rules: Rules, action: int) -> float:
    if bl.kind(action) == ss.OFFER_CONVOY:
        return offer_worth(me, view, rules, bl.arg(action))
    if bl.kind(action) == ss.CALL_RAID:
        return call_worth(me, view, rules, bl.arg(action))
    if raiders(me, view, me.seat) > 1 and ss.can_play(view, me.seat, Play.BLOCK_RAID):
        return 2 * rules.raid_damage * me.caution  # stay free to block
    moves = view.turn == 2 and ss.can_play(view, me.seat, Play.HEAD_WEST)
    return 0.1 + 0.6 * rules.head_west_gain * (moves or not rules.card_lockout)


def defence_worth(me: Style, view: State, rules: Rules, action: int) -> float:
    """The damage that a defence should save and the supplies it should take, less the risk of standing idle."""
    party = raiders(me, view, me.seat)
    party = party if party > 1 else 0
    ambush = ambush_risk(me, view, rules)
    bullets, quiet = 0.0, 0.0 if party else 1 - ambush
    for other in range(view.players):
        if other != me.seat:
            risk = sabotage_risk(me, view, rules, other)
            bullets += risk
            quiet *= 1 - risk
    at_stake, loot = view.score[me.seat], supply_worth(me, rules, view.supplies[me.seat])
    raid = min((min(me.caution, 1.0) * party + 2 * ambush) * rules.raid_damage, at_stake)
    sabotage = min(bullets * rules.sabotage_damage, at_stake)
    if bl.kind(action) == ss.REFLECT:
        other = bl.arg(action)
        worth = sabotage_risk(me, view, rules, other) * (1.3 * rules.sabotage_damage + loot)
        if party and will_raid(me, view, other, me.seat):
            worth += 1.3 * raid / party + loot
        return float(worth - quiet * min(rules.reflect_idle_penalty, at_stake))
    if action == ss.BLOCK_RAID:
        worth = raid + party * loot
    elif action == ss.BLOCK_BULLETS:
        worth = sabotage + bullets * loot
    else:
        covers = rules.circle_scope == ss.Scope.ROUND and view.turn == 2 and not view.circled[me.seat]
        worth = 0.5 * (raid + sabotage + view.first_loss[me.seat] * covers) + 0.5 * (1 - quiet)
    return float(worth - quiet * min(rules.idle_defence_penalty, at_stake))


def raid_worth(me: Style, view: State, rules: Rules, target: int) -> float:
    """A raid is for a pact or, with no talk, for a player whom everyone can see is about to win."""
    if view.called[me.seat] == target and ss.in_raid_pact(view, me.seat):
        return HONOUR
    if rules.talk or prospect(view, rules, target) < rules.goal:
        return -0.5
    return 0.6 * attack_worth(me, view, rules, target, True) - supply_worth(me, rules, view.supplies[me.seat] - 1)


def will_betray(me: Style, view: State, rules: Rules, partner: int) -> bool:
    """Whether this is the moment. It betrays once a game, since a table that never stops would never arrive."""
    ready = partner != NOBODY and me.betray_within > 0 and not me.has_betrayed
    return ready and bool(rules.goal - view.score[partner] <= me.betray_within)


def play_worth(me: Style, view: State, rules: Rules, action: int, partner: int, betrays: bool) -> float:
    """`partner` is the seat that it expects a convoy from, or NOBODY. If it `betrays`, it won't return that convoy."""
    kind, other, held = bl.kind(action), bl.arg(action), view.supplies[me.seat]
    if kind == ss.CONVOY:
        return HONOUR if other == partner and not betrays else NEVER
    if kind == ss.HEAD_WEST:
        return move_worth(me, view, rules)
    if kind == ss.RAID:
        return raid_worth(me, view, rules, other)
    if kind == ss.SABOTAGE:
        if betrays and other == partner and view.turn == 1:
            return HONOUR
        return attack_worth(me, view, rules, other, False) - supply_worth(me, rules, held - 1)
    if kind == ss.GET_SUPPLIES:
        worth = rules.supply_gain * supply_worth(me, rules, held)
    else:
        worth = defence_worth(me, view, rules, action)
    if (kind == ss.GET_SUPPLIES or kind == ss.CIRCLE_WAGONS) and view.turn == 1 and rules.card_lockout:
        worth -= 0.75 * rules.head_west_gain  # the Self card, without which it can't head west in turn 2
    return worth
