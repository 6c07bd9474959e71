"""The result of `tune`: its rule files and its report."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

from balance.errors import BadInput
from balance.report import Block, Cell, Page, Section, Text, percent
from balance.results.base import Result
from balance.results.evidence import STALLED, Evidence, RuleStudy, Support
from balance.results.figure import Figure, Wording, amount, wording_of
from balance.results.record import UNKNOWN, Record, Row, Values
from balance.results.sections import (
    FIXED_BOTS,
    VERDICTS,
    Heading,
    bots_text,
    caveat,
    curve,
    intervals,
    study_page,
    table,
)
from balance.stats import Estimate
from balance.text import counted, listed, sentence_case, settings_text, split_outside_brackets, value_text

CAVEAT = (
    f"{FIXED_BOTS} So the search may have found the bots' habits rather than better rules. "
    "Check a rule set with --agents learned before you print it."
)
AGAINST = {"better": "better", "alike": "too close to call", "worse": "worse"}


class Aim(Record):
    kind: str
    figure: str
    target: float | None


class StatedLimit(Record):
    limit: str
    figure: str


class KeptLimit(Record):
    limit: str
    value: Estimate
    verdict: str


class Searched(Record):
    rule: str
    current: Any
    range: str


class Confirmed(Record):
    """A rule set on fresh deals. The rules as they stand have only its figures."""

    rank: int = 0
    vary: Values = {}
    changes: Values = {}
    is_current: bool = False
    file: str = ""
    games: int
    unfinished: int
    no_winner: int
    value: Estimate
    limits: list[KeptLimit]
    within_limits: str
    change: Estimate = UNKNOWN
    against_current: str = ""
    against_first: str = ""


class Tried(Record):
    vary: Values
    value: Estimate
    within_limits: str
    unfinished: float = 0


class SearchRecord(Record):
    exhaustive: bool
    games: int
    illegal: int
    tried: list[Tried]


class Tuning(RuleStudy):
    goal: Aim
    limits: list[StatedLimit]
    axes: list[Searched]
    current: Confirmed
    best: list[Confirmed]
    contenders: list[Values]
    search: SearchRecord
    cards_file: str = ""  # the sheet in the folder that `changes` start from, if --cards added to the game's own

    @property
    def bots(self) -> list[str]:
        """A figure's own line-up is one entry of `agents`."""
        return [bot for names in self.agents for bot in split_outside_brackets(names, ",")]


