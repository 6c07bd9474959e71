"""Draws charts. Matplotlib is imported only when the first one is drawn."""

from typing import TYPE_CHECKING, NamedTuple

from balance.report.document import Chart, HeatMap, Intervals, Lines, Scatter, Shares, Tornado, triple
from balance.report.plain import line
from balance.report.wording import digits, parts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_KINDS = {
    Intervals: "Dot chart",
    Lines: "Line chart",
    HeatMap: "Heat map",
    Scatter: "Scatter plot",
    Tornado: "Tornado chart",
    Shares: "Stacked bar chart",
}


class Picture(NamedTuple):
    """A chart as a PNG, with its size in inches."""

    png: bytes
    width: float
    height: float


def figure(chart: Chart) -> "Figure":
    """The chart as a new Matplotlib figure, which pyplot doesn't track and a notebook displays."""
    from balance.report.charts import canvas, heat, planes, rows

    with canvas.drawing():
        match chart:
            case Intervals():
                drawn = rows.intervals(chart)
            case Tornado():
                drawn = rows.tornado(chart)
            case Shares():
                drawn = rows.shares(chart)
            case Lines():
                drawn = planes.lines(chart)
            case Scatter():
                drawn = planes.scatter(chart)
            case HeatMap():
                drawn = heat.heat_map(chart)
            case _:
                raise TypeError(f"Can't draw a {type(chart).__name__}.")
        canvas.keep_literal(drawn)
    return drawn


def picture(chart: Chart, dpi: int, colours: int) -> Picture:
    """The chart as a PNG with a palette of at most `colours`."""
    from balance.report.charts import canvas

    drawn = figure(chart)
    return Picture(canvas.png(drawn, dpi, colours), drawn.get_figwidth(), drawn.get_figheight())


def alt_text(chart: Chart) -> str:
    """What the chart shows, for a reader who can't see it."""
    text = f"{_KINDS.get(type(chart), 'Chart')}: {line(chart.title).rstrip('.')}."
    if isinstance(chart, Intervals) and len(chart.series) == 1:
        (values,) = chart.series.values()
        named = zip(map(triple, values), chart.labels, strict=True)
        defined = [(estimate, label) for estimate, label in named if estimate.value == estimate.value]
        if len(defined) > 1:
            places = digits([estimate for estimate, _ in defined], chart.unit)
            low, high = (
                f"{parts(estimate, chart.unit, places)[0]} ({line(label)})"
                for estimate, label in (min(defined), max(defined))
            )
            text += f" From {low} to {high}."
    return text.replace("?.", "?", 1)
