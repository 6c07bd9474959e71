"""Checking the rules, and laying the game out."""

import balance as bl

from .declarations import game
from .rules import CARD_NAMES, CARDS, EVENT_NAMES, EVENTS, FOOD, Rules
from .state import NOTHING, State, take


@game.prepare
def prepare(r: Rules) -> None:
    r.cards[:] = [getattr(r, f"{name}_cards") for name in CARD_NAMES]
    r.events[:] = [getattr(r, f"{name}_events") for name in EVENT_NAMES]
    r.rounds = int(r.events.sum())
    if r.players * r.start_food > r.food_cards:
        raise bl.BadInput(
            f"{r.players} players with start_food={r.start_food} need {r.players * r.start_food} food cards, "
            f"and there are {r.food_cards}. Lower start_food, or raise food_cards."
        )
    if r.rounds == 0:
        raise bl.BadInput("The event deck is empty. Give it at least one card, such as calm_events=1.")
    for name in ("bluffing", "simultaneous_draw"):
        if getattr(r, name) and not r.split_phases:
            raise bl.BadInput(f"{name} needs separate phases. Set split_phases=true, or {name}=false.")


@game.setup
def lay_out(s: State, r: Rules) -> None:
    for seat in range(s.players):
        s.score[seat] = r.start_civilians
        s.hand[seat, FOOD] = s.known[seat, FOOD] = s.hand_size[seat] = r.start_food
        s.face_up[seat] = NOTHING
    for card in range(CARDS):
        s.deck[card] = r.cards[card] - (s.players * r.start_food if card == FOOD else 0)
        s.deck_size += s.deck[card]
    for event in range(EVENTS):
        s.events[event] = r.events[event]
    s.next_event = NOTHING
    s.direction = 1


@game.gifts(*CARD_NAMES, "civilian")
def give(s: State, r: Rules, seat: int, gift: int) -> None:
    """A card comes from outside the deck, so that the draws stay as they were."""
    if gift < CARDS:
        take(s, seat, gift)
        s.gifted[gift] += 1
    else:
        s.score[seat] += 1
