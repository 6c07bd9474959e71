from pathlib import Path

import pytest

from balance.engine.job import Job, Player
from balance.engine.linking import Linker
from balance.engine.loading import load_game
from balance.engine.ruleset import RuleSet
from balance.engine.specs import AgentReader
from balance.engine.table import Table


@pytest.fixture(scope="session")
def throws():
    return load_game(Path(__file__).with_name("throws.py"))


@pytest.fixture(scope="session")
def treadmill():
    return load_game(Path(__file__).with_name("treadmill.py"))


@pytest.fixture(scope="session")
def table():
    """Sets a compiled game up, to be played a decision at a time."""
    linker = Linker()

    def start(game, agents, rules=None, number=0, restrictions=()):
        game = load_game(game)
        lineup = [Player(bot, restrictions=restrictions) for bot in AgentReader(game).bots(agents)]
        made = Table(Job(RuleSet(game, rules), lineup, seating="fixed"), linker, narrated=True)
        made.start(number)
        return made

    return start
