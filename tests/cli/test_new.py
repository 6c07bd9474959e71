"""`balance new` writes files that already run."""

import shlex
from pathlib import Path

import pytest

import balance as bl
from balance.engine.loading import game_names


def suggested(out):
    return [shlex.split(line)[1:] for line in out.splitlines()[1:]]


def test_a_new_game_and_its_new_agent_run_as_suggested(cli):
    commands = suggested(cli("new", "game", "duel").out) + suggested(
        cli("new", "agent", "bold", "--game", "duel.py").out
    )
    assert [command[0] for command in commands] == ["replay", "verify", "sweep", "run", "replay"]
    assert "from duel import ROLL" in Path("bold.py").read_text()
    for command in commands:
        outcome = cli(*command, *(["--effort", 0.05] if command[0] == "verify" else ["--games", 200]))
        assert outcome.code == 0, outcome.err


def test_an_agent_for_a_file_that_cant_be_imported_still_names_its_actions(cli):
    cli("new", "game", "my-game.py")
    assert cli("new", "agent", "my-bot", "--game", "my-game.py").code == 0
    position = bl.Position("my-game.py", agents="my-bot.py:my-bot(insistence=1)")
    assert {position.game.action_text(0, position.choice()) for _ in range(20)} <= {"roll"}


@pytest.mark.parametrize("game", game_names())
def test_a_new_agent_plays_each_game(cli, game):
    assert cli("new", "agent", "mine", "--game", game).code == 0
    position = bl.Position(game, agents="mine.py:mine")
    for _ in range(20):
        if position.legal:
            position.play(position.choice())
    assert "return prefer(self, legal, " in Path("mine.py").read_text()


def test_a_file_is_never_replaced(cli):
    Path("duel.py").write_text("mine")
    for arguments in (["game", "duel"], ["agent", "duel", "--game", "pig"]):
        code, _, err = cli("new", *arguments)
        assert (code, Path("duel.py").read_text()) == (2, "mine")
        assert "already here" in err


@pytest.mark.parametrize(
    "name", ["", "2up", "../up", "a b", "a.b", "é", "x" * 61, "balance", "random", "numpy", "none"]
)
def test_a_name_that_wouldnt_work_is_refused(cli, name):
    assert cli("new", "agent", name, "--game", "pig").code == 2
    assert not list(Path().iterdir())
