"""From a seat's view to a chance for each legal action, and a forecast of how each seat will do."""

from typing import Any

from balance.engine.dual import compiled_as, lowest_bit, record_at, words_at
from balance.engine.kernel.learning.records import (
    CELLS,
    CELLS_BYTES,
    COLUMNS,
    DESK,
    GAUGE,
    KIND,
    KIND_BYTES,
    NET,
    NOTE,
    OPTION_BYTES,
    PARTS,
    first_layer,
    option_of,
    second_layer,
)
from balance.engine.kernel.memory import look
from balance.engine.kernel.table import TABLE
from balance.engine.lanes import (
    ROW,
    WIDTH,
    lane_at,
    lanes_at,
    positive_mask,
    put_lanes,
    total,
    where_positive,
    word_at,
)
from balance.engine.luck import uniform
from balance.engine.moves import KIND_SHIFT
from balance.engine.octets import Octet, clamped, gathered, gathered_wide, octet_at, put_chosen
from balance.engine.state import CORE

OFFSET, LEFT, RIGHT, LOW, HIGH, USUAL, FIRST, POINTER, STRIDE, SIGN, SEATS, FIRST_SEAT = map(CELLS.offset, COLUMNS)


def _turned(value: int, seat: int, seats: int) -> int:
    """A seat's number, counted from the mover's. Any other number is left as it is."""
    if not 0 <= value < seats:
        return value
    return value - seat if value >= seat else value - seat + seats


def _values(cells: int, view: int, offsets: Octet) -> Octet:
    left, right = octet_at(cells + LEFT), octet_at(cells + RIGHT)
    if record_at(cells, CELLS).wide[0]:
        return gathered_wide(view, offsets, left, right)
    return gathered(view, offsets) << left >> right


def _list_rows(rows: int, cells: int, values: Octet, known: Octet) -> int:
    """Write the row for each known value that isn't the usual one, and return the address after them."""
    usual = octet_at(cells + USUAL)
    values = clamped(values, octet_at(cells + LOW), octet_at(cells + HIGH))
    above = values > usual
    return rows + 8 * put_chosen(rows, octet_at(cells + FIRST) + values + above, (above | (usual > values)) & known)


def _list_less_plain(rows: int, cells: int, view: int, mover: int, seats: int) -> int:
    stride, turning = octet_at(cells + STRIDE), octet_at(cells + SEATS)
    pointed = gathered(view, octet_at(cells + POINTER)) << 24 >> 24 & (stride > 0)
    known = (pointed > -1) - (pointed > seats - 1)
    values = _values(cells, view, octet_at(cells + OFFSET) + stride * (pointed & known)) * octet_at(cells + SIGN)
    named = values - octet_at(cells + FIRST_SEAT)
    turn = (turning & ((named > mover - 1) * -1 - 1)) - mover  # as `_turned` does it
    return _list_rows(rows, cells, values + (turn & (named > -1) & (turning > named)), known)


def _read_view(net: Any, note: Any, view: int, facts: int) -> None:
    """`facts` is the address of a count, and of that many rows for the rules and the restrictions."""
    count, seat, seats = word_at(facts), note.seat, net.seats
    for place in range(count):
        words_at(note.rows, count)[place] = word_at(facts + 8 + 8 * place)
    rows, first = note.rows + 8 * count, net.cells + CELLS_BYTES * net.cell_octets * seat
    less_plain, last = first + CELLS_BYTES * net.plain_octets, first + CELLS_BYTES * net.cell_octets
    for cells in range(first, less_plain, CELLS_BYTES):
        offsets = octet_at(cells + OFFSET)
        rows = _list_rows(rows, cells, _values(cells, view, offsets), offsets | -1)
    for cells in range(less_plain, last, CELLS_BYTES):
        rows = _list_less_plain(rows, cells, view, seat, seats)
    note.row_count = (rows - note.rows) >> 3


def _read_action(net: Any, note: Any, action: int, rows: Any) -> None:
    """An action has one row or, if its kind has too many for that, one for each part. Row 0 is all zeros."""
    number = min(action >> KIND_SHIFT, net.kind_count - 1)
    kind = record_at(net.kinds + KIND_BYTES * (note.decision * net.kind_count + number), KIND)
    for part in range(PARTS):
        value = action >> kind.shift[part] & kind.mask[part]
        value = _turned(value, note.seat, net.seats) if kind.turned[part] else value
        rows[part] = kind.first[part] + kind.step[part] * min(value, kind.top[part])
    if kind.joint:
        rows[0], rows[1], rows[2] = rows[0] + rows[1] + rows[2], 0, 0


def read(net: Any, address: int, view: int, facts: int, legal: int, count: int) -> None:
    """Begin a note at an address. `legal` is the address of `count` actions."""
    note, header = record_at(address, NOTE), record_at(view, CORE)
    note.seat, note.decision, note.count = header.seat, header.decision, count
    note.options = first_layer(address, net.blocks)
    note.rows = note.options + OPTION_BYTES * count
    _read_view(net, note, view, facts)
    for place in range(count):
        _read_action(net, note, word_at(legal + 8 * place), option_of(note, place).rows)


