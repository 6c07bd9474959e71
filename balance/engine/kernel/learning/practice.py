"""Games that a network plays in order to learn: actor-critic, with each seat's decisions as one chain."""

from typing import Any

from balance.engine.dual import DEFER, call, copy_bytes, lowest_bit, record_at, words_at
from balance.engine.kernel.learning.records import (
    DESK,
    GAUGE,
    LESSON,
    NET,
    NOTE,
    PARTS,
    SAMPLED_ACTIONS,
    first_layer,
    note_bytes,
    option_of,
    second_layer,
)
from balance.engine.kernel.learning.stepping import FINE, step
from balance.engine.kernel.learning.thinking import (
    LEGAL,
    drawn,
    forecast_row,
    foresee,
    hidden_row,
    read,
    respond,
    weigh,
)
from balance.engine.kernel.memory import look
from balance.engine.kernel.story import read_standings
from balance.engine.kernel.table import TABLE
from balance.engine.lanes import (
    ROW,
    WIDTH,
    Lanes,
    as_whole,
    lane_at,
    lanes_at,
    next_ticket,
    positive_mask,
    put_lane,
    put_lanes,
    total,
    where_positive,
    whole_sum,
    word_at,
    zero_lanes,
)
from balance.engine.luck import below, subkey, uniform
from balance.engine.moves import UNFINISHED
from balance.engine.state import CORE, FIRST_WORD

ANCHORED = 4  # one game in so many is also shown to the anchor, and counts that many times for its pull
OWN, OTHERS, PROGRESS = 0.5, 0.1, 0.25  # how much each forecast's error counts, beside the choice's
LIMIT = 6.0  # on a scaled surprise, so that one game can't throw the network off


def _gauge(lesson: Any, t: Any, s: Any, seat: int) -> float:
    """How well a seat is doing, by the standings that were last read."""
    table = 0
    for other in range(t.seats):
        table += s._standing[other]
    gauge: float = lesson.per_own * s._standing[seat] + lesson.per_table * table + lesson.per_length * s.length
    return gauge


def _add(gradient: int, row: int, whole: Lanes) -> None:
    put_lanes(gradient + ROW * row, whole_sum(lanes_at(gradient + ROW * row), whole))


def _push(net: Any, desk: Any, row: int, second: Lanes, amount: float) -> Lanes:
    """Ask for more of a row's product with the second layer. Returns what that asks of the layer."""
    _add(desk.gradient, row, as_whole(second * (amount * FINE)))
    return lanes_at(net.weights + ROW * row) * (amount * FINE)


def _push_choice(net: Any, desk: Any, lesson: Any, note: Any, second: Lanes, advantage: float) -> Lanes:
    """Towards what did better than forecast, towards variety, and towards the anchor."""
    pull, mean, wish = lesson.pull * ANCHORED * note.anchored, 0.0, zero_lanes()
    for place in range(note.count):
        option = option_of(note, place)
        option.anchor = lesson.entropy * option.logit + pull * (option.logit - option.anchor * note.anchored)
        mean += option.chance * option.anchor
    for place in range(note.count):
        option = option_of(note, place)
        amount = advantage * ((place == note.pick) - option.chance) - option.chance * (option.anchor - mean)
        if abs(amount) * FINE > 0.25:
            for part in range(PARTS if option.rows[1] else 1):
                wish += _push(net, desk, option.rows[part], second, amount)
    return wish


def _push_layers(net: Any, desk: Any, address: int, wish: Lanes) -> None:
    """Carry what is asked of the second layer back to the inputs. The note's first layer is written over."""
    note = record_at(address, NOTE)
    rows = words_at(note.rows, note.row_count)
    _add(desk.gradient, hidden_row(net, note.decision, net.blocks * WIDTH), as_whole(wish))
    for block in range(net.blocks):
        first = lanes_at(first_layer(address, block))
        firing = positive_mask(first)
        while firing:
            unit = lowest_bit(firing)
            firing ^= 1 << unit
            row = hidden_row(net, note.decision, block * WIDTH + unit)
            _add(desk.gradient, row, as_whole(wish * lane_at(first_layer(address, block), unit)))
            put_lane(first_layer(address, block), unit, total(lanes_at(net.weights + ROW * row) * wish))
        asked = as_whole(where_positive(first, lanes_at(first_layer(address, block))))
        _add(desk.gradient, net.inputs + block, asked)
        for row in rows:
            _add(desk.gradient, net.inputs + block + net.blocks * row, asked)


def _clipped(surprise: float) -> float:
    return min(max(surprise, -LIMIT), LIMIT)


def _learn_from(net: Any, desk: Any, lesson: Any, address: int) -> None:
    """`desk.due` holds what came after each seat's decision: a blend of its later forecasts and the outcome."""
    note, second, wish = record_at(address, NOTE), lanes_at(second_layer(address)), zero_lanes()
    due = desk.due[note.seat]
    progress = due[GAUGE] - note.gauge - note.forecast[GAUGE]
    advantage = (1 - lesson.shaping) * (due[0] - note.forecast[0]) + lesson.shaping * progress
    desk.surprise += int(advantage * advantage * FINE * FINE)
    for place in range(net.seats):
        error = due[place] - note.forecast[place]
        due[place] -= (1 - lesson.memory) * error
        amount = _clipped(error * lesson.scale) * (OTHERS if place else OWN)
        wish += _push(net, desk, forecast_row(net, note.decision, place), second, amount)
    due[GAUGE] -= (1 - lesson.memory) * progress
    amount = _clipped(progress * lesson.scale) * PROGRESS
    wish += _push(net, desk, forecast_row(net, note.decision, net.seats), second, amount)
    wish += _push_choice(net, desk, lesson, note, second, _clipped(advantage * lesson.scale))
    _push_layers(net, desk, address, where_positive(second, wish))


