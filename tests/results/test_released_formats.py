"""What a release wrote must open, whole, in every later one. Never regenerate these files: add others."""

import html
import json
import shutil
from pathlib import Path

import pandas as pd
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


def test_a_comparison_calls_each_unsure_finding_a_lead(tmp_path):
    folder = Path(shutil.copytree(FORMAT_1 / "compare", tmp_path / "compare"))
    sure, unsure = bl.report(folder).data["remaining"][:2]
    page = html.unescape((folder / "report.html").read_text(encoding="utf-8"))
    assert [f"{x['text']} Treat this as a lead" in page for x in (sure, unsure)] == [False, True]
    assert sure["text"] in page


@pytest.mark.parametrize("name", sorted(path.parent.name for path in FORMAT_1.glob("*/manifest.json")))
def test_a_format_1_folder_of_any_study_gives_its_data_its_tables_and_a_report(name, tmp_path):
    folder = Path(shutil.copytree(FORMAT_1 / name, tmp_path / name))
    result = bl.report(folder)
    stored = json.loads((folder / "result.json").read_bytes())
    for file in folder.glob("*.jsonl"):
        stored[file.stem] = [json.loads(line) for line in file.read_bytes().splitlines()]
    assert result.data == stored
    assert {"schema": 1, "about": stored["about"]} | json.loads(
        json.dumps(result._record.data(), default=list)
    ) == stored
    for file in folder.glob("*.parquet"):
        pd.testing.assert_frame_equal(result.frame(file.stem), pd.read_parquet(file), check_dtype=False)
    has_charts = name != "compare"
    assert bool(result.plots) == has_charts
    assert ("<svg" if has_charts else "<table") in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["gate.toml", "every_kind.toml"])
def test_a_format_1_baseline_is_still_compared_with(name):
    assert bl.check(FORMAT_1 / name)


def test_a_format_1_bot_plays_the_games_that_it_played():
    result = bl.run("kuhn-poker", agents=[str(FORMAT_1 / "train" / "learned.bot"), "random"], games=2000, seed=0)
    bot = result.data["agents"][0]
    assert (bot["win_rate"]["value"], bot["score"]["value"]) == pytest.approx((976 / 2000, 308 / 2000))
