"""An author's own sentences, whose placeholders are {PART.NAME[CASE]:STYLE}. Only NAME is needed."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from balance.errors import BadInput, check_known, unknown
from balance.report import Unit, odds
from balance.report.document import triple
from balance.results.ask import brief
from balance.results.ask.records import CLAIMS, NO, YES, Case, Found
from balance.results.ask.words import by_bots
from balance.stats import Estimate
from balance.text import listed

BRACES = re.compile(r"\{([^{}]*)\}")
PLACEHOLDER = re.compile(r"(?:([\w-]+)\.)?(\w+)(?:\[(.+)\])?(?::(.+))?")
ROUGH = 0.1  # a share that is known no better than this is told as two fractions
NEARLY_NONE = 0.02


class Unsupported(Exception):
    """The games give nothing to put in a placeholder."""


class Placeholder(NamedTuple):
    part: str
    name: str
    case: str
    style: str

    @classmethod
    def parse(cls, text: str) -> "Placeholder":
        if not (match := PLACEHOLDER.fullmatch(text.strip())):
            raise BadInput(f"Can't read the placeholder {{{text[:60]}}}. Write it as {{PART.NAME[CASE]:STYLE}}.")
        return cls(*match.groups(""))


def _figures(part: Found) -> dict[str, Unit]:
    """The figures that each case has."""
    units = {"value": part.value_unit}
    units |= {"other": part.unit, "difference": part.difference_unit} if part.test in CLAIMS else {}
    units |= {"against": part.against.unit} if part.against else {}
    return units | {f"limit{number}": limit.unit for number, limit in enumerate(part.limits, 1)}


def _roles(part: Found) -> list[str]:
    """The names that stand for one of its cases."""
    return ["highest", "lowest", *["best"] * bool(part.want), *["standing"] * part.advice]


def _names(part: Found) -> list[str]:
    own = ["yes", "no"] if part.test in CLAIMS else ["tied"] if part.want else ["gap"] if part.test == "alike" else []
    return [*_figures(part), *_roles(part), *own, *["gain"] * part.advice, "bots", "sentence"]


def _bare(label: str) -> str:
    """A case such as piles=6-4-4-2 without its rule's name."""
    return label.partition("=")[2] if re.fullmatch(r"[\w.]+=[^=]+", label) else label


def case_named(part: Found, label: str) -> Case | None:
    named = [case for case in part.cases if case.case == label]
    return next(iter(named or [case for case in part.cases if _bare(case.case) == label]), None)


def check_label(part: Found, label: str, roles: Sequence[str] = ()) -> None:
    if label not in roles and not case_named(part, label):
        raise unknown("case", label, [*roles, *(name for x in part.cases for name in (x.case, _bare(x.case)))])


def check(sentence: str, own: Found, parts: Sequence[Found], later: Sequence[Found], exact: bool) -> None:
    """Refuse a placeholder that these parts could never fill. Cases' names are checked only if they are `exact`."""
    if set("{}") & set(BRACES.sub("", sentence)):
        raise BadInput(f"The braces in {sentence[:60]!r} don't match.")
    by_id = {part.id: part for part in parts if part.id}
    for text in BRACES.findall(sentence):
        holder = Placeholder.parse(text)
        check_known("part", filter(None, [holder.part]), by_id)
        part = by_id.get(holder.part, own)
        check_known("placeholder", [holder.name], _names(part))
        unit = (_figures(part) | {"gain": part.difference_unit, "gap": part.difference_unit}).get(holder.name)
        styles = ["range", "size", *["in"] * (unit == "percent")] if unit else ["value"]
        check_known(f"style for {holder.name}", holder.style.split()[:1], styles)
        if holder.name == "sentence" and not any(part is other for other in later):
            raise BadInput(f"{{{text}}} must name a later part, as in {{ID.sentence}}.")
        if holder.name not in _figures(part):
            if holder.case:
                raise BadInput(f"{{{text}}} takes no case in brackets.")
        elif not holder.case and len(part.cases) > 1 and not part.want:
            raise BadInput(f"{{{text}}} needs one of its cases, as in {{{holder.name}[{part.cases[0].case}]}}.")
        elif holder.case and exact:
            check_label(part, holder.case, [*_roles(part), *_roles(own)])


def quoted(sentence: str) -> set[str]:
    """The parts whose own sentences it takes in."""
    return {x.part for x in map(Placeholder.parse, BRACES.findall(sentence)) if x.name == "sentence"}


def cited(sentence: str) -> set[str]:
    """The parts from which it takes anything."""
    return {x.part for x in map(Placeholder.parse, BRACES.findall(sentence)) if x.part}