def hidden_row(net: Any, decision: int, unit: int) -> int:
    """The row that carries a unit of the first layer to the second. One past the last unit is the bias."""
    row: int = net.hidden + decision * (net.blocks * WIDTH + 1) + unit
    return row


def forecast_row(net: Any, decision: int, place: int) -> int:
    """`place` counts seats from the mover, and one past the last is the gauge."""
    row: int = net.forecasts + decision * (net.seats + 1) + place
    return row


def respond(net: Any, weights: int, address: int) -> None:
    """Fill in a note's layers and logits."""
    note = record_at(address, NOTE)
    rows = words_at(note.rows, note.row_count)
    second = lanes_at(weights + ROW * hidden_row(net, note.decision, net.blocks * WIDTH))
    for block in range(net.blocks):
        table = weights + ROW * (net.inputs + block)
        first = lanes_at(table)
        for row in rows:
            first += lanes_at(table + ROW * net.blocks * row)
        put_lanes(first_layer(address, block), first)
        firing, table = positive_mask(first), weights + ROW * hidden_row(net, note.decision, block * WIDTH)
        while firing:
            unit = lowest_bit(firing)
            firing ^= 1 << unit
            second += lanes_at(table + ROW * unit) * lane_at(first_layer(address, block), unit)
    second = where_positive(second, second)
    put_lanes(second_layer(address), second)
    for place in range(note.count):
        option = option_of(note, place)
        lanes = lanes_at(weights + ROW * option.rows[0])
        if option.rows[1]:
            lanes += lanes_at(weights + ROW * option.rows[1]) + lanes_at(weights + ROW * option.rows[2])
        option.logit = total(lanes * second)


def foresee(net: Any, address: int) -> None:
    note, second = record_at(address, NOTE), lanes_at(second_layer(address))
    for place in range(net.seats + 1):
        lanes = lanes_at(net.weights + ROW * forecast_row(net, note.decision, place))
        note.forecast[place if place < net.seats else GAUGE] = total(lanes * second)


def _exp(power: float) -> float:
    """For a power of 0 or less. Libraries differ in the last digit, which would change a game now and then."""
    small = max(power, -30.0) / 256
    result = 1 + small * (1 + small * (1 / 2 + small * (1 / 6)))
    for _ in range(8):
        result *= result
    return result


def weigh(note: Any, sharpness: int) -> None:
    """Turn a note's logits into chances. A sharpness over 1 favours the likelier actions."""
    best, whole = option_of(note, 0).logit, 0.0
    for place in range(1, note.count):
        best = max(best, option_of(note, place).logit)
    for place in range(note.count):
        option = option_of(note, place)
        option.chance = _exp((option.logit - best) * sharpness)
        whole += option.chance
    for place in range(note.count):
        option_of(note, place).chance *= 1 / whole


def think_at(network: int, scratch: int, view: int, facts: int, legal: int, count: int, sharpness: int) -> int:
    """Fill the next note on a desk. The first five are addresses."""
    net, desk = record_at(network, NET), record_at(scratch, DESK)
    read(net, desk.note, view, facts, legal, count)
    respond(net, net.weights, desk.note)
    weigh(record_at(desk.note, NOTE), sharpness)
    foresee(net, desk.note)
    return 0


LEGAL = CORE.offset("_legal")


def _think_packed(me: Any, t: Any, facts: int, state: Any, count: int, sharpness: int) -> Any:
    think_at(me._net, me._desk, t.sight, facts, state + LEGAL, count, sharpness)
    return record_at(record_at(me._desk, DESK).note, NOTE)


@compiled_as(_think_packed)
def _think_on_view(me: Any, t: Any, facts: int, state: Any, count: int, sharpness: int) -> Any:
    return me._desk.think(me._net, t.sight, facts, state._legal[:count], sharpness)


def think(me: Any, t: Any, state: Any, count: int, sharpness: int) -> Any:
    """The note of an agent's network on what the seat to move sees of `state`, and its `count` legal actions."""
    seat = record_at(state, CORE).seat
    look(t, state, t.sight, seat)
    return _think_on_view(me, t, me._facts[t.player[seat]], state, count, sharpness)


def drawn(note: Any, ticket: float) -> int:
    """The place of the option that a number from 0 to 1 falls on."""
    for place in range(note.count - 1):
        ticket -= option_of(note, place).chance
        if ticket < 0:
            return place
    last: int = note.count - 1
    return last


def choose_by_network(me: Any, legal: Any) -> int:
    t = record_at(me._table, TABLE)
    action: int = legal[drawn(think(me, t, t.state, len(legal), me._sharpness), uniform(me))]
    return action
