"""What `--assumed` adds to a sweep's report."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from balance.report import Block, Column, Intervals, Page, Section, Table
from balance.results.base import Row, triple
from balance.results.names import figure_text, figure_unit, listed, settings_text
from balance.results.points import with_varied

CHARTED, LISTED = 4, 2000
ORDER = ("flips", "unresolved", "holds")


def assumed_rows(data: Mapping[str, Any]) -> Iterator[Row]:
    """A row for each point and set of assumed values."""
    for row in data.get("assumed", {}).get("points", []):
        keys = with_varied(row["point"], row["vary"], ["set", "assumed", "change", "direction", "verdict"])
        for number, (changes, repeat) in enumerate(zip(data["assumed"]["sets"], row["repeats"], strict=True), 1):
            yield keys | {"set": number, "assumed": settings_text(changes), **repeat, "verdict": row["verdict"]}


def with_assumed(page: Page, data: Mapping[str, Any]) -> Page:
    finding = f"{page.finding} {_finding(data['assumed'], 'adapted' in data)}"
    if not data["assumed"]["sets"]:
        return replace(page, finding=finding)
    return replace(page, finding=finding, sections=[*page.sections[:-1], *_sections(data), page.sections[-1]])


def _finding(assumed: Mapping[str, Any], adapted: bool) -> str:
    rows, count = assumed["points"], len(assumed["sets"])
    if not rows:
        return "There is no comparison to repeat under other assumed values."
    if not count:
        why = "No other assumed values can be played" if assumed["movable"] else "No assumed figure is left to move"
        return f"{why}, so the sweep wasn't repeated."
    under = f"Under {count} other plausible set{'s' * (count > 1)} of the assumed figures"
    under += ", with the fixed bots" * adapted
    clear = [row for row in rows if row["direction"]]
    if assumed["verdict"] == "flips":
        flipped = [settings_text(row["vary"]) for row in rows if row["verdict"] == "flips"]
        return f"{under}, the finding flips: with {listed(flipped, 3)}, the change's direction depends on them."
    if assumed["verdict"] == "holds":
        return f"{under}, the finding holds: each clear change is clear in every set, in the same direction."
    if not clear:
        return f"{under}, it stays unresolved: the sweep has no clear change to test."
    repeats = [repeat["direction"] for row in clear for repeat in row["repeats"]]
    return (
        f"{under}, the finding is unresolved: nothing clearly reverses, but {repeats.count(0):,} of "
        f"{len(repeats):,} repeats are too close to call. More games may settle it."
    )


def _sections(data: Mapping[str, Any]) -> list[Section]:
    assumed, about, measure = data["assumed"], data["about"], data["measure"]
    unit = figure_unit(measure, about, difference=True)
    words = {1: "higher", -1: "lower", 0: "too close to call"}
    rows = sorted(assumed["points"], key=lambda row: (ORDER.index(row["verdict"]), not row["direction"]))
    names = [f"set {number}" for number in range(1, len(assumed["sets"]) + 1)]
    series = {settings_text(row["vary"]): [triple(r["change"]) for r in row["repeats"]] for row in rows[:CHARTED]}
    columns = [Column("setting"), Column("in the sweep"), *(Column(word, "integer") for word in words.values())]
    cells = [
        [settings_text(row["vary"]), words[row["direction"]]]
        + [sum(repeat["direction"] == sign for repeat in row["repeats"]) for sign in words]
        + [row["verdict"]]
        for row in rows[:LISTED]
    ]
    chart = Intervals(
        "assumed",
        f"Change in {figure_text(measure, about)}",
        names,
        series,
        unit=unit,
        x_label="change" if len(series) > 1 else f"change with {next(iter(series))}",
        reference=0.0,
        reference_label="no change",
        caption=f"{CHARTED} of the {len(rows):,} settings." * (len(rows) > CHARTED),
    )
    blocks: list[Block] = [chart, Table([*columns, Column("verdict")], cells)]
    text = (
        "The sweep was played again, on fresh deals, with other values for figures that the rulebook doesn't give. "
        f"The table counts the sets in which each setting's figure is clearly higher or lower than with "
        f"{settings_text(data['reference']['vary'])}. Values outside these sets weren't tested."
    )
    sets = [[name, settings_text(changes)] for name, changes in zip(names, assumed["sets"], strict=True)]
    return [
        Section("If the assumed figures were different", text, blocks),
        Section("The sets of assumed figures", "", [Table([Column("set"), Column("changes")], sets)], brief=False),
    ]
