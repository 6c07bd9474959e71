"""What every result can do: JSON, tidy tables, plots, a report, and being stored and opened again."""

import html
import importlib
import importlib.util
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TextIO, get_args

from balance import report
from balance.errors import BadInput, unknown
from balance.report.plain import line
from balance.results.record import About, R, Record, Row
from balance.stats import Estimate
from balance.storage.folder import Folder
from balance.storage.records import Records

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

ROWS_AT_ONCE = 20_000


def flattened(row: Row | Record) -> Row:
    """A row with each estimate as three columns: NAME, NAME_low and NAME_high."""
    flat: Row = {}
    for name, cell in (row.cells() if isinstance(row, Record) else row).items():
        is_estimate = isinstance(cell, Estimate)
        flat |= dict(zip((name, f"{name}_low", f"{name}_high"), cell, strict=True)) if is_estimate else {name: cell}
    return flat


class Result(Generic[R]):
    """A study's answer. Each of its `tables` is a DataFrame attribute, and `data` is its JSON.

    A subclass of `Result[ITS_RECORD]` lives in the module named for its study, and derives everything from that
    record, so that a stored result opens without its game. It defines `page`, and `_rows` unless its tables are
    lists in the record.
    """

    study: ClassVar[str] = ""
    tables: ClassVar[tuple[str, ...]] = ()  # the first is what --format csv prints
    terminal_rows: ClassVar[int | None] = 40

    def __init__(self, data: Mapping[str, Any], folder: Folder | None = None) -> None:
        self._data = dict(data)
        self.folder = folder or Folder(None)

    @classmethod
    def of(cls, record: R, about: About | None = None, folder: Folder | None = None) -> Self:
        return cls({"schema": 1, **record.data(), **({"about": about.data()} if about else {})}, folder)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the data, and not the folder or any kept games."""
        return type(self), (self.data,)

    def page(self) -> report.Page:
        raise NotImplementedError

    def _rows(self, table: str) -> Iterable[Row | Record]:
        return list(getattr(self._record, table))

    @cached_property
    def _record(self) -> R:
        model: type[R] = get_args(type(self).__orig_bases__[0])[0]  # type: ignore[attr-defined]
        return model.read(self._data)

    @cached_property
    def _about(self) -> About:
        return About.read(self._data["about"])

    @cached_property
    def _page(self) -> report.Page:
        return self.page()

    @property
    def about(self) -> dict[str, Any]:
        return dict(self._data["about"])

    @property
    def data(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return {name: list(value) if isinstance(value, Records) else value for name, value in self._data.items()}

    @property
    def finding(self) -> str:
        """The sentence or two that the report opens with."""
        return self._page.finding

    @property
    def report_path(self) -> Path | None:
        return self.folder.path / self.folder.report_name if self.folder.permanent else None

    def frame(self, table: str) -> "pd.DataFrame":
        import pandas as pd

        if table not in self.tables:
            raise unknown("table", table, self.tables)
        return pd.DataFrame(map(flattened, self._rows(table)))

    def __getattr__(self, name: str) -> "pd.DataFrame":
        if name not in self.tables:
            raise AttributeError(f"A {type(self).__name__} has no {name}. Its tables are: {', '.join(self.tables)}.")
        return self.frame(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    @property
    def _charts(self) -> dict[str, report.Chart]:
        return self._page.charts

    @property
    def plots(self) -> list[str]:
        """The names that `plot` takes."""
        return list(self._charts)

    def plot(self, name: str | None = None) -> "Figure":
        """One of the report's charts, by default the first, as a matplotlib figure."""
        charts = self._charts
        name = name or next(iter(charts), "")
        if name not in charts:
            raise unknown("plot", name, charts)
        return report.figure(charts[name])

    def html(self) -> str:
        return report.html(self._page)

    def write(self, file: TextIO, form: str = "table") -> None:
        """Print the result as table, json, csv or markdown."""
        if form == "table":
            report.terminal(self._page, file, most_rows=self.terminal_rows)
        elif form == "markdown":
            file.write(report.markdown(self._page))
        elif form == "json":
            self._write_json(file)
        elif form == "csv":
            for place, rows in enumerate(self._chunks(self.tables[0])):
                text = report.csv_text(list(rows[0]), [list(row.values()) for row in rows])
                file.write(text.split("\n", 1)[1] if place else text)
        else:
            raise unknown("format", form, ["table", "json", "csv", "markdown"])

    def _write_json(self, file: TextIO) -> None:
        for place, (name, value) in enumerate(self._data.items()):
            file.write(f"{',' if place else '{'}\n {json.dumps(name)}: ")
            if isinstance(value, Records):
                file.write("[")
                file.writelines(f"{',' if index else ''}\n  {json.dumps(item)}" for index, item in enumerate(value))
                file.write("\n ]")
            else:
                file.write(json.dumps(value, allow_nan=False))
        file.write("\n}\n")

    def _chunks(self, table: str) -> Iterator[list[Row]]:
        rows = map(flattened, self._rows(table))
        while chunk := list(itertools.islice(rows, ROWS_AT_ONCE)):
            yield chunk

    def save(self) -> None:
        """Write the tables, the report and the data to the folder that the study claimed."""
        import pyarrow as pa

        for table in self.tables:
            self.folder.write_arrow(f"{table}.parquet", map(pa.Table.from_pylist, self._chunks(table)))
        self.folder.write_data(self._data)
        self.write_report()

    def write_report(self) -> None:
        self.folder.write_report(self.html())

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.finding}>"

    def _repr_html_(self) -> str:
        """The report in a frame, which keeps its styles out of the notebook's.

        The finding stands outside it too, since GitHub and untrusted notebooks drop frames.
        """
        frame = f'<iframe srcdoc="{html.escape(self.html())}" style="width:100%;height:40em;border:0"></iframe>'
        parts = {"Tables": self.tables, "Plots": self.plots}
        offered = " ".join(f"{title}: {', '.join(names)}." for title, names in parts.items() if names)
        finding, offered = (html.escape(line(text)) for text in (self.finding, offered))
        return f"<details open><summary>{finding}</summary>{frame}</details><p><small>{offered}</small></p>"


def load(folder: str | Path) -> Result[Any]:
    """Open a result's folder. Nothing is compiled, and no game or agent is loaded.

    folder: a folder that a study was given as `out`.

    Returns the result that the study returned.

    >>> import balance as bl
    >>> _ = bl.run("pig", games=200, out="pig-run")
    >>> bl.load("pig-run").data["games"]
    200
    """
    opened = Folder.open(Path(folder))
    study = str(opened.manifest["study"])
    if study.isidentifier() and importlib.util.find_spec(f"{__package__}.{study}"):
        for kind in vars(importlib.import_module(f"{__package__}.{study}")).values():
            if isinstance(kind, type) and issubclass(kind, Result) and kind.study == study:
                return kind(opened.read_data(), opened)
    raise BadInput(f"{folder} holds a study that this balance doesn't know: {study[:40]!r}. Upgrade to open it.")
