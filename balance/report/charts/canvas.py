"""What all charts share: colours, the frame round the plot, axes, and saving."""

import io
import math
import textwrap
import threading
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Literal

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import Formatter, MaxNLocator
from numpy.typing import NDArray
from PIL import Image

from balance.report.charts.palette import with_palette
from balance.report.document import Chart, Unit, Value, triple
from balance.report.plain import kept, line, wrapped
from balance.report.wording import IN_POINTS, fixed, scale

# Okabe and Ito's palette, which colour-blind readers can tell apart. Markers differ as well.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442", "#333333")
MARKERS = ("o", "s", "D", "^")
INK, SOFT, RULE, STRESS = "#1f2933", "#59636e", "#e3e6ea", "#fdf1d6"
WIDTH, WIDE = 7.0, 9.0  # inches, for one plot and for several side by side
MOST_SERIES = 12

Floats = NDArray[np.float64]
Dashes = Literal["--", ":"]
Key = tuple[Artist, str]

_LOCK = threading.RLock()
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Yu Gothic", "Hiragino Sans", "Arial Unicode MS")


@contextmanager
def drawing() -> Iterator[None]:
    """Draw one chart at a time, as Matplotlib shares caches. A letter that no font has is drawn as a box."""
    with _LOCK, warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        yield


@contextmanager
def hidden(figure: Figure) -> Iterator[None]:
    """Hide the figure from seaborn's trial drawing, which is slow and would read labels as mathtext."""
    layout = figure.get_layout_engine()
    figure.set_layout_engine("none")
    figure.set_visible(False)
    yield
    figure.set_visible(True)
    figure.set_layout_engine(layout)


class ChartFigure(Figure):
    """A figure that shows itself in a notebook whether or not pyplot has been imported."""

    def _repr_png_(self) -> bytes:
        return png(self, round(self.dpi), 256)


def png(figure: Figure, dpi: int, colours: int) -> bytes:
    """The figure as a PNG with a small palette."""
    with drawing():
        figure.set_dpi(dpi)
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGBA", size, pixels).convert("RGB")
    out = io.BytesIO()
    with_palette(image, colours).save(out, "PNG", compress_level=7)
    return out.getvalue()


def keep_literal(figure: Figure) -> None:
    """Show every label as it is written: no mathtext between dollar signs, and no TeX."""
    for text in figure.findobj(Text):
        text.set_parse_math(False)
        text.set_usetex(False)
        text.set_fontfamily(fonts())


@cache
def fonts() -> list[str]:
    """Matplotlib's own font, then any installed that have the scripts it lacks."""
    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed)]


def numbers(values: Sequence[Value], indices: Sequence[int]) -> Floats:
    """The values at `indices` as three rows (value, low, high), with NaN for whatever can't be drawn."""
    table = np.array([triple(values[index]) for index in indices], dtype=np.float64).reshape(-1, 3)
    return np.where(np.isfinite(table), table, np.nan).T


class Limits:
    """Chooses what is drawn when there is too much, and words the remark that says so."""

    def __init__(self) -> None:
        self.cuts: list[str] = []

    def pick(
        self,
        labels: Sequence[object],
        most: int,
        noun: str,
        stress: Collection[str] = (),
        *,
        spread: bool = False,
    ) -> list[int]:
        wanted = set(stress)
        stressed = [index for index, label in enumerate(labels) if label in wanted]
        indices = kept(len(labels), most, stressed, spread=spread)
        if len(indices) < len(labels):
            self.cuts.append(f"{len(indices):,} of {len(labels):,} {noun}{', evenly spaced' * spread}")
        return indices

    def series(self, series: Mapping[str, Sequence[Value]], indices: Sequence[int]) -> dict[str, Floats]:
        names = list(series)
        return {names[i]: numbers(series[names[i]], indices) for i in self.pick(names, MOST_SERIES, "series")}

    def __str__(self) -> str:
        return f"Showing {' and '.join(self.cuts)}." if self.cuts else ""


