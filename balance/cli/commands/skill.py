from typing import Any

import click

from balance.cli.options import shared, show


@click.command("skill")
@click.argument("game")
@click.option("--agents", metavar="AGENT", help="The bot that stands in for heuristic.")
@click.option("--budget", type=int, metavar="N", help="The smallest search's simulations a decision. Default 8.")
@click.option("--rungs", type=int, metavar="N", help="How often the budget doubles. Default 4, or 2 in a slow game.")
@click.option("--search", metavar="AGENT", help="The search's other parameters, as in search(rollout=heuristic).")
@click.option("--quick-games", metavar="N", help="Games for the luck, and for matches with no search in them.")
@shared(but=("agents", "seating"))
def command(game: str, form: str, **options: Any) -> None:
    """How much is skill, and where does the luck come from?"""
    from balance.studies.skill import skill

    show(skill(game, **options), form)
