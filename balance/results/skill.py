"""The result of `skill`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from balance.report import Block, Column, Intervals, Lines, Page, Section, Table, Text, number, percent
from balance.results import sections
from balance.results.base import Result, triple
from balance.results.names import About, amount, figure_unit, spaced

Row = Mapping[str, Any]

SEAT = "seating"
SOURCES = {"agents": "the bots' own coins", SEAT: "the seat"}
EDGE = "An edge of 0% is an equal share of the wins, and 100% is all of them. A game that nobody wins is shared."


class SkillResult(Result):
    """Tables: ladder, rungs, luck and measures."""

    study = "skill"
    tables = ("ladder", "rungs", "luck", "measures")

    def _rows(self, table: str) -> Iterator[dict[str, Any]]:
        if table == "measures":
            yield from ({"measure": name, "value": value} for name, value in self._data[table].items())
        else:
            yield from self._data[table]

    def page(self) -> Page:
        data, about = self._data, self.about
        matches = [*data["ladder"], *data["rungs"], {"unfinished": data["unfinished"], "games": data["luck_games"]}]
        notes = sections.unfinished_notes(matches)
        if data["utility"] == "score":
            notes.append("This game is played for its score. The bots aim at that, so their wins can hide their skill.")
        if data["ladder"][-1]["verdict"] == "weaker":
            notes.append(
                f"Even the largest search loses to {data['agent']}, so the skill trace describes weak play. "
                'Raise --budget, or try --search "search(rollout=heuristic)".'
            )
        return Page(
            sections.title(about, "skill and luck"),
            f"{_skill_finding(data)} {_luck_finding(data)}".strip(),
            [_ladder(data, about), _trace(data), _luck(data), _story(data, about), sections.assumptions(about)],
            about["command"],
            notes,
        )


def _source(name: str) -> str:
    return SOURCES.get(name, f"the {spaced(name)}")


def _drawn(data: Row) -> list[Row]:
    """The sources of luck but the seat, the largest first."""
    rows = [row for row in data["luck"] if row["source"] != SEAT]
    return sorted(rows, key=lambda row: -(row["with_interactions"]["value"] or 0))


def _skill_finding(data: Row) -> str:
    """It quotes the stock bot and the largest search, which are chosen before any game is played."""
    against_random = [row for row in data["ladder"] if row["against"] == "random"]
    quoted = [*(row for row in against_random if not row["budget"]), against_random[-1]]
    rates = ", and ".join(f"{row['agent']} wins {percent(triple(row['win_rate']))}" for row in quoted)
    rates = f"against random players {rates}, where an equal share is {1 / data['about']['players']:.0%}"
    if not any(row["verdict"] == "stronger" for row in against_random):
        return f"No bot clearly beats random play: {rates}."
    trace = triple(data["skill_trace"])
    more = "Thinking longer pays" if trace.low > 0 else "These games don't show that thinking longer pays"
    return f"Skill counts: {rates}. {more}: the skill trace, from 0 to 1, is {number(trace)}."


def _luck_finding(data: Row) -> str:
    rows = _drawn(data)
    if not rows:
        return f"With {data['agent']} in every seat, no source of luck changed a result."
    floor = triple(rows[0]["with_interactions"]).low
    if math.isnan(floor):
        return ""
    level = [_source(row["source"]) for row in rows if not triple(row["with_interactions"]).high < floor]
    tie = ", which are too close to rank" if len(level) > 1 else ""
    return f"Between equal bots, the luck that matters most is {' and '.join(level)}{tie}."


def _matches(rows: Sequence[Row], *extra: Column) -> Table:
    columns = [Column("bot"), Column("against"), Column("win rate", "percent"), Column("edge", "percent"), *extra]
    cells = [
        [row["agent"], row["against"], triple(row["win_rate"]), triple(row["edge"])]
        + [triple(row["score"])] * len(extra)
        + [row["verdict"], row["games"]]
        for row in rows
    ]
    return Table([*columns, Column("verdict"), Column("games", "integer")], cells)


def _ladder(data: Row, about: About) -> Section:
    rows = data["ladder"]
    rates = {(row["agent"], row["against"]): triple(row["win_rate"]) for row in rows}
    fields = list(dict.fromkeys(row["against"] for row in rows))
    bots = list(dict.fromkeys([*fields, *(row["agent"] for row in rows)]))
    chart = Intervals(
        "ladder",
        "Win rate of one bot against a table of others",
        bots,
        {f"against {field}": [rates.get((bot, field)) for bot in bots] for field in fields},
        x_label="win rate",
        reference=1 / about["players"],
        reference_label="equal share",
        caption=sections.INTERVALS,
    )
    score = [Column(f"score ({about['score']})", "number")] if data["utility"] == "score" else []
    text = (
        "One bot tries every seat, and another fills the rest. A search's budget is how many games it imagines "
        f"before each decision. {EDGE} A verdict allows for the number of matches."
    )
    return Section(
        "The ladder", text, [chart, _matches(sorted(rows, key=lambda r: fields.index(r["against"])), *score)]
    )


def _trace(data: Row) -> Section:
    rows = data["rungs"]
    chart = Lines(
        "trace",
        "The edge from thinking twice as long",
        [row["budget"] for row in rows],
        {"edge": [triple(row["edge"]) for row in rows]},
        x_label="budget",
        y_label="edge over half the budget",
        x_unit="integer",
        log_x=True,
        reference=0,
        reference_label="no edge",
    )
    text = (
        f"Each search meets others with half its budget. The skill trace is {number(triple(data['skill_trace']))}: "
        "0 if more thought never helps, and 1 if it always wins. It depends on the budgets, so compare only like "
        "ladders. Chance lifts it a little above 0, so read its interval."
    )
    return Section("Does thinking longer pay?", text, [chart, _matches(rows)])


def _luck(data: Row) -> Section:
    title, drawn = "Where the luck comes from", _drawn(data)
    seat = next(row for row in data["luck"] if row["source"] == SEAT)
    played = f"{data['luck_games']:,} games with {data['agent']} in every seat"
    if seat["alone"]["value"] is None and not drawn:
        same = f"In {played}, every player always had the same result. There is no luck to split."
        return Section(title, f"{same} Bots that vary their play may show some: try --agents random.")
    rows = [*drawn, seat]
    labels = [_source(row["source"]).removeprefix("the ") for row in rows]
    alone = [triple(row["alone"]) for row in rows]
    together = [*(triple(row["with_interactions"]) for row in drawn), None]
    series: dict[str, list[Any]] = {"alone": alone, "with interactions": together}
    columns = [Column("source"), *(Column(name, "percent") for name in series)]
    blocks: list[Block] = [
        Intervals("luck", "Share of the variance in who wins", labels, series, x_label="share of variance"),
        Table(columns, list(zip(labels, alone, together, strict=True))),
        Text(
            "The seat alone is what an unfair turn order explains. With interactions it comes to "
            f"{percent(triple(seat['with_interactions']), interval=False)}, which says nothing of fairness: "
            "a player who changes seats also gets that seat's luck."
        ),
    ]
    if data["idle_sources"]:
        idle = ", ".join(map(_source, data["idle_sources"]))
        blocks.append(Text(f"Left out, because redrawing them never changed a result here: {idle}."))
    text = (
        f"From {played}, replayed with one source kept or redrawn. “Alone” is how much of a player's result you could "
        "foretell from that source. “With interactions” is how much stays open when you know all the others. "
        "Sources act together, so neither column sums to 100%."
    )
    return Section(title, text, blocks)


def _story(data: Row, about: About) -> Section:
    meanings = about["meanings"] | {"length": f"{about['meanings']['length']}, in {about['length']}"}
    rows = [
        [spaced(name), amount(triple(value), figure_unit(name, about)).replace("95% interval ", ""), meanings[name]]
        for name, value in data["measures"].items()
        if value["value"] is not None
    ]
    table = Table([Column("measure"), Column("per game (95% interval)"), Column("meaning")], rows)
    return Section("How the lead moves", f"With {data['agent']} in every seat.", [table])
