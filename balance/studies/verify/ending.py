"""Random play ends."""

from balance.engine.job import Job
from balance.engine.moves import UNFINISHED
from balance.engine.table import Table
from balance.studies.verify.faults import Fault


def at_random(job: Job) -> bool:
    return not any(player.bot.active_layers for player in job.players)


def check_ended(table: Table) -> None:
    """Of the game just played. One that the game itself abandons has ended; agents may stall as they like."""
    game = table.job.game
    if at_random(table.job) and table.state["ending"] == UNFINISHED and table.control["steps"] > game.max_steps:
        raise Fault(
            "ends",
            f"it was still going after {game.max_steps:,} decisions. "
            "See that it calls finish(); or cap it with abandon(), or raise the Game's max_steps",
        )
