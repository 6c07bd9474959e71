"""The measures that every game gets from its standings at the end of each round."""

from typing import Any

from balance.engine.dual import call
from balance.engine.limits import WHOLE

LENGTH, LEAD_CHANGES, COMEBACKS, DRAMA, DECISIVENESS = range(5)  # as in STANDARD_MEASURES
FINE = WHOLE * 1000  # the unit of the measures that aren't whole numbers


def open_story(t: Any) -> None:
    t.round = 0
    t.samples = 0
    t.leader = -1
    t.lead_changes = 0
    t.stood_last = 0


def read_standings(t: Any, state: Any, s: Any) -> None:
    """Fill `s._standing`. `state` is the handle of `s`."""
    if t.standing == 0:
        for seat in range(t.seats):
            s._standing[seat] = s.score[seat]
    else:
        call(t.standing, (state, t.rules))


def _lead_passes(t: Any, seat: int) -> None:
    t.lead_changes += t.leader >= 0 and seat != t.leader
    t.leader = seat


def note_round_end(t: Any, s: Any) -> None:
    read_standings(t, t.state, s)
    best = worst = s._standing[0]
    leader = 0
    for seat in range(1, t.seats):
        standing = s._standing[seat]
        leader = seat if standing > best else -1 if standing == best else leader
        best, worst = max(best, standing), min(worst, standing)
    if leader >= 0:
        _lead_passes(t, leader)
    first = t.samples == 0
    t.samples += 1
    for seat in range(t.seats):
        behind = best - s._standing[seat]
        t.deficit[seat] = behind + (0 if first else t.deficit[seat])
        t.last_behind[seat] = t.samples if seat != leader else 0 if first else t.last_behind[seat]
        t.stood_last |= int(behind > 0 and s._standing[seat] == worst) << seat


def close_story(t: Any, s: Any) -> None:
    """Fill `t.story` with a total and a count for each measure. The winner's ones need a round and a winner."""
    comebacks = drama = decisiveness = won = 0
    if t.samples:
        for seat in range(t.seats):
            share = s.share[seat]
            if share:
                if share == WHOLE:
                    _lead_passes(t, seat)
                won = 1
                comebacks += share * 1000 * (t.stood_last >> seat & 1)
                drama += share * 1000 * t.deficit[seat] // t.samples
                decisiveness += share * 1000 * (t.samples - t.last_behind[seat]) // t.samples
    t.story[LENGTH, 0], t.story[LENGTH, 1] = s.length, 1
    t.story[LEAD_CHANGES, 0], t.story[LEAD_CHANGES, 1] = t.lead_changes, 1 if t.round else 0
    t.story[COMEBACKS, 0], t.story[COMEBACKS, 1] = comebacks, won
    t.story[DRAMA, 0], t.story[DRAMA, 1] = drama, won
    t.story[DECISIVENESS, 0], t.story[DECISIVENESS, 1] = decisiveness, won
