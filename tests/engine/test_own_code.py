"""A user's files, notebook cells and plug-ins all play, and an edit to any part takes effect."""

import importlib
import json
import sys
from pathlib import Path

import pytest

import balance as bl
from balance.engine import loading
from balance.engine.job import Job, Player
from balance.engine.linking import Linker
from balance.engine.ruleset import RuleSet
from balance.engine.specs import AgentReader
from balance.engine.table import link_job

# The bot bids one number in a single round of Goofspiel. Each part adds to it, and each edit adds 1 more.
HELPERS = """
def from_helper():
    return 0  # helper
"""
BOT = """
from enum import IntEnum
import numpy as np
import balance as bl
import own_helpers

CONSTANT = 0  # constant
TABLES = (1, np.r_[np.zeros(2500, int), 0, np.zeros(2500, int)])  # array

class Kind(IntEnum):
    A = 0  # member

def with_default(more=0):  # default
    return more

class Mine(bl.Agent):
    def bid(self, view, rules, legal):
        own = 0  # bot
        place = own + CONSTANT + Kind.A + with_default() + TABLES[1][2500] + own_helpers.from_helper()
        return legal[min(len(legal) - 1, place)]
"""
EDITS = [
    ("own = 0", "own = 1"),
    ("return 0", "return 1"),
    ("CONSTANT = 0", "CONSTANT = 1"),
    ("A = 0", "A = 1"),
    ("more=0", "more=1"),
    ("int), 0, np", "int), 1, np"),
]


def first_bid(lines):
    return int(next(line for line in lines if line.startswith("Seat 0, bid:")).split()[-1].rstrip("."))


def bid_of(agent):
    return first_bid(bl.replay("goofspiel", agents=[agent], moves=True).data["lines"])


def edit(old, new):
    for file in Path().glob("*.py"):
        file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("own_helpers.py").write_text(HELPERS)
    Path("mine.py").write_text(BOT)


def test_each_edit_to_a_file_counts_in_this_process_and_the_next(files, spawn):
    lowest = bid_of("mine.py:mine")
    for count, change in enumerate(EDITS, 1):
        edit(*change)
        assert bid_of("mine.py:mine") == lowest + count, change
    edit("return 1", "return 2")
    out, err = spawn("replay", "goofspiel", "--agents", "mine.py:mine", "--moves", "--format", "json").communicate()
    assert first_bid(json.loads(out)["lines"]) == lowest + len(EDITS) + 1
    assert [line for line in err.splitlines() if "Compiling" in line and "the agent Mine" not in line] == []


def test_an_edit_counts_though_the_helper_was_imported_before(files, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    imported = importlib.import_module("own_helpers")
    try:
        before = bid_of("mine.py:mine")
        edit("return 0", "return 1")
        assert bid_of("mine.py:mine") == before + 1
    finally:
        assert sys.modules.pop("own_helpers") is imported


def test_each_cell_run_again_counts():
    cells = {"__name__": "__main__"}
    source = HELPERS + BOT.replace("import own_helpers", "").replace("own_helpers.", "")
    exec(source, cells)
    lowest = bid_of(cells["Mine"])
    for count, cell in enumerate(["CONSTANT = 1", "def from_helper(): return 1", "TABLES[1][2500] = 1"], 1):
        exec(cell, cells)
        assert bid_of(cells["Mine"]()) == lowest + count, cell
    exec(source.replace("own = 0", "own = 7"), cells)
    assert bid_of(cells["Mine"]) == lowest + 7


COIN = """
import balance as bl

class Rules(bl.Rules):
    pass

class State(bl.State):
    pass

game = bl.Game("coin", Rules, State, players=2)
PICK = game.decision("pick")

@game.setup
def setup(s, r):
    bl.prompt(s, 0, PICK)

@PICK.options
def seats(s, r):
    bl.allow(s, 0)
    bl.allow(s, 1)

@PICK.play
def pick(s, r, winner):
    bl.finish(s, 1 << winner)
"""
PICKER = """
import balance as bl

class {}(bl.Agent):
    def pick(self, view, rules, legal):
        return {}
"""


def test_a_game_in_a_cell_plays_and_a_new_agent_compiles_alone(tmp_path):
    cells = {"__name__": "__main__"}
    exec(COIN + PICKER.format("Selfish", 0), cells)
    assert bl.run(cells["game"], agents=cells["Selfish"], games=10).figure("seat.0")[0] == 1
    exec(COIN + PICKER.format("Novel", f"int(len({str(tmp_path)!r}) > 0)"), cells)
    compiled = []
    linker = Linker(compiled.append)
    link_job(Job(RuleSet(cells["game"]), [Player(AgentReader(cells["game"]).bot(cells["Selfish"]))]), linker)
    linker.agent(cells["game"], cells["Novel"], jit=True)
    assert compiled == ["the agent Novel"]
    assert bl.run(cells["game"], agents=cells["Novel"], games=10).figure("seat.1")[0] == 1


PLUG_IN = {
    "plug-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: plug\nVersion: 1\n",
    "plug-1.dist-info/entry_points.txt": (
        "[balance.games]\ncoin = plug.coin\npig = plug.coin\ntorn = plug.torn\n"
        "[balance.agents]\ncoin = plug.for_coin\nplug = plug.bots\n"
    ),
    "plug/__init__.py": "",
    "plug/coin.py": COIN,
    "plug/torn.py": "import a_missing_module",
    "plug/for_coin.py": PICKER.format("Selfish", 0),
    "plug/bots/__init__.py": "",
    "plug/bots/coin.py": PICKER.format("Generous", 1),
}


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    def forget():
        loading._game_modules.cache_clear()
        loading._agent_plugins.cache_clear()
        for name in [name for name in sys.modules if name.split(".")[0] == "plug"]:
            del sys.modules[name]

    for name, text in PLUG_IN.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    forget()
    yield
    forget()


def test_a_plug_ins_game_and_agents_are_known_by_name(plug_in):
    assert "coin" in loading.game_names()
    assert bl.run("coin", agents="selfish", games=10).figure("seat.0")[0] == 1
    assert bl.run("coin", agents="generous", games=10).figure("seat.1")[0] == 1
    assert loading.load_game("pig").name == "pig"
    assert "selfish" not in loading.known_agents(loading.load_game("pig"))


def test_a_broken_plug_in_is_named(plug_in):
    with pytest.raises(bl.Broken, match=r"plug\.torn can't be imported .*a_missing_module"):
        bl.run("torn")
