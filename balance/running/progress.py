"""The progress bar, on standard error: in a terminal, a notebook or a log."""

import sys
from collections.abc import Callable
from datetime import timedelta
from math import ceil
from time import monotonic

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from balance.report.plain import line
from balance.text import counted

REDRAW_SECONDS, LOG_SECONDS = 0.2, 3.0
SETTLING, LONG_GAP = 2.0, 0.5  # seconds of play before a speed is shown, and the most of them that one report gives


class _Pace:
    """The mean speed of play, with the spells in which no game ends.

    Play starts with a few games and a wait, such as for an import, which would make a minute's job look like an hour's.
    So there is no speed until it has settled, and the one longest silence of the workers is left out.
    """

    def __init__(self) -> None:
        self._last = self._seconds = self._settled = 0.0
        self._games, self._longest = 0, (0.0, 0)

    def add(self, games: int) -> None:
        now = monotonic()
        if self._last:
            gap = now - self._last
            self._games, self._seconds = self._games + games, self._seconds + gap
            self._settled += min(gap, LONG_GAP)
            self._longest = max(self._longest, (gap, games)) if gap > 2 * LONG_GAP else self._longest
        self._last = now if self._last or games else 0.0

    @property
    def speed(self) -> float:
        gap, games = self._longest
        return (self._games - games) / (self._seconds - gap) if self._settled >= SETTLING else 0.0


class _Plan:
    """The time left, by the pace of the steps so far. Those that compiled, or had nothing to do, aren't timed."""

    def __init__(self) -> None:
        self.name, self.within, self.is_timed = "", 0.0, False
        self._done = self._size = self._timed = self._seconds = self._began = 0.0
        self._mark = (0.0, 0.0)  # a time in this step, and how far through it was

    def begin(self, name: str, size: float) -> None:
        seconds = monotonic() - self._began
        if self.is_timed and seconds > 1:
            self._timed, self._seconds = self._timed + self._size, self._seconds + seconds
        self._done, self._size, self._began = self._done + self._size, size, monotonic()
        self.name, self.within, self.is_timed, self._mark = name, 0.0, True, (0.0, 0.0)

    def reading(self) -> tuple[float, str]:
        done, timed, seconds = min(self._done + self._size * self.within, 0.99), self._timed, self._seconds
        if self.within and not self._mark[1]:
            self._mark = monotonic(), self.within
        if self._mark[1]:
            timed, seconds = timed + self._size * (self.within - self._mark[1]), seconds + monotonic() - self._mark[0]
        left = f", up to {timedelta(seconds=5 * ceil(seconds * (1 - done) / timed / 5))} left" if timed > 0.03 else ""
        return done, f"{self.name.capitalize()}: {done:.0%} done{left}"


class Progress:
    """Counts games. A terminal gets a bar, a notebook a line that is written over, and a log a line now and then."""

    def __init__(self, shown: bool) -> None:
        self._shown, self._stage, self._compiling = shown, "", ""
        console = Console(file=sys.stderr, force_jupyter=False, force_terminal=sys.stderr.isatty())
        self._live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
        self._in_notebook, self._width = "ipykernel" in sys.modules, 0
        self._interval = REDRAW_SECONDS if console.is_interactive or self._in_notebook else LOG_SECONDS
        self._due = monotonic() + self._interval
        self.drawn = False  # whether the study has run long enough to show any progress
        self._training, self._trained_from = "", (0.0, 0.0)  # what is being trained, and a time with the share then
        self.training_advice: str | None = ". To skip it, name other --agents, or a .bot file"  # None says nothing
        self.trainings_ahead = 0  # that the time left doesn't take in
        self._plan = _Plan()
        self.restart()

    def restart(self) -> None:
        """Count from zero, for games so much slower than the last that one bar for both would mislead."""
        self._done = self._total = 0
        self._pace = _Pace()

    def expect(self, games: int) -> None:
        """Say that at least this many games are still to come."""
        self._total = max(self._total, self._done + games)

    def advance(self, games: int) -> None:
        """Count games that have been played."""
        self._pace.add(games)
        self.skip(games)

    def skip(self, games: int) -> None:
        """Count games towards the total but not the speed, as for those that were saved before."""
        self.expect(games)
        self._done += games
        if self._total:
            self._draw_if_due(self._done / self._total, self._text)

    def training(self, what: str, share: float) -> None:
        """Show how far a training has got. The wait doesn't count against the games' speed."""
        self._plan.within = share
        if self._shown and what != self._training and self.training_advice is not None:
            self._training = what
            self.note(f"Training {what} (once; later runs reuse it){self.training_advice}")
        if not self._trained_from[1] or share < self._trained_from[1]:
            self._trained_from = monotonic(), share
        self._pace, (began, first) = _Pace(), self._trained_from

        def text() -> str:
            left = (monotonic() - began) * (1 - share) / (share - first) if share > first + 0.01 else None
            return f"Training: {share:.0%}" + (f", {timedelta(seconds=round(left))} left{self._ahead}" if left else "")

        self._draw_if_due(share, text)

    def _draw_if_due(self, share: float, text: Callable[[], str]) -> None:
        if self._shown and monotonic() > self._due:
            self._due, self.drawn = monotonic() + self._interval, True
            self._draw(*(self._plan.reading() if self._plan.name else (share, text())))

    def step(self, name: str, share: float) -> None:
        """Begin a step that is about this share of a long study. From here on the bar is for the whole."""
        self._plan.begin(line(name), share)

    def stage(self, name: str) -> None:
        """Name the part of the study that is under way."""
        self._stage = f"{line(name)}: "

    def compiling(self, what: str) -> None:
        """Say what is being compiled. The wait doesn't count against the speed."""
        self._plan.is_timed, self._pace, self._trained_from = False, _Pace(), (0.0, 0.0)
        if self._shown and what != self._compiling:
            self._compiling = what
            self.note(f"Compiling {what} (once; later runs reuse it)")

    def note(self, message: str) -> None:
        """A line above the bar, which is shown even if the bar isn't."""
        self._erase()
        print(line(message), file=sys.stderr, flush=True)

    def close(self) -> None:
        self._erase()
        self._shown = False

    def _text(self) -> str:
        text = f"{self._stage}{self._done / self._total:.0%} of {self._total:,} games"
        if speed := self._pace.speed:
            left = timedelta(seconds=round((self._total - self._done) / speed))
            text += f", {speed:,.{0 if speed >= 100 else 2}f} games/s, {left} left{self._ahead}"
        return text

    @property
    def _ahead(self) -> str:
        return f", then up to {counted(self.trainings_ahead, 'training')}" if self.trainings_ahead else ""

    def _draw(self, share: float, text: str) -> None:
        if self._live.console.is_interactive:
            row = Table.grid(padding=(0, 1))
            row.add_row(ProgressBar(1, share, width=20), Text(text))
            self._live.start()
            self._live.console.show_cursor()  # a process that is stopped by force couldn't show it again
            self._live.update(row, refresh=True)
        else:
            text = text.ljust(self._width)
            self._width = len(text) if self._in_notebook else 0
            print(text, end="\r" if self._in_notebook else "\n", file=sys.stderr, flush=True)

    def _erase(self) -> None:
        self._live.stop()
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
            self._width = 0
