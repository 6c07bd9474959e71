"""Charts with two numeric axes: lines and scatter plots."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator
from matplotlib.transforms import Bbox

from balance.report.charts import canvas
from balance.report.charts.canvas import COLOURS, INK, MARKERS, WIDE, WIDTH, Floats, Limits
from balance.report.document import Lines, Scatter, triple
from balance.report.plain import wrapped
from balance.report.wording import digits, fixed

_MOST_POINTS = 1000
_MOST_NAMES = 40
# Where a label may go, nearest first: its direction from the point, and its distance in typographic points.
_PLACES = [
    (across, up, distance)
    for distance in (5, 14, 26)
    for across, up in ((1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1))
]


def lines(chart: Lines) -> Figure:
    """Lines with bands: together up to four, otherwise a panel each with the others in grey."""
    limits = Limits()
    order = sorted(range(len(chart.x)), key=lambda index: chart.x[index])
    indices = [order[place] for place in limits.pick(order, _MOST_POINTS, "points", spread=True)]
    x = canvas.numbers(chart.x, indices)[0]
    series = limits.series(chart.series, indices)
    keys = canvas.reference_key(chart.reference, chart.reference_label)
    keys += canvas.reference_key(chart.mark, chart.mark_label, ":")
    if len(series) <= len(MARKERS):
        keys = canvas.series_keys(list(series) if len(series) > 1 else []) + keys
        figure = canvas.frame(chart, WIDTH, 3.4, keys, str(limits))
        plots = canvas.panels(figure, 1, 1)
        for place, values in enumerate(series.values()):
            _line(plots[0], x, values, place)
    else:
        down = math.ceil(len(series) / 4)
        figure = canvas.frame(chart, WIDE, 2.1 * down + 0.3, keys, str(limits))
        plots = canvas.panels(figure, len(series), math.ceil(len(series) / down))
        for axes, (name, values) in zip(plots, series.items(), strict=True):
            axes.plot(x, np.transpose([other[0] for other in series.values()]), color="#c9ced4", linewidth=0.7)
            _line(axes, x, values, 0)
            axes.set_title(wrapped(name, 23, 3), size=9, color=INK, weight="bold")
    ticks = 7 if len(plots) == 1 else 4
    whole = chart.x_unit == "number" and bool(np.all(x == x.round()))
    for axes in plots:
        canvas.measure(axes.xaxis, "integer" if whole else chart.x_unit, ticks)
        canvas.measure(axes.yaxis, chart.unit, ticks)
    if chart.log_x and len(x) and np.all(x > 0):  # a logarithmic axis would hide a point at zero
        _log_axis(plots[0], chart, x, ticks + 1)
    canvas.reference(plots, chart.reference, upright=False)
    canvas.reference(plots, chart.mark, upright=True, style=":")
    canvas.name_axes(plots, canvas.titled(chart.x_label, chart.x_unit), canvas.titled(chart.y_label, chart.unit))
    return figure


def _line(axes: Axes, x: Floats, values: Floats, place: int) -> None:
    colour, few = COLOURS[place], len(x) <= 40
    axes.fill_between(x, values[1], values[2], color=colour, alpha=0.18, linewidth=0)
    if few:  # a band can't show the interval of a point that has no neighbour
        axes.vlines(x, values[1], values[2], color=colour, alpha=0.5, linewidth=1)
    axes.plot(x, values[0], color=colour, linewidth=1.6, marker=MARKERS[place] if few else "", markersize=4)


def _log_axis(axes: Axes, chart: Lines, x: Floats, most_ticks: int) -> None:
    axes.set_xscale("log")
    if len(x) <= most_ticks:
        axes.set_xticks(x)
    unit = chart.x_unit
    axes.xaxis.set_major_formatter(FuncFormatter(lambda at, _: fixed(at, unit, digits([triple(at)], unit))))
    axes.xaxis.set_minor_locator(NullLocator())


def scatter(chart: Scatter) -> Figure:
    """Points with whiskers both ways, named where there is room."""
    limits = Limits()
    indices = limits.pick(chart.labels, _MOST_POINTS, "points", chart.highlight, spread=True)
    labels = [chart.labels[index] for index in indices]
    x, y = canvas.numbers(chart.x, indices), canvas.numbers(chart.y, indices)
    stressed = np.array([label in chart.highlight for label in labels], dtype=bool)
    keys = canvas.reference_key(chart.reference, chart.reference_label)
    figure = canvas.frame(chart, WIDTH, 4.6 if len(labels) > 8 else 3.4, keys, f"{limits} ")
    remark = figure.texts[-1]
    (axes,) = plots = canvas.panels(figure, 1, 1)
    for chosen, place in ((~stressed, 0), (stressed, 1)):
        across, up, colour = x[:, chosen], y[:, chosen], COLOURS[place]
        axes.hlines(up[0], across[1], across[2], color=colour, alpha=0.4, linewidth=1)
        axes.vlines(across[0], up[1], up[2], color=colour, alpha=0.4, linewidth=1)
        size = 5 if place or len(labels) <= 100 else 2.5
        axes.plot(across[0], up[0], MARKERS[place], color=colour, markersize=size)
    axes.margins(0.1)
    canvas.measure(axes.xaxis, chart.x_unit)
    canvas.measure(axes.yaxis, chart.unit)
    canvas.reference(plots, chart.reference, upright=False)
    canvas.name_axes(plots, canvas.titled(chart.x_label, chart.x_unit), canvas.titled(chart.y_label, chart.unit))
    canvas.keep_literal(figure)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # labels are placed for this layout
    if not _name_points(axes, labels, np.column_stack([x[0], y[0]]), stressed.tolist()):
        remark.set_text(f"{limits} Some points have no room for a name.".strip())
    return figure


def _name_points(axes: Axes, labels: Sequence[str], points: Floats, stressed: Sequence[bool]) -> bool:
    """Put each label in the nearest free place, highlighted ones first. Tells whether all found one."""
    drawn = [index for index in range(len(labels)) if np.isfinite(points[index]).all()]
    pixels = axes.transData.transform(points)
    taken = [Bbox([pixels[index] - 3, pixels[index] + 3]) for index in drawn]
    scale = axes.figure.dpi / 72
    named = 0
    for index in sorted(drawn, key=lambda index: not stressed[index])[:_MOST_NAMES]:
        text = axes.annotate(
            wrapped(labels[index], 26),
            tuple(points[index]),
            (0, 0),
            textcoords="offset points",
            size=8,
            color=INK,
            family=canvas.fonts(),
            weight="bold" if stressed[index] else "normal",
            parse_math=False,
            usetex=False,
        )
        size = text.get_window_extent().size
        for across, up, distance in _PLACES:
            way = np.array([across, up])
            reach = way / np.hypot(across, up) * distance
            corner = reach * scale + (way - 1) * size / 2
            box = Bbox([pixels[index] + corner, pixels[index] + corner + size])
            inside = axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max)
            if inside and not box.count_overlaps(taken):
                text.set(position=tuple(corner / scale), verticalalignment="bottom")
                if distance > _PLACES[0][2]:
                    end = axes.transData.inverted().transform(pixels[index] + reach * scale)
                    axes.plot(
                        *np.transpose([points[index], end]),
                        color=canvas.SOFT,
                        lw=0.5,
                        scalex=False,
                        scaley=False,
                    )
                taken.append(box.padded(2))
                named += 1
                break
        else:
            text.remove()
    return named == len(drawn)
