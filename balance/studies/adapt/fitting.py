"""Self-play: regret matching over a population's members and their mixed choices, and growing it by best replies."""

from collections.abc import Sequence

import numpy as np

from balance.engine.job import Mix, Player
from balance.engine.totals import Totals
from balance.stats.estimate import Floats
from balance.studies.adapt.members import Arena, Dial, Fit, Member, Population
from balance.studies.adapt.replies import best_reply
from balance.studies.adapt.tasks import Task

ROUNDS = 24  # of regret matching
GENERATIONS = 4  # best replies added, if there are numbers to fit
EXPLORING = 0.25  # the share of trials that is spread evenly over the options
NEGLIGIBLE = 0.01  # a share below this is dropped
SCALE = 1000  # a fitted mixed choice is written in thousandths


class Regrets:
    """Regret matching over some options. Later rounds weigh more, in the regrets and in the average."""

    def __init__(self, start: Sequence[float]) -> None:
        self.current: Floats = np.array(start) / sum(start)
        self._regrets, self._sum, self._rounds = np.zeros(len(start)), np.zeros(len(start)), 0

    @property
    def trials(self) -> Floats:
        return (1 - EXPLORING) * self.current + EXPLORING / len(self.current)

    def update(self, utility: Floats, seats: Floats) -> None:
        """Learn from each option's total utility over the seats that tried it."""
        if not seats.sum():
            return
        self._rounds += 1
        means = (utility + utility.sum() / seats.sum()) / (seats + 1)
        self._regrets += self._rounds * (means - means @ self.current)
        positive = np.maximum(self._regrets, 0)
        if positive.sum() > 0:
            self.current = positive / positive.sum()
        self._sum += self._rounds**2 * self.current

    @property
    def average(self) -> Floats:
        shares = self._sum / self._sum.sum() if self._rounds else self.current
        kept = np.where(shares >= min(NEGLIGIBLE, shares.max()), shares, 0)
        return np.asarray(kept / kept.sum())


def _row(shares: Floats) -> tuple[int, ...]:
    return tuple(np.maximum(np.round(shares * SCALE), shares == shares.max()).astype(int).tolist())


class Learner:
    """One population as it learns. Members that started as the same agent share their mixed choices.

    In each round one member's seats are split among copies of it, each sure of one option of one mixed choice,
    in proportion to that option's odds. Together they play as the member does, and every seat is a trial.
    """

    def __init__(self, population: Population, role: int, room: int, rng: np.random.Generator) -> None:
        self.members, self.role, self.room, self.rng = population.members, role, room, rng
        self.shares = Regrets([1.0] * len(self.members))
        self.choices = {
            (member.name, dial): Regrets(member.value(dial))
            for member in self.members
            for dial in member.dials
            if dial.is_mixed
        }
        self._labels: list[list[str]] = []  # for each member
        self._trials: dict[tuple[str, Dial], list[str]] = {}

    def _as_now(self, member: Member, average: bool = False) -> Member:
        for dial in member.dials:
            if regrets := self.choices.get((member.name, dial)):
                member = member.turned(dial, _row(regrets.average if average else regrets.current))
        return member

    def _dials_to_try(self, member: Member) -> list[Dial]:
        """As many of a member's mixed choices as a line-up has room for."""
        dials = [dial for dial in member.dials if dial.is_mixed]
        dials = [dials[place] for place in self.rng.permutation(len(dials))]
        sizes = np.cumsum([dial.rule.shape[1] for dial in dials])
        return dials[: max(1, int(np.sum(sizes <= self.room - len(self.members))))]

    def mix(self) -> Mix:
        shares = self.shares.trials
        odds = shares * [any(dial.is_mixed for dial in member.dials) for member in self.members]
        split = self.rng.choice(len(odds), p=odds / odds.sum()) if odds.any() else None
        weights: dict[Player, float] = {}
        self._labels, self._trials = [], {}
        for number, member in enumerate(map(self._as_now, self.members)):
            label = f"{self.role} {number}"
            players = self._split(member, label) if number == split else {Player(member.bot, label): 1.0}
            weights |= {player: shares[number] * share for player, share in players.items()}
            self._labels.append([player.label for player in players])
        return Mix(tuple(weights), tuple(map(float, weights.values())))

    def _split(self, member: Member, label: str) -> dict[Player, float]:
        dials, players = self._dials_to_try(member), {}
        for place, dial in enumerate(dials):
            options = member.options(dial)
            labels = self._trials[member.name, dial] = [f"{label} {place} {n}" for n in range(len(options))]
            for option, name, share in zip(options, labels, self.choices[member.name, dial].trials, strict=True):
                players[Player(member.turned(dial, option).bot, name)] = share / len(dials)
        return players

    def learn(self, totals: Totals) -> None:
        sums = totals.sums.sum(axis=0)

        def outcomes(labels: Sequence[str]) -> Floats:
            ratios = [totals.columns.ratios[f"utility.agent.{label}"] for label in labels]
            return np.array([[sums[r.top] / r.top_unit, sums[r.bottom] / r.bottom_unit] for r in ratios]).T

        self.shares.update(*np.array([outcomes(labels).sum(axis=1) for labels in self._labels]).T)
        for key, labels in self._trials.items():
            self.choices[key].update(*outcomes(labels))

    def population(self) -> Population:
        members = tuple(self._as_now(member, average=True) for member in self.members)
        return Population(members, tuple(self.shares.average.tolist()))


def _balanced(arena: Arena, fit: Fit, games: float, rng: np.random.Generator) -> Task[Fit]:
    learners = [Learner(population, role, arena.room, rng) for role, population in enumerate(fit)]
    if all(len(learner.members) == 1 and not learner.choices for learner in learners):
        return fit
    for _ in range(ROUNDS):
        job = arena.job([learner.mix() for learner in learners], _seed(rng))
        (totals,) = yield [(job, range(max(16, int(games / ROUNDS))))]
        for learner in learners:
            learner.learn(totals)
    return tuple(learner.population() for learner in learners)


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(1 << 62))


def self_play(arena: Arena, games: int, seed: int) -> Task[Fit]:
    """Fit a population to the rules, with about this many games in all."""
    rng, fit = np.random.default_rng(seed), arena.start
    if all(dial.is_mixed for member in arena.members for dial in member.dials):
        return (yield from _balanced(arena, fit, games, rng))
    for _ in range(GENERATIONS):
        fit = yield from _balanced(arena, fit, 0.25 * games / GENERATIONS, rng)
        grown = []
        for role, population in enumerate(fit):
            share = 0.5 * games / GENERATIONS / len(fit)
            reply = yield from best_reply(arena, fit, role, share, _seed(rng), steps=1, mixed_too=False)
            grown.append(Population.even(list(dict.fromkeys([*population.members, reply]))))
        fit = tuple(grown)
    return (yield from _balanced(arena, fit, 0.25 * games, rng))
