"""The records that a network works in. They are always packed memory, since a network is always compiled."""

from typing import Any

from balance.engine import limits
from balance.engine.dual import compiled_as, record_at
from balance.engine.lanes import ROW
from balance.engine.octets import EIGHT
from balance.engine.records import Field, Layout

MAX_BLOCKS = 4  # of lanes, in the first layer
MAX_INPUTS = 8192  # cells and facts
PARTS = 3  # of an action, each of which may have a row of weights
PLAIN, COUNTED, SIGNED = range(3)  # how a cell is turned to the mover: not at all, as a seat, or as + and - sides
GAUGE = limits.MAX_SEATS  # the place, after the seats' own, of the forecast of the mover's progress


def _numbers(names: str, kind: str = "int64") -> dict[str, Field]:
    return dict.fromkeys(names.split(), Field(kind=kind))


# Eight numbers of the view, for one seat: each is `bits << left >> right`, of the 32 bits at its offset or, if any
# of the eight is `wide`, the 64. Each value but the usual one has a row. The less plain cells are also moved on by
# `stride` bytes for the seat that `pointer` holds, or are multiplied by `sign`, or name one of so many `seats`.
COLUMNS = (
    "offset",
    "left",
    "right",
    "low",
    "high",
    "usual",
    "first",
    "pointer",
    "stride",
    "sign",
    "seats",
    "first_seat",
)
CELLS = Layout(dict.fromkeys((*COLUMNS, "wide"), Field((EIGHT,), "int32")))
# One kind of action at one decision. Its parts are `action >> shift & mask`, and `step` rows lie between two values.
KIND = Layout(
    {name: Field((PARTS,), "int32") for name in ("shift", "mask", "top", "turned", "step", "first")}
    | _numbers("joint", "int32")
)
NET = Layout(_numbers("weights cells kinds kind_count cell_octets plain_octets seats blocks inputs hidden forecasts"))

# One legal action. `anchor` is its logit under weights from a while ago.
OPTION = Layout({"rows": Field((PARTS,), "int32")} | _numbers("logit chance anchor", "float64"))
# What was worked out at a decision. After it come both layers' lanes, its options, and the rows of its inputs.
NOTE = Layout(
    _numbers("seat decision options rows row_count count pick before anchored")
    | _numbers("gauge", "float64")
    | {"forecast": Field((GAUGE + 1,), "float64")}
)
CELLS_BYTES, KIND_BYTES, OPTION_BYTES = (layout.dtype.itemsize for layout in (CELLS, KIND, OPTION))
NOTE_BYTES = -(-NOTE.dtype.itemsize // 64) * 64

DESK = Layout(
    # `note` is where the next one goes, between `first_note` and `last_note`, and `latest` the one before it.
    _numbers("note first_note last_note latest lesson tables table gradient")
    | _numbers("wild anchored decisions steps surprise")
    # A survey keeps an even sample of views, and with each some of its legal actions.
    | _numbers("samples sample_room sample_words sampled")
    | {"coin": Field((1,)), "due": Field((limits.MAX_SEATS, GAUGE + 1), "float64")}
)
SAMPLED_ACTIONS = 64

LESSON = Layout(
    # One batch of games, which threads take by ticket. The first ticket is to learn from the last batch.
    _numbers("ticket first_game games table_count key wild_steps anchor")
    | _numbers("entropy pull shaping memory scale sparring", "float64")
    # An outcome is (utility - centre) * per_utility, and the gauge a weighted sum of standings and the length.
    | _numbers("together")
    | _numbers("centre per_utility per_own per_table per_length", "float64")
    # Adam. Weights are sparse sums of parameters: `terms` lists them by row, and `uses` by parameter.
    | _numbers("gradients threads row_count parameter_count parameters moments next_weights terms uses")
    | _numbers("rate unbias", "float64")
)
TERM = Layout(_numbers("row", "int32") | _numbers("count", "int32") | _numbers("share", "float64"))
TERM_BYTES = TERM.dtype.itemsize


def note_bytes(blocks: int, options: int, rows: int) -> int:
    return (NOTE_BYTES + ROW * (1 + blocks) + OPTION_BYTES * options + 8 * rows + 63) // 64 * 64


def second_layer(address: int) -> int:
    """Where the note at an address keeps its second layer."""
    return address + NOTE_BYTES


def first_layer(address: int, block: int) -> int:
    return address + NOTE_BYTES + ROW * (1 + block)


def _option_in_memory(note: Any, place: int) -> Any:
    return record_at(note.options + OPTION_BYTES * place, OPTION)


@compiled_as(_option_in_memory)
def option_of(note: Any, place: int) -> Any:
    return note.options[place]
