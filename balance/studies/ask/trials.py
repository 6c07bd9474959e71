"""The cases that a part looks at, the trials that they need, and the jobs that those are."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from balance.analysis.changes import Change
from balance.analysis.figures import checked_figure
from balance.analysis.matchup import Matchup
from balance.engine.agent import Bot
from balance.engine.game import Game
from balance.engine.job import Job, Player
from balance.engine.loading import load_game
from balance.engine.ruleset import RuleSet
from balance.engine.specs import AgentReader
from balance.errors import BadInput
from balance.inputs.setting import Setting
from balance.inputs.values import listed_values
from balance.results.figure import Figure
from balance.studies.ask.forms import PanelTable, Part, Trial
from balance.text import settings_text, split_outside_brackets

BOT_FIGURES = ("win_rate", "score", "edge")  # in a question, these are never a game's own measures
FEWEST_GAMES = 256
MAX_CASES = 500
AS_THEY_STAND = "the rules as they stand"


class Impossible(BadInput):
    """A trial's rules clash with the user's, or with other values of the assumed figures."""


@dataclass(frozen=True)
class Conditions:
    """How a question is put. `stand_in` takes the place of `heuristic`, and `scale` multiplies all games.

    With a `panel`, each of its bots is the stand-in for a share of the games. `roster` gives each part its panel.
    """

    setting: Setting
    games: int
    assumed: Mapping[str, Any] = field(default_factory=dict)
    stand_in: Bot | None = None
    scale: float = 1.0
    fit_scale: float = 1.0
    fit_games: int | None = None  # a cap on the game's own
    one_fit: bool = False
    purpose: str = ""  # any but "" has deals of its own
    roster: PanelTable | None = None
    panel: Sequence[Bot] = ()
    _known: dict[tuple[Game, str], Bot] = field(default_factory=dict)

    @property
    def seed(self) -> int:
        return self.setting.fresh_seed(f"ask {self.purpose}") if self.purpose else self.setting.seed

    def fresh(self, purpose: str, scale: float = 1.0) -> "Conditions":
        return replace(self, purpose=f"{self.purpose} {purpose}", scale=self.scale * scale)

    def of(self, part: Part) -> "Conditions":
        """These conditions in the part's own game, if it names one, with the changes to rules that both games have."""
        game = load_game(part.game) if part.game else self.setting.game
        if game is self.setting.game:
            return replace(self, panel=self.panel_for(part))
        shared = {name: value for name, value in self.setting.rules.changes.items() if name in game.schema.rules}
        setting = self.setting.changed(rules=RuleSet(game, shared), reader=AgentReader(game), bots=[])
        return replace(self, setting=setting, stand_in=None, panel=())

    def panel_for(self, part: Part | None = None) -> list[Bot]:
        return list(dict.fromkeys(self.setting.reader.bots(self.roster.specs(part)))) if self.roster else []

    def panel_names(self) -> list[str]:
        """Trainings differ only in their seeds, so that is all that names them."""
        return [re.sub(r"^learned\(seed=(\d+),effort=[^,]*\)$", r"learned(seed=\1)", bot.name) for bot in self.panel]

    def rules(self, trial: Trial) -> RuleSet:
        """A name or a value that is wrong under any rules is the file's fault, and not Impossible."""
        schema = self.setting.game.schema
        schema.changed(schema.defaults(), trial.rules)
        try:
            return self.setting.rules.changed(self.assumed).changed(trial.rules)
        except BadInput as error:
            raise Impossible(str(error)) from None

    def _read(self, spec: str) -> Bot:
        """A bot by its spec, or the all-rounder. Reading one is slow, and a long file names each thousands of times."""
        if (key := (self.setting.game, spec)) not in self._known:
            self._known[key] = self.setting.reader.bot(spec) if spec else self.setting.all_rounder
        return self._known[key]

    def _bot(self, spec: str | None, pinned: bool) -> Bot:
        usual, bot = self._read(""), self._read(spec or "")
        # In a game with no heuristic, a trial that names random means it, whoever is on the panel.
        if pinned or not self.stand_in or (self.roster and spec and usual.name == "random"):
            return bot
        return Bot(self.stand_in.layers + bot.layers[1:]) if bot.layers[:1] == usual.layers else bot

    def parsed(self, figure: str) -> Figure:
        return Figure.parse(figure, set(self.setting.game.figure_names).difference(BOT_FIGURES), edge="edge.scaled")

    def is_lone(self, trial: Trial) -> bool:
        """Whether a trial is about one player against a field."""
        names_one = any([trial.bot, trial.field, trial.gift, trial.forbid, trial.force])
        return names_one or self.parsed(trial.figure).is_lone

    def changed(self, trial: Trial, player: Player) -> Player:
        for kind in ("gift", "forbid", "force"):
            if name := getattr(trial, kind):
                changed = Change(kind, name).applied(self.setting.game, player)
                player = replace(changed, restrictions=tuple(dict.fromkeys(player.restrictions + changed.restrictions)))
        return player

    def job(self, trial: Trial) -> Job:
        """One bot against a field, or else the trial's table of agents. A figure's own agents come first."""
        rules, setting = self.rules(trial), self.setting.changed(seating=trial.seating or "rotate")
        figure = self.parsed(trial.figure)
        if self.is_lone(trial):
            if trial.agents is not None:
                raise BadInput("A trial has either `agents`, or one `bot` against a `field`.")
            one, others = figure.agents or trial.bot, trial.field or (figure.agents and "random")
            lone, rest = self._bot(one, trial.pin in (True, "bot")), self._bot(others, trial.pin in (True, "field"))
            matchup = Matchup(self.changed(trial, Player(lone)), [Player(rest)])
            return matchup.job(setting, rules, self.seed)
        specs = split_outside_brackets(figure.agents, ",") if figure.agents else trial.agents or [""]
        specs = list(setting.game.pool) if specs == ["pool"] else specs[:1] if figure.kind == "luck" else specs
        if trial.pin in ("bot", "field"):
            raise BadInput("A table of `agents` has no `bot` or `field` to pin. Write pin = true.")
        unnamed = "" if setting.bots else self._read("").name
        lineup = [Player(self._bot(x, bool(trial.pin)), self._read(x).name if x else unnamed) for x in specs]
        return setting.job(rules, lineup * (1 if len(lineup) == 1 else -(-rules.players // len(lineup))), self.seed)

    def is_panels(self, trial: Trial) -> bool:
        """Whether the panel's bots have a seat in a trial."""
        if trial.adapt or not self.panel:
            return False
        other = replace(self, stand_in=self._read("learned"))
        return other.job(trial).players != self.job(trial).players

    def jobs(self, trial: Trial) -> list[Job]:
        """One for each of the panel, on deals of its own, or only one if they have no seat in it."""
        if not self.is_panels(trial):
            return [self.job(trial)]
        return [replace(self.fresh(bot.name), stand_in=bot).job(trial) for bot in self.panel]

    def count(self, trial: Trial) -> int:
        wanted = self.setting.games or trial.games or self.games
        return max(round(wanted * self.scale), min(wanted, FEWEST_GAMES))

    def figure(self, trial: Trial) -> Figure:
        """The trial's figure by its standard name. This checks all of the trial, and plays nothing."""
        return checked_figure(self.parsed(trial.figure), self.job(trial))


def name_of(trial: Trial) -> str:
    """A trial's label, or else what sets it apart."""
    changes = [f"{word} {getattr(trial, kind)}" for kind, word in _WORDS.items() if getattr(trial, kind)]
    agents = ",".join(trial.agents or [])
    figure = trial.figure if "figure" in trial.model_fields_set else ""
    parts = [settings_text(trial.rules), trial.bot, agents, *changes]
    return trial.label or ", ".join(filter(None, parts)) or figure or AS_THEY_STAND


_WORDS = {"gift": "a gift of", "forbid": "no", "force": "always"}


def cases(part: Part, conditions: Conditions) -> list[Trial]:
    """A part's options, each with a label. A part that gives advice includes the rules as they stand."""
    found = list(part.options)
    if part.vary:
        axes = {name: listed_values(v, conditions.setting.rules.players) for name, v in part.vary.items()}
        if math.prod(map(len, axes.values())) > MAX_CASES:
            raise BadInput(f"A part can have {MAX_CASES} cases. Vary fewer values.")
        found = [Trial(rules=dict(zip(axes, values, strict=True))) for values in itertools.product(*axes.values())]
    if part.advice and standing_case(part, conditions, found) is None:
        found.insert(0, Trial())
    return [case.model_copy(update={"label": name_of(case)}) for case in found]


def standing_case(part: Part, conditions: Conditions, found: Sequence[Trial]) -> Trial | None:
    """The first case that changes no rule."""
    for case in found:
        with suppress(Impossible):
            if conditions.rules(part.over(case)).values == conditions.rules(part.over()).values:
                return case
    return None


def trials_of(part: Part, case: Trial) -> list[Trial]:
    """A case's own trial, then its yardstick's if that is a trial, then those of any limits."""
    other = part.yardstick
    base = [part.over(None if other is part.minus else case, other)] if isinstance(other, Trial) else []
    limits = [limit_trial(part, case, limit) for limit in part.limits]
    also = [part.over(case, Trial(figure=part.against))] if part.against else []
    return [part.over(case, part.this), *base, *limits, *also]


def limit_trial(part: Part, case: Trial, limit: Trial) -> Trial:
    """A limit that names its own agents leaves the part's behind."""
    whole = part.over(case)
    own_table = limit.model_fields_set & {"agents", "bot", "field"}
    bare = Trial(rules=whole.rules, games=whole.games, train=whole.train, pin=whole.pin is True)
    return (bare if own_table else whole).over(limit)


def playable(part: Part, conditions: Conditions) -> tuple[list[Trial], list[str]]:
    """The cases that can be played under these rules, and why the others can't. Any other fault is raised."""
    found, skipped = [], []
    for case in cases(part, conditions) or [Trial()]:
        try:
            for trial in trials_of(part, case):
                conditions.figure(trial)
            found.append(case)
        except Impossible as error:
            skipped.append(f"{case.label or 'This comparison'} can't be played under these rules: {error}")
    return found, skipped
