"""A mapping: what a workbook's sheets hold, and which of a game's names its rows and columns stand for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from balance.engine.game import Game
from balance.errors import BadInput, unknown
from balance.sheets import Sheet
from balance.sheets.names import Names, key, listed
from balance.studies.readers.entries import rule_names


@dataclass(frozen=True)
class Plan:
    """How to read one sheet. Whatever is left out is recognised from the sheet itself.

    holds: "rules", "cards" or a table's name.
    names, values: the titles of the column of names, and of the column of values or counts.
    blank: what a blank count or table cell stands for.
    rows, columns: {the sheet's name: the game's}, or "" for one to leave out.
    """

    holds: str = ""
    names: str = ""
    values: str = ""
    blank: int | None = None
    rows: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)


def plans_from(game: Game, sheets: Any, path: Path) -> dict[str, Plan]:
    """The plans in a mapping's [sheets] table, by the sheet's name."""
    if not isinstance(sheets, dict) or not all(isinstance(plan, dict) for plan in sheets.values()):
        raise BadInput(f"{path}: give each sheet a table of its own, as in [sheets.NAME].")
    plans = {}
    for name, settings in sheets.items():
        try:
            plans[name] = _plan(game, settings)
        except BadInput as error:
            raise BadInput(f"{path}, sheet {name!r}: {error}") from None
    return plans


def _plan(game: Game, settings: dict[str, Any]) -> Plan:
    keys = [item.name for item in fields(Plan)]
    for name, value in settings.items():
        if name not in keys:
            raise unknown("key", name, keys)
        kind, words = {"blank": (int, "a whole number"), "rows": (dict, "a table"), "columns": (dict, "a table")}.get(
            name, (str, "text in quotes")
        )
        if type(value) is not kind:
            raise BadInput(f"{name} can't be {str(value)[:60]!r}. Give {words}.")
    plan, tables = Plan(**settings), game.schema.tables
    if not plan.holds:
        if plan.rows or plan.columns:
            raise BadInput(f"say what it holds: add holds = one of {listed(map(repr, ['rules', 'cards', *tables]))}.")
        return plan
    holds = _known("kind of sheet", plan.holds, ["rules", "cards", *tables])
    if holds in ("rules", "cards"):
        if plan.columns:
            raise BadInput(f'a sheet of {holds} has no columns to map. Use names = "TITLE" and values = "TITLE".')
        what, known = ("card", game.cards) if holds == "cards" else (game.schema.what, rule_names(game))
        rows, columns = _renames(what, plan.rows, known), {}
    else:
        rows = _renames(f"row of {holds}", plan.rows, tables[holds].rows)
        columns = _renames(f"column of {holds}", plan.columns, tables[holds].columns)
    return Plan(holds, plan.names, plan.values, plan.blank, rows, columns)


def _known(what: str, name: object, known: Iterable[str]) -> str:
    found = Names.of(known).find(str(name))
    if found is None:
        raise unknown(what, name, known)
    return found


def _renames(what: str, renames: Mapping[str, Any], known: Iterable[str]) -> dict[str, str]:
    return {theirs: "" if ours == "" else _known(what, ours, known) for theirs, ours in renames.items()}


def fits(plans: Mapping[str, Plan], sheets: Sequence[Sheet]) -> bool:
    """Whether every sheet that the plans name is there."""
    return bool(plans) and set(map(key, plans)) <= {key(sheet.name) for sheet in sheets}


def planned(plans: Mapping[str, Plan], sheets: Sequence[Sheet]) -> list[tuple[Sheet, Plan]]:
    """The sheets that the plans name. A CSV or TSV file takes the plan that its name ends with, or the only one."""
    if len(sheets) == 1 and sheets[0].delimiter:
        sheet = sheets[0]
        ends = [name for name in plans if len(plans) == 1 or key(sheet.name).endswith(key(name))]
        if not ends:
            raise sheet.error(f"name the file after one of the mapping's sheets: {listed(map(repr, plans))}.")
        return [(sheet, plans[max(ends, key=len)])]
    by_name = {sheet.name: sheet for sheet in sheets}
    try:
        return [(by_name[_known("sheet", name, by_name)], plan) for name, plan in plans.items()]
    except BadInput as error:
        raise BadInput(f"{sheets[0].path} lacks a sheet that the mapping names. {error}") from None
