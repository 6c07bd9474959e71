"""The result of `sensitivity`."""

import math
from collections.abc import Sequence
from typing import Any

from balance.report import Intervals, Note, Page, Section, Text, Tornado, percent
from balance.results.base import Result
from balance.results.evidence import NOBODY_WON, Evidence, RuleStudy, Support
from balance.results.figure import Figure, Wording, amount
from balance.results.record import About, Record
from balance.results.sections import FIXED_BOTS, VERDICTS, bots_text, caveat, study_page, table, with_table
from balance.stats import Estimate
from balance.text import listed, value_text

CHARTED = 20  # rules in the tornado
CAVEAT = f"{FIXED_BOTS} Check a rule that matters with --agents learned. Effects also depend on how far each moved."


class Move(Record):
    """One rule set to another value. `side` is "low", "high" or "other"."""

    rule: str
    current: Any
    setting: Any
    side: str

    @property
    def text(self) -> str:
        return f"{self.rule}={value_text(self.setting)}"


class Effect(Move):
    """`joint_change` holds for all moves at once."""

    verdict: str
    value: Estimate
    change: Estimate
    joint_change: Estimate
    unfinished: float


class LargestEffect(Move):
    change: Estimate
    alike: list[str]


class Skipped(Move):
    reason: str


class Index(Record):
    rule: str
    range: str
    first: Estimate
    total: Estimate
    matters: bool
    interacts: bool


class LeftOut(Record):
    rule: str
    reason: str


class Indices(Record):
    blocks: int
    games: int
    resolved: bool
    undefined: int
    unfinished: float
    deviation: Estimate
    noise: Estimate
    indices: list[Index]
    left_out: list[LeftOut]


class Sensitivity(RuleStudy):
    games: int
    unfinished: int = 0
    no_winner: int = 0
    measure: str
    value: Estimate
    tornado: list[Effect]
    largest: LargestEffect | None
    skipped: list[Skipped]
    unvaried: list[str]
    sobol: Indices | None

    @property
    def indices(self) -> list[Index]:
        return self.sobol.indices if self.sobol else []


class SensitivityResult(Result[Sensitivity]):
    """Tables: tornado (each rule moved alone), indices (Sobol' indices) and skipped (settings that can't be played)."""

    study = "sensitivity"
    tables = ("tornado", "indices", "skipped")
    terminal_rows = 15

    def page(self) -> Page:
        found, about, notes = self._record, self._about, [caveat(self._about, CAVEAT)]
        figure = Figure.parse(found.measure, about.meanings)
        wording, won = figure.wording(about), found.no_winner < found.games
        seated = found.seated(found.agents, about.players)
        supports = [Support.of(figure, found.value, found.unfinished / found.games, about.rules_name, seated, won)]
        for x in found.tornado:
            supports.append(Support.of(figure, x.value, x.unfinished, x.text, seated, x.verdict != NOBODY_WON))
        if found.sobol and found.sobol.unfinished >= 0.01:
            notes.append(f"{percent(found.sobol.unfinished)} of the games behind the indices were stopped unfinished.")
        evidence = Evidence(supports[:1] if supports[0].fault else supports, figure)
        sections = [_alone(found, about, wording), _together(found.sobol, wording), _not_tried(found)]
        finding = _finding(found, about, wording)
        return study_page(about, "which rules matter", evidence, lambda: finding, sections, notes)


def _finding(found: Sensitivity, about: About, wording: Wording) -> str:
    now = amount(found.value, wording.unit)
    start = f"{bots_text(found.agents)}, {wording.what} is {now} under {about.rules_name}."
    rules = {effect.rule for effect in found.tornado}
    clear = {effect.rule for effect in found.tornado if effect.verdict in ("raises", "lowers")}
    if not (top := found.largest):
        return f"{start} No rule moved alone clearly changes it in {found.games:,} games; more games may show one."
    effect = f"going from {value_text(top.current)} to {value_text(top.setting)} changes it by"
    effect += f" {amount(top.change, wording.difference_unit)} on fresh deals"
    if not top.change.sign:
        return f"{start} {top.rule} seemed to move it most, but that wasn't confirmed: {effect}."
    if len(rules) == 1:
        return f"{start} For {top.rule}, {effect}."
    alike = f" The effect of {listed(top.alike, 4, 'or')} may be as large." if top.alike else ""
    moved = f"Of {len(rules)} rules moved one at a time, {len(clear)} clearly change{'s' * (len(clear) == 1)} it"
    return f"{start} {moved}, {top.rule} the most: {effect}.{alike}"


