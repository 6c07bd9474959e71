"""The result of `ask`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from balance import report
from balance.report import Block, Code, Column, Intervals, Note, Page, Scatter, Section, Table, Text, percent
from balance.results import sections
from balance.results.ask_words import Part, robustness_text, threshold, value_unit
from balance.results.base import Result, Row, triple
from balance.results.names import amount, listed, sentence_case

MOST_ADVICE = 4
LABELLED_POINTS = 12
NOT_STRONGER = ", which is not clearly more than its share, so that test is unresolved"


class QuestionList(Result):
    tables = ("questions",)
    terminal_rows = None

    def page(self) -> Page:
        rows = [[row["id"], row["question"]] for row in self._data["questions"]]
        return Page(
            f"Questions about {self._data['game']}",
            "Give an id to answer one, or none to answer them all.",
            [Section("Questions", "", [Table([Column("id"), Column("question")], rows)])],
        )


class AskResult(Result):
    """Tables: answers, with a row per question, and cases, with a row per case of each part."""

    study = "ask"
    tables = ("answers", "cases")
    terminal_rows = 30

    def _rows(self, table: str) -> Iterator[Row]:
        for answer in self._data["answers"]:
            if table == "answers":
                keys = {key: answer[key] for key in ("id", "question", "verdict", "summary", "command")}
                yield keys | {key: answer["robustness"][key] for key in ("stronger_bots", "assumed_figures")}
                continue
            for number, part in enumerate(answer["parts"], 1):
                for row in part["cases"]:
                    keys = {"id": answer["id"], "part": number, "case": row["case"], "figure": part["figure"]}
                    estimates = {key: triple(row.get(key)) for key in ("value", "other", "difference")}
                    yield keys | estimates | {"verdict": row.get("verdict", ""), "games": row["games"]}

    def _advice(self) -> list[tuple[str, Part]]:
        """Changes that beat the rules as they stand on fresh deals. The sturdiest and clearest come first."""

        def support(item: tuple[str, Part]) -> tuple[int, float]:
            outcomes, gain = list(item[1]["robustness"].values()), triple(item[1]["over_standing"]["difference"])
            return outcomes.count("flips") * 3 - outcomes.count("holds"), (gain.high - gain.low) / abs(gain.value)

        parts = [(answer["id"], part) for answer in self._data["answers"] for part in answer["parts"]]
        helping = [item for item in parts if item[1].get("over_standing", {}).get("helps")]
        unique: dict[str, tuple[str, Part]] = {}
        for item in sorted(helping, key=support):
            unique.setdefault(str(item[1]["rules"]), item)
        return list(unique.values())[:MOST_ADVICE]

    def page(self) -> Page:
        answers, about = self._data["answers"], self.about
        if len(answers) == 1:
            title, finding, opening = answers[0]["question"], answers[0]["summary"], []
        else:
            advice = self._advice()
            title, opening = "the designers' questions", [*_advice_section(advice), _overview(answers)]
            finding = (
                f"The rule changes that the evidence supports most, each confirmed on fresh deals: "
                f"{listed([part['best'] for _, part in advice])}."
                if advice
                else "No rule change that these questions tried clearly beats the rules as they stand."
            )
        return Page(
            sections.title(about, title),
            finding,
            [
                *opening,
                *(_answer(answer, len(answers) == 1) for answer in answers),
                self._method(),
                sections.assumptions(about),
            ],
            about["command"],
            ["These are answers about bots. People bargain, misjudge and hold grudges, so playtest what matters."],
        )

    def _method(self) -> Section:
        text = f"{sections.INTERVALS} Each question's measure and margin are fixed in its file, not fitted to this run."
        if thorough := self._data["thorough"]:
            text += (
                f" “Stronger bots” puts {thorough['stronger']} in the place of {thorough['than']}; one of them at a "
                f"table of {thorough['than']} wins {percent(triple(thorough['win_rate']))}"
                f"{'' if thorough['is_stronger'] else NOT_STRONGER}. "
                f"Adapted bots are instead fitted for longer. “Other values” are {thorough['assumed_sets']} plausible "
                "sets of the figures marked †. A verdict holds if it comes out the same, flips if it comes out "
                "the opposite, and is otherwise unresolved."
            )
        return Section("How to read this", text, brief=bool(thorough))

    def write_markdown(self, folder: str | Path) -> Path:
        """Write the report as GAME.md in a folder, with its images in images/GAME."""
        file = Path(folder) / f"{Path(self._data['game']).name}.md"
        images = file.parent / "images" / file.stem
        images.mkdir(parents=True, exist_ok=True)
        file.write_text(report.markdown(self._page, images, base=file.parent), encoding="utf-8")
        return file


def _advice_section(advice: list[tuple[str, Part]]) -> list[Section]:
    blocks: list[Block] = []
    for name, part in advice:
        over, unit = part["over_standing"], value_unit(part)
        before, after = (amount(triple(value), unit, interval=False) for value in (over["value"], part["confirmed"]))
        tied = [label for label in part["tied"] if label != part["standing"]]
        blocks.append(
            Text(
                f"{part['best']} (see {name}): {part['what']} goes from {before} to {after}, a change of "
                f"{amount(triple(over['difference']), part['difference_unit'])}, "
                f"for {'bots that adapt' if part['adapted'] else 'these bots'}. "
                + (f"As good, as far as we can tell: {'; '.join(tied[:8])}. " if tied else "")
                + robustness_text(part)
            )
        )
    text = "Each was tried alone, against the rules as they stand. They were not tried together."
    return [Section("Changes to try", text, blocks)] if blocks else []


def _overview(answers: list[Mapping[str, Any]]) -> Section:
    def verdict(answer: Mapping[str, Any]) -> str:
        detail = {"best": f": {answer.get('best')}", "depends": f" on {answer.get('depends_on')}"}
        return str(answer["verdict"]) + detail.get(answer["verdict"], "")

    columns = [Column(title) for title in ("id", "asked as", "verdict", "stronger bots", "assumed figures")]
    rows = [
        [
            a["id"],
            a["parts"][0]["ask"],
            verdict(a),
            a["robustness"]["stronger_bots"],
            a["robustness"]["assumed_figures"],
        ]
        for a in answers
    ]
    return Section("The verdicts", "", [Table(columns, rows)])


def _answer(answer: Mapping[str, Any], alone: bool) -> Section:
    blocks: list[Block] = []
    for number, part in enumerate(answer["parts"], 1):
        blocks.append(Text(f"{part['ask']} {part['summary']}"))
        if part["cases"]:
            blocks.append(_chart(f"{answer['id']}-{number}", part))
            blocks += [_table(part)] if alone or 1 < len(part["cases"]) <= 16 else []
        small_print = [threshold(part), robustness_text(part) if part["verdict"] else ""]
        blocks += [Text(" ".join(filter(None, small_print)))] if any(small_print) else []
        blocks += [Note(text) for text in part["skipped"][:3]]
        if part["unfinished"] > 0.01:
            blocks.append(
                Note(f"Up to {part['unfinished']:.0%} of these games were stopped unfinished, with no winner.")
            )
    return Section(
        f"{answer['id']}: {answer['question']}", "", [*blocks, *([] if alone else [Code(answer["command"])])]
    )


def _chart(name: str, part: Part) -> Block:
    rows, title, axis = part["cases"], part["ask"], part["what"].removeprefix("the ")
    if part["test"] in ("above", "below", "near"):
        own, other = ([triple(row[key]) for row in rows] for key in ("value", "other"))
        labels = [row["case"] for row in rows]
        if len({value.value for value in other}) == 1 and "low" not in rows[0]["other"]:
            labels = [label or part["this"] or "measured" for label in labels]
            level: dict[str, Any] = {"reference": other[0].value, "reference_label": part["yardstick"] or "the bar"}
            return Intervals(name, title, labels, {axis: own}, unit=part["unit"], x_label=axis, **level)
        series = {part["this"] or "measured": own, part["yardstick"]: other}
        if len(rows) == 1:
            return Intervals(name, title, list(series), {axis: [own[0], other[0]]}, unit=part["unit"], x_label=axis)
        return Intervals(name, title, labels, series, unit=part["unit"], x_label=axis)
    if len(rows) > LABELLED_POINTS and part["want"]:
        rows = sorted(rows, key=lambda row: triple(row["value"]).value, reverse=part["want"] == "highest")
    labels, values = [row["case"] for row in rows], [triple(row["value"]) for row in rows]
    shown: dict[str, Any] = {"unit": value_unit(part), "highlight": [part["best"]] if "best" in part else []}
    shown |= {"reference": 0.0, "reference_label": "no change"} if part["is_difference"] else {}
    if against := part["against"]:
        xs = [triple(row["against"]) for row in rows]
        x_label = against["what"].removeprefix("the ")
        return Scatter(name, title, labels, xs, values, x_unit=against["unit"], x_label=x_label, y_label=axis, **shown)
    return Intervals(name, title, labels, {axis: values}, x_label=axis, **shown)


def _table(part: Part) -> Table:
    rows = part["cases"]
    columns = [Column("case"), Column(sentence_case(part.get("this") or "value"), value_unit(part))]
    cells: list[list[Any]] = [[row["case"], triple(row["value"])] for row in rows]
    if "difference" in rows[0]:
        columns += [
            Column(sentence_case(part["yardstick"] or "bar"), part["unit"]),
            Column("difference", part["difference_unit"]),
            Column("verdict"),
        ]
        cells = [
            [*own, triple(r["other"]), triple(r["difference"]), r["verdict"]]
            for own, r in zip(cells, rows, strict=True)
        ]
    if part["against"]:
        columns.append(Column(part["against"]["what"].removeprefix("the "), part["against"]["unit"]))
        cells = [[*own, triple(row["against"])] for own, row in zip(cells, rows, strict=True)]
    if part["test"] == "best":
        columns.append(Column("note"))
        cells = [[*own, _note(part, row)] for own, row in zip(cells, rows, strict=True)]
    if not any(row["case"] for row in rows):
        return Table(columns[1:], [own[1:] for own in cells])
    return Table(columns, cells, highlight=[place for place, row in enumerate(rows) if row["case"] == part.get("best")])


def _note(part: Part, row: Mapping[str, Any]) -> str:
    notes = {
        part["want"]: row["case"] == part.get("best"),
        "can't be told from it": row["case"] in part.get("tied", []),
        "outside the limits": row["within_limits"] is False,
        "a quick look only": row["quick"],
    }
    return ", ".join(note for note, applies in notes.items() if applies)
