"""Values fit their fields. The twin's are 64 bits wide, so it shows what compiled code would have wrapped."""

import numpy as np

from balance.engine.state import Array
from balance.studies.verify.bench import Bench
from balance.studies.verify.cells import Cells
from balance.studies.verify.faults import Fault


def check_widths(bench: Bench, plain: Array) -> None:
    bench.done["widths"] += 1
    cells = bench.cells
    for cell in np.flatnonzero((plain > cells.highest) | (plain < -cells.highest - 1))[:1]:
        raise Fault(
            "widths",
            f"{cells.name(int(cell))} reached {plain[cell]}, which doesn't fit its {cells.bits[cell]} bits. "
            "Widen the field, or narrow the rules' ranges",
        )


def leaps(cells: Cells, positions: Array) -> list[int]:
    """The steps that look most like a wrap: for each field, the first that turns it negative, and its longest leap."""
    moves = np.abs(np.diff(positions, axis=0))
    steps = set()
    for span in cells.spans.values():
        if cells.bits[span.start] < 64:
            longest = moves[:, span].max(axis=1)
            if longest.max() > cells.highest[span.start] // 2:
                steps.add(int(longest.argmax()))
                steps.add(int((positions[1:, span] < -1).any(axis=1).argmax()))
    return sorted(steps)
