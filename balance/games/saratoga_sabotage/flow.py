"""The order of play: two turns a round, each of talk, face-down plays and their resolution."""

import balance as bl

from .cards import cards_of
from .choosing import lay_cards
from .declarations import CONVOY_COUNT, FIRST_ROUND, SHARED_WINS, TURN_BEGINS, WORD, game
from .resolving import resolve
from .rules import SEATS, Rules, Tie
from .state import NOBODY, State
from .talk import left_of, talk

PROGRESS_GIFT = 0


@game.setup
def setup(s: State, r: Rules) -> None:
    for seat in range(s.players):
        s.score[seat] = r.start_progress
        s.supplies[seat] = r.start_supplies
        s.courted[seat] = NOBODY


@game.gifts("progress", "supply")
def give(s: State, r: Rules, seat: int, gift: int) -> None:
    if gift == PROGRESS_GIFT:
        s.score[seat] += 1
    else:
        s.supplies[seat] += 1


@game.flow(narrate=False)
def play(s: State, r: Rules) -> None:
    while True:
        s.round += 1
        s.length, s.turn = s.round, 0
        for seat in range(SEATS):
            s.locked[seat] = 0
        while s.turn < 2:
            s.turn += 1
            take_turn(s, r)
        end_round(s, r)


def take_turn(s: State, r: Rules) -> None:
    bl.emit(s, TURN_BEGINS, a=s.round, b=s.turn)
    for seat in range(SEATS):
        s.offered[seat] = s.called[seat] = NOBODY
        s.play[seat] = s.aim[seat] = 0
    if r.talk:
        talk(s)
    lay_cards(s)
    resolve(s, r)
    if s.turn == 1 and r.card_lockout:
        for seat in s.seats():
            s.locked[seat] = cards_of(s.play[seat], s.aim[seat])
    s.first_speaker = left_of(s, s.first_speaker)


def end_round(s: State, r: Rules) -> None:
    if s.round == 1:
        for seat in s.seats():
            bl.mark(s, FIRST_ROUND, seat, min(s.convoys[seat], 1))
    winners = winners_now(s, r)
    if not winners and s.round < r.max_rounds:
        return
    for seat in s.seats():
        bl.mark(s, CONVOY_COUNT, seat, min(s.convoys[seat], 4))
        bl.mark(s, WORD, seat, 2 if s.broken[seat] else min(s.kept[seat], 1))
    if winners:
        bl.tally(s, SHARED_WINS, int(are_several(winners)))
        bl.finish(s, winners)
    else:
        bl.abandon(s)


def winners_now(s: State, r: Rules) -> int:
    """A mask of the seats that win at the end of this round, or 0 if the race goes on."""
    best = max(s.score[seat] for seat in s.seats())
    if best < r.goal:
        return 0
    needed = 0
    if r.tie_rule == Tie.SUPPLIES:
        needed = max(s.supplies[seat] for seat in s.seats() if s.score[seat] == best)
    leaders = sum(1 << seat for seat in s.seats() if s.score[seat] == best and s.supplies[seat] >= needed)
    return 0 if r.tie_rule == Tie.PLAY_ON and are_several(leaders) else leaders


def are_several(seats: int) -> bool:
    return seats & (seats - 1) != 0
