"""What a release wrote must open, whole, in every later one. Never regenerate these files: add others."""

import json
import shutil
from pathlib import Path

import pytest

import balance as bl

FORMAT_1 = Path(__file__).with_name("format_1")


def test_a_format_1_sweep_opens_whole(tmp_path):
    folder = Path(shutil.copytree(FORMAT_1 / "sweep", tmp_path / "sweep"))
    result = bl.report(folder)
    assert result.data["points"] == [json.loads(line) for line in (folder / "points.jsonl").read_text().splitlines()]
    assert result.points.goal.tolist() == [20, 100]
    from_rows = result.game_seats.groupby(["point", "seat"]).win_share.mean().tolist()
    assert from_rows == pytest.approx(result.seats.win_rate.tolist())
    assert result.finding in (folder / "report.html").read_text().replace("&#39;", "'")


def test_a_format_1_baseline_is_still_compared_with():
    assert bl.check(FORMAT_1 / "gate.toml")
