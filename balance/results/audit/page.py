"""An audit's page: at most five findings, and then the detail, folded away."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.report import Block, Cell, Code, Lines, Page, Section, Shares, Table, Text, Unit
from balance.results.audit.records import (
    OTHER,
    PRICES,
    THIRDS,
    WEAK_BOTS,
    Audit,
    CardRow,
    Finding,
    Style,
    change_text,
    share_text,
)
from balance.results.evidence import Evidence, Support
from balance.results.playtests import playtests_section, playtests_sentence
from balance.results.record import About
from balance.results.sections import GAMES, Heading, study_page, table
from balance.results.train import HEADINGS, REPLY
from balance.stats import Estimate
from balance.text import counted, listed, spaced, value_text

FIXED_RULES, FIXED_CARDS = "fixed-rules.toml", "fixed-cards.csv"
FIRST_SCREEN, CURVES_A_CHART, MOST_CURVES = 5, 6, 30
UNSURE = "Treat this as a lead, not as sure."


def _alike(finding: Finding, findings: Sequence[Finding]) -> list[Finding]:
    """One fault with one fix, at each number of players."""
    return [x for x in findings if (x.kind, x.subject, x.fix) == (finding.kind, finding.subject, finding.fix)]


def _faults(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.kind != WEAK_BOTS and _alike(finding, findings)[0] is finding]


def first_screen(findings: Sequence[Finding]) -> list[Finding]:
    """The worst, but a second of one kind gives way to a first of another."""
    faults = _faults(findings)
    repeats = [sum(other.kind == x.kind for other in faults[:place]) for place, x in enumerate(faults)]
    return [faults[place] for place in sorted(sorted(range(len(faults)), key=repeats.__getitem__)[:FIRST_SCREEN])]


def weak_bots_text(found: Audit) -> str:
    advice = f"Try --effort {min(4 * found.effort, 1000):g}."
    return f"The bots are weak, so nothing here is sure: {found.bots.weakness}. {advice}" if found.bots.weak else ""


def _opening(found: Audit) -> str:
    faults = _faults(found.findings)
    leads = f" Unsettled: {listed([x.claim for x in found.doubtful], 3)}." * bool(found.doubtful)
    if not faults:
        differ = found.playtests and found.playtests.disagree
        people = "But your playtests went otherwise." if differ else "People may play in ways that they don't."
        return f"{weak_bots_text(found)} These bots found nothing wrong. {people}{leads}"
    count = f"{counted(len(faults), 'thing')} to look at" + ", the worst first" * (len(faults) > 1)
    more = f" {FIRST_SCREEN} are shown here." * (len(faults) > FIRST_SCREEN)
    return f"{weak_bots_text(found)} {'They found ' * found.bots.weak}{count}.{more}"


def _headline(finding: Finding, found: Audit) -> str:
    tables = [
        str(x.players) for x in sorted(_alike(finding, found.findings), key=lambda x: x.players) if x is not finding
    ]
    also = f" It is so with {listed(tables)} players too." * bool(tables)
    return finding.text + also + doubt_text(finding, found)


def doubt_text(finding: Finding, found: Audit) -> str:
    """Where the bots are weak, the opening has said so of every finding."""
    return f" {UNSURE}" * (not finding.sure and not found.bots.weak)


def _finding_section(finding: Finding, found: Audit) -> Section:
    blocks: list[Block] = []
    if finding.fix:
        changes = listed([change_text(name, value, found.rules.get(name)) for name, value in finding.fix.items()])
        effects = " ".join(finding.side_effects) or "It showed no side effect."
        blocks += [Text(f"The fix is {changes}. It was tried on fresh deals, by bots trained for it. {effects}")]
    if len(finding.opinions) > 1:
        rows: list[list[Cell]] = [[str(place), opinion] for place, opinion in enumerate(finding.opinions, 1)]
        blocks += [table(["bots", "what they showed"], rows, "Bots that learned apart, each on their own deals")]
    blocks += [Text("To see such a game:"), Code(finding.replay)] if finding.replay else []
    return Section(finding.claim, _headline(finding, found), blocks)


def _all_fixes(found: Audit) -> Section | None:
    if not (fixes := found.all_fixes):
        return None
    rows: list[list[Cell]] = [
        [change_text(name, value).partition(" at ")[0], value_text(found.rules.get(name, "")), value_text(value)]
        for name, value in fixes.changes.items()
    ]
    left = f"this is left: {listed(fixes.remaining)}" if fixes.remaining else "no finding is left"
    files = f"In the result's folder, {FIXED_RULES} has them all, for --rules."
    files += f" {FIXED_CARDS} is your list of cards with its cells changed, for --cards." * bool(found.fixed_cards)
    text = f"With all the fixes at once, {left}. {' '.join(fixes.side_effects)}"
    advice = Text(f"{files} A fix can uncover another fault, so audit the game again.")
    return Section("All the fixes together", text, [table(["change", "now", "try"], rows), advice])


class _Cards:
    """Results are told as they are, and not as differences, since a game has points of its own."""

    def __init__(self, found: Audit, about: About) -> None:
        self.found, self.measure = found, found.bots.measure
        self.unit: Unit = "percent" if self.measure in ("win_rate", "won") else "number"
        self.noun = {"length": about.length, "score": about.score}.get(self.measure, "wins")
        self.usual = self.text(Estimate(0, 0, 0))

    def barred(self, loss: Estimate) -> Estimate:
        value, *ends = (self.found.usual + (part if self.measure == "length" else -part) for part in loss)
        return Estimate(*(min(max(x, 0), 1) if self.unit == "percent" else x for x in (value, *sorted(ends))))

    def text(self, loss: Estimate) -> str:
        return share_text(self.barred(loss).value) if self.unit == "percent" else f"{self.barred(loss).value:,.3g}"

    def table(self, noun: str, rows: Sequence[CardRow]) -> Table:
        names = dict.fromkeys(x for row in rows for x, cell in row.columns.items() if cell and x not in PRICES)
        priced = any(row.price is not None for row in rows)
        headings: list[Heading] = [noun, "verdict", (f"{self.noun} if barred", self.unit), ("taken", "percent")]
        headings += [("players who take it", "percent"), ("first in round", "number")]
        headings += [("price", "integer"), ("suggested price", "integer")] if priced else []
        headings += map(spaced, names)
        cells: list[list[Cell]] = [
            [
                *(row.title, row.verdict, self.barred(row.loss_when_barred), row.taken, share_text(row.takers)),
                *(row.first_round and round(row.first_round, 1), *[row.price, row.suggested_price] * priced),
                *(spaced(value_text(row.columns.get(name, ""))) for name in names),
            ]
            for row in rows
        ]
        faults = [place for place, row in enumerate(rows) if row.verdict in ("too strong", "dead")]
        return replace(table(headings, cells, highlight=faults), sortable=True)

    def section(self, noun: str, rows: Sequence[CardRow]) -> Section | None:
        text = (
            f"One player is barred from each {noun} in turn, and all adapt. Unbarred, the figure is {self.usual}. "
            "“Taken” is out of the chances to take it over something else. A staple is needed, but is no bargain."
        )
        return Section(f"The {noun}s", text, [self.table(noun, rows)]) if rows else None

    def _chart(self, name: str, title: str, cards: Sequence[CardRow], barred: bool) -> Lines:
        prices = sorted({point.price for card in cards for point in card.curve})
        curves = {
            x.title: {p.price: self.barred(p.loss_when_barred) if barred else p.taken for p in x.curve} for x in cards
        }
        series = {card: [curve.get(price) for price in prices] for card, curve in curves.items()}
        label = f"{self.noun} if barred" if barred else "chances taken"
        chart = Lines(
            name, title, prices, series, unit=self.unit if barred else "percent", x_label="price", y_label=label
        )
        return replace(chart, x_unit="integer").with_reference(self.found.usual if barred else None, "unbarred")

    def prices(self) -> Section | None:
        if not (cards := sorted((x for x in self.found.cards if x.curve), key=lambda x: -x.loss_when_barred.value)):
            return None
        blocks: list[Block] = []
        for first in range(0, min(len(cards), MOST_CURVES), CURVES_A_CHART):
            some, end = cards[first : first + CURVES_A_CHART], f"-{first // CURVES_A_CHART + 1}" * bool(first)
            blocks += [self._chart(f"prices{end}", "How a barred player fares, by the card's price", some, True)]
            blocks += [self._chart(f"taken{end}", "How often a card is taken, by its price", some, False)]
        rows: list[list[Cell]] = [
            [x.title, point.price, self.barred(point.loss_when_barred), point.taken] for x in cards for point in x.curve
        ]
        headings: list[Heading] = [
            "card",
            ("price", "integer"),
            (f"{self.noun} if barred", self.unit),
            ("taken", "percent"),
        ]
        text = (
            "Each price is moved alone, with bots that learned them all. These rest on fewer games than the findings."
        )
        return Section("Price curves", text, [*blocks, replace(table(headings, rows), sortable=True)])

    def pairs(self) -> Section | None:
        told = [
            Text(
                f"{listed(pair.cards)}: {self.text(pair.alone[0])} without the first, {self.text(pair.alone[1])} "
                f"without the second, and {self.text(pair.both)} without both."
            )
            for pair in self.found.pairs
        ]
        text = f"Once one of these is barred, the other is worth little. Unbarred, the figure is {self.usual}."
        return Section("Strong only together", text, told) if told else None


def _style_text(style: Style) -> str:
    shares = {choice: thirds for choice, thirds in style.shares.items() if choice != OTHER}
    tops = [max(shares, key=lambda choice: shares[choice][third]) for third in range(len(THIRDS))]
    told = {x: x if x.startswith(("the ", "a ")) else f"“{x}”" for x in tops}
    if len(told) == 1:
        return f"At “{style.decision}” it chooses {told[tops[0]]} most often, all through the game."
    thirds = [f"{told[top]} {THIRDS[n]} ({share_text(shares[top][n])})" for n, top in enumerate(tops) if shares[top][n]]
    return f"At “{style.decision}” it most often chooses {listed(thirds)}."


def _style(found: Audit) -> Section:
    charts = [
        Shares(f"style-{n}", f"Its choices at “{x.decision}”", THIRDS, x.shares, x_label="share of its choices")
        for n, x in enumerate(found.styles, 1)
    ]
    blocks: list[Block] = [*charts, Text("To see a game:"), Code(found.replay)]
    return Section("How the best bot plays", " ".join(map(_style_text, found.styles)), blocks)


def _watched(found: Audit) -> Section:
    rows: list[list[Cell]] = [
        [x.what, x.players, x.value, f"{'under' if x.is_floor else 'over'} {x.limit:.0%}", x.verdict]
        for x in found.watched
    ]
    shown = table(["figure", ("players", "integer"), ("measured", "percent"), "a fault", "verdict"], rows)
    bugs = (
        f"{counted(found.checked_games, 'game')} under these rules showed no bug. balance verify tries other rules too."
    )
    broken = [listed([change_text(*change) for change in changes.items()]) for changes in found.broken]
    bugs += f" It will find one, since the game broke with {listed(broken, 3, 'or')}." * bool(broken)
    return Section("What else was measured", "", [replace(shown, sortable=True), Text(bugs)])


def _bots(found: Audit) -> Section:
    bots, unit = found.bots, _Cards(found, About()).unit

    def label(agent: str, against: str, whole_table: bool) -> str:
        agent = "a bot trained only to beat them" if agent == REPLY else agent
        return f"{agent}, {'in place of' if whole_table else 'alone among'} {against} bots"

    rows: list[list[Cell]] = [
        [label(m.agent, m.against, m.whole_table), m.result, m.usual, m.games] for m in bots.matches
    ]
    text = (
        "The bots taught themselves by playing each other. Three sets of them learned apart, and a finding is sure "
        "only if all show it. A longer training may find a use for a dead card, or an answer to a strong one."
    )
    if bots.best != "learned":
        text += f" The bot “{bots.best}” beat them, so it played for the figures of the game as a whole."
    untested = " The bot that was trained to beat them didn't learn to match them, so it shows little."
    text += untested * (bots.best_reply_gain.high < 0)
    headings: list[Heading] = ["who", (HEADINGS[bots.measure], unit), ("among equals", unit), GAMES]
    return Section("How good the bots are", text, [table(headings, rows), *map(Text, filter(None, [bots.left_out]))])


def _sections(found: Audit, about: About) -> Iterator[Section | None]:
    cards = _Cards(found, about)
    yield from (_finding_section(finding, found) for finding in found.findings if finding.kind != WEAK_BOTS)
    yield playtests_section(found.playtests, about) if found.playtests else None
    yield from (_all_fixes(found), cards.section("card", found.cards), cards.prices(), cards.pairs())
    yield from (cards.section("action", found.actions), _style(found), _watched(found), _bots(found))


def folded(page: Page, headlines: Sequence[str]) -> Page:
    return replace(page, headlines=headlines, sections=[replace(x, folded=True) for x in page.sections], notes=())


def audit_page(found: Audit, about: About) -> Page:
    """Unfinished games are a finding of their own, so they cast no further doubt."""
    page = study_page(about, "an audit", Evidence([Support(0)]), lambda: _opening(found), _sections(found, about))
    page = folded(page, [_headline(finding, found) for finding in first_screen(found.findings)])
    return replace(page, notes=[playtests_sentence(found.playtests, about)]) if found.playtests else page
