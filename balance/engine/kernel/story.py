"""The measures that every game gets from its standings at the end of each round."""

from typing import Any

from balance.engine.dual import call
from balance.engine.limits import MAX_SEATS, WHOLE
from balance.engine.state import Array

LENGTH, LEAD_CHANGES, COMEBACKS, DRAMA, DECISIVENESS = range(5)  # as in STANDARD_MEASURES
FINE = WHOLE * 1000  # the unit of the measures that aren't whole numbers


def open_story(t: Any) -> None:
    """`leader` and `stood_last` are masks of seats, and `leader` has led alone for `streak` samples."""
    t.round = t.samples = t.leader = t.lead_changes = t.stood_last = t.streak = t.best_total = 0
    for seat in range(MAX_SEATS):
        t.standing_total[seat] = 0


def read_standings(t: Any, state: Any, s: Any) -> None:
    """Fill `s._standing`. `state` is the handle of `s`."""
    if t.standing == 0:
        for seat in range(t.seats):
            s._standing[seat] = s.score[seat]
    else:
        call(t.standing, (state, t.rules))


def _sample(t: Any, standings: Array) -> None:
    """Who leads is a coin toss to the processor, so this has no branches."""
    best = worst = standings[0]
    for seat in range(1, t.seats):
        best, worst = max(best, standings[seat]), min(worst, standings[seat])
    first = last = 0
    for seat in range(t.seats):
        standing = standings[seat]
        first |= int(standing == best) << seat
        last |= int(standing == worst) << seat
        t.standing_total[seat] += standing
    alone, same = int(first & (first - 1) == 0), int(first == t.leader)
    t.lead_changes += alone & (1 - same) & int(t.leader != 0)
    t.streak = alone * (1 + same * t.streak)
    t.leader ^= (t.leader ^ first) & -alone
    t.stood_last |= last & ~first
    t.best_total += best
    t.samples += 1


def note_round_end(t: Any, s: Any) -> None:
    if t.standing == 0:
        _sample(t, s.score)
    else:
        read_standings(t, t.state, s)
        _sample(t, s._standing)


def close_story(t: Any, s: Any) -> None:
    """Fill `t.story` with a total and a count for each measure. The winner's ones need a round and a winner."""
    comebacks = drama = decisiveness = won = 0
    if t.samples:
        for seat in range(t.seats):
            share, led = s.share[seat], t.leader >> seat & 1
            won |= int(share > 0)
            t.lead_changes += int(share == WHOLE) & (1 - led) & int(t.leader != 0)
            comebacks += share * (t.stood_last >> seat & 1)
            drama += share * (t.best_total - t.standing_total[seat])
            decisiveness += share * led * t.streak
        comebacks, drama, decisiveness = 1000 * comebacks, 1000 * drama // t.samples, 1000 * decisiveness // t.samples
    t.story[LENGTH, 0], t.story[LENGTH, 1] = s.length, 1
    t.story[LEAD_CHANGES, 0], t.story[LEAD_CHANGES, 1] = t.lead_changes, 1 if t.round else 0
    t.story[COMEBACKS, 0], t.story[COMEBACKS, 1] = comebacks, won
    t.story[DRAMA, 0], t.story[DRAMA, 1] = drama, won
    t.story[DECISIVENESS, 0], t.story[DECISIVENESS, 1] = decisiveness, won
