"""The tutorial and the authors' pages are followed as written."""

import doctest
import io
import re
import shlex
from pathlib import Path

import pytest

import balance as bl

pytestmark = pytest.mark.slow

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    """Each fenced block's language and text, with the paragraph before it."""
    text = (DOCS / page).read_text(encoding="utf-8")
    for match in re.finditer(r"^```(\w+)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE):
        yield match[1], match[2], " ".join(text[: match.start()].strip().split("\n\n")[-1].split())


def follow(page, cli):
    for language, text, lead in blocks(page):
        if language in ("python", "csv") and (order := re.search(r"(Save this as|Add this to) `([^`]+)`:$", lead)):
            with open(order[2], "w" if order[1].startswith("Save") else "a", encoding="utf-8") as file:
                file.write(f"\n\n{text}" if language == "python" else text)
        elif language in ("python", "csv") and (quoted := re.search(r"`(\w+\.(?:py|csv))`", lead)):
            source = Path(quoted[1]).read_text(encoding="utf-8")
            assert [line for line in text.splitlines() if line.partition("  #")[0] not in source] == []
        elif language == "sh":
            for command in text.splitlines():
                outcome = cli(*shlex.split(command.removeprefix("balance ")))
                assert outcome.code == 0, f"{command}\n{outcome.err}"


def test_the_tutorial(cli, monkeypatch):
    def briefly(*words):
        """Next to no training, and the edit that the reader makes in a spreadsheet."""
        if words[0] == "compare":
            sheet = Path("realm.csv").read_text(encoding="utf-8")
            Path("new.csv").write_text(sheet.replace("Mine,3,", "Mine,5,"), encoding="utf-8")
        return cli(*words, "--effort", 0.001, "--games", 64) if "--effort" in words else cli(*words)

    monkeypatch.setattr("sys.stdin", io.StringIO("penny\nhint\nundo\nquit\n"))
    follow("tutorial.md", briefly)
    assert Path("first/report.html").exists()
    assert bl.load("second").data["changes"] == [{"rule": "mine.cost", "old": 3, "new": 5}]
    story = bl.replay("realm.py", rules={"bandit.start": 1}, jit=False).data["lines"]
    robbed = story[story.index("From seat 0's hand to the table: bandit.") + 1]
    assert robbed.startswith("From seat 1's hand to seat 1's discard: ")


def test_the_game_in_steps(cli):
    follow("step-api.md", cli)
    assert bl.run("bazaar.py", games=5, jit=False).figure("length").value == 12


def test_the_bots(cli):
    follow("writing-bots.md", cli)
    result = bl.run("pig", agents="gambler.py:gambler,heuristic", games=100_000)
    assert result.figure("agent.gambler")[0] == pytest.approx(0.54, abs=0.006)


def test_the_notebook_cell():
    *_, cell = (text for language, text, _ in blocks("writing-bots.md") if language == "python")
    names = {"__name__": "__main__"}
    exec(cell, names)
    assert names["result"].figure("agent.heuristic")[1] > 0.5


def test_the_staged_positions():
    failed, tried = doctest.testfile(str(DOCS / "writing-games.md"), module_relative=False, encoding="utf-8")
    assert tried > 0
    assert failed == 0
