"""What the things that a game names are worth at a setting, each measured by a gift to one player."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from balance.analysis.adapt.habits import with_one
from balance.analysis.matchup import WIN_RATE
from balance.analysis.readings import read
from balance.engine.job import Job
from balance.errors import BadInput
from balance.results.sweep.records import Worth
from balance.running.lab import Lab
from balance.text import value_text

RULE = re.compile(r"\{([^{}]+)\}")


def _entries(table: Job) -> Iterator[tuple[str, str, str | None]]:
    """Each worth in this table's words, with its gift and the one that it is set against."""
    lacking: set[str] = set()
    for what, gifts in table.game.adapt.worths.items():
        gift, _, base = gifts.partition(" over ")
        lacking.add(gift)
        with suppress(BadInput):
            what = RULE.sub(lambda name: value_text(table.rules.find(name[1])[1]), what)
            if base not in lacking:
                lacking.remove(gift)
                yield what, gift, base or None


def gift_jobs(table: Job) -> dict[str | None, Job]:
    """The games that a table's worths need, by gift. Raises BadInput if the game has no such gift."""
    gifts = dict.fromkeys(gift for _, *pair in _entries(table) for gift in pair)
    return {gift: with_one(table, replace(table.players[0], gift=gift)) for gift in gifts}


def worths(lab: Lab, table: Job, games: int) -> list[Worth]:
    """What each adds to one player's win rate, on the same deals."""
    jobs = gift_jobs(table)
    wins = {gift: read(x, WIN_RATE) for gift, x in zip(jobs, lab.play(list(jobs.values()), games), strict=True)}
    return [Worth(what=what, gift=gift, gain=wins[gift].minus(wins[base])) for what, gift, base in _entries(table)]
