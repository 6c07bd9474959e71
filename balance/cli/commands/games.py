import click

from balance.cli.options import shared, show


@click.command("games")
@shared("format")
def command(form: str) -> None:
    """List the games."""
    from balance.studies.catalogue import games

    show(games(), form)
