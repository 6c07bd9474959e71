"""Estimates and ways to pick from a legal list, shared by the bots."""

import math

import balance as bl
from balance.games.fighting_chance import (
    AID,
    ATTACK_WITH,
    CARDS,
    FOOD,
    MONK,
    NOTHING,
    PASS,
    PLAGUE,
    SOLDIER,
    WALL,
    EventTarget,
    Rules,
    State,
    is_in,
)

COIN = 60  # every number of tied choices divides it


def best(legal: bl.Array, merits: bl.Array, coin: int) -> int:
    """The listed seat or card of the highest merit. `coin`, below COIN, chooses evenly among equals."""
    top, ties = -math.inf, 0
    for choice in legal:
        if merits[choice] > top:
            top, ties = merits[choice], 0
        ties += int(merits[choice] == top)
    skip = coin % ties
    for choice in legal:
        skip -= int(merits[choice] == top)
        if skip < 0:
            break
    return int(choice)


def first_of(legal: bl.Array, first: int, second: int, third: int, fourth: int) -> int:
    """The first of four choices that is legal. Between them they must cover the list."""
    for choice in (int(first), int(second), int(third)):
        if bl.allowed(legal, choice):
            return choice
    return fourth


def strongest_attack(legal: bl.Array) -> int:
    """A monk, else a soldier, else a pass."""
    return first_of(legal, bl.act(ATTACK_WITH, MONK), bl.act(ATTACK_WITH, SOLDIER), PASS, PASS)


def sure_of(view: State, seat: int, card: int) -> int:
    """How many of a card the viewer knows another seat to hold."""
    return int(max(view.known[seat, card], view.handed_over[seat, card]))


def unknown_cards(view: State, seat: int) -> int:
    count: int = view.hand_size[seat]
    for card in range(CARDS):
        count -= sure_of(view, seat, card)
    return count


def wall_chance(view: State, rules: Rules, seat: int, per_card: float) -> float:
    """The chance that another seat stops a soldier, if each unknown card is a wall with chance `per_card`."""
    if rules.bluffing and (view.face_up[seat] != NOTHING or not view.laid >> seat & 1):
        return 1.0 if view.face_up[seat] == WALL else 0.0
    if (
        view.unwalled >> seat & 1
        or view.discards[WALL] + view.hand[view.seat, WALL] >= rules.wall_cards + view.gifted[WALL]
    ):
        return 0.0
    return 1.0 if sure_of(view, seat, WALL) else 1.0 - (1.0 - per_card) ** unknown_cards(view, seat)


def best_rival(view: State) -> int:
    """The most civilians that another player has."""
    most = 0
    for seat in range(view.players):
        if seat != view.seat and is_in(view, seat):
            most = max(most, view.score[seat])
    return most


def short_of_food(view: State, rules: Rules, meals: int) -> bool:
    """Whether the hand lacks food for the next `meals`, or for as many as the game has left."""
    return bool(view.hand[view.seat, FOOD] < min(meals, rules.rounds - view.round + 1))


def too_early(view: State, rules: Rules, rounds: int, rivals: int) -> bool:
    """Whether the last `rounds` are still to come, and more than `rivals` other players are in."""
    return view.round <= rules.rounds - rounds and view.players - view.out - 1 > rivals


def monk_can_wait(view: State, rules: Rules) -> bool:
    """Whether one more civilian now would probably be undone by the event that lies face up."""
    mine = view.score[view.seat]
    if rules.event_target == EventTarget.DRAWER or view.round == rules.rounds or mine == 1:
        return False
    if view.next_event == PLAGUE:
        return bool(0 < best_rival(view) - mine <= 2)
    poorer = richer_by_two = 0
    for seat in range(view.players):
        if seat != view.seat and is_in(view, seat):
            poorer += int(view.score[seat] < mine)
            richer_by_two += int(view.score[seat] > mine + 1)
    return view.next_event == AID and poorer == 0 and richer_by_two < view.players - view.out - 1
