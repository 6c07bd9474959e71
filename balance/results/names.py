"""Figures by name: finding them in a run's JSON, and wording them for a report."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from balance.errors import unknown
from balance.report import Unit, Value, number, percent, points

About = Mapping[str, Any]


def figure_key(name: str, known: Collection[str]) -> str:
    """A figure's standard name. A path through the JSON, such as `seats.0.win_rate`, is accepted too."""
    plain = re.sub(r"^(measures|groups|win_rate)\.|\.win_rate$", "", name)
    plain = re.sub(r"^(seat|agent|ending)s\.", r"\1.", plain)
    plain = re.sub(r"^((?:seat|agent)\..+)\.(score|utility)$", r"\2.\1", plain)
    for candidate in (name, plain, f"seat.{plain}", f"agent.{plain}"):
        if candidate in known:
            return candidate
    raise unknown("figure", name, known)


def figures(point: Mapping[str, Any]) -> dict[str, Any]:
    """Every estimate in a run's JSON, or in a sweep's point or difference, by name."""
    found = {f"spread.{group}": value for group, value in point["spread"].items()}
    for group in ("seat", "agent"):
        for row in point[f"{group}s"]:
            name = f"{group}.{row[group]}"
            found |= {name: row["win_rate"], f"score.{name}": row["score"], f"utility.{name}": row["utility"]}
    for group, rows in point["groups"].items():
        found |= {f"{group}.{row['label']}": row["win_rate"] for row in rows}
    found |= {f"ending.{name}": value for name, value in point["endings"].items()}
    found |= point["measures"]
    return found | {"unfinished": found["ending.unfinished"], "no_winner": point["no_winner_rate"]}


def spaced(name: str) -> str:
    return name.replace("_", " ")


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(parts: Sequence[str], most: int | None = None, word: str = "and") -> str:
    """As in "a, b and c", or "a, b and 5 more" with `most=2`."""
    if most and len(parts) > most + 1:
        parts = [*parts[:most], f"{len(parts) - most:,} more"]
    return f" {word} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def bots_text(agents: Sequence[str]) -> str:
    """How a finding opens, since it holds only for the bots that played."""
    return "For these bots" if len(agents) > 1 else f"With {agents[0]} bots"


def value_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def settings_text(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value_text(value)}" for name, value in values.items())


def group_noun(group: str) -> str:
    return "strategy" if group == "agent" else spaced(group)


def member_text(group: str, label: str) -> str:
    return label if group == "agent" else f"{spaced(group)} {label}"


def figure_text(name: str, about: About) -> str:
    """A figure as a noun phrase, such as "the gap between the best and worst seat's win rate"."""
    head, _, rest = name.partition(".")
    if head == "spread":
        return f"the gap in win rate between the best and the worst {group_noun(rest)}"
    if head in ("score", "utility"):
        return f"the mean {head} of {member_text(*rest.split('.', 1))}"
    if head == "ending":
        return f"the share of games that end as {spaced(rest)}"
    if rest:
        return f"the win rate of {member_text(head, rest)}"
    standard = {
        "length": f"the length in {about['length']}",
        "unfinished": "the share of unfinished games",
        "no_winner": "the share of games that nobody wins",
    }
    return standard.get(name, f"the measure “{spaced(name)}”")


def figure_unit(name: str, about: About, *, difference: bool = False) -> Unit:
    head, _, rest = name.partition(".")
    is_share = head not in ("score", "utility") if rest else name in (*about["shares"], "unfinished", "no_winner")
    if not is_share:
        return "number"
    return "points" if difference else "gap" if head == "spread" else "percent"


def amount(value: Value, unit: Unit, *, interval: bool = True) -> str:
    """A figure's value, for a sentence."""
    if unit in ("points", "gap"):
        return points(value, interval=interval, signed=unit == "points")
    return percent(value, interval=interval) if unit == "percent" else number(value, interval=interval)
