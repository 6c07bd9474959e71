"""The form of a questions file. docs/how-to/ask-questions.md explains it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic

from balance.engine.game import Game
from balance.engine.loading import load_game
from balance.errors import BadInput
from balance.inputs.setting import Setting
from balance.inputs.toml_files import Agent, ByRule, GameName, Games, Settings, Strict
from balance.results.ask.records import CLAIMS

ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,60}")


class Trial(Settings):
    """Some games, and the figure to take from them. A part's trials differ only in the keys that they give."""

    label: str = ""
    figure: str = "win_rate"
    bot: Agent | None = None
    field: Agent | None = None
    gift: str | None = None
    forbid: str | None = None
    force: str | None = None
    adapt: bool = False
    games: Games | None = None
    pin: bool | Literal["bot", "field"] = False
    train: bool | Annotated[int, pydantic.Field(ge=1, le=50)] = True  # a number weights it in the training
    as_gift: str | None = None
    may_backfire: bool = False

    def over(self, *others: "Trial | None") -> "Trial":
        """This trial with the keys that each of the others gives. Rules add up."""
        keys: dict[str, Any] = {"rules": {}}
        for trial in filter(None, (self, *others)):
            given = {name: getattr(trial, name) for name in trial.model_fields_set & Trial.model_fields.keys()}
            keys |= given | {"rules": keys["rules"] | trial.rules}
        return Trial(**keys)


class LimitTrial(Trial):
    """What an option must also meet. `within` is a share of the figure under the rules as they stand."""

    min: float | None = None
    max: float | None = None
    within: float | None = None


def _yardstick(given: Any) -> Any:
    if isinstance(given, str) and given != "fair":
        raise BadInput(f'It can\'t be {given[:40]!r}. Give a number, "fair" or a trial.')
    return given


Yardstick = Annotated[Trial | float | Literal["fair"], pydantic.BeforeValidator(_yardstick)]


Outcomes = Annotated[list[str], pydantic.BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]
Seeds = Annotated[int, pydantic.Field(ge=0, le=20)]
Effort = Annotated[float, pydantic.Field(ge=0.001, le=1000)]


class Voice(Strict):
    """What a question or a part says of each outcome, which outcomes open the report, and what was believed."""

    say: dict[str, str] = {}
    fault: Outcomes = []
    suggest: Outcomes = []
    believed: str = ""
    expected: str = ""

    @pydantic.model_validator(mode="after")
    def _belief_is_whole(self) -> Self:
        if bool(self.believed) != bool(self.expected):
            raise BadInput(
                "`believed` and `expected` go together: a sentence, and the verdict or option that it implies."
            )
        return self


class Part(Trial, Voice):
    """One thing to find out: a claim (above, below, near or alike), a choice (best), or only figures to show."""

    ask: str
    game: GameName | None = None
    what: str = ""
    options: list[Trial] = []
    vary: ByRule = {}
    on: str = ""
    this: Trial | None = None
    above: Yardstick | None = None
    below: Yardstick | None = None
    near: Yardstick | None = None
    alike: bool = False
    margin: float | None = pydantic.Field(default=None, ge=0)
    best: Literal["highest", "lowest"] | None = None
    limits: list[LimitTrial] = []
    advice: bool = False
    minus: Trial | None = None
    against: str | None = None
    id: str = ""
    show: Literal["table", "chart", "nothing"] | None = None
    seeds: Seeds | None = None
    others: list[Agent] | None = None

    @property
    def _tests(self) -> list[str]:
        return [name for name in (*CLAIMS, "best") if getattr(self, name) is not None] + ["alike"] * self.alike

    @property
    def test(self) -> str:
        return next(iter(self._tests), "show")

    @property
    def yardstick(self) -> Trial | float | str | None:
        return getattr(self, self.test) if self.test in CLAIMS else self.minus

    def trials(self) -> Iterator[Trial]:
        return (x for x in (self, self.this, self.yardstick, *self.options, *self.limits) if isinstance(x, Trial))

    @pydantic.model_validator(mode="after")
    def _is_whole(self) -> Self:
        claim = self.test in CLAIMS
        faults = {
            "takes one of above, below, near, alike and best": len(self._tests) > 1,
            "needs a `margin`: the least difference that matters": (claim or self.alike) and self.margin is None,
            "needs `options` or `vary`": not claim and not (self.options or self.vary),
            "takes `options` or `vary`, not both": self.options and self.vary,
            "has `limits` or `advice`, which only `best` takes": not self.best and (self.limits or self.advice),
            "has an `id` that isn't in lower case, with dashes": self.id and not ID.fullmatch(self.id),
            "has `this`, which only above, below and near take": not claim and self.this,
            "has `minus` or `against`, which a claim doesn't take": claim and (self.minus or self.against),
        }
        for fault in filter(faults.get, faults):
            raise BadInput(f"This part {fault}.")
        return self


