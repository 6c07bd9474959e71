from pathlib import Path
from typing import Any

import click

from balance.cli.options import shared, show
from balance.errors import BadInput


@click.command("ask")
@click.argument("game")
@click.argument("ids", metavar="[QUESTION]...", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="List the questions, and play nothing.")
@click.option("--thorough", is_flag=True, help="Also test each verdict with stronger bots and other assumed figures.")
@click.option("--questions", "file", metavar="FILE.toml", help="Your own questions, in place of the game's.")
@click.option("--markdown", metavar="DIR", help="Also write the report there as GAME.md, with images.")
@shared(but=("seating", "precision"))
def command(game: str, ids: tuple[str, ...], listing: bool, markdown: str | None, form: str, **options: Any) -> None:
    """The designers' own questions, with verdicts."""
    from balance.studies.ask import ask, questions

    if listing:
        show(questions(game, options["file"]), form)
        return
    if markdown and any(path.is_file() for path in (Path(markdown), *Path(markdown).parents)):
        raise BadInput(f"Can't make the folder {markdown}, since a file is in the way. Give --markdown a folder.")
    result = ask(game, ids, **options)
    show(result, form)
    if markdown:
        click.echo(f"Markdown: {result.write_markdown(markdown)}", err=form != "table")
