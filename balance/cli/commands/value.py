from typing import Any

import click

from balance.cli.options import shared, show


@click.command("value")
@click.argument("game")
@click.option("--gift", multiple=True, metavar="GIFT", help="Value this gift. Repeatable.")
@click.option("--forbid", multiple=True, metavar="ACTION,...", help="Forbid these actions together. Repeatable.")
@click.option("--force", multiple=True, metavar="ACTION,...", help="Force these, the first that is legal. Repeatable.")
@shared()
def command(game: str, form: str, **options: Any) -> None:
    """What is each card or action worth?

    With no --gift, --forbid or --force, it tries them all. The first of --agents is the player that is changed.
    An action is KIND, KIND:ARGUMENT or DECISION=CHOICE, with @ROUND or @FIRST..LAST if wanted.
    """
    from balance.studies.value import value

    show(value(game, **options), form)
