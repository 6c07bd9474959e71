"""The game that a simulation imagines: making it up, what its seats see and choose, and what it is worth."""

import hashlib
import math
from typing import Any

import numpy as np

from balance.engine.agent import AGENT
from balance.engine.dual import DEFER, call, compiled_as, folded, mix, record_at, words_at
from balance.engine.kernel.entries import RELIST
from balance.engine.kernel.memory import fresh_copy, look
from balance.engine.kernel.story import read_standings
from balance.engine.kernel.table import GAME_CODE
from balance.engine.limits import MAX_LUCK, MAX_SEATS, WHOLE
from balance.engine.luck import GOLDEN, subkey
from balance.engine.state import CORE, FIRST_WORD, position_fields

FIRST_OWN_WORD, SALTS = CORE.words, (mix(1) | 1, mix(2))
SHARPNESS = 2.0  # a seat that trails by the usual gap has e to the minus this of the leader's chance


def _copy_words(t: Any, w: Any) -> None:
    source, target = words_at(t.state, t.words), words_at(w.state, t.words)
    for index in range(FIRST_WORD, t.words):
        target[index] = source[index]


@compiled_as(_copy_words)
def _copy_position(t: Any, w: Any) -> None:
    for name, field in position_fields(t.state._layout).items():
        value = getattr(t.state, name)
        setattr(w.state, name, value.copy() if field.shape else value)


def _hash_words(t: Any, w: Any, s: Any) -> int:
    view, mask = words_at(w.state, t.words), words_at(t.masks + 8 * s.seat * t.words, t.words)
    keep = 0
    if t.shown_count:  # a mask alone doesn't give the view
        look(t, w.state, t.sight, s.seat)
        view, keep = words_at(t.sight, t.words), -1
    total = _stirred(_stirred(0, s.seat + MAX_SEATS * s.decision, s.round), s.length, s._count)
    for seat in range(0, t.seats, 2):  # shares and utilities are 0 until the end
        total = _stirred(total, s.score[seat], s.score[seat + 1])
    for index in range(FIRST_OWN_WORD, t.words, 2):
        following = min(index + 1, t.words - 1)
        total = _stirred(total, view[index] & (mask[index] | keep), view[following] & (mask[following] | keep))
    legal = 0  # a chain of its own, which the processor works on beside the other
    for place in range(0, s._count, 2):
        legal = _stirred(legal, s._legal[place], s._legal[min(place + 1, s._count - 1)])
    return total + legal * SALTS[0]


def _stirred(total: int, word: int, another: int) -> int:
    return total * GOLDEN + folded(word ^ SALTS[0], another ^ SALTS[1])


@compiled_as(_hash_words)
def seen(t: Any, w: Any, s: Any) -> int:
    """A hash of the view and the legal actions of the seat to move.

    The two forms give different numbers, and agree on all that counts: which views are equal.
    """
    look(t, w.state, t.sight, s.seat)
    parts = [*(getattr(t.sight, name) for name in position_fields(s._layout)), s._legal[: s._count]]
    digest = hashlib.blake2b(b"".join(np.asarray(part, np.int64).tobytes() for part in parts), digest_size=8)
    return int.from_bytes(digest.digest(), "little", signed=True)


def imagine(t: Any, w: Any, s: Any, me: Any, key: int) -> None:
    """Make `s` a game that agrees with the agent's view. `key` fixes all its luck."""
    for luck in range(t.lucks):
        s._keys[luck] = s._streams[luck] = subkey(key, luck)
    w.coin[0] = key
    if me.all_seeing:
        _copy_position(t, w)
    else:
        look(t, t.state, w.state, me.seat)
        if w.resample != 0:
            call(w.resample, (w.state, t.rules, me.seat))
    if me.rollout:
        for seat in range(t.seats):
            w.heuristics[seat] = fresh_copy(w.heuristics[seat], w.template, w.template_words)
            heuristic = record_at(w.heuristics[seat], AGENT)
            heuristic.seat = seat
            heuristic._stream[0] = subkey(key, MAX_LUCK + seat)


def place_of(s: Any, action: int) -> int:
    """An action's place in the legal list, or -1."""
    for place in range(s._count):
        if s._legal[place] == action:
            return place
    return -1


def check_still_legal(t: Any, w: Any, s: Any, action: int) -> None:
    call(t.step, (w.state, t.rules, RELIST, 0))
    if place_of(s, action) < 0:
        raise ValueError("search imagined a state with other legal actions: @game.resample must keep them")


def offer(s: Any, legal: Any) -> None:
    """Give the imagined state the real legal list, which a restriction may have narrowed."""
    s._count = len(legal)
    for place in range(len(legal)):
        s._legal[place] = legal[place]


def heuristic_choice(t: Any, w: Any, s: Any, layer: int) -> int:
    """What the heuristic would do in the seat to move, or DEFER. A failure is laid at the search's `layer`."""
    if w.policy[s.decision] == 0:
        return DEFER
    if w.looks[s.decision]:
        look(t, w.state, t.sight, s.seat)
    t.asking = layer
    action = call(w.policy[s.decision], (w.heuristics[s.seat], t.sight, t.rules, w.state))
    t.asking = GAME_CODE
    return action


def _chances_by_standing(t: Any, w: Any, s: Any) -> None:
    """Share a win by standing. Games differ in its unit, so the gaps met so far in this search set the scale."""
    best = worst = s._standing[0]
    for seat in range(1, t.seats):
        best, worst = max(best, s._standing[seat]), min(worst, s._standing[seat])
    w.cuts += 1
    w.gaps += best - worst
    slope = SHARPNESS * w.cuts / w.gaps if w.gaps else 0.0
    total = 0.0
    for seat in range(t.seats):
        w.value[seat] = math.exp(slope * (s._standing[seat] - best))
        total += w.value[seat]
    for seat in range(t.seats):
        w.value[seat] *= WHOLE / total


def _chance_together(t: Any, w: Any, s: Any) -> None:
    """A table's chance, from how its standings compare with those met so far in this search."""
    level = 0.0
    for seat in range(t.seats):
        level += s._standing[seat]
    w.cuts += 1
    w.levels += level
    lead = level - w.levels / w.cuts
    w.gaps += abs(lead)
    chance = (1 + math.tanh(lead * w.cuts / w.gaps / SHARPNESS)) / 2 if w.gaps else 0.5
    for seat in range(t.seats):
        w.value[seat] = chance * WHOLE / t.seats


def appraise(t: Any, w: Any, s: Any) -> None:
    """Fill `w.value` with each seat's utility or, if the game isn't over, an estimate from the standings."""
    if s.ending:
        for seat in range(t.seats):
            w.value[seat] = s.share[seat] if w.together and not s._utility_is_score else s.utility[seat]
        return
    read_standings(t, w.state, s)
    if s._utility_is_score:
        for seat in range(t.seats):
            w.value[seat] = s._standing[seat] * WHOLE
    elif w.together:
        _chance_together(t, w, s)
    else:
        _chances_by_standing(t, w, s)