class TuneResult(Result[Tuning]):
    """Tables: best (on fresh deals), limits (each of their limits) and tried (the search's own rough figures)."""

    study = "tune"
    tables = ("best", "limits", "tried")

    def rule_text(self, rank: int = 1) -> str:
        """One of the best rule sets as a file for `--rules`. It holds every change from the printed rules."""
        if not 1 <= rank <= len(best := self._record.best):
            raise BadInput(f"There is no rule set {rank}. Give a rank from 1 to {len(best)}.")
        sheet = {"cards_file": self._record.cards_file} if self._record.cards_file else {}
        return tomli_w.dumps({"game": self._record.game, **sheet, "rules": best[rank - 1].changes})

    @property
    def rule_files(self) -> list[Path]:
        """Where the rule files are, the best first, if the result has a folder."""
        return [self.folder.path / row.file for row in self._record.best] if self.folder.permanent else []

    def save(self) -> None:
        for row in self._record.best:
            self.folder.write_text(row.file, self.rule_text(row.rank))
        super().save()

    def _rows(self, table: str) -> Iterator[Row]:
        if table == "limits":
            yield from ({"rank": row.rank} | limit.row() for row in self._record.best for limit in row.limits)
            return
        for row in self._record.search.tried if table == "tried" else self._record.best:
            plain = row.row("vary", "changes", "limits")
            yield {f"rule.{name}" if name in plain else name: value for name, value in row.vary.items()} | plain

    def _support(self, row: Confirmed | Tried, figure: Figure) -> Support:
        found, now = self._record, self._record.current
        seated = found.seated(found.bots, self._about.players)
        won = bool(found.best and row is not now) or now.no_winner < now.games
        share = row.unfinished / row.games if isinstance(row, Confirmed) else row.unfinished
        return Support.of(figure, row.value, share, settings_text(row.vary), seated, won)

    def page(self) -> Page:
        found, notes = self._record, [caveat(self._about, CAVEAT)]
        figure, varied = Figure.parse(found.goal.figure, self._about.meanings), [axis.rule for axis in found.axes]
        supports = [self._support(row, figure) for row in found.search.tried]
        if figure.name == "spread.agent":
            notes.append("A gap between fixed strategies mostly measures the worst of them. It names no best rules.")
        if found.best:
            first, stalled = found.best[0], sum(support.fault == STALLED for support in supports)
            supports = [self._support(first, figure)]
            notes += [f"Passed over, since most games didn't finish: {counted(stalled, 'rule set')}."] * bool(stalled)
            now, then = (row.no_winner / row.games for row in (found.current, first))
            if then > now + 0.05 and figure.kind == "spread":
                notes.append(
                    f"Nobody wins {percent(then)} of games under the first rule set, against {percent(now)} now, "
                    "which narrows every gap. To prevent that, add a --limit on no_winner."
                )
        evidence = Evidence(supports, figure)
        wording = wording_of(found.goal.figure, self._about)
        sections = [self._best(wording) if found.best else None, self._search(wording)]
        subject = f"tuning {listed(varied, 3)}"
        return study_page(self._about, subject, evidence, lambda: self._finding(figure), sections, notes, varied)

    def _finding(self, figure: Figure) -> str:
        found, first, rules = self._record, self._record.best[0], self._about.rules_name
        wording, name = figure.wording(self._about), settings_text(first.vary)
        start, value = bots_text(found.bots), amount(first.value, wording.unit)
        broken = [x.limit for x in first.limits if x.verdict == "broken"]
        if broken:
            return (
                f"{start}, no rule set was found that keeps the limits. The nearest, {name}, breaks {listed(broken)}. "
                "Loosen a limit, or vary more."
            )
        text = f"{start}, the best found is {name}: on fresh deals, {wording.what} is {value}"
        verdict = {"better": "clearly better than", "alike": "not clearly better than", "worse": "worse than"}
        if first.is_current:
            text += f". Those are {rules}."
        elif fault := self._support(found.current, figure).fault:
            text += f". There is nothing to compare with under {rules} ({fault})."
        else:
            now = amount(found.current.value, wording.unit, interval=False)
            text += f", which is {verdict[first.against_current]} the {now} under {rules}."
            text += f" {sentence_case(rules)} break a limit." * (found.current.within_limits == "broken")
        if figure.is_association:
            text += " That figure is an association: it shows what goes with winning, and not that it causes a win."
        if (target := found.goal.target) is not None:
            missed, aim = first.value.low > target or first.value.high < target, amount(target, wording.unit)
            text += f" It misses the target of {aim}." if missed else f" The target of {aim} is within its interval."
        if unresolved := [x.limit for x in first.limits if x.verdict == "unresolved"]:
            text += f" Whether it keeps {listed(unresolved)} is unresolved."
        elif first.limits:
            text += " It is confirmed to keep every limit."
        others = [row for row in found.best[1:] if row.within_limits != "broken"]
        alike = sum(row.against_first == "alike" for row in others) + len(found.contenders)
        ahead = [settings_text(row.vary) for row in others if row.against_first == "better"]
        text += f" {counted(alike, 'other rule set')} can't be told apart from it." * bool(alike)
        return text + (f" {ahead[0]} does better, but may break a limit." if ahead else "")

    def _best(self, wording: Wording) -> Section:
        found, figure, rules = self._record, self._record.goal.figure, self._about.rules_name
        labels = [f"{row.rank}: {settings_text(row.vary)}" for row in found.best]
        void = self._support(found.current, Figure.parse(figure, self._about.meanings)).fault
        rows: list[tuple[Cell, ...]] = []
        for label, row in zip(labels, found.best, strict=True):
            now = "the same" if row.is_current else void or AGAINST[row.against_current]
            rows.append((label, row.value, row.change, now, AGAINST[row.against_first] if row.rank > 1 else ""))
        headings = ("rule set", (figure, wording.unit), ("change", wording.difference_unit), "against now", "against 1")
        series = {figure: [row.value for row in (*found.best, found.current)]}
        chart = intervals("best", sentence_case(wording.what), [*labels, rules], series, wording.unit)
        chart = replace(chart, highlight=[rules]).with_reference(found.goal.target, "target")
        rows.append((rules, found.current.value, "", "", ""))
        blocks: list[Block] = [chart, table(headings, rows, highlight=[len(found.best)])]
        blocks += [self._limits()] if found.limits else []
        if close := [settings_text(point) for point in found.contenders]:
            blocks.append(Text(f"Not ruled out by the search's shorter runs: {listed(close, 8)}."))
        text = (
            f"Each was played {found.current.games:,} times on deals that the search never saw. {VERDICTS} "
            "A saved result's folder holds each rule set as a file for --rules, such as best-1.toml."
        )
        return Section("The best few", text, blocks)

    def _limits(self) -> Block:
        headings: list[Heading] = ["rule set"]
        for limit in self._record.limits:
            headings += [(limit.figure, wording_of(limit.figure, self._about).unit), limit.limit]
        rows = [
            [str(row.rank or self._about.rules_name), *(cell for x in row.limits for cell in (x.value, x.verdict))]
            for row in (*self._record.best, self._record.current)
        ]
        caption = "A limit is confirmed when luck can't account for its being kept."
        return table(headings, rows, caption, [len(rows) - 1])

    def _search(self, wording: Wording) -> Section:
        search, (axis, *more), goal = self._record.search, self._record.axes, self._record.goal
        how = "every legal combination" if search.exhaustive else "chosen by Optuna, which can miss a better one"
        text = f"{len(search.tried):,} rule sets ({how}) were played {search.games:,} times each."
        text += f" {search.illegal:,} more can't be played, and were skipped." * bool(search.illegal)
        rows = [(x.rule, value_text(x.current), x.range[:60] + "…" * (len(x.range) > 60)) for x in (axis, *more)]
        blocks: list[Block] = [table(["rule", "now", "searched"], rows)]
        if not more and len(search.tried) > 2 and type(axis.current) in (int, float):
            ordered = sorted(search.tried, key=lambda row: row.vary[axis.rule])
            xs, series = [row.vary[axis.rule] for row in ordered], {goal.figure: [row.value for row in ordered]}
            chart = curve("search", f"{sentence_case(wording.what)} in the search", axis.rule, xs, series, wording.unit)
            blocks.append(replace(chart, mark=axis.current, mark_label="now").with_reference(goal.target, "target"))
        return Section("The search", text, blocks)
