"""What resources and buildings are worth to a player just now, counted in food."""

import balance as bl
from balance.games.wasteland import Rules, State, labour, land, pieces, production, tables as t
from balance.games.wasteland.maps import SIDE
from balance.games.wasteland.rules import Payment, Shortage
from balance.games.wasteland.state import BASE, EVENT_DECK, HORDE, PARTY, PLAYER_DECK

from .mind import First, Mind

URGENT, SPARE = 6.0, 0.15
HAND = 3.0  # about what a survivor gathers in a turn
WORKSHOP_SUPPLIES = 15  # survivors whose tools and weapons one workshop can make
INSISTENT = 4.0  # the benefit of a building that it is told to put up first
HORIZON = 8  # the most turns in which a building must repay its cost


def overgrows(me: Mind, v: State, r: Rules) -> bool:
    return bool((r.shortage_deaths == Shortage.ONE or me.reckless) and v.survivors[me.seat] >= me.overgrow_from)


def to_keep(me: Mind, v: State, good: int, mouths: int) -> int:
    """The water or food to have in stock, for so many survivors."""
    return max(0, int(me.reserve * (mouths - me.income[good]) + 0.99))


def survey(me: Mind, v: State, r: Rules) -> None:
    """Find which buildings have a site, and the best harvest of those that gather."""
    for kind in range(BASE):
        me.best_harvest[kind] = -1
    rows = int(v.reach_rows[me.seat])
    while rows:
        row, rows = bl.lowest_bit(rows), rows & rows - 1
        for kind in range(t.FARM):
            if me.best_harvest[kind] < 0 and land.sites(v, r, me.seat, kind, row):
                me.best_harvest[kind] = 0
        survey_harvests(me, v, r, row)


def survey_harvests(me: Mind, v: State, r: Rules, row: int) -> None:
    columns = 0
    for kind in range(t.FARM, BASE):
        me.sites[kind] = land.sites(v, r, me.seat, kind, row)
        columns |= me.sites[kind]
    while columns:
        column = bl.lowest_bit(columns)
        columns &= columns - 1
        harvests = production.harvests(v, r, row * SIDE + column)
        for kind in range(t.FARM, BASE):
            if me.sites[kind] >> column & 1:
                me.best_harvest[kind] = max(me.best_harvest[kind], production.part(harvests, kind))


def count_income(me: Mind, v: State, r: Rules) -> None:
    for good in range(2):
        me.income[good] = 0
        if v.seen_by[EVENT_DECK] >> me.seat & 1:
            me.income[good] = r.event_cards[v.top_card[EVENT_DECK], t.GIVES_WATER + good]
    for piece in range(v.slots[me.seat]):
        kind = v.kind[me.seat, piece]
        if kind < BASE:
            shifts = int(v.crew[me.seat, piece]) * pieces.usable(v, me.seat, piece)
            shifts = shifts if r.buildings[kind, t.WORKERS] else 1
            me.income[t.WATER] += shifts * r.buildings[kind, t.WATER]
            me.income[t.FOOD] += shifts * r.buildings[kind, t.FOOD]
            if shifts and t.FARM <= kind <= t.HUNTER_CAMP:
                me.income[t.FOOD] += shifts * production.harvest(v, r, kind, v.tile[me.seat, piece])


def lasting_worth(me: Mind, v: State, r: Rules, good: int) -> float:
    """What a steady supply of a resource is worth."""
    mouths, stock = v.survivors[me.seat], v.stock[me.seat, good]
    if good == t.WATER:
        wanted = min(mouths + 4, me.most_survivors + 5)
        drying = stock + HORIZON * (me.income[good] - wanted) < 0
        return 2.0 if drying and not overgrows(me, v, r) else 0.0
    if good == t.FOOD:
        return 1.0 if stock < 5 * mouths else SPARE
    scarce = 2.0 if good >= t.WEAPONS else 1.0  # no tile yields these
    return scarce * (0.4 * me.building + me.buying) if stock < 10 else SPARE