class QuestionTable(Voice):
    id: str
    question: str
    part: list[Part] = []

    @pydantic.model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not ID.fullmatch(self.id):
            raise BadInput("An id is in lower case, with dashes.")
        if not self.part or self.part[0].test == "show":
            raise BadInput(
                "Its first [[question.part]] gives the verdict, so it needs above, below, near, alike or best."
            )
        if len(ids := [part.id for part in self.part if part.id]) > len(set(ids)):
            raise BadInput("Two of its parts have one id. Rename one.")
        if sum(part.show in ("table", "chart") for part in self.part) > 1:
            raise BadInput("An answer has room for one table or chart. Give `show` to one part.")
        return self

    def recommends(self, part: Part) -> bool:
        """Whether some outcome of a part is advice."""
        return bool(part.advice or part.suggest or (self.suggest and part is self.part[0]))


class PanelTable(Strict):
    """The bots that take the place of `heuristic`, and the other sizes of table that they may be trained for."""

    seeds: Seeds = 3
    effort: Effort = 1.0
    others: list[Agent] = []
    players: list[int] = []
    reply_effort: Effort | Literal[0] | None = None

    def specs(self, part: Part | None = None) -> list[str]:
        seeds = self.seeds if part is None or part.seeds is None else part.seeds
        others = self.others if part is None or part.others is None else part.others
        return [*(f"learned(seed={seed},effort={self.effort:g})" for seed in range(seeds)), *others]


class QuestionsFile(Strict):
    panel: PanelTable | None = None
    games: Games | None = None
    fit_games: Annotated[Games, pydantic.Field(ge=1000)] | None = None
    stronger: Agent = "search(budget=32,rollout=heuristic)"
    stronger_games: float = pydantic.Field(default=0.002, gt=0, le=10)
    question: list[QuestionTable] = []


def questions_path(game: Game) -> Path:
    """questions.toml in a game's folder, or NAME.questions.toml beside a one-file game."""
    file = Path(getattr(sys.modules.get(game.module), "__file__", None) or f"{game.name}.py")
    own = file.with_suffix(".questions.toml")
    in_folder = not game.source.endswith(".py") and file.parent.name == game.name.replace("-", "_")
    return file.with_name("questions.toml") if in_folder else own


def read_questions(game: Game, file: str | Path | None) -> QuestionsFile:
    path = Path(file) if file else questions_path(game)
    if not file and not path.is_file():
        beside = f"{path.name} beside it, or in " * game.source.endswith(".py")
        raise BadInput(f"{game.name} has no questions. Write some in {beside}a TOML file given with --questions FILE.")
    found = QuestionsFile.read(path)
    if not (ids := [question.id for question in found.question]):
        raise BadInput(f"{path} has no [[question]].")
    for twice in {name for name in ids if ids.count(name) > 1}:
        raise BadInput(f"{path} has two questions with the id {twice}. Rename one.")
    for part in (part for question in found.question for part in question.part):
        if not found.panel and (part.seeds is not None or part.others is not None):
            raise BadInput(f"{path}: `seeds` and `others` change the file's [panel], and it has none. Add one.")
        for trial in (trial for trial in part.trials() if trial.rules_file or trial.cards):
            files = {"rules": trial.rules_file, "cards": trial.cards, "mapping": trial.mapping or part.mapping}
            own = load_game(part.game or game)
            rules = Setting.read(own, files).rules  # type: ignore[arg-type]
            if rules.game is not own:
                raise BadInput(
                    f"{path}: {rules.game.options[-1]} has cards or values that {own.name} lacks, and a question can't "
                    "add them. Put them in the game's own sheet, with 0 copies, or give that file to --cards."
                )
            trial.rules = rules.changes | trial.rules
    return found
