"""Playing games from start to finish."""

from typing import Any

from balance.engine.dual import call, record_at, row_at
from balance.engine.kernel.choosing import agents_choice, choose, tell_observers
from balance.engine.kernel.counting import add_to_totals, write_row
from balance.engine.kernel.entries import START
from balance.engine.kernel.memory import clear_position
from balance.engine.kernel.seating import seat_players, seed_luck, wake_agents
from balance.engine.kernel.story import close_story, note_round_end, open_story
from balance.engine.kernel.table import GAME_CODE, TABLE
from balance.engine.limits import BUCKETS, MAX_ENDINGS
from balance.engine.moves import abandon
from balance.engine.state import CORE


def lay_out(t: Any, s: Any, deal: int, rotation: int) -> None:
    """Clear the table for a game, and seat its players."""
    t.game = deal * t.rotations + rotation
    t.steps = t.waived = t.narrowed = 0
    t.asking = GAME_CODE
    clear_position(t)
    s.players = t.seats
    for measure in range(t.measures):
        s._tallies[measure, 0] = s._tallies[measure, 1] = 0
    for seat in range(t.seats):
        for label in range(t.labels):
            s._marks[seat, label] = 0
    if t.drawn:
        seat_players(t, deal, rotation)
    seed_luck(t, s, deal)
    wake_agents(t, s, deal)
    open_story(t)


def take(t: Any, s: Any, action: int) -> None:
    """Play an action, or START, up to the next decision or, if straight-line rules run through, to the end."""
    t.beat += 1
    t.action, t.granted = action, 0
    s._told = 0
    call(t.step, (t.state, t.rules, action, 0))
    _account(t, s)


def answer_on_the_spot(table: Any) -> int:
    """What the runner does between two steps, for rules that run through. It gives an action, DEFER, or -1 to end.

    It grants them some spare decisions, which they take by themselves while no agent is needed and no round ends.
    """
    t = record_at(table, TABLE)
    s = record_at(t.state, CORE)
    t.beat += 1
    _account(t, s)
    s._told = 0
    if t.stop:
        abandon(s)
    if s.ending:
        t.granted, s._spare = -1, 0  # nothing more is played
        return -1
    action = agents_choice(t, s)
    t.granted = s._spare = min(t.stride, t.max_steps - t.steps)
    s._began = s.round
    return action


def _account(t: Any, s: Any) -> None:
    """Follow up an action and the spare ones after it: tell their events, count them, and note a round's end."""
    if t.observed and s._told:
        tell_observers(t, s)
    t.steps += 1 + t.granted - s._spare
    if s.ending == 0:
        if s.round != t.round:
            if t.round:
                note_round_end(t, s)
            t.round = s.round
        if t.steps > t.max_steps:
            abandon(s)
    elif not 0 < s.ending < MAX_ENDINGS:
        raise ValueError("finish() was given an ending that the game doesn't have")


def _play_game(t: Any, s: Any, deal: int, rotation: int) -> None:
    lay_out(t, s, deal, rotation)
    action = START
    while True:
        take(t, s, action)
        if s._host != 0 or s.ending or t.stop:
            return
        action = choose(t, s)


def play_deals(table: Any, first: int, last: int) -> int:
    """Play every rotation of some deals, unless told to stop. Returns how many games were finished."""
    t = record_at(table, TABLE)
    s = record_at(t.state, CORE)
    played = 0
    for deal in range(first, last):
        for rotation in range(t.rotations):
            _play_game(t, s, deal, rotation)
            if t.stop:
                return played
            if t.totals_width:
                close_story(t, s)
                add_to_totals(t, s, row_at(t.totals, deal & (BUCKETS - 1), t.totals_width))
            if t.row_width:
                write_row(t, s, row_at(t.rows, played, t.row_width))
            played += 1
    return played


def play_step(table: Any, start: int) -> int:
    """Set up game number `start` or, if that is negative, play one more decision of the game in hand."""
    t = record_at(table, TABLE)
    s = record_at(t.state, CORE)
    if start >= 0:
        lay_out(t, s, start // t.rotations, start % t.rotations)
    take(t, s, START if start >= 0 else choose(t, s))
    return 0