def turn_gain(me: Mind, v: State, r: Rules, kind: int) -> float:
    """What one more building would bring each turn, beyond what its workers could gather."""
    gain, goods = 0.0, int(r.makes[kind])
    while goods:
        good, goods = bl.lowest_bit(goods), goods & goods - 1
        made = r.buildings[kind, good] + (me.best_harvest[kind] if good == t.HARVEST[kind][0] else 0)
        gain += made * me.lasting[good]
    gain *= 0.5 if kind == t.WORKSHOP else 1.0
    workers = r.buildings[kind, t.WORKERS]
    if workers:
        hand = HAND * (me.lasting[t.FOOD] if kind < t.FARM else 1.0)
        gain = max(0.0, gain - hand) * min(workers, v.survivors[me.seat] // 3)
        if v.owned[me.seat, kind] and kind != t.WATCHTOWER:  # information is what holds back buying
            gain /= 1 + v.owned[me.seat, kind]
    if kind == t.WORKSHOP and v.owned[me.seat, kind] > v.survivors[me.seat] // WORKSHOP_SUPPLIES:
        return 0.0
    if kind == t.RADIO and v.survivors[me.seat] < me.most_survivors:
        gain += r.food_per_recruit * (0.5 + v.survivors[me.seat] / 10)
    if kind == t.WATCHTOWER and v.owned[me.seat, kind] == 0:
        for owner in range(len(v.owned)):
            gain += HAND if owner != me.seat and v.owned[owner, PARTY] + v.owned[owner, HORDE] else 0.0
    return gain


def plan(me: Mind, v: State, r: Rules) -> None:
    """Rate each building, and pick one to save for."""
    seat = me.seat
    ground = 1 + v.owned[seat, BASE] + 64 * (v.unlaid // 16)
    for kind in range(t.FARM, BASE):
        ground += 4096 * v.owned[seat, kind]
    if me.surveyed != ground:
        me.surveyed = ground
        survey(me, v, r)
    turns = min(HORIZON, r.max_rounds - v.round, v.cards_left[PLAYER_DECK] // v.players)
    turns = min(turns, 1 + (r.points_to_win - v.score[seat]) * r.survivors_per_point // 5)
    turns = 0 if v.final_round else turns
    for good in range(t.GOODS):
        me.lasting[good] = lasting_worth(me, v, r, good)
    for kind in range(BASE):
        me.benefit[kind] = 0.0
    first = int(me.first)
    if first != First.ANY and me.best_harvest[first] >= 0 and not v.owned[seat, first]:
        me.project, me.benefit[first] = first, INSISTENT
        return
    best = 1.0
    for kind in range(BASE if v.survivors[seat] >= me.build_from else 0):
        gain = turn_gain(me, v, r, kind) if me.best_harvest[kind] >= 0 else 0.0
        if gain > 0:
            total = missing = 0
            for good in range(t.GOODS):
                price = r.buildings[kind, t.COST + good]
                total += price
                missing += max(0, price - v.stock[seat, good]) * (8 if good >= t.WEAPONS else 1)
            cost = 3 * HAND + 0.5 * total
            me.benefit[kind] = me.building * gain * turns / cost
            if missing and me.benefit[kind] * cost / (cost + missing) > best:
                me.project, best = kind, me.benefit[kind] * cost / (cost + missing)


def value_savings(me: Mind, v: State, r: Rules) -> None:
    """Start `worth` from what each resource brings towards its project, and towards a point."""
    seat, project, buying = me.seat, max(me.project, 0), me.buying
    saving = 1.0 + 0.25 * min(me.benefit[project], 4.0) if me.project >= 0 else 0.0
    towards_all = buying if r.point_payment == Payment.ALL else 0.0
    for good in range(t.GOODS):
        stock = v.stock[seat, good]
        worth = SPARE + (saving if stock < r.buildings[project, t.COST + good] else 0.0)
        me.worth[good] = worth + (towards_all if stock < r.price[good] else 0.0)
    if r.point_payment == Payment.ANY:
        for good in range(t.GOODS):
            me.worth[good] += buying * (4 / r.price[good])


def review(me: Mind, v: State, r: Rules) -> None:
    """Bring its plans up to date, once a turn or after a change in its buildings."""
    moment = v.round * 64 + v.slots[me.seat]
    if me.planned != moment:
        me.planned, me.project = moment, -1
        count_income(me, v, r)
        if me.building > 0:
            plan(me, v, r)


def appraise(me: Mind, v: State, r: Rules) -> None:
    """Bring `worth` up to date."""
    seat, mouths = me.seat, v.survivors[me.seat]
    value_savings(me, v, r)
    me.worth[t.MEDICINE] += 1.0 if 2 * v.stock[seat, t.MEDICINE] < mouths else 0.0
    me.worth[t.WEAPONS] += 2 * me.raiding if v.stock[seat, t.WEAPONS] < me.raiding * mouths else 0.0
    me.worth[t.FOOD] += 1.2 if mouths < me.most_survivors and v.stock[seat, t.FOOD] < 4 * mouths + 12 else 0.0
    if not overgrows(me, v, r):
        me.worth[t.WATER] += 1.0 if v.stock[seat, t.WATER] < 3 * (mouths - me.income[t.WATER]) else 0.0
        for good in range(2):
            if v.stock[seat, good] < to_keep(me, v, good, mouths):
                me.worth[good] = URGENT


def hands_lost(r: Rules, kind: int, workers: int) -> int:
    """The gatherers that it gives up to work a building: a whole crew, if the work takes an activity."""
    return max(workers, r.survivors_per_activity) if labour.takes_activity(r, kind) else workers


def takes_last_activity(me: Mind, v: State, r: Rules, kind: int) -> bool:
    """Whether working a building would leave it no way to fetch water or look for survivors this round."""
    return labour.takes_activity(r, kind) and me.seat >= v.mover and labour.activities_left(v, r, me.seat) <= 1


def shift_worth(me: Mind, v: State, r: Rules, kind: int, tile: int, arming: int) -> float:
    """What one worker's turn at a building is worth."""
    worth = 0.0
    unmade = -1 if kind != t.WORKSHOP else t.TOOLS if arming else t.WEAPONS
    goods = int(r.makes[kind])
    while goods:
        good, goods = bl.lowest_bit(goods), goods & goods - 1
        worth += r.buildings[kind, good] * me.worth[good] * (good != unmade)
    if kind >= t.FARM:
        worth += production.harvest(v, r, kind, tile) * me.worth[t.HARVEST[kind][0]]
    for good in range(t.ROCK, t.WOOD + 1):
        used = r.buildings[kind, t.USES_ROCK + good - t.ROCK]
        worth = worth - used * me.worth[good] if v.stock[me.seat, good] >= used else 0.0
    return worth
