"""The result of `value`."""

from collections.abc import Mapping, Sequence
from typing import Any

from balance.report import Block, Cell, Column, Intervals, Page, Section, Table, Text, percent, points
from balance.results import sections
from balance.results.base import Result, triple

Row = Mapping[str, Any]

CHARTED = 30
VERBS = {"gift": "a gift of", "forbid": "forbidding", "force": "forcing"}
HEADINGS = {
    "gift": ("Gifts", "gift", "The player starts with this extra."),
    "forbid": ("Forbidden actions", "forbidden", "The player may not do this, unless it has no other move."),
    "force": ("Forced actions", "forced", "The player must do this whenever it can."),
}
LARGEST = {
    "gift": "The best gift is {name}: {gain}",
    "needed": "The action that it misses most is {name}: {gain} without it",
    "improvement": "It wins more often by {change}: {gain}",
}


class ValueResult(Result):
    """Table: values, with a row for each change."""

    study = "value"
    tables = ("values",)

    def page(self) -> Page:
        data, about = self._data, self.about
        kinds = {kind: [row for row in data["values"] if row["kind"] == kind] for kind in HEADINGS}
        return Page(
            sections.title(about, "what cards and actions are worth"),
            _finding(data),
            [
                *(_section(kind, rows, data) for kind, rows in kinds.items() if rows),
                _method(data),
                sections.assumptions(about),
            ],
            about["command"],
            _notes(data),
        )


def _change(row: Row) -> str:
    return f"{VERBS[row['kind']]} {row['name']}"


def _listed(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _finding(data: Row) -> str:
    rows, agent = data["values"], data["agents"][0]
    if len(rows) == 1:
        return _only_finding(rows[0], agent, data["games"])
    clear = sum(row["verdict"] in ("helps", "hurts") for row in rows)
    arose = sum(row["verdict"] != "never came up" for row in rows)
    if not clear:
        return (
            f"None of the {len(rows)} changes clearly moves {agent}'s win rate in {data['games']:,} games each. "
            "The tables show how large an effect could have been missed."
        )
    came_up = f"{arose} came up and " * (arose < len(rows))
    sentences = [f"Of {len(rows)} changes, {came_up}{clear} clearly move{'s' * (clear == 1)} {agent}'s win rate."]
    for row in data["largest"]:
        gain = triple(row["gain"])
        text = LARGEST[row["role"]].format(name=row["name"], change=_change(row), gain=points(gain))
        if not (gain.high < 0 if row["role"] == "needed" else gain.low > 0):
            text = f"Fresh deals didn't confirm the effect of {_change(row)}: {points(gain)}"
        elif row["alike"]:
            names = [_change(other) if row["role"] == "improvement" else other["name"] for other in row["alike"]]
            text += f", too close to call with {_listed(names, 2)}"
        sentences.append(f"{text}.")
    if data["utility"] == "score":
        sentences.append(f"But this game is played for {data['about']['score']}, which more wins needn't bring.")
    return " ".join(sentences)


def _only_finding(row: Row, agent: str, games: int) -> str:
    if row["verdict"] == "never came up":
        return f"In {games:,} games {agent} never had a choice about {row['name']}, so this says nothing of its worth."
    effect = {"helps": "helps", "hurts": "hurts", "changed nothing": "changes nothing for"}
    verb = effect.get(row["verdict"], "makes no clear difference to")
    return f"In {games:,} games, {_change(row)} {verb} {agent}: {points(triple(row['gain']))} of win rate."


def _notes(data: Row) -> list[str]:
    notes = [
        f"These values are for {data['agents'][0]}. It doesn't change its plans to suit a gift or a restriction, "
        "and its rivals don't exploit one. People may get more from a card, or miss an action less."
    ]
    if any(row["kind"] != "gift" for row in data["values"]):
        notes[0] += (
            " Where a bot's choice is ruled out and it has no second one, it picks at random, which costs extra."
        )
    if data["utility"] == "score":
        notes.append("This game is played for its score, so read the change in score before the change in win rate.")
    stalled = [_change(row) for row in data["values"] if row["unfinished"] - data["unfinished"] > data["games"] / 100]
    if stalled:
        notes.append(f"More games hit a cap with {_listed(stalled, 6)}, which lowers everyone's win rate.")
    return notes + sections.unfinished_notes([data])


def _section(kind: str, rows: Sequence[Row], data: Row) -> Section:
    title, heading, text = HEADINGS[kind]
    measured = [row for row in rows if row["verdict"] not in ("never came up", "changed nothing")]
    measured.sort(key=lambda row: row["gain"]["value"] or 0, reverse=kind != "forbid")
    blocks: list[Block] = [_chart(kind, title, measured), _table(kind, heading, measured, data)] if measured else []
    if idle := [row["name"] for row in rows if row["verdict"] == "changed nothing"]:
        why = "" if kind == "gift" else " The bot may play this way already."
        blocks.append(Text(f"Changed neither its wins nor its score: {', '.join(idle)}.{why}"))
    if absent := [row["name"] for row in rows if row["verdict"] == "never came up"]:
        blocks.append(Text(f"Never came up as a choice, so their worth is unknown: {', '.join(absent)}."))
    return Section(title, text, blocks)


def _chart(kind: str, title: str, rows: Sequence[Row]) -> Intervals:
    largest = sorted(rows, key=lambda row: -abs(row["gain"]["value"] or 0))[:CHARTED]
    shown = [row for row in rows if row in largest]
    return Intervals(
        kind,
        title + (f": the {CHARTED} largest effects" if len(rows) > CHARTED else ""),
        [row["name"] for row in shown],
        {"change in win rate": [triple(row["gain"]) for row in shown]},
        unit="points",
        x_label="change in win rate",
        reference=0,
        reference_label="no change",
        caption=sections.INTERVALS,
    )


def _table(kind: str, heading: str, rows: Sequence[Row], data: Row) -> Table:
    rows = sorted(rows, key=lambda row: row["verdict"] == "unclear")  # so that a cut table keeps the clear ones
    score = f"change in score ({data['about']['score']})".removesuffix(" (score)")
    columns = [Column(heading), Column("change in win rate", "points"), Column("verdict"), Column(score, "number")]
    cells: list[list[Cell]] = [
        [row["name"], triple(row["gain"]), row["verdict"], triple(row["score_gain"])] for row in rows
    ]
    if kind != "gift":
        columns.append(Column("times a game"))
        cells = [[*line, f"{row['narrowed'] / data['games']:.2g}"] for line, row in zip(cells, rows, strict=True)]
    return Table(columns, cells)


def _method(data: Row) -> Section:
    where = "in the first seat" if data["seating"] == "fixed" else "in every seat in turn"
    rivals = ", ".join(data["agents"][1:]) or "copies of itself"
    return Section(
        "How this was measured",
        f"One {data['agents'][0]} played {where}, against {rivals}, and won {percent(triple(data['win_rate']))}. "
        f"Each change replayed the same deals, for {data['games']:,} games. "
        "A verdict allows for the number of changes tried, so it can be unclear though its own interval misses zero. "
        "“Times a game” counts the decisions at which the restriction took an option away. "
        + ("The figures in the opening sentences come from fresh deals." if data["largest"] else ""),
    )
