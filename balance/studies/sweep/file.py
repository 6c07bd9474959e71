"""Study files: a sweep written down as TOML."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from balance.inputs.setting import rule_sources
from balance.inputs.toml_files import ByRule, GameName, Games, Settings


class StudyFile(Settings):
    game: GameName
    vary: ByRule = {}
    games: Games | None = None
    precision: float | str | None = None
    seed: int | None = None
    measure: str | None = None
    keep_games: bool | None = None
    assumed: bool | int | None = None
    adapt: bool | dict[str, Any] | None = None
    rank: bool | str | list[str] | None = None
    effort: float | None = None


def read_study(file: Path, given: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords for `sweep` that a file holds. Those in `given` take precedence, and their rules add to its."""
    study = StudyFile.read(file)
    stored = study.model_dump(exclude={"rules_file"})
    chosen = {name: value for name, value in given.items() if value not in (None, (), [], {})}
    if chosen.keys() & {"games", "precision"}:
        stored |= {"games": None, "precision": None}
    if isinstance(study.adapt, dict) and chosen.get("adapt"):
        chosen["adapt"] = study.adapt | ({} if chosen["adapt"] is True else chosen["adapt"])
    if chosen.get("adapt") and not chosen.get("rank"):
        stored |= {"rank": None, "effort": None}
    if chosen.get("rank") is True and study.rank:
        del chosen["rank"]
    return stored | chosen | {"rules": [*study.rule_sources, *rule_sources(given)]}
