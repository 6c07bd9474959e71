"""Spending a turn's activities on the economy. Each function returns a legal action, or NONE."""

import balance as bl
from balance.games.wasteland import Rules, State, building, declarations as d, land, pieces, tables as t
from balance.games.wasteland.activities import ALL, MAX_RECRUITS, can_pay
from balance.games.wasteland.gathering import MAX_BATCH
from balance.games.wasteland.rules import Payment
from balance.games.wasteland.state import BASE, PLAYER_DECK

from . import needs
from .mind import Mind

NONE = -1


def use_tools(me: Mind, v: State, r: Rules, legal: bl.Array) -> int:
    """Break tools for whatever is worth clearly more than they are, but keep a building crew's."""
    chosen, best = NONE, 2 * me.worth[t.TOOLS] + 0.5
    for good in range(t.GOODS):
        if me.worth[good] > best and land.tile_yield(v, r, v.last_gathered, good):
            kept = me.tools_kept if me.building > 0 and me.worth[good] < needs.URGENT else 0
            count = min(v.tool_uses, v.stock[me.seat, t.TOOLS] - kept)
            if count > 0 and bl.allowed(legal, bl.act(d.USE_TOOLS, good, count)):
                chosen, best = bl.act(d.USE_TOOLS, good, count), me.worth[good]
    return chosen


def can_spare(me: Mind, v: State, r: Rules, good: int) -> bool:
    left = v.stock[me.seat, good] - r.price[good]
    if good <= t.FOOD:
        return bool(left >= needs.to_keep(me, v, good, v.survivors[me.seat]))
    return bool(r.point_payment == Payment.ALL or me.project < 0 or left >= r.buildings[me.project, t.COST + good])


def can_pause(me: Mind, v: State, r: Rules, kind: int) -> bool:
    """Whether its stock will last until the builders can gather again, or the building gives water."""
    meals, mouths = 1 if building.is_quick(v, r, kind) else 2, v.survivors[me.seat]
    drinks = meals - int(r.buildings[kind, t.WATER] > 0)
    if v.free[t.RIVER] + v.free[t.LAKE] + v.free[t.SWAMP] == 0:
        drinks = 0  # there is none to gather anyway
    fed = v.stock[me.seat, t.FOOD] >= meals * needs.to_keep(me, v, t.FOOD, mouths)
    return bool(fed and v.stock[me.seat, t.WATER] >= drinks * needs.to_keep(me, v, t.WATER, mouths))


def best_building(me: Mind, v: State, r: Rules, legal: bl.Array) -> int:
    chosen, best = NONE, 1.0
    for kind in range(BASE if v.activities and v.hands >= r.survivors_per_activity else 0):
        if me.benefit[kind] > best and building.affords(v, r, me.seat, kind):
            can_wait = v.hands >= 2 * r.survivors_per_activity or can_pause(me, v, r, kind)
            if can_wait and bl.allowed(legal, bl.act(d.BUILD, kind)):
                chosen, best = bl.act(d.BUILD, kind), me.benefit[kind]
    return chosen


def buy_or_build(me: Mind, v: State, r: Rules, legal: bl.Array) -> int:
    """The building that repays most, or else a point that leaves its people fed or ends the game."""
    chosen = best_building(me, v, r, legal)
    if me.buying == 0 or (r.point_payment == Payment.ALL and not can_pay(v, r, ALL)):
        return chosen
    last_turn = v.final_round or v.round == r.max_rounds or v.cards_left[PLAYER_DECK] < v.players
    closing = last_turn or v.score[me.seat] + 1 >= r.points_to_win
    for index in range(len(legal)):
        action = int(legal[index])
        if bl.kind(action) == d.BUY_POINT:
            if closing:
                return action
            first, last = (t.WATER, t.FOOD) if bl.arg(action) == ALL else (bl.arg(action), bl.arg(action))
            if chosen == NONE and can_spare(me, v, r, first) and can_spare(me, v, r, last):
                chosen = action
    return chosen


def room(me: Mind, v: State, r: Rules) -> int:
    """How many more survivors it wants, and has water for."""
    mouths = v.survivors[me.seat]
    wanted = int(me.most_survivors - mouths)
    if needs.overgrows(me, v, r):
        return wanted
    return min(wanted, int(me.income[t.WATER] + v.stock[me.seat, t.WATER] / (me.reserve + 1) - mouths))


def spare_food(me: Mind, v: State, r: Rules, newcomers: int) -> int:
    kept = 0 if needs.overgrows(me, v, r) else needs.to_keep(me, v, t.FOOD, v.survivors[me.seat] + newcomers)
    return int(v.stock[me.seat, t.FOOD] - kept)


def searches(me: Mind, v: State, r: Rules) -> int:
    """How many activities to save for looking for survivors, if the others gather food."""
    gathered, eaten = 3 * r.survivors_per_activity, MAX_RECRUITS * r.food_per_recruit
    count = (spare_food(me, v, r, MAX_RECRUITS) + gathered * v.activities + eaten // 3) // (gathered + eaten)
    if v.survivors[me.seat] <= r.survivors_per_activity:
        if spare_food(me, v, r, me.least_search) >= me.least_search * r.food_per_recruit:
            count = 1  # a second activity is worth more than a cheaper search later
        elif me.least_search > 1:
            count = 0  # a lone newcomer would only die at the next meal
    return int(max(0, min(count, v.activities, (room(me, v, r) + MAX_RECRUITS - 1) // MAX_RECRUITS)))


def recruit(me: Mind, v: State, r: Rules, legal: bl.Array) -> int:
    for count in range(min(MAX_RECRUITS, room(me, v, r)), 0, -1):
        fed = spare_food(me, v, r, count + pieces.radios(v, me.seat)) >= count * r.food_per_recruit
        if fed and bl.allowed(legal, bl.act(d.RECRUIT, count)):
            return bl.act(d.RECRUIT, count)
    return NONE


def gather(me: Mind, v: State, r: Rules, legal: bl.Array, saved: int) -> int:
    """The richest terrain, leaving `saved` activities. Only food is gathered in bulk, since other needs get met."""
    most = min(v.hands - saved, v.places + (v.activities - saved) * r.survivors_per_activity, MAX_BATCH)
    chosen, best = NONE, 0.0
    for terrain in range(t.UNLAID if most > 0 else 0):
        if v.free[terrain]:
            worth, goods = 0.0, int(r.yields[terrain])
            while goods:
                good, goods = bl.lowest_bit(goods), goods & goods - 1
                worth += land.tile_yield(v, r, terrain, good) * me.worth[good]
            if worth > best:
                bulk = me.worth[t.FOOD] < needs.URGENT and 2 * r.terrain[terrain, t.FOOD] * me.worth[t.FOOD] > worth
                action = bl.act(d.GATHER, terrain, min(most, v.free[terrain], most if bulk else 3 + most // 3))
                if bl.allowed(legal, action):
                    chosen, best = action, worth
    return chosen


def work(me: Mind, v: State, r: Rules, legal: bl.Array) -> int:
    """Gather, then spend the food on survivors, then gather with whatever is left."""
    saved = searches(me, v, r) if v.activities else 0
    action = gather(me, v, r, legal, saved)
    if action == NONE and v.activities:
        action = recruit(me, v, r, legal)
    return gather(me, v, r, legal, 0) if action == NONE and saved else action
