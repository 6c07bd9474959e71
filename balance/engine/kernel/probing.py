"""Single calls into a game's code, for `verify`."""

from typing import Any

from balance.engine.dual import call, record_at
from balance.engine.kernel.memory import look
from balance.engine.kernel.table import TABLE

STEP, LOOK, RESAMPLE = range(3)


def probe(table: Any, what: int, number: int, resample: Any) -> int:
    """Play the action `number`, fill the view of the seat `number`, or resample for that seat."""
    t = record_at(table, TABLE)
    t.beat += 1
    if what == STEP:
        call(t.step, (t.state, t.rules, number, 0))
    elif what == LOOK:
        look(t, t.state, t.sight, number)
    else:
        call(resample, (t.state, t.rules, number))
    return 0
