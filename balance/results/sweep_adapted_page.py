"""The report of a sweep with adapted bots: its own sections, and then the fixed bots'."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from balance.report import Block, Cell, Column, HeatMap, Intervals, Page, Scatter, Section, Shares, Table, Text
from balance.results import sections
from balance.results.base import triple
from balance.results.names import figure_text, figure_unit, group_noun, sentence_case, spaced
from balance.results.sweep_adapted import Adaptation, Point
from balance.results.sweep_outline import DETAILED, Outline
from balance.results.sweep_page import FIXED_BOTS

CHARTED_CHOICES = 6


def with_adapted(fixed: Page, data: Mapping[str, Any]) -> Page:
    a = Adaptation(Outline(data))
    own = [_side_by_side(a), _best(a), _rates(a), _fitted(a), _gains(a), _screened(a)]
    assumed = [section for section in fixed.sections if section.title == "What we assumed"]
    rest = [replace(s, title=f"Fixed bots: {s.title}", brief=False) for s in fixed.sections if s not in assumed]
    notes = [*a.notes(), *(note for note in fixed.notes if note != FIXED_BOTS)]
    notes += [f"With adapted bots: {note}" for note in sections.unfinished_notes(a.full)]
    return replace(fixed, finding=a.finding(), sections=[*filter(None, own), *rest, *assumed], notes=notes)


def _name(a: Adaptation, point: Point) -> str:
    called = a.outline.base_name.removeprefix("the ") if point is a.base else point["landmark"]
    return a.label(point) + (f" ({called})" if called else "")


def _side_by_side(a: Adaptation) -> Section:
    outline, names = a.outline, [_name(a, point) for point in a.full]
    fixed = [a.fixed[point["point"]] for point in a.full]
    series = {"fixed bots": [line.value for line in fixed], "adapted bots": [a.value(point) for point in a.full]}
    axis = "gap, in percentage points" if outline.unit == "gap" else spaced(outline.measure)
    title, base = sentence_case(outline.subject), [_name(a, a.base)]
    chart = Intervals("adapted", title, names, series, unit=outline.unit, x_label=axis, highlight=base)
    verdicts = dict(zip((1, -1, 0), (*outline.words, "too close to call"), strict=True))
    rows: list[list[Cell]] = []
    for name, line, point in zip(names, fixed, a.full, strict=True):
        row = a.compared.get(point["point"])
        verdict = verdicts[row["direction"]] + ", FLIPS" * row["flips"] if row else ""
        rows.append([name, line.value, line.change, a.value(point), a.change(point), verdict])
    columns = [Column(outline.varied), Column("fixed", outline.unit), Column("change", outline.change_unit)]
    columns += [Column("adapted", outline.unit), Column("adapted change", outline.change_unit), Column("verdict")]
    text = (
        f"At each setting the bots were fitted by self-play {len(a.base['fits'])} separate times, with "
        f"{a.base['fit_games']:,} games each, and then played {a.base['games']:,} fresh games. An adapted figure's 95% "
        f"interval covers both the luck of the deals and the differences between fits. Changes are from "
        f"{outline.base_name}, and the verdict is on the adapted one."
    )
    return Section("Fixed and adapted bots", text, [chart, Table(columns, rows, title)])


def _best(a: Adaptation) -> Section | None:
    if not a.goal or len(a.points) < 2:
        return None
    least, floors, about = a.goal["least"], list(a.goal["floors"]), a.about
    chosen = [a.best["point"], *a.best["tied"]] if a.best else []
    shown = sorted(a.full, key=lambda point: a.value(point, least).value)
    blocks: list[Block] = [
        Scatter(
            "best" if name == floors[0] else f"best_{name}",
            f"{sentence_case(figure_text(least, about))}, against {spaced(name)}",
            [_name(a, point) for point in shown],
            [a.value(point, name) for point in shown],
            [a.value(point, least) for point in shown],
            unit=figure_unit(least, about),
            x_unit=figure_unit(name, about),
            x_label=f"{about['meanings'].get(name) or spaced(name)} (at least {a.goal['floors'][name]:g} wanted)",
            y_label="gap, in percentage points" if least.startswith("spread.") else spaced(least),
            highlight=[_name(a, a.points[number]) for number in chosen[:1]],
        )
        for name in floors
    ]
    rows: list[list[Cell]] = []
    for point in shown:
        short = [name for name in floors if not a.value(point, name).low >= a.goal["floors"][name]]
        verdict = "may be best" if point["point"] in chosen else ""
        verdict = "best" if [point["point"]] == chosen[:1] and a.best["floors_hold"] and not a.contenders else verdict
        verdict = (
            ", ".join(
                filter(
                    None,
                    [
                        verdict,
                        *(
                            f"{name} {'too low' if a.value(point, name).high < a.goal['floors'][name] else 'in doubt'}"
                            for name in short
                        ),
                    ],
                )
            )
            or "worse"
        )
        rows.append([_name(a, point), *(a.value(point, name) for name in (least, *floors)), verdict])
    if a.best:
        again = map(triple, (a.best["value"], *a.best["floors"].values()))
        rows.append([f"{a.label(a.best)}, again", *again, "fresh fits and deals"])
    columns = [Column(a.outline.varied), *(Column(n, figure_unit(n, about)) for n in (least, *floors)), Column("")]
    text = f"The best setting is the one where, with adapted bots, {figure_text(least, about)} is least"
    text += f", of those where {a.floors_text} beyond doubt." if floors else "."
    return Section("The best setting", text, [*blocks, Table(columns, rows)])


def _rates(a: Adaptation) -> Section | None:
    group = a.outline.measure.removeprefix("spread.")
    group = group if group in a.base["groups"] else "seat"
    points = a.full[:DETAILED]
    rates = [sections.rates_by(point, group) for point in points]
    labels = list(dict.fromkeys(label for found in rates for label in found))
    series = {f"{spaced(group)} {label}": [found.get(label) for found in rates] for label in labels}
    title, names = f"Win rate by {group_noun(group)}, with adapted bots", [_name(a, point) for point in points]
    rows: list[list[Cell]] = [[name, *map(found.get, labels)] for name, found in zip(names, rates, strict=True)]
    table = Table([Column(a.outline.varied), *(Column(label, "percent") for label in series)], rows)
    chart = Intervals(f"adapted_{group}", title, names, series, x_label="win rate")
    return Section(title, "" if group == "seat" else sections.ASSOCIATION, [chart, table], brief=False)


def _seat(row: Point) -> str:
    return "" if row["seat"] is None else f"seat {row['seat']}, "


def _commonest(odds: Mapping[str, Any]) -> str:
    shares = sorted(((triple(share).value, option) for option, share in odds.items()), reverse=True)
    return ", ".join(f"{option} ({share:.0%})" for share, option in shares[:3] if share >= 0.005)


def _choice_blocks(a: Adaptation, points: list[Point]) -> list[Block]:
    names, blocks = [_name(a, point) for point in points], list[Block]()
    by_title: dict[str, list[Any]] = {}
    several = len({row["agent"] for row in a.base["choices"]}) > 1
    for place, point in enumerate(points):
        for row in point["choices"]:
            title = f"{_seat(row)}{(row['agent'] + ', ') * several}{spaced(row['parameter'])}: {row['situation']}"
            by_title.setdefault(title, [{}] * len(points))[place] = row["odds"]
    for number, (title, odds) in enumerate(by_title.items() if len(by_title) <= CHARTED_CHOICES else ()):
        options = list(max(odds, key=len))
        values = [[triple(found.get(option)).value for option in options] for found in odds]
        blocks.append(HeatMap(f"fitted_{number}", f"Fitted {title}", names, options, values, value_label="how often"))
    if len(by_title) > CHARTED_CHOICES:
        rows = [[title, *map(_commonest, odds)] for title, odds in by_title.items()]
        return [Table([Column("choice"), *map(Column, names)], rows, "The commonest options")]
    rows = [[name, *(_commonest(odds[place]) for odds in by_title.values())] for place, name in enumerate(names)]
    return [*blocks, Table([Column(a.outline.varied), *map(Column, by_title)], rows, "The commonest options")]


def _fitted(a: Adaptation) -> Section:
    points, blocks = a.full[:DETAILED], list[Block]()
    names = [_name(a, point) for point in points]
    if len({row["agent"] for row in a.base["mix"]}) > 1:
        shares = [{_seat(row) + row["agent"]: triple(row["share"]) for row in point["mix"]} for point in points]
        labels = list(dict.fromkeys(label for found in shares for label in found))
        if a.base["mix"][0]["seat"] is None:
            blocks.append(Shares("mix", "The fitted mix", names, {x: [s.get(x) for s in shares] for x in labels}))
        rows: list[list[Cell]] = [[label, *(found.get(label) for found in shares)] for label in labels]
        blocks.append(Table([Column("share of play"), *(Column(name, "percent") for name in names)], rows))
    if a.base["choices"]:
        meanings = {row["parameter"]: row["meaning"] for row in a.base["choices"] if row["meaning"]}
        blocks += _choice_blocks(a, points)
        blocks += [Text(f"{sentence_case(spaced(name))}: {meaning}.") for name, meaning in meanings.items()]
    else:
        tops = [[max(role, key=lambda m: m["weight"])["spec"] for role in point["fits"][0]] for point in points]
        rows = [[name, "; ".join(top)] for name, top in zip(names, tops, strict=True)]
        blocks.append(Table([Column(a.outline.varied), Column("most played in the first fit")], rows))
    return Section("What the bots learned", "Shares are averages over the fits.", blocks)


def _gains(a: Adaptation) -> Section:
    habits, budget = list(a.base["habits"]), a.data["search_budget"]
    titles = ["a fresh best reply", *habits, *([f"search(budget={budget})"] if budget else [])]
    rows: list[list[Cell]] = [
        [_name(a, p), *map(triple, [p["reply"]["gain"], *p["habits"].values(), *([p["search"]] if budget else [])])]
        for p in a.full
    ]
    unit = "points of win rate" if a.gain_unit == "points" else a.about["score"]
    text = (
        f"What one player gains, in {unit}, by changing while the others stay adapted; a minus is a cost. The reply "
        "was fitted against the first fit and measured on fresh deals. Near zero, the bots have settled as far as "
        "their own parameters go. A cleverer player may gain more, so read it as a lower bound."
    )
    columns = [Column(a.outline.varied), *(Column(title, a.gain_unit) for title in titles)]
    return Section("What one player can still gain", text, [Table(columns, rows)])


def _screened(a: Adaptation) -> Section | None:
    if not a.quick:
        return None
    shown = list(dict.fromkeys([a.goal["least"], *a.goal["floors"], a.outline.measure]))
    rows: list[list[Cell]] = [
        [a.label(p), *(a.value(p, name) for name in shown), a.fixed[p["point"]].value, triple(p["reply"]["gain"])]
        for p in sorted(a.quick, key=lambda point: a.value(point, shown[0]).value)
    ]
    columns = [Column(a.outline.varied), *(Column(name, figure_unit(name, a.about)) for name in shown)]
    columns += [Column(f"{a.outline.measure}, fixed bots", a.outline.unit), Column("reply's gain", a.gain_unit)]
    text = (
        "These had one quick fit each, which chose the finalists above. Their intervals leave out the noise of "
        "fitting, so they are too narrow. Raise --finalists to fit more of them in full."
    )
    return Section("The other settings", text, [Table(columns, rows)], brief=False)
