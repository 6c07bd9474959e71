"""The order of play: two turns a round, each of talk, face-down plays and their resolution."""

import balance as bl

from .cards import cards_of
from .choosing import lay_cards
from .declarations import ANNOUNCE, CONVOY_COUNT, FIRST_ROUND, PLAY, SHARED_WINS, TURN_BEGINS, WORD, game
from .resolving import resolve
from .rules import SEATS, Rules
from .state import NOBODY, State
from .talk import announce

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


@game.begin
def start_round(s: State, r: Rules) -> None:
    s.round += 1
    s.length = s.round
    s.turn = 1
    for seat in range(SEATS):
        s.locked[seat] = 0
    start_turn(s, r)


def start_turn(s: State, r: Rules) -> None:
    bl.emit(s, TURN_BEGINS, a=s.round, b=s.turn)
    for seat in range(SEATS):
        s.offered[seat] = s.called[seat] = NOBODY
        s.play[seat] = s.aim[seat] = 0
    if r.talk:
        bl.prompt(s, s.first_speaker, ANNOUNCE)
    else:
        bl.prompt(s, 0, PLAY)


def left_of(s: State, seat: int) -> int:
    return (seat + 1) * (seat + 1 < s.players)


@ANNOUNCE.play
def speak(s: State, r: Rules, action: int) -> None:
    announce(s, action)
    speaker = left_of(s, s.seat)
    if speaker != s.first_speaker:
        bl.prompt(s, speaker, ANNOUNCE)
    else:
        bl.prompt(s, 0, PLAY)


@PLAY.play
def choose(s: State, r: Rules, action: int) -> None:
    lay_cards(s, action)
    if s.seat + 1 < s.players:
        bl.prompt(s, s.seat + 1, PLAY)
    else:
        resolve(s, r)
        end_turn(s, r)


def end_turn(s: State, r: Rules) -> None:
    s.first_speaker = left_of(s, s.first_speaker)
    if s.turn == 2:
        end_round(s, r)
        return
    if r.card_lockout:
        for seat in range(s.players):
            s.locked[seat] = cards_of(s.play[seat], s.aim[seat])
    s.turn = 2
    start_turn(s, r)


def end_round(s: State, r: Rules) -> None:
    best = 0
    for seat in range(s.players):
        best = max(best, s.score[seat])
        if s.round == 1:
            bl.mark(s, FIRST_ROUND, seat, min(s.convoys[seat], 1))
    if best < r.goal and s.round < r.max_rounds:
        start_round(s, r)
        return
    leaders = 0
    for seat in range(s.players):
        leaders += int(s.score[seat] == best)
        bl.mark(s, CONVOY_COUNT, seat, min(s.convoys[seat], 4))
        bl.mark(s, WORD, seat, 2 if s.broken[seat] else min(s.kept[seat], 1))
    if best >= r.goal:
        bl.tally(s, SHARED_WINS, int(leaders > 1))
        bl.finish_by_score(s)
    else:
        bl.abandon(s)
