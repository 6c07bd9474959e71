"""Every real choice in a job's first games: who had it, when, what was on offer and what was taken."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from balance.analysis.readings import Ratio
from balance.engine.flow.questions import Seat, plain_answer
from balance.engine.handles import Decision
from balance.engine.job import Job, Player
from balance.engine.kernel import transcribing as column
from balance.engine.limits import BUCKETS
from balance.engine.restrictions import ANY_DECISION, Restriction
from balance.engine.state import Array
from balance.engine.table import Table
from balance.engine.watch import watched
from balance.running.lab import Lab

OPTIONS_A_STEP, SPARE_OPTIONS = 16, 100_000  # the room for what was on offer


def _applies(rule: Restriction, decisions: Array) -> Array:
    return np.asarray((decisions == rule.decision) | (rule.decision == ANY_DECISION))


class Transcript:
    """Up to `games` games, played on this machine, or as many as take about `steps` decisions.

    `game`, `seat`, `decision`, `action` and `leader` have an entry for each choice, and `options` a run of them.
    A game that was cut short is left out, unless it is the only one.
    """

    def __init__(self, lab: Lab, job: Job, games: int, steps: int) -> None:
        self.job = job = lab.tutor.schooled(job)
        table, kernel = Table(job, lab.linker), lab.linker.kernel(column.transcribe, (int, 2, 2, 1, int), job.jit)
        table.link_steps()
        ends = np.zeros((games, column.GAME_WIDTH), np.int64)
        choices = np.zeros((2 * steps, column.CHOICE_WIDTH), np.int64)
        options = np.zeros(2 * steps * OPTIONS_A_STEP + SPARE_OPTIONS, np.int64)
        begun = watched(table, lab.setting.move_timeout, lambda: table.run(kernel, ends, choices, options, steps))
        self.games = max(int(np.count_nonzero(ends[:begun, column.ENDING])), 1)
        self.steps_a_game = max(float(ends[:begun, column.STEPS].sum()) / self.games, 1.0)
        self._ends = ends[: self.games]
        moves = choices[choices[:, column.GAME] < self.games]
        self._forced = moves[moves[:, column.OPTIONS] == 1]
        self._choices = choices = moves[moves[:, column.OPTIONS] > 1]
        self.game, self.seat, self.decision, self.action, self.counts = choices[:, : column.OPTIONS + 1].T
        self.leader = choices[:, column.LEADER]  # as a mask, if one seat led alone when the last round ended
        self.options, self.starts = options[: self.counts.sum()].copy(), np.cumsum(self.counts) - self.counts

    @property
    def endings(self) -> Array:
        return self._ends[:, column.ENDING]

    @property
    def shares(self) -> Array:
        """Each seat's share of the win, by game."""
        return self._ends[:, column.SHARES :][:, : self.job.rules.players]

    def seated(self, game: int) -> list[Player]:
        return [self.job.players[number] for number in self._ends[game, column.PLAYERS :][: self.job.rules.players]]

    def replay_command(self, game: int) -> str:
        return self.job.replay_command(game, self.seated(game))

    @cached_property
    def round(self) -> Array:
        """The round of each choice, from 1. A game that counts only its turns has a round for each of every seat."""
        rounds, turns = self._choices[:, column.ROUND], self._choices[:, column.LENGTH]
        return np.maximum(rounds if rounds.max(initial=0) > 1 else -(-turns // self.job.rules.players), 1)

    @cached_property
    def rounds(self) -> Array:
        """The last round in which anyone chose, by game."""
        last = np.zeros(self.games, np.int64)
        np.maximum.at(last, self.game, self.round)
        return last

    @cached_property
    def lateness(self) -> Array:
        """How far through its game's choices each one comes, from 0 to 1."""
        made = np.bincount(self.game, minlength=self.games)
        return np.asarray((np.arange(len(self.game)) - (np.cumsum(made) - made)[self.game] + 0.5) / made[self.game])

    def each_choice(self, values: Array, combine: np.ufunc = np.add) -> Array:
        """Values for each of the `options`, combined for each choice."""
        return combine.reduceat(values, self.starts) if len(self.starts) else values

    def usage(self, actions: Iterable[Restriction]) -> tuple[Array, Array]:
        """For each choice: how many of its options are among some actions, and whether it took one."""
        hits, taken = np.zeros(len(self.options), bool), np.zeros(len(self.action), bool)
        for rule in actions:
            matches = (self.options & rule.mask == rule.value) & np.repeat(_applies(rule, self.decision), self.counts)
            if rule.end:
                signed = np.where(matches, self.options * rule.end, np.iinfo(np.int64).min)
                matches &= signed == np.repeat(self.each_choice(signed, np.maximum), self.counts)
            hits |= matches
            taken |= self.each_choice(matches & (self.options == np.repeat(self.action, self.counts)), np.logical_or)
        return self.each_choice(hits.astype(np.int64)), taken

    def forced_on(self, actions: Iterable[Restriction]) -> Array:
        """For each time that one of some actions was the only option: its game times the seats, plus its seat."""
        game, seat, decision, action = self._forced[:, : column.OPTIONS].T
        matches = [_applies(x, decision) & (action & x.mask == x.value) for x in actions]
        return np.asarray((game * self.job.rules.players + seat)[np.any(matches, axis=0)])

    def picks_seat(self, decision: Decision) -> bool:
        """Whether its answers are declared to be seats, or are every seat's number but never the chooser's own."""
        here = np.repeat(self.decision == decision, self.counts)
        options, own = self.options[here], np.repeat(self.seat, self.counts)[here]
        others = np.array_equal(np.unique(options), np.arange(self.job.rules.players)) and (options != own).all()
        return plain_answer(decision) is Seat or bool(others and not decision.labels)

    def rate(self, top: Array, bottom: Array, games: Array | None = None) -> Ratio:
        """One count over another. Each has an entry for every game, or else for each of `games`."""
        buckets = (np.arange(self.games) if games is None else games) // self.job.rotations % BUCKETS
        tops, bottoms = (np.bincount(buckets, counts, BUCKETS).astype(float) for counts in (top, bottom))
        return Ratio("rate", tops, bottoms, self.job.seed, max(self.games // self.job.rotations, 1))
