"""The result of `run`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from balance.report import Block, Column, Intervals, Page, Section, Shares, Table, Text, percent, points
from balance.results import sections
from balance.results.base import triple
from balance.results.names import About, amount, figure_unit, group_noun, member_text, sentence_case, spaced
from balance.results.points import PointsResult
from balance.results.sections import Point

SOURCES = "points_from_"  # measures that start so are shown together, as shares of the score


class RunResult(PointsResult):
    """Tables: figures, points, seats, agents and groups, and games and game_seats if they were kept."""

    study = "run"

    @property
    def point_data(self) -> Sequence[Mapping[str, Any]]:
        return [self._data]

    def page(self) -> Page:
        point, about = self._data, self.about
        several = len(point["agents"]) > 1
        who = "these bots" if several else f"{point['agents'][0]['agent']} in every seat"
        verdicts = [_verdict(point, group) for group in ("agent", "seat") if len(sections.rates_by(point, group)) > 1]
        return Page(
            sections.title(about, "who wins"),
            " ".join([f"From {point['games']:,} games with {who}.", *verdicts]),
            [
                *(_rates(point, group, about) for group in sections.groups_of(point)),
                _measures(point, about),
                sections.assumptions(about),
            ],
            about["command"],
            sections.unfinished_notes([point]),
        )


def _verdict(point: Point, group: str) -> str:
    rates, gap = sections.rates_by(point, group), triple(point["spread"][group])
    if math.isnan(gap.high):
        return f"That is too few to tell one {group_noun(group)} from another."
    if gap.low <= 0:
        return (
            f"No {group_noun(group)} is clearly ahead: any gap in win rate is under {points(gap.high, signed=False)}."
        )
    best, worst = (pick(rates, key=lambda label: rates[label].value) for pick in (max, min))
    low, high = (f"{percent(rates[end], interval=False)} for {member_text(group, end)}" for end in (worst, best))
    return f"By {group_noun(group)}, the win rate runs from {low} to {high}, a gap of {points(gap, signed=False)}."


def _rates(point: Point, group: str, about: About) -> Section:
    rates, noun = sections.rates_by(point, group), group_noun(group)
    if group == "agent":
        rates = dict(sorted(rates.items(), key=lambda item: -item[1].value))
    columns = [Column(noun), Column("win rate", "percent")]
    rows: list[list[Any]] = [[label, rate] for label, rate in rates.items()]
    text = f"Best minus worst: {points(triple(point['spread'][group]), signed=False)}."
    if group in ("seat", "agent"):
        scores = {str(row[group]): triple(row["score"]) for row in point[f"{group}s"]}
        columns.append(Column(f"score ({about['score']})", "number"))
        rows = [[*row, scores[row[0]]] for row in rows]
    else:
        meaning = about["meanings"][group]
        text = f"{sentence_case(meaning)}. " * bool(meaning) + f"{text} {sections.ASSOCIATION}"
    chart = Intervals(
        group,
        f"Win rate by {noun}",
        list(rates),
        {"win rate": list(rates.values())},
        x_label="win rate",
        reference=sections.fair_share(point),
        reference_label="equal share",
        caption=sections.INTERVALS,
    )
    brief = group in ("seat", "agent") or group in list(point["groups"])[:2]
    return Section(f"Win rate by {noun}", text, [chart, Table(columns, rows)], brief)


def outcome_charts(labels: Sequence[str], chosen: Sequence[Point], about: About) -> list[Block]:
    """The mix of endings, and where the score came from, for games that have them."""
    endings = {spaced(name): [triple(p["endings"][name]).value for p in chosen] for name in chosen[0]["endings"]}
    endings = {name: shares for name, shares in endings.items() if any(shares)}
    charts: list[Block] = [Shares("endings", "How games ended", labels, endings)] if len(endings) > 1 else []
    sources = [name for name in chosen[0]["measures"] if name.startswith(SOURCES)]
    sums = [sum(triple(p["measures"][name]).value for name in sources) for p in chosen]
    if any(sums):
        shares = {
            spaced(name.removeprefix(SOURCES)): [
                triple(p["measures"][name]).value / (total or math.nan) for p, total in zip(chosen, sums, strict=True)
            ]
            for name in sources
        }
        charts.append(Shares("score_sources", f"Where the {about['score']} came from", labels, shares))
    return charts


def _measures(point: Point, about: About) -> Section:
    rows = [
        [name, amount(triple(value), figure_unit(name, about)).replace("95% interval ", ""), about["meanings"][name]]
        for name, value in point["measures"].items()
        if value["value"] is not None
    ]
    rows[0][2] += f", in {about['length']}"
    blocks: list[Block] = [Table([Column("measure"), Column("per game (95% interval)"), Column("meaning")], rows)]
    endings: list[list[Any]] = [
        [spaced(name), triple(share)] for name, share in point["endings"].items() if share["value"]
    ]
    if len(endings) > 1:
        blocks.append(Table([Column("ending"), Column("games", "percent")], endings))
    if point["no_winner"]:
        blocks.append(Text(f"Nobody won {percent(triple(point['no_winner_rate']))} of games."))
    return Section("How the games went", "", [*blocks, *outcome_charts(["all games"], [point], about)])