def filled(sentence: str, own: Found, parts: Mapping[str, Found]) -> str:
    """The sentence with its figures, followed by whatever must be said beside it."""
    holders = [Placeholder.parse(text) for text in BRACES.findall(sentence)]

    def fill(match: re.Match[str]) -> str:
        holder = Placeholder.parse(match[1])
        if not (text := _text(holder, parts.get(holder.part, own), own)):
            raise Unsupported(match[0])
        return text.removesuffix(own.scope) if holder.name == "sentence" else text  # the caveats end with it

    names_ties = any(holder.name == "tied" and not holder.part for holder in holders)
    words = BRACES.sub(fill, sentence).split()
    shown = [case.case for holder in holders if (case := _shown_in_doubt(holder, own))]
    text = " ".join([*words, *brief.caveats(own, not names_ties, shown)])
    scopes = dict.fromkeys(parts[holder.part].scope for holder in holders if holder.part)
    return " ".join([text, *(scope for scope in scopes if scope not in text)])


def _shown_in_doubt(holder: Placeholder, own: Found) -> Case | None:
    """The case, if this gives the range of one of its limits' figures, and the limit lies in that range."""
    if holder.part or holder.style != "range" or not holder.name.startswith("limit"):
        return None
    case, limit = _case(holder.case, own, own), own.limits[int(holder.name.removeprefix("limit")) - 1]
    assert case
    _, low, high = _figure(holder.name, own, case)
    return case if any(end is not None and low < end < high for end in (limit.min, limit.max)) else None


def _case(label: str, part: Found, own: Found) -> Case | None:
    """A role that a part lacks is the speaking part's, so that one part's winner can be looked up in another."""
    source = part if label in _roles(part) else own if label in _roles(own) else None
    if source and label in ("highest", "lowest"):
        known = [case for case in source.cases if not math.isnan(case.value.value)]
        return (max if label == "highest" else min)(known, key=lambda case: case.value.value, default=None)
    if source and label == "best":
        return case_named(part, source.best) if source.best and source.outcome in ("best", "keep") else None
    if source:
        return case_named(part, source.standing or "")
    return case_named(part, label) if label else _case("best", part, own) if part.want else part.lead_case


def _text(holder: Placeholder, part: Found, own: Found) -> str:
    name = holder.name
    if name == "sentence":
        return brief.asked(part)
    if not part.outcome:
        return ""
    if name == "bots":
        return by_bots(part) * (part.outcome == "bots")
    if name == "gain":
        over = part.over_standing
        return _styled(over.difference, part.difference_unit, holder.style) if over else ""
    if name == "gap":
        return _styled(part.widest.difference, part.difference_unit, holder.style or "size") if part.widest else ""
    if name in _figures(part):
        case = _case(holder.case, part, own)
        usable = case and not case.bots_fault
        return _styled(_figure(name, part, case), _figures(part)[name], holder.style) if case and usable else ""
    if name in _roles(part):
        labels = [case.case] if (case := _case(name, part, own)) and not case.bots_fault else []
    else:
        labels = (
            part.tied if name == "tied" else [x.case for x in part.cases if x.verdict == (YES if name == "yes" else NO)]
        )
    return listed([*map(_bare, labels)] if holder.style else labels, brief.MOST_NAMED)


def _figure(name: str, part: Found, case: Case) -> Estimate:
    """A winner and the rules that it beat have the figures from the deals that confirmed it."""
    if name.startswith("limit"):
        return case.limits[int(name.removeprefix("limit")) - 1]
    if name == "value" and part.best and case.case == part.best:
        return part.confirmed
    if name == "value" and part.over_standing and case.case == part.standing:
        return part.over_standing.value
    return triple({"value": case.value, "other": case.yardstick, "difference": case.difference}.get(name, case.against))


def _styled(value: Estimate, unit: Unit, style: str) -> str:
    if math.isnan(value.value):
        return ""
    word, _, noun = style.strip().partition(" ")
    if word == "in":
        return _in_words(value, noun)
    return brief.ranged(value, unit) if word == "range" else brief.figure_text(value, unit, signed=word != "size")


def _in_words(share: Estimate, noun: str) -> str:
    if not share.high - share.low > 2 * ROUGH:
        return odds(share.value, noun)
    if share.low < NEARLY_NONE:
        return f"at most {odds(share.high, noun)}"
    if share.high > 1 - NEARLY_NONE:
        return f"at least {odds(share.low, noun)}"
    return f"between {odds(share.low, noun)} and {odds(share.high)}"
