"""What resources and buildings are worth to a player just now, counted in food."""

from balance.games.wasteland import Rules, State, land, pieces, production, tables as t
from balance.games.wasteland.maps import SIDE
from balance.games.wasteland.rules import Payment, Shortage
from balance.games.wasteland.state import BASE, EVENT_DECK, HORDE, PARTY, PLAYER_DECK

from .mind import Mind

URGENT, SPARE = 6.0, 0.15
HAND = 3.0  # about what a survivor gathers in a turn
WORKSHOP_SUPPLIES = 15  # survivors whose tools and weapons one workshop can make
HORIZON = 8  # the most turns in which a building must repay its cost


def overgrows(me: Mind, v: State, r: Rules) -> bool:
    return bool((r.shortage_deaths == Shortage.ONE or me.reckless) and v.survivors[me.seat] >= me.overgrow_from)


def to_keep(me: Mind, v: State, good: int, mouths: int) -> int:
    """The water or food to have in stock, for so many survivors."""
    return max(0, int(me.reserve * (mouths - me.income[good]) + 0.99))


def survey(me: Mind, v: State, r: Rules) -> None:
    """Find which buildings have a site, and the best harvest of those that gather."""
    for kind in range(BASE):
        best = -1
        for row in range(SIDE):
            columns = land.sites(v, r, me.seat, kind, row) if best < 0 or kind >= t.FARM else 0
            while columns:
                tile = row * SIDE + land.first_column(columns)
                best = max(best, production.harvest(v, r, kind, tile) if kind >= t.FARM else 0)
                columns &= columns - 1
        me.best_harvest[kind] = best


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
    gain = 0.0
    for good in range(t.GOODS):
        made = r.buildings[kind, good] + (me.best_harvest[kind] if good == t.HARVEST[kind][0] else 0)
        if made:
            gain += made * lasting_worth(me, v, r, good) * (0.5 if kind == t.WORKSHOP else 1.0)
    workers = r.buildings[kind, t.WORKERS]
    if workers:
        hand = HAND * (lasting_worth(me, v, r, t.FOOD) if kind < t.FARM else 1.0)
        gain = max(0.0, gain - hand) * min(workers, v.survivors[me.seat] // 3)
        gain /= 1 if kind == t.WATCHTOWER else 1 + v.owned[me.seat, kind]  # information is what holds back buying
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
    best = 1.0
    for kind in range(BASE):
        me.benefit[kind] = 0.0
        gain = turn_gain(me, v, r, kind) if me.best_harvest[kind] >= 0 else 0.0
        if gain > 0:
            cost, missing = 3 * HAND, 0.0
            for good in range(t.GOODS):
                price = r.buildings[kind, t.COST + good]
                cost += 0.5 * price
                missing += max(0, price - v.stock[seat, good]) * (8.0 if good >= t.WEAPONS else 1.0)
            me.benefit[kind] = me.building * gain * turns / cost
            if missing and me.benefit[kind] * cost / (cost + missing) > best:
                me.project, best = kind, me.benefit[kind] * cost / (cost + missing)


def appraise(me: Mind, v: State, r: Rules) -> None:
    """Bring `worth` up to date, and once a turn or after a change in its buildings, its plans too."""
    seat, mouths = me.seat, v.survivors[me.seat]
    moment = v.round * 64 + v.slots[seat]
    if me.planned != moment:
        me.planned, me.project = moment, -1
        count_income(me, v, r)
        if me.building > 0:
            plan(me, v, r)
    for good in range(t.GOODS):
        stock, worth = v.stock[seat, good], SPARE
        if me.project >= 0 and stock < r.buildings[me.project, t.COST + good]:
            worth += 1.0 + 0.25 * min(me.benefit[me.project], 4.0)
        if stock < r.price[good] or r.point_payment == Payment.ANY:
            worth += me.buying * (1.0 if r.point_payment == Payment.ALL else 4 / r.price[good])
        me.worth[good] = worth
    me.worth[t.MEDICINE] += 1.0 if 2 * v.stock[seat, t.MEDICINE] < mouths else 0.0
    me.worth[t.WEAPONS] += 2 * me.raiding if v.stock[seat, t.WEAPONS] < me.raiding * mouths else 0.0
    me.worth[t.FOOD] += 1.2 if mouths < me.most_survivors and v.stock[seat, t.FOOD] < 4 * mouths + 12 else 0.0
    if not overgrows(me, v, r):
        me.worth[t.WATER] += 1.0 if v.stock[seat, t.WATER] < 3 * (mouths - me.income[t.WATER]) else 0.0
        for good in range(2):
            if v.stock[seat, good] < to_keep(me, v, good, mouths):
                me.worth[good] = URGENT


def shift_worth(me: Mind, v: State, r: Rules, kind: int, tile: int, arming: int) -> float:
    """What one worker's turn at a building is worth."""
    worth = 0.0
    unmade = -1 if kind != t.WORKSHOP else t.TOOLS if arming else t.WEAPONS
    for good in range(t.GOODS):
        worth += r.buildings[kind, good] * me.worth[good] * (good != unmade)
    if kind >= t.FARM:
        worth += production.harvest(v, r, kind, tile) * me.worth[t.HARVEST[kind][0]]
    for good in range(t.ROCK, t.WOOD + 1):
        used = r.buildings[kind, t.USES_ROCK + good - t.ROCK]
        worth = worth - used * me.worth[good] if v.stock[me.seat, good] >= used else 0.0
    return worth
