"""An answer in sentences. Every figure and verdict in them comes from the part's data."""

from collections.abc import Mapping, Sequence
from typing import Any

from balance.results.base import triple
from balance.results.names import amount, listed, sentence_case, settings_text

Part = Mapping[str, Any]
MOST_NAMED = 6


def value_unit(part: Part) -> Any:
    return part["difference_unit"] if part["is_difference"] else part["unit"]


def _plain(estimate: Any, unit: Any) -> str:
    found = triple(estimate)
    return amount(found if "low" in estimate else found.value, unit, interval=False)


def _names(labels: Sequence[str]) -> str:
    more = [f"{len(labels) - MOST_NAMED} more"] if len(labels) > MOST_NAMED + 1 else labels[MOST_NAMED:]
    names = [*labels[:MOST_NAMED], *more]
    return "; ".join(names) if any("," in name for name in names) else listed(names)


def _compared(part: Part, row: Mapping[str, Any]) -> str:
    own = _plain(row["value"], part["unit"]) + (f" for {part['this']}" if part["this"] else "")
    other = _plain(row["other"], part["unit"])
    if not part["yardstick"]:
        whole = amount(triple(row["value"]), part["unit"]) + (f" for {part['this']}" if part["this"] else "")
        return f"{part['what']} is {whole}" + (f", against a bar of {other}" if row["other"]["value"] else "")
    gap = amount(triple(row["difference"]), part["difference_unit"])
    return f"{part['what']} is {own}, against {other} for {part['yardstick']}: a difference of {gap}"


def _margin(part: Part) -> str:
    if part["difference_unit"] != "points":
        return f"{part['margin']:g}"
    return f"{part['margin'] * 100:g} point{'' if part['margin'] == 0.01 else 's'}"


def _verdict(part: Part) -> str:
    """The verdict, with its margin where the figures beside it would otherwise seem to contradict it."""
    gaps = [triple(row["difference"]) for row in part["cases"]]
    leaning = {"above": any(gap.low > 0 for gap in gaps), "below": any(gap.high < 0 for gap in gaps)}
    if part["verdict"] == "no" and leaning.get(part["test"]) and part["margin"]:
        return f"No, not by more than {_margin(part)}"
    if part["verdict"] == "yes" and part["test"] == "near":
        return f"Yes, to within {_margin(part)}"
    return sentence_case(part["verdict"])


def _claim(part: Part) -> str:
    rows = part["cases"]
    if len(rows) == 1:
        return f"{_verdict(part)}. {sentence_case(_compared(part, rows[0]))}."
    groups = {
        verdict: [row["case"] for row in rows if row["verdict"] == verdict]
        for verdict in ("yes", "no", "too close to call")
    }
    split = ". ".join(f"{sentence_case(verdict)} for {_names(labels)}" for verdict, labels in groups.items() if labels)
    opening = {
        "depends": f"It depends on {part.get('depends_on')}. {split}",
        "too close to call": f"Not settled. {split}",
    }
    every = "both" if len(rows) == 2 else f"all {len(rows)}"
    lead = opening.get(part["verdict"], f"{_verdict(part)}, in {every} cases")
    sign = {"above": 1, "below": -1}.get(part["test"])
    sizes = [triple(row["difference"]).value for row in rows]
    known = [place for place, size in enumerate(sizes) if size == size] or [0]
    row = rows[max(known, key=lambda place: sign * sizes[place] if sign else abs(sizes[place]))]
    nearest = "Furthest apart is" if not sign else "Closest to a yes is" if part["verdict"] == "no" else "Strongest is"
    return f"{lead}. {nearest} {row['case']}, where {_compared(part, row)}."


def _range(part: Part) -> str:
    rows = [row for row in part["cases"] if row["value"]["value"] is not None]
    if not rows:
        return "It never arose in these games."
    low, high = (pick(rows, key=lambda row: row["value"]["value"]) for pick in (min, max))
    least, most = (f"{amount(triple(row['value']), value_unit(part))} for {row['case']}" for row in (low, high))
    return sentence_case(
        f"{part['what']} is {most}." if low is high else f"{part['what']} runs from {least} to {most}."
    )


def _alike(part: Part) -> str:
    if "widest" not in part:
        return f"Too close to call. {_range(part)}"
    widest, values = part["widest"], {row["case"]: _plain(row["value"], value_unit(part)) for row in part["cases"]}
    ends = [f"{values[widest[end]]} for {widest[end]}" for end in ("low", "high")]
    gap = amount(triple(widest["difference"]), "gap" if part["difference_unit"] == "points" else "number")
    verdict, what = sentence_case(part["verdict"]), sentence_case(part["what"])
    return f"{verdict}. {what} runs from {ends[0]} to {ends[1]}, a gap of {gap}."


def _best(part: Part) -> str:
    if part["verdict"] != "best":
        return f"Too close to call: no option met the limits. {_range(part)}"
    confirmed = amount(triple(part["confirmed"]), value_unit(part))
    text = f"{sentence_case(part['want'])} is {part['best']}, where {part['what']} is {confirmed} on fresh deals"
    if over := part.get("over_standing"):
        text += f", against {_plain(over['value'], value_unit(part))} for {part['standing']}"
    if part["limits"] and not part["limits_hold"]:
        text += ", though its limits " + ("failed there" if part["limits_hold"] is False else "were not confirmed")
    ties = f"It can't be told from {_names(part['tied'])}" if part["tied"] else "Every other option is clearly behind"
    return f"{text}. {ties}{' or outside the limits' if part['limits'] and not part['tied'] else ''}."


def part_summary(part: Part) -> str:
    if not part["cases"]:
        return f"No verdict. {part['skipped'][0]}"
    return {"show": _range, "alike": _alike, "best": _best}.get(part["test"], _claim)(part)


def threshold(part: Part) -> str:
    """What was fixed before the games were played."""
    if part["test"] == "best":
        limits = [_limit(limit) for limit in part["limits"]]
        return f"An option counts only if {listed(limits)}." if limits else ""
    if not part["margin"]:
        return ""
    margin = _margin(part)
    if part["test"] in ("near", "alike"):
        return f"Yes means a difference of no more than {margin} either way."
    return f"Yes means {part['test']} by more than {margin}; no means that it is less than that, or the other way."


def _limit(limit: Mapping[str, Any]) -> str:
    unit = {"number": "", "percent": "%"}.get(limit["unit"], " points")
    bounds = [
        f"at {word} {limit[end] * (100 if unit else 1):g}{unit}"
        for end, word in (("min", "least"), ("max", "most"))
        if limit[end] is not None
    ]
    bounds += [f"within {limit['within']:.0%} of what it is now"] if limit["within"] else []
    return f"{limit['what']} is {listed(bounds)}"


def robustness_text(part: Part) -> str:
    found = part["robustness"]
    if found["stronger_bots"] == "not tested":
        return "Not tested with stronger bots, or with other values of the figures that we assumed (--thorough does)."
    flipped = f" (at {settings_text(found['flipped_by'])})" if found["flipped_by"] else ""
    return (
        f"With stronger bots: {found['stronger_bots']}. "
        f"With other values of the figures that we assumed: {found['assumed_figures']}{flipped}."
    )
