"""The result of `sensitivity`, and its report."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from balance.report import Block, Column, Intervals, Note, Page, Section, Table, Text, Tornado, Unit, Value, percent
from balance.results import sections
from balance.results.base import Result, Row, triple
from balance.results.names import amount, bots_text, figure_text, figure_unit, listed, sentence_case, value_text

CHARTED = 20  # rules in the tornado
FIXED_BOTS = (
    "These bots play the same way under every setting, and people adapt. Check a rule that matters with "
    "sweep --adapt. A rule's effect also depends on how far it was moved."
)


class SensitivityResult(Result):
    """Tables: tornado (each rule moved alone), indices (Sobol' indices) and skipped (settings that can't be played)."""

    study = "sensitivity"
    tables = ("tornado", "indices", "skipped")
    terminal_rows = 15

    def _rows(self, table: str) -> Iterator[Row]:
        if table == "indices":
            yield from (self._data["sobol"] or {}).get("indices", [])
            return
        for row in self._data[table]:  # a column holds one type, and settings are of many
            yield row | {name: value_text(row[name]) for name in ("current", "setting")}

    @property
    def _subject(self) -> str:
        return figure_text(self._data["measure"], self.about)

    @property
    def _unit(self) -> Unit:
        return figure_unit(self._data["measure"], self.about)

    @property
    def _change_unit(self) -> Unit:
        return figure_unit(self._data["measure"], self.about, difference=True)

    def page(self) -> Page:
        data = self._data
        stopped = [_move(row) for row in data["tornado"] if row["unfinished"] >= 0.01]
        notes = [FIXED_BOTS]
        if stopped:
            notes.append(f"Over 1% of games were stopped unfinished, and won by nobody, with {listed(stopped, 4)}.")
        if data["sobol"] and (share := data["sobol"]["unfinished"]) >= 0.01:
            notes.append(f"{percent(share)} of the games behind the indices were stopped unfinished.")
        return Page(
            sections.title(self.about, "which rules matter"),
            self._finding(),
            [self._alone(), *self._together(), *self._not_tried(), sections.assumptions(self.about)],
            self.about["command"],
            notes,
        )

    def _finding(self) -> str:
        data, top = self._data, self._data["largest"]
        value = triple(data["value"])
        if math.isnan(value.value):
            return f"{sentence_case(self._subject)} never arose in these games, so no change in it can be measured."
        start = (
            f"{bots_text(data['agents'])}, {self._subject} is {amount(value, self._unit)} "
            f"under {sections.rules_name(self.about)}."
        )
        rules = {row["rule"] for row in data["tornado"]}
        clear = {row["rule"] for row in data["tornado"] if row["verdict"] in ("raises", "lowers")}
        if not top:
            return (
                f"{start} No rule moved alone clearly changes it in {data['games']:,} games; more games may show one."
            )
        change = triple(top["change"])
        effect = f"going from {value_text(top['current'])} to {value_text(top['setting'])} changes it by"
        effect += f" {amount(change, self._change_unit)} on fresh deals"
        if not (change.low > 0 or change.high < 0):
            return f"{start} {top['rule']} seemed to move it most, but that wasn't confirmed: {effect}."
        if len(rules) == 1:
            return f"{start} For {top['rule']}, {effect}."
        alike = f" The effect of {listed(top['alike'], 4, 'or')} may be as large." if top["alike"] else ""
        moved = f"Of {len(rules)} rules moved one at a time, {len(clear)} clearly change{'s' * (len(clear) == 1)} it"
        return f"{start} {moved}, {top['rule']} the most: {effect}.{alike}"

    def _alone(self) -> Section:
        rows, unit = self._data["tornado"], self._change_unit
        columns = [
            *map(Column, ("rule", "from", "to")),
            Column("gap" if self._unit == "gap" else self._data["measure"], self._unit),
            Column("change", unit),
            Column("verdict"),
        ]
        cells = [
            [
                r["rule"],
                value_text(r["current"]),
                value_text(r["setting"]),
                triple(r["value"]),
                triple(r["change"]),
                r["verdict"],
            ]
            for r in rows
        ]
        text = (
            f"Each setting was played {self._data['games']:,} times, on the same deals as "
            f"{sections.rules_name(self.about)}. {sections.INTERVALS} The verdicts are stricter than the intervals, "
            "since so many comparisons give luck more chances."
        )
        return Section("One rule at a time", text, [self._tornado(rows), Table(columns, cells)])

    def _tornado(self, rows: Sequence[Mapping[str, Any]]) -> Tornado:
        groups: dict[str, list[Mapping[str, Any]]] = {}
        for row in rows:
            groups.setdefault(_move(row) if row["side"] == "other" else row["rule"], []).append(row)
        labels: list[str] = []
        low: list[Value] = []
        high: list[Value] = []
        for name, group in list(groups.items())[:CHARTED]:
            ends = sorted(group, key=lambda row: row["setting"])
            single_low = len(ends) == 1 and (ends[0]["side"] == "low" or ends[0]["setting"] is False)
            settings = " or ".join(value_text(row["setting"]) for row in ends)
            labels.append(name if ends[0]["side"] == "other" else f"{name}={settings}")
            low.append(triple(ends[0]["change"]) if single_low or len(ends) > 1 else None)
            high.append(None if single_low else triple(ends[-1]["change"]))
        cut = f"The strongest {CHARTED} of {len(groups)}. " * (len(groups) > CHARTED)
        return Tornado(
            "tornado",
            f"Change in {self._subject}",
            labels,
            low,
            high,
            unit=self._change_unit,
            x_label="change",
            reference_label=sections.rules_name(self.about).removeprefix("the "),
            low_label="set lower, or off",
            high_label="set higher, on, or otherwise",
            caption=f"{cut}A bar whose line crosses zero may be luck alone.",
        )

    def _together(self) -> list[Section]:
        sobol, title = self._data["sobol"], "Rules varied together"
        if not sobol:
            return []
        rows = sorted(sobol["indices"], key=lambda row: -(row["total"]["value"] or 0))
        names = [row["rule"] for row in rows]
        played = f"{sobol['blocks'] * (len(rows) + 2):,} combinations of {listed(names, 8)}"
        played += f" were played {sobol['games']:,} times each"
        blocks: list[Block] = [Note(f"{row['rule']} was left out: {row['reason']}") for row in sobol["left_out"]]
        if sobol["undefined"]:
            text = f"{played}. The figure never arose at {sobol['undefined']:,} of them, so there are no indices."
            return [Section(title, f"{text} Narrow the ranges with --vary, or raise --games.", blocks)]
        if not sobol["resolved"]:
            text = f"{played}. Their effect can't be told from the luck of the games, so there are no indices."
            return [Section(title, f"{text} Raise --games, or widen the ranges with --vary.", blocks)]
        series = {"alone": [triple(r["first"]) for r in rows], "with interactions": [triple(r["total"]) for r in rows]}
        columns = [Column("rule"), Column("range"), *(Column(name, "percent") for name in series)]
        cells = [[r["rule"], r["range"][:60], triple(r["first"]), triple(r["total"])] for r in rows]
        method = (
            "These are Sobol' indices: the share of the figure's variance that each rule explains alone, and with its "
            f"interactions. They needn't sum to 100%. The luck of the games made {percent(triple(sobol['noise']))} of "
            "the variance seen, and has been taken out."
        )
        chart = Intervals("indices", "Share of the variance", names, series, x_label="share of the variance")
        shown = [chart, Table(columns, cells), Text(method), *blocks]
        return [Section(title, f"{played}. {self._reading(sobol, rows)}", shown)]

    def _reading(self, sobol: Mapping[str, Any], rows: Sequence[Mapping[str, Any]]) -> str:
        deviation = amount(triple(sobol["deviation"]), "number" if self._unit == "number" else "gap")
        matter, mixed = ([row["rule"] for row in rows if row[key]] for key in ("matters", "interacts"))
        text = f"Over them, the figure's standard deviation is {deviation}."
        text += f" Part of that clearly comes from {listed(matter, 8)}." if matter else " No one rule's part is clear."
        return text + (f" The effect of {listed(mixed, 8)} depends on the other rules." if mixed else "")

    def _not_tried(self) -> list[Section]:
        skipped, unvaried = self._data["skipped"], self._data["unvaried"]
        texts = ["These settings can't be played, so they were skipped."] * bool(skipped)
        if unvaried:
            texts.append(
                f"Not moved: {listed(unvaried, 4)}. Of a table, only each column's largest number is tried. "
                "Name any other with --vary."
            )
        table = Table([Column("setting"), Column("why")], [[_move(row), row["reason"]] for row in skipped])
        return [Section("Not tried", " ".join(texts), [table] * bool(skipped))] * bool(texts)


def _move(row: Mapping[str, Any]) -> str:
    return f"{row['rule']}={value_text(row['setting'])}"
