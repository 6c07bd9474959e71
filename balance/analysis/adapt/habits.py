"""Judging a setting by its simple habits: what the best of them wins, for one player among bots that know better."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from balance.analysis.best import Limit, Sample
from balance.analysis.changes import Change
from balance.analysis.matchup import Matchup
from balance.analysis.readings import Reading, read, scaled_edge, shared_level
from balance.engine.job import Job, Player
from balance.engine.totals import Totals
from balance.inputs.setting import Setting
from balance.results.evidence import Support
from balance.results.figure import Figure
from balance.running.lab import Lab
from balance.stats import Estimate

# Each look plays the habits that lead so far: one in how many, and their games as a share of the plain table's.
LOOKS = ((1, 1 / 8), (2, 1 / 4), (4, 3 / 4))
FEWEST_LEADERS, FEWEST_GAMES = 2, 32


@dataclass(frozen=True)
class Highest(Reading):
    """The highest of several figures. Any could have come first, and at any of the looks, so they share the error."""

    parts: Sequence[Reading]

    def estimate(self, level: float = 0.95) -> Estimate:
        floors = np.array([part.estimate(shared_level(len(self.parts), 1 - level)) for part in self.parts])
        tops = np.array([part.estimate(shared_level(len(LOOKS), 1 - level)) for part in self.parts])
        return Estimate(float(floors[:, 0].max()), float(floors[:, 1].max()), float(tops[:, 2].max()))

    def minus(self, other: Reading, level: float = 0.95) -> Estimate:
        """One is surely higher if a part of it is above every part of the other."""
        if not isinstance(other, Highest):
            return super().minus(other, level)
        level = shared_level(max(len(self.parts), len(other.parts)), 1 - level)
        gaps = np.array([[a.minus(b, level) for b in other.parts] for a in self.parts])
        value, low = gaps[..., :2].min(axis=1).max(axis=0).tolist()
        return Estimate(value, low, float(gaps[..., 2].max(axis=0).min()))


@dataclass(frozen=True)
class Trial:
    """A table of one bot, and for each habit the same deals with one player who keeps to it."""

    plain: Totals
    habits: Mapping[str, Totals]

    @property
    def edge(self) -> Highest:
        """It is 0 if the best habit keeps exactly its fair share."""
        return Highest([scaled_edge(totals) for totals in self.habits.values()])

    @property
    def wins(self) -> dict[str, Reading]:
        """By habit, the best first. A game that nobody wins is shared by all."""
        wins = {name: scaled_edge(totals).share for name, totals in self.habits.items()}
        return dict(sorted(wins.items(), key=lambda habit: -habit[1].unbiased()))

    def figure(self, name: str) -> Reading:
        return read(self.plain, Figure.named(name, self.plain.job.game.figure_names))

    @property
    def limits(self) -> dict[str, Limit]:
        """The game's own ceilings and floors, by figure."""
        ceilings, floors = self.plain.job.game.adapt.ceilings, self.plain.job.game.adapt.floors
        names = {**ceilings, **floors}
        return {x: Limit(self.figure(x), floors.get(x, -math.inf), ceilings.get(x, math.inf)) for x in names}

    @property
    def sample(self) -> Sample:
        """The setting as an option. It passes if no habit keeps its share, and the game's limits hold."""
        unfinished = max(x.count("unfinished") / x.games for x in (self.plain, *self.habits.values()))
        limits = [Limit(self.edge, high=0), *self.limits.values()]
        return Sample(self.edge, limits, unfinished, totals=self.plain, support=Support(unfinished))


def with_one(table: Job, player: Player) -> Job:
    """A table of one bot, with another player in one of its seats."""
    return replace(table, lineup=Matchup(player, table.players).lineup(table.rules.players))


def habit_job(setting: Setting, table: Job, habit: str) -> Job:
    """`habit` is actions to force, or +AGENT. In all else the player plays as the table does."""
    (player,) = table.players
    if habit.startswith("+"):
        return with_one(table, Player(setting.reader.bot([player.bot, habit[1:]])))
    return with_one(table, Change("force", habit).applied(setting.game, player))


def _looks(habits: int, games: int) -> list[tuple[int, int]]:
    """How many habits each look plays, and the games of each."""
    counts = [min(habits, max(habits // one_in, FEWEST_LEADERS)) for one_in, _ in LOOKS]
    return [(count, max(round(games * share), FEWEST_GAMES)) for count, (_, share) in zip(counts, LOOKS, strict=True)]


def habit_games(habits: int, games: int) -> int:
    """The games that one table's habits take in `try_habits`."""
    return sum(count * each for count, each in _looks(habits, games))


def try_habits(lab: Lab, tables: Sequence[Totals], games: int) -> list[Trial]:
    """Try the game's habits at some tables that have been played. Only the leading ones get all these `games`."""
    habits = lab.setting.game.adapt.habits
    jobs = [{name: habit_job(lab.setting, table.job, text) for name, text in habits.items()} for table in tables]
    found: list[dict[str, Totals]] = [{} for _ in tables]
    for count, each in _looks(len(habits), games):
        requests = []
        for table, its_jobs, so_far in zip(tables, jobs, found, strict=True):
            for name in list(Trial(table, so_far).wins or habits)[:count]:
                job, first = its_jobs[name], so_far[name].deals if name in so_far else 0
                requests.append((so_far, name, (job, range(first, first + len(job.deals(each))))))
        for (so_far, name, _), totals in zip(requests, lab.play_deals(x for *_, x in requests), strict=True):
            so_far[name] = so_far[name] + totals if name in so_far else totals
    return [Trial(table, its_habits) for table, its_habits in zip(tables, found, strict=True)]
