"""Tables as CSV that a spreadsheet can open safely."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from numbers import Real

from balance.report.document import Column
from balance.report.plain import lines

_NEGATIVE_NUMBER = re.compile(r"-(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@]")


def csv_text(columns: Sequence[str | Column], rows: Iterable[Sequence[object]]) -> str:
    """Unrounded values, with undefined ones empty. A column of triples becomes NAME, NAME_low, NAME_high.

    Text that a spreadsheet would run as a formula gets an apostrophe in front.
    """
    body = list(rows)
    titles = [column.title if isinstance(column, Column) else column for column in columns]
    wide = [any(_is_triple(row[place]) for row in body) for place in range(len(titles))]
    head = [(t, f"{t}_low", f"{t}_high") if w else t for t, w in zip(titles, wide, strict=True)]
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for row in [head, *body]:
        fields: list[object] = []
        for cell, is_wide in zip(row, wide, strict=True):
            if is_wide:
                fields.extend(cell if isinstance(cell, tuple) else (cell, None, None))
            else:
                fields.append(cell)
        writer.writerow(map(_field, fields))
    return out.getvalue()


def _is_triple(cell: object) -> bool:
    return isinstance(cell, tuple) and len(cell) == 3


def _field(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, Real) and not math.isinf(cell):
        return "" if math.isnan(cell) else str(cell)
    text = str(cell)
    guard = "'" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else ""
    return guard + lines(text)
