from typing import Any

import click

from balance.cli.options import shared, show
from balance.errors import BadInput


@click.command("run")
@click.argument("game")
@click.option("--keep-games", is_flag=True, help="Save a row for each game and seat in --out.")
@shared()
def command(game: str, form: str, **options: Any) -> None:
    """Who wins under these rules?"""
    from balance.studies.run import run

    if options["keep_games"] and not options["out"]:
        raise BadInput("--keep-games needs somewhere to keep them. Add --out DIR.")
    show(run(game, **options), form)
