"""The first release, as a yardstick that stays put while today's bots and engine improve.

It is read from the repository's history, so this needs git and a full clone.
"""

import atexit
import importlib
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from functools import cache
from pathlib import Path
from typing import Any

import balance as bl

RELEASE = "95e9c1d"
PACKAGE = "released_agents"
SERVER = """
import json, sys
import balance as bl
for line in sys.stdin:
    data = bl.run(**json.loads(line), progress=False).data
    print(json.dumps({name: data[name] for name in ("games", "seconds", "measures")}), flush=True)
"""


def _unpacked(**packages: str) -> str:
    """A folder, which lasts until this program ends, with some of the release's folders under these names."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    for name, source in packages.items():
        command = ["git", "archive", "--format=zip", f"--prefix={name}/", f"{RELEASE}:{source}"]
        archive = subprocess.check_output(command, cwd=Path(__file__).parents[2])
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


@cache
def _import_agents() -> None:
    sys.path.append(_unpacked(**{PACKAGE: "agents"}))


def released_heuristic(game_name: str) -> type[bl.Agent]:
    """The release's `heuristic` for a stock game, such as fallout-war."""
    _import_agents()
    return importlib.import_module(f"{PACKAGE}.{game_name.replace('-', '_')}").Heuristic


@cache
def _server() -> subprocess.Popen[str]:
    folder = _unpacked(balance="balance", balance_agents="agents")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [sys.executable, "-c", SERVER], cwd=folder, env=os.environ | {"PYTHONPATH": folder}, **pipes
    )


def released_run(game: str, **options: Any) -> dict[str, Any]:
    """The games, seconds and measures of the release's own `run`, in a process that stays open."""
    print(json.dumps({"game": game} | options), file=_server().stdin, flush=True)
    return json.loads(_server().stdout.readline())
