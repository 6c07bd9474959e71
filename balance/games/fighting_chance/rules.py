"""The cards, and the rules that a designer can change."""

from enum import IntEnum

import balance as bl

SEATS = 6

CARD_NAMES = ("food", "soldier", "wall", "monk")
FOOD, SOLDIER, WALL, MONK = range(4)
CARDS = len(CARD_NAMES)

EVENT_NAMES = ("reverse", "swap", "aid", "revive", "plague", "calm")
REVERSE, SWAP_HANDS, AID, REVIVE, PLAGUE, CALM = range(6)
EVENTS = len(EVENT_NAMES)


class EventTarget(IntEnum):
    RANK = 0
    DRAWER = 1


class Rules(bl.Rules):
    players: int = bl.number(4, 2, SEATS, "how many play", "assumed")
    start_civilians: int = bl.number(4, 1, 50, "civilians that each player starts with")
    start_food: int = bl.number(2, 0, 15, "food that each player starts with, out of the deck")
    food_cards: int = bl.number(32, 0, 120, "food in the resource deck", "assumed")
    soldier_cards: int = bl.number(15, 0, 120, "soldiers in the resource deck", "assumed")
    wall_cards: int = bl.number(10, 0, 120, "walls in the resource deck", "assumed")
    monk_cards: int = bl.number(3, 0, 120, "monks in the resource deck", "assumed")
    reverse_events: int = bl.number(2, 0, 30, "events that flip the direction of play", "assumed")
    swap_events: int = bl.number(2, 0, 30, "events at which the drawer exchanges hands with someone", "assumed")
    aid_events: int = bl.number(2, 0, 30, "events that give a civilian", "assumed")
    revive_events: int = bl.number(2, 0, 30, "events that bring back whoever has been out longest", "assumed")
    plague_events: int = bl.number(2, 0, 30, "events that take a civilian", "assumed")
    calm_events: int = bl.number(2, 0, 30, "events that do nothing", "assumed")
    event_target: int = bl.choice(EventTarget.RANK, "aid and plague fall on the last and the first, or on the drawer")
    revive_civilians: int = bl.number(1, 1, 50, "civilians that a revived player returns with", "assumed")
    keep_cards: int = bl.flag(True, "a player who is out keeps their hand")
    rotate_start: int = bl.flag(True, "the starting piece passes every round, not only when its holder is out")
    split_phases: int = bl.flag(True, "everyone draws and feeds before anyone attacks")
    simultaneous_draw: int = bl.flag(False, "everyone draws before anyone feeds")
    bluffing: int = bl.flag(False, "each player commits one card face down before the attacks")
    draft: int = bl.number(1, 1, 10, "cards drawn at a time, of which one is kept", "assumed")
    open_events: int = bl.flag(False, "the next event lies face up", "assumed")
    wall_optional: int = bl.flag(False, "a soldier's target chooses whether to use a wall", "assumed")
    cards: bl.Array = bl.derived(CARDS)
    events: bl.Array = bl.derived(EVENTS)
    rounds: int = bl.derived()  # one for each event
