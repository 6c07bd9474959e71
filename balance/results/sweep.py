"""The result of `sweep`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from balance.report import Page
from balance.results.base import Row
from balance.results.points import PointsResult, figure_rows
from balance.results.sweep_page import sweep_page


class SweepResult(PointsResult):
    """Tables: figures, points, seats, agents, groups and differences, and games and game_seats if they were kept."""

    study = "sweep"
    tables = (*PointsResult.tables, "differences")

    @property
    def point_data(self) -> Sequence[Mapping[str, Any]]:
        return self._data["points"]  # type: ignore[no-any-return]

    def _rows(self, table: str) -> Iterator[Row]:
        if table == "differences":
            for compared in self._data["differences"]:
                yield from figure_rows(compared["point"], compared)
        else:
            yield from super()._rows(table)

    def page(self) -> Page:
        return sweep_page(self._data)