def _alone(found: Sensitivity, about: About, wording: Wording) -> Section:
    figure = "gap" if wording.unit == "gap" else found.measure
    effects = table(
        ["rule", "from", "to", (figure, wording.unit), ("change", wording.difference_unit), "verdict"],
        ((e.rule, value_text(e.current), value_text(e.setting), e.value, e.change, e.verdict) for e in found.tornado),
    )
    text = f"Each setting was played {found.games:,} times, on the same deals as {about.rules_name}."
    chart = _tornado(found.tornado, about, wording)
    return Section("One rule at a time", f"{text} {VERDICTS}", [chart, effects])


def _tornado(effects: Sequence[Effect], about: About, wording: Wording) -> Tornado:
    groups: dict[str, list[Effect]] = {}
    for effect in effects:
        groups.setdefault(effect.text if effect.side == "other" else effect.rule, []).append(effect)
    labels, low, high = [], [], []
    for group in list(groups.values())[:CHARTED]:
        ends = sorted(group, key=lambda effect: effect.setting)
        single_low = len(ends) == 1 and (ends[0].side == "low" or ends[0].setting is False)
        labels.append(f"{ends[0].rule}={' or '.join(value_text(effect.setting) for effect in ends)}")
        low.append(ends[0].change if single_low or len(ends) > 1 else None)
        high.append(None if single_low else ends[-1].change)
    cut = f"The strongest {CHARTED} of {len(groups)}. " * (len(groups) > CHARTED)
    return Tornado(
        "tornado",
        f"Change in {wording.what}",
        labels,
        low,
        high,
        unit=wording.difference_unit,
        x_label="change",
        reference_label=about.rules_name.removeprefix("the "),
        low_label="set lower, or off",
        high_label="set higher, on, or otherwise",
        caption=f"{cut}A bar whose line crosses zero may be luck alone.",
    )


def _together(sobol: Indices | None, wording: Wording) -> Section | None:
    if not sobol:
        return None
    title = "Rules varied together"
    rows = sorted(sobol.indices, key=lambda row: 0 if math.isnan(row.total.value) else -row.total.value)
    names, left_out = [row.rule for row in rows], [Note(f"{x.rule} was left out: {x.reason}") for x in sobol.left_out]
    count = sobol.blocks * (len(rows) + 2)
    played = f"{count:,} combinations of {listed(names, 8)} were played {sobol.games:,} times each"
    if sobol.undefined:
        text = f"{played}. The figure never arose at {sobol.undefined:,} of them, so there are no indices."
        return Section(title, f"{text} Narrow the ranges with --vary, or raise --games.", left_out)
    if not sobol.resolved:
        text = f"{played}. Their effect can't be told from the luck of the games, so there are no indices."
        return Section(title, f"{text} Raise --games, or widen the ranges with --vary.", left_out)
    series = {"alone": [row.first for row in rows], "with interactions": [row.total for row in rows]}
    chart = Intervals("indices", "Share of the variance", names, series, x_label="share of the variance")
    method = (
        "These are Sobol' indices: the share of the figure's variance that each rule explains alone, and with its "
        f"interactions. They needn't sum to 100%. The luck of the games made {percent(sobol.noise)} of "
        "the variance seen, and has been taken out."
    )
    deviation = amount(sobol.deviation, "number" if wording.unit == "number" else "gap")
    matter, mixed = [row.rule for row in rows if row.matters], [row.rule for row in rows if row.interacts]
    text = f"{played}. Over them, the figure's standard deviation is {deviation}."
    text += f" Part of that clearly comes from {listed(matter, 8)}." if matter else " No one rule's part is clear."
    text += f" The effect of {listed(mixed, 8)} depends on the other rules." if mixed else ""
    ranges = [row.range[:60] for row in rows]
    return Section(title, text, [*with_table(chart, "rule", ("range", ranges)), Text(method), *left_out])


def _not_tried(found: Sensitivity) -> Section | None:
    texts = ["These settings can't be played, so they were skipped."] * bool(found.skipped)
    if found.unvaried:
        texts.append(
            f"Not moved: {listed(found.unvaried, 4)}. Of a table, only each column's largest number is tried. "
            "Name any other with --vary."
        )
    reasons = table(["setting", "why"], ((move.text, move.reason) for move in found.skipped))
    return Section("Not tried", " ".join(texts), [reasons] * bool(found.skipped)) if texts else None
