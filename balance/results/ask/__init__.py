"""The result of `ask`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from balance.report import Chart, Page, markdown
from balance.results.ask import answer_page, first_page, method
from balance.results.ask.records import NO_DATA, Answers
from balance.results.base import Result
from balance.results.evidence import Evidence, Support
from balance.results.record import UNKNOWN, About, Row
from balance.results.sections import study_page
from balance.stats import Estimate

WORDS = 2700  # an answer's other parts are left out once a report would be longer
MOST_WORDS_EACH = 160


class AskResult(Result[Answers]):
    """Tables: answers, cases (of each part), by_bot (each case for each of the panel) and headlines."""

    study = "ask"
    tables = ("answers", "cases", "by_bot", "headlines")
    terminal_rows = 30

    def _rows(self, table: str) -> Iterator[Row]:
        answers = self._record.answers
        if table == "answers":
            for answer in answers:
                own = answer.row("depends_on", "best", "tied", "robustness", "parts")
                yield own | answer.robustness.row("flipped_by")
        elif table == "headlines":
            for kind, name, text, part in first_page.headlines(answers):
                yield {
                    "kind": kind,
                    "id": name,
                    "text": text,
                    "replay": part.lead_case.replay if part.lead_case else "",
                }
        else:
            yield from self._case_rows(by_bot=table == "by_bot")

    def _case_rows(self, by_bot: bool) -> Iterator[Row]:
        for answer in self._record.answers:
            for number, part in enumerate(answer.parts, 1):
                for case in part.cases:
                    keys = {"id": answer.id, "part": number, "case": case.case, "figure": part.figure}
                    if by_bot:
                        for one in case.by_bot:
                            yield keys | {x: getattr(one, x) for x in ("bot", "value", "difference", "verdict")}
                        continue
                    other = case.other if isinstance(case.other, Estimate) else UNKNOWN._replace(value=case.other.value)
                    estimates = {"value": case.value, "other": other, "difference": case.difference}
                    yield keys | estimates | {"verdict": case.verdict, "games": case.games}

    @property
    def _charts(self) -> dict[str, Chart]:
        """Every part has one, whether or not the report has room for it."""
        answers = self._record.answers
        charts = (answer_page.chart(a, n) for a in answers for n, part in enumerate(a.parts, 1) if part.cases)
        return {chart.name: chart for chart in charts}

    def page(self) -> Page:
        record, about = self._record, self._about
        if record.panel and len(record.panel.bots) > 1:  # then nothing rests on one training alone
            about = About(**about.row("learned"))
        trust, how = method.trust(record, about), method.method(record, about)
        if len(record.answers) == 1:  # its words have been weighed against its own evidence
            (answer,) = record.answers
            text = answer.text if answer.own_words or answer.parts[0].own_words else answer.summary
            sections = [answer_page.full(answer), trust, how]
            return study_page(about, answer.question, Evidence([Support(0)]), lambda: text, sections, [method.PEOPLE])
        firsts = {f"the question {answer.id}": answer.parts[0] for answer in record.answers}
        evidence = Evidence(
            [Support(x.unfinished, NO_DATA * (x.verdict == NO_DATA), name, x.weakness) for name, x in firsts.items()]
        )
        if not (evidence.is_void or all(part.weakness for part in firsts.values())):
            evidence = Evidence([Support(0)])  # each answer carries its own doubts
        headlines = first_page.headlines(record.answers)
        page = study_page(
            about, "the designers' questions", evidence, lambda: first_page.finding(record.answers, headlines), []
        )
        opening = [*first_page.sections(record.answers, headlines), *filter(None, [trust])]
        closing = [how, method.assumed(about)]
        return self._with_answers(replace(page, sections=[*opening, *closing]), len(opening))

    def _with_answers(self, page: Page, place: int) -> Page:
        """What every answer must say comes first, and they share the words that are left."""
        answers = self._record.answers
        for words in range(MOST_WORDS_EACH, -1, -10):
            sections = [answer_page.short(answer, words) for answer in answers]
            whole = replace(page, sections=[*page.sections[:place], *sections, *page.sections[place:]])
            if len(markdown(whole).split()) + answer_page.CHART_WORDS * len(whole.charts) <= WORDS:
                break
        return whole

    def write_markdown(self, folder: str | Path) -> Path:
        """Write the report as GAME.md in a folder, with its images in images/GAME."""
        file = Path(folder) / f"{Path(self._record.game).name}.md"
        images = file.parent / "images" / file.stem
        images.mkdir(parents=True, exist_ok=True)
        file.write_text(markdown(self._page, images, base=file.parent), encoding="utf-8")
        return file
