"""The result of `compare`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from balance.report import Cell, Page, Section, Text
from balance.results.audit import FirstScreen
from balance.results.audit.page import FIRST_SCREEN, doubt_text, folded, weak_bots_text
from balance.results.audit.records import Audit, CardRow, Finding, rule_words
from balance.results.evidence import Evidence, Support
from balance.results.points import Figures
from balance.results.record import UNKNOWN, Record, Row, Study
from balance.results.sections import Heading, study_page, table, table_section
from balance.text import counted, settings_text, value_text

STATES = ("new", "remaining", "mended")


class Edit(Record):
    """A rule or a card's cell. It is None in a version that lacks it."""

    rule: str
    old: Any
    new: Any


class CardChange(Record):
    card: str
    old: CardRow | None
    new: CardRow | None


class Compared(Study):
    """`differences` are the new version's figures less the old one's, on the same deals."""

    old: str
    new_version: str
    changes: list[Edit]
    mended: list[Finding]
    remaining: list[Finding]
    new: list[Finding]
    differences: Figures
    cards: list[CardChange]
    before: Audit
    after: Audit


class CompareResult(FirstScreen[Compared]):
    """Tables: findings (each new, remaining or mended), changes and cards."""

    study = "compare"
    tables = ("findings", "changes", "cards")

    def _findings(self) -> Iterator[tuple[str, Finding]]:
        return ((state, finding) for state in STATES for finding in getattr(self._record, state))

    def _rows(self, table: str) -> Iterable[Row | Record]:
        if table == "findings":
            return [
                {
                    "state": state,
                    "kind": x.kind,
                    "subject": x.subject,
                    "text": x.text,
                    "effect": x.effect,
                    "sure": x.sure,
                }
                | {"fix": settings_text(x.fix or {})}
                for state, x in self._findings()
            ]
        if table == "cards":
            return [
                {"card": x.card} | _card_cells("old", x.old) | _card_cells("new", x.new) for x in self._record.cards
            ]
        return super()._rows(table)

    def _told(self, state: str, finding: Finding) -> str:
        if state != "mended":
            doubt = doubt_text(finding, self._record.after)
            return f"{'New' if state == 'new' else 'Still there'}. {finding.text}{doubt}"
        return f"Mended. Before, the audit said “{finding.claim}”. It no longer does."

    def _opening(self) -> str:
        found = self._record
        counts = f"{counted(len(found.mended), 'fault')} mended, {len(found.remaining)} left and {len(found.new)} new"
        weak = weak_bots_text(found.after) or weak_bots_text(found.before)
        verdict = counts if any(self._findings()) else "these bots found nothing wrong in either"
        return f"{weak} From {found.old} to {found.new_version}: {verdict}."

    def _sections(self) -> Iterator[Section | None]:
        found = self._record
        every = [Text(self._told(*pair)) for pair in self._findings()]
        yield Section("Every finding", "", every) if len(every) > FIRST_SCREEN else None
        edits: list[list[Cell]] = [[rule_words(x.rule), *map(_shown, (x.old, x.new))] for x in found.changes]
        none = "No rule or card has another value."
        yield table_section("What changed", ["rule", "old", "new"], edits) if edits else Section("What changed", none)
        old = {(x.kind, x.what, x.players): x.value for x in found.before.watched}
        rows: list[list[Cell]] = [
            [x.what, x.players, old.get((x.kind, x.what, x.players)), x.value] for x in found.after.watched
        ]
        headings: list[Heading] = ["figure", ("players", "integer"), ("old", "percent"), ("new", "percent")]
        length = found.differences.measures["length"]
        longer = f"Games take {abs(length.value):,.2g} {self._about.length} {'more' if length.sign > 0 else 'fewer'}."
        yield table_section("The game as a whole", headings, rows, longer * bool(length.sign))
        rows = [
            [
                next(row.title for row in (x.new, x.old) if row),
                *(row.verdict if row else "absent" for row in (x.old, x.new)),
                *(row.taken if row else None for row in (x.old, x.new)),
            ]
            for x in found.cards
        ]
        headings = ["card", "old verdict", "new verdict", ("taken, old", "percent"), ("taken, new", "percent")]
        yield Section("The cards", "", [replace(table(headings, rows), sortable=True)]) if rows else None

    def page(self) -> Page:
        page = study_page(self._about, "two versions", Evidence([Support(0)]), self._opening, self._sections())
        places = {pair: getattr(self._record, pair[0]).index(pair[1]) for pair in self._findings()}
        first = sorted(places, key=places.__getitem__)[:FIRST_SCREEN]
        return folded(page, [self._told(*pair) for pair in places if pair in first])


def _shown(value: Any) -> str:
    return "absent" if value is None else value_text(value)


def _card_cells(version: str, row: CardRow | None) -> Row:
    figures = {"verdict": "absent", "taken": UNKNOWN, "loss_when_barred": UNKNOWN}
    return {f"{version}_{name}": getattr(row, name, absent) for name, absent in figures.items()}
