import itertools
import os
import re
import time
from pathlib import Path
from typing import Any

import click

from balance.cli.options import shared, show
from balance.errors import BadInput


def new_folder(game: str) -> Path:
    """A path under reports/runs that no other run has, or is about to take."""
    name = re.sub(r"[^\w-]", "-", Path(game).stem)[:40]
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    folders = (Path("reports", "runs", f"{stem}-{number}") for number in itertools.count(os.getpid()))
    return next(folder for folder in folders if not folder.exists())


@click.command("sweep")
@click.argument("game", metavar="GAME|FILE.toml")
@click.option(
    "--vary",
    multiple=True,
    metavar="RULE=VALUES",
    help="a,b,c or 1..5 or 0..1:0.25 or splits:16, for a rule or AGENT.param. Several make a grid.",
)
@click.option("--measure", metavar="FIGURE", help="What the finding is about, such as spread.seat or length.")
@click.option("--keep-games", is_flag=True, default=None, help="Save a row for each game and seat.")
@click.option("--adapt/--no-adapt", default=None, help="Also refit the bots at each point, by self-play.")
@click.option("--fits", type=int, metavar="N", help="Adapt, with this many independent fits at a point. Default 6.")
@click.option("--fit-games", metavar="N", help="Adapt, with this many games in each fit.")
@click.option("--finalists", type=int, metavar="N", help="Adapt, and fit only the N most promising in full. Default 4.")
@click.option("--search", type=int, metavar="BUDGET", help="Adapt, and try a search bot in one seat. Slow.")
@click.option(
    "--assumed",
    type=int,
    is_flag=False,
    flag_value=8,
    metavar="[N]",
    help="Repeat under N other plausible sets of the assumed figures, 8 if not given. Does the finding hold?",
)
@shared()
def command(game: str, form: str, out: str | None, adapt: Any, **options: Any) -> None:
    """What changes when a rule does?

    Without --vary, the game runs its own sweep. Without --out, the report goes under ./reports/runs/.
    """
    from balance.studies.sweep import sweep

    own = {name: options.pop(name) for name in ("fits", "fit_games", "finalists", "search")}
    if given := {name: value for name, value in own.items() if value is not None}:
        if adapt is False:
            raise BadInput(f"--{next(iter(given)).replace('_', '-')} only applies to adapting. Leave out --no-adapt.")
        adapt = given
    show(sweep(game, adapt=adapt, out=out or new_folder(game), **options), form)
