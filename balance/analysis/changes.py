"""Changes to one player (a gift, or actions forbidden or forced), and what each does to that player's results."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from balance import stats
from balance.analysis.matchup import SCORE, WIN_RATE, WON, Matchup
from balance.analysis.readings import read
from balance.engine.game import Game
from balance.engine.handles import Labels, Skipped
from balance.engine.job import Job, Player
from balance.engine.restrictions import Restriction
from balance.engine.totals import Totals
from balance.errors import BadInput
from balance.inputs.setting import Setting
from balance.results.evidence import STALLED, VOID
from balance.results.figure import Figure
from balance.running.lab import Lab

Kind = Literal["gift", "forbid", "force"]

FEW_LABELS = 16  # more choices than this are valued only when named


def read_restriction(game: Game, text: str, *, force: bool) -> Restriction:
    """A user's restriction, refused if it covers no round."""
    restriction = Restriction.parse(game, text, force=force)
    if restriction.first_round > restriction.last_round:
        raise BadInput(f"The rounds in {text!r} run backwards. Write @FIRST..LAST.")
    return restriction


@dataclass(frozen=True)
class Change:
    """A gift by its name, or actions as `Restriction.parse` reads them, with commas between several."""

    kind: Kind
    name: str

    def applied(self, game: Game, player: Player) -> Player:
        if self.kind == "gift":
            return replace(player, gift=self.name)
        force = self.kind == "force"
        rules = (read_restriction(game, action.strip(), force=force) for action in self.name.split(","))
        return replace(player, restrictions=tuple(rules))


def _choices(labels: Labels) -> list[str]:
    """A short list of labels, each by its number if it couldn't be typed."""
    if labels is None or callable(labels) or len(labels) > FEW_LABELS:
        return []
    used = {place: label for place, label in enumerate(labels) if not isinstance(label, Skipped)}
    return [label if re.fullmatch(r"[^\s@=:,*]+", label) else str(place) for place, label in used.items()]


def every_change(game: Game) -> list[Change]:
    """Each gift, and each kind of action, labelled first argument and labelled choice, forbidden and forced.

    A game that names none of its actions gets each decision's lowest numbers instead.
    """
    actions = []
    for kind in game.actions:
        first = next(iter(kind.arguments.values()), None)
        actions += [kind.name, *(f"{kind.name}:{choice}" for choice in _choices(first))]
    actions += [f"{decision.name}={choice}" for decision in game.decisions for choice in _choices(decision.labels)]
    if not actions:
        actions = [f"{decision.name}={number}" for decision in game.decisions for number in range(FEW_LABELS)]
    kinds: tuple[Kind, ...] = ("forbid", "force")
    changes = [Change("gift", name) for name in game.gift_names if name not in game.gifts_on_request]
    return changes + [Change(kind, action) for kind in kinds for action in dict.fromkeys(actions)]


def changed_job(setting: Setting, change: Change | None, seed: int | None = None) -> Job:
    """The setting's line-up, with its first player changed or not. Either way, a deal seats everyone alike."""
    field = [Player(bot) for bot in setting.table]
    return Matchup(change.applied(setting.game, field[0]) if change else field[0], field).job(setting, seed=seed)


@dataclass(frozen=True)
class Changed:
    """The totals with each change, and under None with no change, all on the same deals."""

    totals: dict[Change | None, Totals]

    @property
    def plain(self) -> Totals:
        return self.totals[None]

    @property
    def figure(self) -> Figure:
        """What a change is judged by: a win counted whole if there are sides, or the score that one side plays for."""
        if len(self.plain.columns.sides) == 1 and self.plain.job.game.utility == "score":
            return SCORE
        return WON if self.plain.columns.sides else WIN_RATE

    def gain(self, change: Change, figure: Figure | None = None, level: float = 0.95) -> stats.Estimate:
        """What a change adds to the player's wins, or to another figure."""
        return read(self.totals[change], figure or self.figure).minus(read(self.plain, figure or self.figure), level)

    def verdict(self, change: Change, level: float = 0.95) -> str:
        """One of "never came up", "changed nothing", "helps", "hurts", "unclear" and "didn't finish"."""
        totals = self.totals[change]
        if self.plain.count("unfinished") > VOID * self.plain.games:
            return STALLED
        if change.kind != "gift" and not totals.narrowed:
            return "never came up"
        if all(np.array_equal(totals.ratio(x.column), self.plain.ratio(x.column)) for x in (WIN_RATE, SCORE)):
            return "changed nothing"
        return {1: "helps", 0: "unclear", -1: "hurts"}[self.gain(change, level=level).sign]


def try_changes(
    lab: Lab, changes: Sequence[Change], games: int, seed: int | None = None, precision: float | None = None
) -> Changed:
    """Play the line-up unchanged and with each change. With `precision`, play on until every gain is that sure."""
    jobs = {change: changed_job(lab.setting, change, seed) for change in (None, *changes)}
    changed = Changed(dict(zip(jobs, lab.play(list(jobs.values()), games), strict=True)))
    while precision and (more := stats.more_games(map(changed.gain, changes), changed.plain.games, precision)):
        lab.progress.expect(more * len(jobs))
        changed = Changed({change: lab.more(totals, more) for change, totals in changed.totals.items()})
    return changed
