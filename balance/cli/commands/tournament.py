from typing import Any

import click

from balance.cli.options import shared, show


@click.command("tournament")
@click.argument("game")
@shared(but=("seating",))
def command(game: str, form: str, **options: Any) -> None:
    """Which strategies win, which beat which, and does one dominate?

    --agents names the strategies; the default is the game's pool. --games is for each table that they can make.
    """
    from balance.studies.tournament import tournament

    show(tournament(game, **options), form)
