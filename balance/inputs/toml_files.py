"""What the TOML files of a sweep, a gate, questions and a mapping share: their settings, and their errors."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import pydantic
from pydantic import AfterValidator, ValidationInfo

from balance.errors import BadInput, check_known
from balance.inputs.setting import Options, RuleSource
from balance.inputs.sheets.toml import read_toml
from balance.inputs.values import game_count
from balance.text import split_outside_brackets

M = TypeVar("M", bound=pydantic.BaseModel)


class Strict(pydantic.BaseModel):
    """A table of a TOML file, in which an unknown key is an error."""

    model_config = pydantic.ConfigDict(strict=True, defer_build=True)

    @classmethod
    def read(cls, file: Path) -> Self:
        """A whole file. Paths in it start from its folder."""
        return validated(cls, read_toml(file), str(file), file.parent)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        check_known("key", table if isinstance(table, dict) else (), cls.model_fields)
        return table


def validated(model: type[M], table: Mapping[str, Any], place: str, folder: Path | None = None) -> M:
    """A TOML table as a model. If it doesn't fit, the message starts with `place`, and leads to the fault."""
    try:
        return model.model_validate(table, context=folder)
    except pydantic.ValidationError as error:
        fault = max(error.errors(), key=lambda fault: fault["type"] == "value_error")
    steps, inside = [place], fault["loc"][:-1] if fault["type"] == "missing" else fault["loc"]
    node: Any = table
    for step in inside:
        if isinstance(step, int) and isinstance(node := node[step], dict):
            steps[-1] = f"{steps[-1].strip('`')} {str(node.get('id', step + 1))[:40]}"
        elif isinstance(node, dict) and step in node:  # any other step names one of several allowed types
            node, steps = node[step], [*steps, f"`{step}`"]
    if fault["type"] == "missing":
        raise BadInput(f"{', '.join(steps)}: `{fault['loc'][-1]}` is missing.")
    if fault["type"] == "value_error":
        raise BadInput(f"{', '.join(steps)}: {fault['ctx']['error']}")
    raise BadInput(f"{', '.join(steps[:-1])}: {steps[-1]} won't do: {fault['msg'].lower()}.")


def dotted(table: Mapping[str, Any]) -> dict[str, Any]:
    """TOML reads `well.water = 10` as a table in a table. This joins such keys up again."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        flat |= {f"{key}.{inner}": v for inner, v in dotted(value).items()} if isinstance(value, dict) else {key: value}
    return flat


def _beside(path: str, file: ValidationInfo) -> str:
    return str(file.context / path) if file.context else path


def _agent_beside(spec: str, file: ValidationInfo) -> str:
    def is_beside(layer: str) -> bool:
        name = layer.partition("(")[0].strip()
        return ".py:" in layer or (name.lower().endswith(".bot") and os.path.isfile(_beside(name, file)))

    return "+".join(_beside(x, file) if is_beside(x) else x for x in split_outside_brackets(spec, "+"))


def _agents_beside(agents: str | list[str], file: ValidationInfo) -> list[str]:
    specs = split_outside_brackets(agents, ",") if isinstance(agents, str) else agents
    return [_agent_beside(spec, file) for spec in specs]


File = Annotated[str, AfterValidator(_beside)]
GameName = Annotated[str, AfterValidator(lambda name, file: _beside(name, file) if name.endswith(".py") else name)]
Agent = Annotated[str, AfterValidator(_agent_beside)]
ByRule = Annotated[dict[str, Any], AfterValidator(dotted)]
Games = Annotated[int, pydantic.BeforeValidator(lambda count: game_count(count, "It"))]


class Settings(Strict):
    """The rules to play and who plays them, wherever a file says so."""

    rules: ByRule = {}
    rules_file: File | None = None
    cards: File | None = None
    mapping: File | None = None
    agents: Annotated[list[str] | str, AfterValidator(_agents_beside)] | None = None
    seating: Literal["rotate", "fixed"] | None = None

    @property
    def rule_sources(self) -> list[RuleSource]:
        return [*filter(None, [self.rules_file]), self.rules]

    @property
    def keywords(self) -> Options:
        return Options(
            rules=self.rule_sources, cards=self.cards, mapping=self.mapping, agents=self.agents, seating=self.seating
        )
