"""The end of a round, and of the game."""

import balance as bl

from . import events
from .cards import FOOD, FOOD_3, IRRIGATION, MONUMENT, MONUMENTS, SPOILED, TECHNOLOGY
from .dealing import start_round
from .declarations import (
    BONUS_DECIDES,
    BOTTOM_RETURN,
    DOOMED,
    IRRIGATE,
    IRRIGATIONS,
    MIDDLE_RETURN,
    PLAY,
    RANK_AFTER_1,
    RANK_AFTER_2,
    STOP,
    TOP_RETURN,
)
from .rules import SEATS, Rules
from .state import State
from .table import (
    NTH_SEAT,
    count_seats,
    discard_buffer,
    discard_hand,
    eliminate,
    extreme_bidders,
    next_seat,
    play_cards,
)


def end_fighting(s: State, r: Rules) -> None:
    for seat in range(s.players):
        discard_buffer(s, seat)
    next_irrigation(s, r, 0)


def next_irrigation(s: State, r: Rules, first: int) -> None:
    """Whoever shows food and technology is asked, so being asked gives nothing away."""
    able = 0
    for seat in range(SEATS):
        able |= int(min(s.backs[seat, FOOD], s.backs[seat, TECHNOLOGY]) > 0) << seat
    if able >> first:
        bl.prompt(s, next_seat(able, first), IRRIGATE)
    else:
        end_round(s, r)


def highest_food(s: State, seat: int) -> int:
    highest = SPOILED
    for face in range(FOOD_3 + 1):
        highest = max(highest, face * (s.hand[seat, face] > 0))
    return highest


@IRRIGATE.options
def list_irrigation(s: State, r: Rules) -> None:
    bl.allow(s, STOP)
    bl.allow(s, PLAY, s.hand[s.seat, IRRIGATION] > 0)


@IRRIGATE.play
def irrigate(s: State, r: Rules, action: int) -> None:
    """An irrigated card is redeemed at once."""
    if action == PLAY:
        food = highest_food(s, s.seat)
        play_cards(s, s.seat, food, 1)
        play_cards(s, s.seat, IRRIGATION, 1)
        s.score[s.seat] += food * r.irrigation_factor
        s.fed |= 1 << s.seat
        bl.tally(s, IRRIGATIONS)
        bl.emit(s, events.IRRIGATES, s.seat, a=food, b=food * r.irrigation_factor)
    next_irrigation(s, r, s.seat if action == PLAY else s.seat + 1)


def redeem(s: State, r: Rules, seat: int) -> None:
    hungry = r.hunger > 0 and s.backs[seat, FOOD] == 0 and not s.fed >> seat & 1
    food, income = 0, s.backs[seat, MONUMENTS] * r.monument_income
    for face in range(FOOD_3 + 1):
        food += face * s.hand[seat, face]
        play_cards(s, seat, face, s.hand[seat, face])
    s.score[seat] += food + income
    bl.emit(s, events.REDEEMS, seat, a=food, b=income, c=s.score[seat])
    if hungry:
        loss = min(r.hunger, s.score[seat])
        s.score[seat] -= loss
        bl.emit(s, events.STARVES, seat, a=loss)
    if r.discard_hands:
        discard_hand(s, r, seat, MONUMENT)


def end_round(s: State, r: Rules) -> None:
    for seat in range(s.players):
        if s.playing >> seat & 1:
            redeem(s, r, seat)
    measure_returns(s)
    if r.catch_up and s.round < s.last_round:
        catch_up(s, r)
    if eliminate(s, r):
        return
    if s.round == s.last_round:
        end_game(s, r)
        return
    if s.round <= 2:
        mark_ranks(s, RANK_AFTER_1 if s.round == 1 else RANK_AFTER_2)
    start_round(s, r)


def catch_up(s: State, r: Rules) -> None:
    fewest = 1 << 62
    for seat in range(s.players):
        if s.playing >> seat & 1:
            fewest = min(fewest, s.score[seat])
    for seat in range(s.players):
        if s.playing >> seat & 1 and s.score[seat] == fewest:
            s.score[seat] += r.catch_up
            bl.emit(s, events.CATCHES_UP, seat, a=r.catch_up)


def end_game(s: State, r: Rules) -> None:
    most, builders = 1, 0
    for seat in range(SEATS):
        most = max(most, s.backs[seat, MONUMENTS])
    for seat in range(SEATS):
        builders |= int(s.backs[seat, MONUMENTS] == most) << seat
    before = leaders(s)
    for nth in range(count_seats(builders)):
        seat, bonus = NTH_SEAT[builders, nth], r.monument_bonus // count_seats(builders)
        s.score[seat] += bonus
        bl.emit(s, events.GETS_BONUS, seat, a=bonus)
    winners = leaders(s)
    bl.tally(s, BONUS_DECIDES, int(winners != before))
    if s.round < r.rounds:
        bl.finish(s, winners, DOOMED)
    else:
        bl.finish(s, winners)


def leaders(s: State) -> int:
    """The mask of those with the most survivors."""
    most, mask = 0, 0
    for seat in range(s.players):
        most = max(most, s.score[seat])
    for seat in range(s.players):
        mask |= int(s.score[seat] == most) << seat
    return mask


def measure_returns(s: State) -> None:
    """Count everyone who bid, the eliminated too. If all bid alike, each is both highest and lowest."""
    bidders = int(s.playing)
    for seat in range(SEATS):
        bidders |= int(s.opening[seat] > 0) << seat
    top, bottom = extreme_bidders(s, bidders, 1), extreme_bidders(s, bidders, -1)
    tally_gains(s, TOP_RETURN, top)
    tally_gains(s, BOTTOM_RETURN, bottom)
    tally_gains(s, MIDDLE_RETURN, bidders & ~top & ~bottom)


def tally_gains(s: State, measure: int, seats: int) -> None:
    for nth in range(count_seats(seats)):
        seat = NTH_SEAT[seats, nth]
        bl.tally(s, measure, s.score[seat] - s.opening[seat])


def mark_ranks(s: State, grouping: int) -> None:
    for seat in range(s.players):
        ahead = level = 0
        for other in range(s.players):
            ahead += s.score[other] > s.score[seat]
            level += s.score[other] == s.score[seat]
        bl.mark(s, grouping, seat, ahead, level)
