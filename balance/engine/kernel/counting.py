"""Adding a finished game to the totals, and writing its row. The columns are laid out here."""

from typing import Any

from balance.engine.dual import lowest_bit
from balance.engine.limits import MAX_ENDINGS
from balance.engine.moves import UNFINISHED
from balance.engine.state import Array

STORY_MEASURES = 5

# Totals: these, then (total, count) per measure, (share, score, utility) per seat,
# (seats held, share, score, utility) per agent, (marks, marks times share) per label, and then who was among the
# winners: each agent, each pair of seats (a row a seat, from its own column on), and (played, won) per declared side.
GAMES, SOMEBODY_WON, NO_WINNER, WAIVED, NARROWED, FIRST_ENDING = range(6)
FIRST_MEASURE = FIRST_ENDING + MAX_ENDINGS

# A row: these, then (total, count) per measure, and per seat (agent, share, score, utility, marks by label).
ROW_GAME, ROW_ENDING, ROW_FIRST_MEASURE = range(3)


def add_to_totals(t: Any, s: Any, totals: Array) -> None:
    """`totals` are those of the deal's bucket."""
    totals[GAMES] += 1
    totals[FIRST_ENDING + s.ending] += 1
    totals[WAIVED] += t.waived
    totals[NARROWED] += t.narrowed
    for measure in range(STORY_MEASURES):
        totals[FIRST_MEASURE + 2 * measure] += t.story[measure, 0]
        totals[FIRST_MEASURE + 2 * measure + 1] += t.story[measure, 1]
    first = FIRST_MEASURE + 2 * STORY_MEASURES
    for measure in range(t.measures):
        totals[first + 2 * measure] += s._tallies[measure, 0]
        totals[first + 2 * measure + 1] += s._tallies[measure, 1]
    first_seat = first + 2 * t.measures
    first_agent = first_seat + 3 * t.seats
    first_label = first_agent + 4 * t.agents
    labels, winners = t.labels, 0
    for seat in range(t.seats):
        share, score, utility = s.share[seat], s.score[seat], s.utility[seat]
        winners |= int(share > 0) << seat
        column = first_seat + 3 * seat
        totals[column] += share
        totals[column + 1] += score
        totals[column + 2] += utility
        column = first_agent + 4 * t.agent[t.player[seat]]
        totals[column] += 1
        totals[column + 1] += share
        totals[column + 2] += score
        totals[column + 3] += utility
    for label in range(labels):
        marks = shares = 0
        for seat in range(t.seats):
            marks += s._marks[seat, label]
            shares += s._marks[seat, label] * s.share[seat]
        totals[first_label + 2 * label] += marks
        totals[first_label + 2 * label + 1] += shares
    totals[SOMEBODY_WON] += winners != 0
    totals[NO_WINNER] += winners == 0 and s.ending != UNFINISHED
    _add_winners(t, s, totals, first_label + 2 * labels, winners)


def _add_winners(t: Any, s: Any, totals: Array, first_agent: int, winners: int) -> None:
    first_pair = first_agent + t.agents
    later = winners
    while later:
        seat, partners = lowest_bit(later), later
        totals[first_agent + t.agent[t.player[seat]]] += 1
        while partners:
            totals[first_pair + seat * t.seats + lowest_bit(partners)] += 1
            partners &= partners - 1
        later &= later - 1
    first_side = first_pair + t.seats * t.seats
    for side in range(t.sides):
        members = 0
        for seat in range(t.seats):
            members |= int(t.sides == 1 or s._marks[seat, t.first_side_label + side] > 0) << seat
        totals[first_side + 2 * side] += members != 0
        totals[first_side + 2 * side + 1] += members & winners != 0


def write_row(t: Any, s: Any, row: Array) -> None:
    row[ROW_GAME] = t.game
    row[ROW_ENDING] = s.ending
    column = ROW_FIRST_MEASURE
    for measure in range(STORY_MEASURES + t.measures):
        for part in range(2):
            own = measure - STORY_MEASURES
            row[column] = t.story[measure, part] if own < 0 else s._tallies[own, part]
            column += 1
    for seat in range(t.seats):
        row[column] = t.agent[t.player[seat]]
        row[column + 1] = s.share[seat]
        row[column + 2] = s.score[seat]
        row[column + 3] = s.utility[seat]
        for label in range(t.labels):
            row[column + 4 + label] = s._marks[seat, label]
        column += 4 + t.labels