def _look_back(net: Any, desk: Any, lesson: Any, settled: int) -> None:
    """Learn from the notes, latest first. A seat that isn't in the mask `settled` starts from its last forecast."""
    while desk.latest:
        note = record_at(desk.latest, NOTE)
        if not settled >> note.seat & 1:
            settled |= 1 << note.seat
            for place in range(GAUGE + 1):
                desk.due[note.seat, place] = note.forecast[place] + note.gauge * (place == GAUGE)
        _learn_from(net, desk, lesson, desk.latest)
        desk.latest = note.before
    desk.note = desk.first_note


def _settle(desk: Any, lesson: Any, t: Any, s: Any) -> None:
    """Each seat's outcome. A game that is stopped unfinished is worth no more than a loss."""
    read_standings(t, t.state, s)
    for seat in range(t.seats):
        won = s.share[seat] if lesson.together or s.ending == UNFINISHED else s.utility[seat]
        outcome = ((s.utility[seat] if s._utility_is_score else won) - lesson.centre) * lesson.per_utility
        for mover in range(t.seats):
            desk.due[mover, (seat - mover + t.seats) % t.seats] = outcome
        desk.due[seat, GAUGE] = _gauge(lesson, t, s, seat)


def _sample(desk: Any, t: Any, legal: Any) -> None:
    """Keep the view, and actions from all along the list, so that each decision so far is as likely to be kept."""
    slot = desk.sampled if desk.sampled < desk.sample_room else below(desk.coin, 0, desk.sampled + 1)
    desk.sampled += 1
    if slot < desk.sample_room:
        address = desk.samples + 8 * desk.sample_words * slot
        actions, count = words_at(address, 1 + SAMPLED_ACTIONS), len(legal)
        actions[0] = count
        for place in range(SAMPLED_ACTIONS):
            actions[1 + place] = legal[place * (count - 1) // (SAMPLED_ACTIONS - 1)]
        copy_bytes(address + 8 * len(actions), t.sight + 8 * FIRST_WORD, 8 * (t.words - FIRST_WORD))


def practise(me: Any, legal: Any) -> int:
    """Choose an action, and keep a note of why."""
    t, net, desk = record_at(me._table, TABLE), record_at(me._net, NET), record_at(me._desk, DESK)
    s, lesson, address = record_at(t.state, CORE), record_at(desk.lesson, LESSON), desk.note
    desk.decisions += 1
    look(t, t.state, t.sight, me.seat)
    if desk.samples:
        _sample(desk, t, legal)
    if t.steps < desk.wild:
        return DEFER
    note = record_at(address, NOTE)
    read(net, address, t.sight, me._facts[t.player[me.seat]], t.state + LEGAL, len(legal))
    for older in range(desk.anchored, -1, -1):
        respond(net, lesson.anchor if older else net.weights, address)
        for place in range(note.count * older):
            option_of(note, place).anchor = option_of(note, place).logit
    foresee(net, address)
    weigh(note, 1)
    note.pick, note.anchored = drawn(note, uniform(me)), desk.anchored
    action: int = legal[note.pick]
    if desk.gradient:
        read_standings(t, t.state, s)
        note.gauge, note.before = _gauge(lesson, t, s, me.seat), desk.latest
        desk.latest, desk.note = address, address + note_bytes(net.blocks, note.count, note.row_count)
        if desk.note > desk.last_note:
            _look_back(net, desk, lesson, 0)
    return action


def attend(network: int, scratch: int) -> int:
    """Take tickets until the batch has none left. Which thread takes which changes no sum."""
    net, desk = record_at(network, NET), record_at(scratch, DESK)
    lesson = record_at(desk.lesson, LESSON)
    while True:
        ticket = next_ticket(desk.lesson)
        if ticket > lesson.games:
            return 0
        if ticket == 0:
            step(lesson)
            continue
        game = lesson.first_game + ticket - 1
        key = subkey(lesson.key, game) >> 8 & (1 << 55) - 1
        spars = (key >> 39) < lesson.sparring * 0x10000
        desk.table = key % lesson.table_count + lesson.table_count * spars
        table = word_at(desk.tables + 8 * desk.table)
        t = record_at(table, TABLE)
        s = record_at(t.state, CORE)
        desk.anchored = int(lesson.anchor != 0 and game % ANCHORED == 0)
        desk.wild = (key >> 24) % (lesson.wild_steps + 1) * (key >> 20 & 1)
        beat = t.beat
        if not call(t.play, (table, game, game + 1)):
            return 0
        desk.steps += max(t.beat - beat, t.steps)
        _settle(desk, lesson, t, s)
        _look_back(net, desk, lesson, -1)
