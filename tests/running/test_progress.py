import io
import re
import sys
import types

import pytest

from balance.running import progress


@pytest.fixture
def clock(monkeypatch):
    clock = types.SimpleNamespace(now=1)
    monkeypatch.setattr(progress, "monotonic", lambda: clock.now)
    return clock


def half_a_minute(clock):
    """Ten games a second, of 1,000."""
    bar = progress.Progress(shown=True)
    bar.stage("[red]first")
    bar.expect(1000)
    for clock.now in range(1, 32):
        bar.advance(10)
    bar.close()


def test_the_speed_counts_the_time_in_which_no_game_ends(clock, capsys):
    slow = progress.Progress(shown=True)
    slow.expect(40)
    for clock.now in range(1, 62):
        slow.advance(4 if clock.now % 20 == 1 else 0)
    assert capsys.readouterr().err.splitlines()[-1] == "40% of 40 games, 0.20 games/s, 0:02:00 left"


def test_saved_games_show_as_progress_but_not_as_speed(clock, capsys):
    resumed = progress.Progress(shown=True)
    resumed.expect(10_000)
    for clock.now in (5, 9):
        resumed.skip(4000)
    for clock.now in range(10, 18):
        resumed.advance(125)
    lines = capsys.readouterr().err.splitlines()
    assert lines[:2] == ["40% of 10,000 games", "80% of 10,000 games"]
    assert lines[-1] == "90% of 10,000 games, 125 games/s, 0:00:08 left"


@pytest.mark.parametrize("wait", [0, 0.5, 5, 40])
def test_a_slow_start_doesnt_pass_for_the_speed(clock, capsys, monkeypatch, wait):
    """A minute's job, which opens with a few games and a wait. A notebook shows every reading."""
    monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))
    bar = progress.Progress(shown=True)
    bar.expect(600_000)
    for pause, games in [(0.1, 4), (0.2, 4), (wait, 0), *[(0.1, 1000)] * 40]:
        clock.now += pause
        bar.advance(games)
    left = [
        3600 * int(h) + 60 * int(m) + int(s) for h, m, s in re.findall(r"(\d+):(\d+):(\d+)", capsys.readouterr().err)
    ]
    assert 55 <= min(left) <= max(left) <= 95


def test_compiling_more_of_the_same_thing_doesnt_count_as_play(clock, capsys):
    bar = progress.Progress(shown=True)
    bar.expect(1000)
    for _ in range(3):
        bar.compiling("an agent")
        start = clock.now + 20
        for clock.now in range(start, start + 8):
            bar.advance(10)
    assert set(re.findall(r"([\d.]+) games/s", capsys.readouterr().err)) == {"10.00"}


def test_trainings_that_are_still_to_come_are_named(clock, capsys):
    bar = progress.Progress(shown=True)
    bar.trainings_ahead = 13
    bar.expect(100)
    for clock.now in range(1, 6):
        bar.advance(10)
    assert capsys.readouterr().err.endswith("0:00:05 left, then up to 13 trainings\n")


def test_a_log_gets_a_few_plain_lines(clock, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    half_a_minute(clock)
    lines = capsys.readouterr().err.split("\n")[:-1]
    assert len(lines) == 7
    assert lines[0] == "[red]first: 5% of 1,000 games, 10.00 games/s, 0:01:35 left"


def test_a_notebook_gets_one_line_that_is_wiped(clock, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", types.ModuleType("ipykernel"))
    half_a_minute(clock)
    *drawn, wiped, _ = capsys.readouterr().err.split("\r")
    assert all(text.isprintable() and "of 1,000 games" in text for text in drawn)
    assert "games/s" in drawn[-1]
    assert wiped == " " * max(map(len, drawn))


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_terminal_gets_a_bar_in_its_own_encoding(clock, monkeypatch, encoding):
    class Terminal(io.TextIOWrapper):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal(io.BytesIO(), encoding))
    half_a_minute(clock)
    shown = terminal.buffer.getvalue().decode(encoding)
    assert "---" in shown or (encoding == "utf-8" and "━━━" in shown)
    assert "[red]first: 31% of 1,000 games" in shown
    assert sys.stderr is terminal
