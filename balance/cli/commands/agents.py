import click

from balance.cli.options import shared, show


@click.command("agents")
@click.argument("game")
@shared("format")
def command(game: str, form: str) -> None:
    """List a game's bots and their parameters."""
    from balance.studies.catalogue import agents

    show(agents(game), form)
