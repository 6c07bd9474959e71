from typing import Any

import click

from balance.cli.options import shared, show


@click.command("sensitivity")
@click.argument("game")
@click.option(
    "--vary",
    multiple=True,
    metavar="RULE[=VALUES]",
    help="LOW..HIGH or a,b,c, for a rule, a cell or AGENT.param. Up to eight. Default: all, then the top movers.",
)
@click.option("--measure", metavar="FIGURE", help="The figure to explain, such as spread.seat or length.")
@click.option("--sobol/--no-sobol", default=True, help="Also vary rules together, for Sobol' indices. On by default.")
@click.option("--blocks", type=int, metavar="N", help="Blocks of combinations, from 64. More narrow the indices.")
@shared(but=("precision",))
def command(game: str, form: str, **options: Any) -> None:
    """Which rules matter most, alone and together?

    Each rule is moved down and up alone, on the same deals. Then several are varied together.
    """
    from balance.studies.sensitivity import sensitivity

    show(sensitivity(game, **options), form)
