"""The pages on the gate and on notebooks are followed as written, and the committed notebooks are fit to read."""

import doctest
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import balance as bl

ROOT = Path(__file__).parents[2]
HOW_TO = ROOT / "docs" / "how-to"


@pytest.mark.slow
def test_the_gates_example_passes(cli):
    page = (HOW_TO / "gate-balance-in-ci.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```$", page, re.DOTALL | re.MULTILINE))
    Path("balance.toml").write_text(blocks["toml"], encoding="utf-8")
    outcomes = [cli(*shlex.split(command)[1:]) for command in blocks["sh"].splitlines()]
    assert [outcome.code for outcome in outcomes] == [0, 0]
    assert "Note:" not in outcomes[0].out
    assert all(Path(name).exists() for name in ("balance.baseline.json", "junit.xml", "summary.md"))


def test_the_notebook_pages_example():
    failed, tried = doctest.testfile(str(HOW_TO / "analyse-in-a-notebook.md"), module_relative=False, encoding="utf-8")
    assert tried > 0
    assert failed == 0


def test_a_row_that_pandas_turned_to_floats_still_names_its_game():
    result = bl.sweep("pig", {"goal": [20, 30]}, games=50, keep_games=True)
    row = result.games[["point", "game", "length", "drama"]].iloc[-1]
    assert isinstance(row.game, np.float64)
    assert bl.replay(result, point=row.point, number=row.game).data["length"] == row.length
    assert result.figure("length", row.point) == result.figure("length", 1)
    with pytest.raises(bl.BadInput, match="whole number"):
        bl.replay(result, number=1.5)
    with pytest.raises(bl.BadInput, match="from 0 to 1"):
        result.figure("length", 2)


def test_a_result_shows_its_finding_where_frames_are_dropped():
    shown = bl.run("pig", games=50)._repr_html_()
    outside = re.sub(r"<iframe.*</iframe>", "", shown, flags=re.DOTALL)
    assert outside != shown
    assert "From 50 games" in outside
    assert "Tables: figures" in outside


@pytest.mark.parametrize("name", ["pile-splits", "write-a-bidder", "luck-and-skill"])
def test_a_notebook_is_committed_executed_and_small(name):
    text = (ROOT / "notebooks" / f"{name}.ipynb").read_text(encoding="utf-8")
    cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1))
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [output for output in outputs if output["output_type"] == "error" or output.get("name") == "stderr"]
    assert len(text.encode()) < 500_000
