import click

from balance.cli.options import shared, show


@click.command("report")
@click.argument("folder", metavar="DIR")
@shared("format")
def command(folder: str, form: str) -> None:
    """Redraw a stored result."""
    from balance.studies.catalogue import report

    show(report(folder), form)