def frame(chart: Chart, width: float, height: float, keys: Sequence[Key], remark: str) -> Figure:
    """A figure with the title and legend above `height` inches for plots, and the remark below."""
    title = textwrap.wrap(line(chart.title), int(width * 9.3), max_lines=3, placeholder="…")
    labels = [wrapped(label, 70, 1) for _, label in keys]
    across = _legend_columns(labels, width)
    above_legend = 0.1 + 0.22 * len(title)
    head = above_legend + (0.08 + 0.2 * math.ceil(len(keys) / across) if keys else 0)
    foot = 0.24 if remark else 0.02
    total = head + height + foot
    layout = ConstrainedLayoutEngine(rect=(0, foot / total, 1, height / total), h_pad=0.06, w_pad=0.06)
    figure = ChartFigure(figsize=(width, total), dpi=100, facecolor="white", layout=layout)
    FigureCanvasAgg(figure)
    left = 0.04 / width
    figure.text(left, 1 - 0.06 / total, "\n".join(title), va="top", size=11.5, weight="bold", color=INK)
    if remark:
        figure.text(left, 0.06 / total, remark, va="bottom", size=8.5, style="italic", color=SOFT)
    if keys:
        legend = figure.legend(
            [handle for handle, _ in keys],
            ["key"] * len(keys),  # named below: a legend drops labels that start with an underscore
            loc="upper left",
            bbox_to_anchor=(left, 1 - above_legend / total),
            borderaxespad=0,
            ncols=across,
            frameon=False,
            fontsize=9,
            labelcolor=INK,
            columnspacing=1.4,
            handletextpad=0.5,
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)
    return figure


def _legend_columns(labels: Sequence[str], width: float) -> int:
    """The most columns that fit in `width` inches."""
    inches = np.array([0.5 + 0.068 * len(label) for label in labels])
    for count in range(len(labels), 1, -1):
        if sum(column.max() for column in np.array_split(inches, count)) < width:
            return count
    return 1


def panels(figure: Figure, count: int, across: int) -> list[Axes]:
    """`count` plots on the same scales, `across` to a row."""
    down = math.ceil(count / across)
    spec = figure.add_gridspec(down, across)
    made: list[Axes] = []
    for place in range(count):
        first = made[0] if made else None
        axes = figure.add_subplot(spec[divmod(place, across)], sharex=first, sharey=first, facecolor="white")
        axes.spines[:].set_visible(False)
        axes.grid(False)
        axes.set_axisbelow(True)
        axes.tick_params(which="both", length=0, labelsize=9, labelcolor=INK, pad=5)
        axes.tick_params(labelleft=place % across == 0)
        made.append(axes)
    return made


class UnitTicks(Formatter):
    """Tick labels in a unit, with just enough places to be exact."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        scaled = np.asarray(values, dtype=float) * scale(self.unit)
        exact = (n for n in range(8) if np.allclose(scaled.round(n), scaled, rtol=0, atol=1e-9))
        places = next(exact, 8)
        return [fixed(value, self.unit, places) for value in values]


def measure(axis: Axis, unit: Unit, ticks: int = 6) -> None:
    """Give an axis round ticks in a unit, and grid lines."""
    axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=unit == "integer"))
    axis.set_major_formatter(UnitTicks(unit))
    axis.grid(True, color=RULE, linewidth=0.8)


def titled(label: str, unit: Unit) -> str:
    """An axis label, with the unit where the ticks don't show it."""
    if unit in IN_POINTS and "points" not in label.lower():
        return f"{label} (percentage points)" if label else "percentage points"
    return label


def name_axes(plots: Sequence[Axes], x_label: str, y_label: str) -> None:
    """Label the axes once, however many plots share them."""
    figure = plots[0].figure
    alone = len(plots) == 1
    if x_label:
        (plots[0].set_xlabel if alone else figure.supxlabel)(wrapped(x_label, 64), size=9.5, color=SOFT)
    if y_label:
        (plots[0].set_ylabel if alone else figure.supylabel)(wrapped(y_label, 40), size=9.5, color=SOFT)


def reference(plots: Sequence[Axes], at: float | None, *, upright: bool, style: Dashes = "--") -> None:
    """A line across every plot."""
    if at is not None and math.isfinite(at):
        for axes in plots:
            (axes.axvline if upright else axes.axhline)(at, color=SOFT, linewidth=1, linestyle=style, zorder=2)


def reference_key(at: float | None, label: str, style: Dashes = "--") -> list[Key]:
    """The legend's entry for a reference line, if it has a name."""
    return [(Line2D([], [], color=SOFT, linewidth=1, linestyle=style), label)] if at is not None and label else []


def series_keys(names: Sequence[str]) -> list[Key]:
    """The legend's entries for series that share a plot. A lone series without a name needs none."""
    return [
        (Line2D([], [], color=COLOURS[place], marker=MARKERS[place], markersize=5), name)
        for place, name in enumerate(names)
        if name
    ]
