"""The result of `replay`."""

import html
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from balance.errors import BadInput
from balance.report import Code, Page, Section
from balance.results.base import Result, Row

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Replay(Result):
    """One game. `text` tells it, and `picture()` draws its last position if the game can."""

    tables = ("lines",)

    def __init__(self, data: Mapping[str, Any], draw: Callable[[Any], None] | None = None) -> None:
        super().__init__(data)
        self._draw = draw

    @property
    def text(self) -> str:
        return "\n".join(self._data["lines"]) + "\n"

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self.text)}</pre>"

    def _rows(self, table: str) -> Iterator[Row]:
        return ({"line": place, "text": text} for place, text in enumerate(self._data["lines"]))

    def page(self) -> Page:
        data = self._data
        title = f"{data['game']}, seed {data['seed']}, game {data['number']}"
        return Page(title, data["lines"][-1], [Section("The game", "", [Code(self.text)])], data["command"])

    def picture(self) -> "Figure":
        from matplotlib.figure import Figure

        if self._draw is None:
            raise BadInput(f"{self._data['game']} has no picture. A game gives one with @game.picture.")
        figure = Figure(figsize=(8, 7), layout="constrained")
        self._draw(figure.add_subplot())
        return figure
