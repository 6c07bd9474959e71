"""The order of play. A function here that returns a bool says whether someone has been asked to decide."""

import balance as bl

from . import attacks, declarations as d, events, resources
from .rules import Rules
from .state import ATTACKS, COMMITS, EVENT, RESOURCES, State, clear_commitment, is_in, seat_at
from .survival import best_of, end_game, still_in


@d.game.begin
def begin(s: State, r: Rules) -> None:
    events.turn_up_next(s, r)
    start_round(s)
    play_on(s, r)


def start_round(s: State) -> None:
    s.round += 1
    s.length += 1
    s.phase, s.place, s.quiet = RESOURCES, 0, 1


def play_on(s: State, r: Rules) -> None:
    """Play up to the next decision, or the end."""
    asked = False
    while not asked and s.ending == 0:
        if s.phase == EVENT:
            end_round(s, r)
        elif s.out == s.players - 1:
            end_game(s, still_in(s), d.LAST_STANDING)
        elif s.place == s.players:
            asked = end_phase(s, r)
        else:
            seat = seat_at(s, s.place)
            s.place += 1
            asked = is_in(s, seat) and take_turn(s, r, seat)
    s.quiet = 0


def take_turn(s: State, r: Rules, seat: int) -> bool:
    if s.phase == RESOURCES:
        return resources.draw(s, r, seat) or after_drawing(s, r, seat)
    if s.phase == COMMITS:
        bl.prompt(s, seat, d.COMMIT)
        return bool(s.hand_size[seat] > 0)
    return attacks.open_attack(s, r, seat)


def after_drawing(s: State, r: Rules, seat: int) -> bool:
    if not r.simultaneous_draw:
        resources.feed(s, r, seat)
    return not r.split_phases and is_in(s, seat) and attacks.open_attack(s, r, seat)


def end_phase(s: State, r: Rules) -> bool:
    if s.phase == RESOURCES and r.split_phases:
        if r.simultaneous_draw:
            resources.feed_together(s, r)
        s.phase, s.place = COMMITS if r.bluffing else ATTACKS, 0
        return False
    if s.phase == COMMITS:
        s.phase, s.place = ATTACKS, 0
        return False
    if s.quiet:
        # Every hand is empty. A forced pass keeps a step within one round, so that no round's standings are missed.
        bl.prompt(s, next_in(s, 0), d.ATTACK)
        return True
    if s.laid:
        for seat in range(s.players):
            clear_commitment(s, seat)
    s.about_to_win = best_of(s, still_in(s))
    s.phase = EVENT
    return events.draw_event(s, r)


def end_round(s: State, r: Rules) -> None:
    alone = s.out == s.players - 1
    upset = int(best_of(s, still_in(s)) != s.about_to_win)
    bl.tally(s, d.UPSETS[s.event], upset)
    if s.round == r.rounds:
        bl.tally(s, d.OVERTURNED, upset)
    if alone or s.round == r.rounds:
        end_game(s, still_in(s), d.LAST_STANDING if alone else d.LAST_EVENT)
        return
    if r.rotate_start or not is_in(s, s.piece):
        s.piece = next_in(s, 1)
    start_round(s)


def next_in(s: State, place: int) -> int:
    """The first player still in, from some places after the starting piece."""
    while not is_in(s, seat_at(s, place)):
        place += 1
    return seat_at(s, place)


@d.KEEP.play
def keep(s: State, r: Rules, card: int) -> None:
    resources.keep(s, s.seat, card)
    if not after_drawing(s, r, s.seat):
        play_on(s, r)


@d.COMMIT.play
def commit(s: State, r: Rules, card: int) -> None:
    attacks.commit(s, s.seat, card)
    play_on(s, r)


@d.ATTACK.play
def attack(s: State, r: Rules, action: int) -> None:
    if action == d.PASS:
        bl.emit(s, d.HOLDS_BACK, s.seat)
        play_on(s, r)
    else:
        attacks.send(s, s.seat, bl.arg(action, 0))


@d.TARGET.play
def target(s: State, r: Rules, seat: int) -> None:
    if not attacks.strike(s, r, seat):
        play_on(s, r)


@d.BLOCK.play
def block(s: State, r: Rules, choice: int) -> None:
    attacks.meet_soldier(s, r, s.seat, choice == d.USE_WALL)
    play_on(s, r)


@d.SWAP.play
def swap(s: State, r: Rules, other: int) -> None:
    events.swap_hands(s, s.seat, other)
    play_on(s, r)
