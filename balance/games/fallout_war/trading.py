"""Trading: one negotiation each, from the lowest bidder."""

import balance as bl

from . import events
from .cards import COLOUR_OF, FACES, FOOD_1, SPOILED
from .declarations import (
    ACCEPT,
    ASK,
    CARD,
    COUNTER,
    COUNTERS,
    DELIVER,
    LIES,
    OFFER,
    PARTNER,
    PASS,
    PROPOSALS,
    REFUSE,
    REPLY,
    SURVIVORS,
    TRADE,
    TRADES,
)
from .rules import Rules
from .state import PROPOSER, REPLIER, State
from .table import allow_faces, card_count, eliminate, hand_over, item_of, next_turn, side_of, start_turns
from .threats import start_threats


def start_trading(s: State, r: Rules) -> None:
    if r.trading:
        start_turns(s, -1)
    next_trader(s, r)


def next_trader(s: State, r: Rules) -> None:
    if not next_turn(s, PARTNER):
        start_threats(s, r)


def seems_able_to_give(s: State, r: Rules, seat: int) -> bool:
    return bool(min(r.trade_limit, s.score[seat]) + card_count(s, seat) > 0)


def can_offer(s: State, r: Rules, seat: int) -> bool:
    """No promise names spoiled food, so only a liar can offer it."""
    nameable = card_count(s, seat) - (0 if r.lying else s.hand[seat, SPOILED])
    return bool(min(r.trade_limit, s.score[seat]) + nameable > 0)


@PARTNER.options
def list_partners(s: State, r: Rules) -> None:
    bl.allow(s, PASS)
    if can_offer(s, r, s.seat):
        for seat in range(s.players):
            bl.allow(s, bl.act(TRADE, seat), seems_able_to_give(s, r, seat) & (seat != s.seat))


@PARTNER.play
def choose_partner(s: State, r: Rules, action: int) -> None:
    if action == PASS:
        next_trader(s, r)
        return
    bl.tally(s, PROPOSALS)
    s.sides[PROPOSER], s.sides[REPLIER] = s.seat, bl.arg(action)
    s.counters_left = r.counter_offers
    bl.prompt(s, s.seat, OFFER)


@OFFER.options
@ASK.options
def list_items(s: State, r: Rules) -> None:
    giver = s.sides[PROPOSER if s.decision == OFFER else REPLIER]
    truthful = not r.lying and s.decision == OFFER
    for count in range(1, min(r.trade_limit, s.score[giver]) + 1):
        bl.allow(s, bl.act(SURVIVORS, count))
    if truthful:
        for face in range(FOOD_1, FACES):
            bl.allow(s, bl.act(CARD, face), s.hand[giver, face] > 0)
    else:
        for face in range(FOOD_1, FACES):
            bl.allow(s, bl.act(CARD, face), s.backs[giver, COLOUR_OF[face]] > 0)


@OFFER.play
def offer(s: State, r: Rules, action: int) -> None:
    s.items[PROPOSER] = item_of(action)
    bl.prompt(s, s.seat, ASK)


@ASK.play
def ask(s: State, r: Rules, action: int) -> None:
    s.items[REPLIER] = item_of(action)
    bl.emit(s, events.PROPOSES, s.seat, s.sides[REPLIER], a=s.items[PROPOSER], b=s.items[REPLIER])
    bl.prompt(s, s.sides[REPLIER], REPLY)


@REPLY.options
def list_replies(s: State, r: Rules) -> None:
    asked = s.items[REPLIER]
    bl.allow(s, ACCEPT, r.lying != 0 or asked < 0 or s.hand[s.seat, asked] > 0)
    bl.allow(s, REFUSE)
    bl.allow(s, COUNTER, s.counters_left > 0 and can_offer(s, r, s.seat))


@REPLY.play
def reply(s: State, r: Rules, action: int) -> None:
    bl.emit(s, events.REPLIES, s.seat, a=action)
    if action == ACCEPT:
        next_delivery(s, r, PROPOSER)
    elif action == COUNTER:
        bl.tally(s, COUNTERS)
        s.counters_left -= 1
        s.sides[PROPOSER], s.sides[REPLIER] = s.sides[REPLIER], s.sides[PROPOSER]
        bl.prompt(s, s.seat, OFFER)
    else:
        next_trader(s, r)


def next_delivery(s: State, r: Rules, first: int) -> None:
    """Ask the sides from `first` on which card they deliver, and then make the exchange."""
    for side in range(first, 2):
        if r.lying and s.items[side] >= 0:
            bl.prompt(s, s.sides[side], DELIVER)
            return
    bl.tally(s, TRADES)
    for side in range(2):
        giver, promised = s.sides[side], s.items[side]
        given = s.sealed[giver] if r.lying and promised >= 0 else promised
        s.sealed[giver] = 0
        bl.tally(s, LIES, int(given != promised))
        hand_over(s, giver, s.sides[1 - side], given)
    if not eliminate(s, r):
        next_trader(s, r)


@DELIVER.options
def list_deliveries(s: State, r: Rules) -> None:
    allow_faces(s, COLOUR_OF[s.items[side_of(s, s.seat)]])


@DELIVER.play
def deliver(s: State, r: Rules, action: int) -> None:
    s.sealed[s.seat] = action
    next_delivery(s, r, side_of(s, s.seat) + 1)
