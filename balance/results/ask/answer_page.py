"""The section of a report that answers one question: in short among others, or in full when it is asked alone."""

from dataclasses import replace

from balance.report import Block, Chart, Code, Intervals, Note, Scatter, Section, Text
from balance.results.ask import brief
from balance.results.ask.records import CLAIMS, Answer, Case, Found
from balance.results.ask.words import robustness_text, threshold
from balance.results.sections import NO_CHANGE, Cells, by_columns
from balance.stats import Estimate
from balance.text import sentence_case

LABELLED_POINTS = 12
SHORT_ROWS = 6
CHART_WORDS = 30  # of the text that stands in for a chart


def _title(answer: Answer) -> str:
    return f"{answer.id}: {answer.question}"


def short(answer: Answer, words: int) -> Section:
    """The answer's own text and at most one exhibit, and as many of its other parts as fit in so many words."""
    first, *others = answer.parts
    text = answer.text or brief.asked(first)
    words -= len(f"{_title(answer)} {text}".split())
    exhibits: list[Block] = []
    for number, part in enumerate(answer.parts, 1):
        if part.cases and part.show == "table":
            exhibits, words = [_short_table(part)], words - 5 * min(len(part.cases), SHORT_ROWS)
        elif part.cases and part.show == "chart":
            exhibits, words = [chart(answer, number)], words - CHART_WORDS
    for part in [] if answer.own_words else [part for part in others if not (part.own_words or part.quoted)]:
        if len((more := brief.asked(part)).split()) <= words:
            text, words = f"{text} {more}", words - len(more.split())
    if not exhibits and not first.show and len(first.cases) > 2 and words >= CHART_WORDS:
        exhibits = [chart(answer, 1)]
    return Section(_title(answer), text, exhibits)


def full(answer: Answer) -> Section:
    blocks: list[Block] = []
    for number, part in enumerate(answer.parts, 1):
        blocks.append(Text(" ".join([part.ask, part.summary, *brief.of_proposals(part), part.scope]).strip()))
        if part.cases:
            blocks += [chart(answer, number), _table(part), *_by_bot(part)]
        if small_print := f"{threshold(part)} {robustness_text(part) if part.verdict else ''}".strip():
            blocks.append(Text(small_print))
        blocks += [Note(text) for text in part.skipped[:3]]
        if (case := part.lead_case) and case.replay:
            blocks += [Text(f"One of these games{f', for {case.case}' * bool(case.case)}:"), Code(case.replay)]
    return Section(_title(answer), "", blocks)


def chart(answer: Answer, number: int) -> Chart:
    part = answer.parts[number - 1]
    return (_claim_chart if part.test in CLAIMS else _chart)(f"{answer.id}-{number}", part)


def _short_table(part: Found) -> Block:
    """Of many options, the best few, with those that keep their limits first, and the rules as they stand."""
    cases, sign = part.cases, -1 if part.want == "highest" else 1
    if part.want:
        named = (part.best, part.standing)
        cases = sorted(
            cases, key=lambda c: (c.case not in named, c.within_limits is False, c.quick, sign * c.value.value)
        )
    shown = cases[:SHORT_ROWS]
    columns: list[Cells] = [("case", [case.case or part.this for case in shown])]
    columns.append((part.what.removeprefix("the "), [brief.ranged(case.value, part.value_unit) for case in shown]))
    if part.test in CLAIMS:
        columns.append(("verdict", [case.verdict for case in shown]))
    if other := part.against:
        columns.append((other.what.removeprefix("the "), [brief.ranged(case.against, other.unit) for case in shown]))
    if part.limits:
        kept = {True: "kept", False: "broken", None: "unsure"}
        columns.append(("limits", [kept[case.within_limits] for case in shown]))
    table = by_columns(columns, [place for place, case in enumerate(shown) if case.case == part.best != ""])
    return replace(table, caption=f"{len(shown)} of {len(cases)} cases" * (len(shown) < len(cases)))


def _by_bot(part: Found) -> list[Block]:
    if not (cases := [case for case in part.cases if case.by_bot]):
        return []
    compared = part.test in CLAIMS and bool(part.yardstick)
    unit = part.difference_unit if compared else part.value_unit
    columns: list[Cells] = [("difference by bot" if compared else "by bot", [case.case for case in cases])]
    for place, bot in enumerate(part.bots):
        own = [case.by_bot[place] for case in cases]
        columns.append(((bot, unit), [one.difference if compared else one.value for one in own]))
    return [by_columns(columns)]


def _claim_chart(name: str, part: Found) -> Chart:
    labels, own, other = zip(*((case.case, case.value, case.yardstick) for case in part.cases), strict=True)
    this, axis = part.this or "measured", part.what.removeprefix("the ")
    chart = Intervals(name, part.ask, labels, {this: own, part.yardstick: other}, unit=part.unit, x_label=axis)
    if len(set(other)) == 1 and not isinstance(other[0], Estimate):
        chart = chart.with_reference(other[0], part.yardstick or "the bar")
        return replace(chart, labels=[label or this for label in labels], series={axis: own})
    return chart if len(labels) > 1 else replace(chart, labels=[this, part.yardstick], series={axis: own + other})


def _chart(name: str, part: Found) -> Chart:
    cases, axis = part.cases, part.what.removeprefix("the ")
    if len(cases) > LABELLED_POINTS and part.want:
        cases = sorted(cases, key=lambda case: case.value.value, reverse=part.want == "highest")
    labels, values = [case.case for case in cases], [case.value for case in cases]
    chart: Intervals | Scatter = Intervals(name, part.ask, labels, {axis: values}, x_label=axis)
    if against := part.against:
        xs, x_label = [case.against for case in cases], against.what.removeprefix("the ")
        chart = Scatter(name, part.ask, labels, xs, values, x_unit=against.unit, x_label=x_label, y_label=axis)
    chart = replace(chart, unit=part.value_unit, highlight=[part.best] if part.best else [])
    return chart.with_reference(*NO_CHANGE) if part.is_difference else chart


def _table(part: Found) -> Block:
    cases = part.cases
    columns: list[Cells] = [("case", [c.case for c in cases])] if any(c.case for c in cases) else []
    columns.append(((sentence_case(part.this or "value"), part.value_unit), [case.value for case in cases]))
    if part.test in CLAIMS:
        columns.append(((sentence_case(part.yardstick or "bar"), part.unit), [case.yardstick for case in cases]))
        columns.append((("difference", part.difference_unit), [case.difference for case in cases]))
        columns.append(("verdict", [case.verdict for case in cases]))
    if part.against:
        columns.append(((part.against.what.removeprefix("the "), part.against.unit), [case.against for case in cases]))
    if part.test == "best":
        columns.append(("note", [_note(part, case) for case in cases]))
    best = [place for place, case in enumerate(cases) if case.case == part.best != ""]
    return by_columns(columns, best)


def _note(part: Found, case: Case) -> str:
    notes = {
        str(part.want): case.case == part.best,
        "can't be told from it": case.case in part.tied,
        "outside the limits": case.within_limits is False,
        "a quick look only": case.quick,
    }
    return ", ".join(note for note, applies in notes.items() if applies)
