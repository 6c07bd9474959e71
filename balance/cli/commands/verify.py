from typing import Any

import click

from balance.cli.options import RULE_OPTIONS, shared, show


@click.command("verify")
@click.argument("game")
@click.option("--effort", type=float, default=1.0, metavar="X", help="Check this many times as much. Default 1.")
@shared(*RULE_OPTIONS, "agents", "seed", "format", "move_timeout")
def command(game: str, form: str, **options: Any) -> None:
    """Look for bugs in a game, across its rules' ranges.

    It plays at random, and with any --agents. A rule that you set keeps that value. A fault exits 4.
    """
    from balance.studies.verify import verify

    show(verify(game, **options), form)
