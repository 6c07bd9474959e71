"""The report of a ranked sweep. The terminal gets only its finding and its first table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from balance.report import Block, Cell, Code, Column, HeatMap, Intervals, Page, Section, Table, Text
from balance.results.figure import Figure, wording_of
from balance.results.sections import ASSOCIATION, INTERVALS, Heading, study_page, table
from balance.results.sweep.outline import DETAILED
from balance.results.sweep.ranked import Advice, span
from balance.results.sweep.records import Contest, Standing
from balance.text import listed, sentence_case, spaced, value_text

TERMINAL_ROWS = 10


def page(a: Advice, varied: Sequence[str]) -> Page:
    own = [_summary(a), _charts(a), _worths(a), _habits(a), _trainings(a), *_rankings(a), _trust(a)]
    subject = f"which {listed([spaced(name) for name in a.ranking.by])} to choose"
    whole = study_page(a.about, subject, a.evidence, a.finding, own, varied=varied)
    notes = [Text(note) for note in a.evidence.notes]
    first, *rest = whole.sections
    last = Section("To reproduce this", "", [Code(whole.command), *notes], brief=False)
    return replace(whole, sections=[first, *(replace(x, brief=False) for x in rest), last], notes=[], command="")


def _name(a: Advice, contest: Contest, run: Standing) -> str:
    called = "yours" if run.vary == contest.reference else run.landmark
    return a.label(run.vary) + f" ({called})" * bool(called)


def _under(a: Advice, contest: Contest) -> str:
    return f", with {a.ruling_text(contest)}" if a.others else ""


def _verdict(run: Standing) -> str:
    faults = ["a habit pays"] * (run.habit_verdict == "broken")
    faults += [spaced(name) for name, verdict in run.limits.items() if verdict == "broken"]
    return f"fails: {', '.join(faults)}" if faults else "passes" if run.passes else "too close to call"


def _table(a: Advice, rows: Sequence[tuple[Contest, Standing]], figures: Sequence[str], rulings: bool = False) -> Table:
    seeds = any(run.seed is not None for _, run in rows)
    headings: list[Heading] = [
        listed(a.ranking.by),
        *[spaced(name) for name in a.own.ruling if rulings],
        *["seed"] * seeds,
    ]
    headings += [*((spaced(name), wording_of(name, a.about).unit) for name in figures), "best simple habit"]
    cells: list[list[Cell]] = [
        [
            _name(a, contest, run),
            *[value_text(value) for value in contest.ruling.values() if rulings],
            *[str(run.seed)] * seeds,
            *(run.figures[name] for name in figures),
            run.habit,
            run.wins,
            _verdict(run),
        ]
        for contest, run in rows
    ]
    stressed = [place for place, (contest, run) in enumerate(rows) if run.vary == a.best(contest)]
    return table([*headings, ("it wins", "percent"), "verdict"], cells, highlight=stressed)


def _summary(a: Advice) -> Section:
    """The finalists and landmarks and, under other rulings, the best and the reference, in round figures."""
    rows = []
    for contest in a.ranking.contests:
        named = [a.best(contest), contest.reference]
        points = [named[0], *(run.vary for run in contest.fresh if run.vary != named[0])]
        for vary in (vary for vary in points if contest is a.own or vary in named):
            worst = max(a.runs(contest, vary), key=lambda run: (not run.passes, run.wins.value))
            rows.append((contest, worst.changed(seed=None)))
    shown = _table(a, rows[:TERMINAL_ROWS], list(a.ranking.ceilings), rulings=True)
    whole = [[_rounded(cell, column) for cell, column in zip(row, shown.columns, strict=True)] for row in shown.rows]
    caption = "Where bots were trained afresh, a row is the worst of their seeds." * bool(a.confirmation)
    return Section(f"The leading settings of {len(a.own.ranking)}", "", [replace(shown, rows=whole, caption=caption)])


def _rounded(cell: Cell, column: Column) -> Cell:
    return span([cell[0]], column.format != "number") if isinstance(cell, tuple) else cell


def _test(a: Advice) -> str:
    limits = [f"{a.doing(name, [x])} at most" for name, x in a.ranking.ceilings.items()]
    limits += [f"{a.doing(name, [x])} at least" for name, x in a.ranking.floors.items()]
    return "A setting passes if no simple habit keeps its fair share" + f", and the bots {listed(limits)}" * bool(
        limits
    )


def _charts(a: Advice) -> Section:
    """Each ruling is a series, in the order of the first."""
    order, blocks = a.own.ranking, list[Block]()
    labels = [_name(a, a.own, run) for run in order]
    found = [{a.label(run.vary): run for run in contest.ranking} for contest in a.ranking.contests]
    runs = {
        a.ruling_text(x): [by[a.label(run.vary)] for run in order]
        for x, by in zip(a.ranking.contests, found, strict=True)
    }
    stressed = [label for label, run in zip(labels, order, strict=True) if run.vary in (a.best(a.own), a.own.reference)]
    for name, most in a.ranking.ceilings.items():
        series = {ruling or spaced(name): [run.figures[name] for run in some] for ruling, some in runs.items()}
        title, unit = sentence_case(a.about.meanings.get(name) or spaced(name)), wording_of(name, a.about).unit
        chart = Intervals(f"rank_{name}", title, labels, series, unit=unit, x_label=spaced(name), highlight=stressed)
        blocks.append(chart.with_reference(most, "the most that passes"))
    series = {ruling or "win rate": [run.wins for run in some] for ruling, some in runs.items()}
    chart = Intervals("rank", "What the best simple habit wins", labels, series, x_label="win rate", highlight=stressed)
    fair = {run.fair for run in order}
    blocks.append(chart.with_reference(fair.pop() if len(fair) == 1 else None, "fair share"))
    text = f"{_test(a)}. The best of those is where the best habit wins least. The rest follow by how far they miss."
    return Section("Every setting, from best to worst", text, blocks)


def _worths(a: Advice) -> Section | None:
    blocks: list[Block] = []
    for number, contest in enumerate(a.ranking.contests):
        for place, found in enumerate(contest.worths):
            title = f"Worth with {a.label(found.vary)}{_under(a, contest)}"
            labels, gains = (
                [x.what for x in found.values],
                {"win rate gained, in points": [x.gain for x in found.values]},
            )
            chart = Intervals(f"worth_{number}_{place}", title, labels, gains, unit="points", x_label=next(iter(gains)))
            blocks += [chart.with_reference(0.0, "no gain")] * (contest is a.own)
        columns = [x.values for x in contest.worths]
        rows = [[cell for x in row for cell in (x.what, x.gain)] for row in zip(*columns, strict=False)]
        headings: list[Heading] = [y for x in contest.worths for y in (f"with {a.label(x.vary)}", ("gain", "points"))]
        blocks += [table(headings, rows, f"Win rate gained, in points{_under(a, contest)}")] * bool(rows)
    text = (
        "One player is given each of these, and the same deals are played with and without it. So a gain is caused "
        "by the gift. The bots weren't trained to expect it."
    )
    return Section("What each thing is worth", text, blocks) if blocks else None


def _habits(a: Advice) -> Section:
    blocks: list[Block] = []
    for number, contest in enumerate(a.ranking.contests):
        runs, title = contest.fresh, f"What each habit wins{_under(a, contest)}"
        values = [[run.habits[habit] for run in runs] for habit in runs[0].habits]
        chart = HeatMap(f"habits_{number}", title, list(runs[0].habits), [_name(a, contest, x) for x in runs], values)
        blocks.append(replace(chart, centre=runs[0].fair, value_label="win rate"))
        blocks.append(_table(a, [(contest, run) for run in runs], list(runs[0].figures)))
    text = "The leaders, your setting and any landmarks were played again, on deals that had no part in choosing them."
    return Section("The finalists, on fresh deals", text, blocks)


def _trainings(a: Advice) -> Section | None:
    if not (confirmation := a.ranking.confirmation):
        return None
    runs = confirmation.runs
    rows = [(_name(a, a.own, run), str(run.seed), run.among_first) for run in runs]
    strength = table([listed(a.ranking.by), "seed", ("wins among the first bot", "percent")], rows)
    text = f"Each row has its own bot, which was trained for that setting alone at effort {confirmation.effort:g}."
    return Section(
        "With bots trained afresh", text, [_table(a, [(a.own, run) for run in runs], list(runs[0].figures)), strength]
    )


def _rankings(a: Advice) -> Iterator[Section]:
    for contest in a.ranking.contests[:DETAILED]:
        runs, tied = contest.ranking, [a.label(vary) for vary in contest.tied]
        text = f"These can't be told apart from {a.label(contest.best)}: {listed(tied)}." * bool(tied)
        shown = replace(_table(a, [(contest, run) for run in runs], list(runs[0].figures)), sortable=True)
        yield Section(f"The whole ranking{_under(a, contest)}", text, [shown], folded=True)


def _trust(a: Advice) -> Section:
    ranking, run = a.ranking, a.own.ranking[0]
    replies = [f"{a.reply_text(x)}, where a fair share is {x.fair:.0%}" for x in ranking.replies]
    beaten = f"A bot that was trained to beat it, over every decision, {listed(replies)}. The further that is above a "
    beaten += "fair share, the more a better table may play otherwise. A longer training might win more."
    lines = [
        f"One bot, {ranking.agent}, played every setting. "
        + (beaten if replies else "How much a better player would gain against it wasn't measured."),
        "A player with a habit plays as that bot does in all else, and the others don't know of the habit. One who "
        "built a whole plan round it might win more.",
        f"{INTERVALS} It leaves out the luck of training. Each setting had {run.games:,} games, and its leading "
        "habits about as many. Verdicts are stricter than the intervals, since there are so many.",
    ]
    for name in (name for name in run.figures if Figure.parse(name, a.about.meanings).is_association):
        lines.append(
            f"{spaced(name)} is {wording_of(name, a.about).what}, and has no part in the ranking. {ASSOCIATION}"
        )
    return Section("How far to trust this", "", [Text(line) for line in lines])
