import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from balance.cli.app import invoke


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture(scope="session")
def high_card():
    return str(Path(__file__).parent / "fixtures" / "high_card.py")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command line in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        code = invoke([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def spawn(tmp_path):
    """Starts a command line in a process of its own, which is killed when the test ends."""
    started = []

    def start(*arguments, **options):
        command = [sys.executable, "-m", "balance", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "cwd": tmp_path}
        started.append(subprocess.Popen(command, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
