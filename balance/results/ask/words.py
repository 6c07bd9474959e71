"""An answer in sentences. Every figure and verdict in them comes from the part's record."""

import math
from collections.abc import Collection

from balance.results.ask.records import (
    BEST,
    CLAIMS,
    DEPENDS,
    NO,
    NO_DATA,
    NOT_TESTED,
    THE_BOTS,
    UNCLEAR,
    YES,
    Case,
    Found,
    WordedLimit,
)
from balance.results.figure import amount
from balance.text import listed, sentence_case, settings_text

MOST_NAMED = 6


def _compared(part: Found, case: Case) -> str:
    whose, other = f" for {part.this}" if part.this else "", amount(case.yardstick, part.unit, interval=False)
    if not part.yardstick:
        bar = f", against a bar of {other}" if case.yardstick else ""
        return f"{part.what} is {amount(case.value, part.unit)}{whose}{bar}"
    own, gap = amount(case.value, part.unit, interval=False), amount(case.difference, part.difference_unit)
    return f"{part.what} is {own}{whose}, against {other} for {part.yardstick}: a difference of {gap}"


def _margin(part: Found) -> str:
    if part.difference_unit != "points":
        return f"{part.margin:g}"
    return f"{(part.margin or 0) * 100:g} point{'' if part.margin == 0.01 else 's'}"


def verdict_text(part: Found) -> str:
    """The verdict, with its margin where the figures beside it would otherwise seem to contradict it."""
    leaning = {"above": 1, "below": -1}.get(part.test) in [case.difference.sign for case in part.cases]
    if part.verdict == NO and leaning and part.margin:
        return f"No, not by more than {_margin(part)}"
    if part.verdict == YES and part.test == "near":
        return f"Yes, to within {_margin(part)}"
    return sentence_case(str(part.verdict))


def by_verdict(part: Found, most: int) -> str:
    """As in "Yes for a and b. No for c"."""
    openings = {verdict: sentence_case(verdict) for verdict in (YES, NO, UNCLEAR, NO_DATA)} | {
        DEPENDS: "The bots differ"
    }
    groups = {words: [c.case for c in part.cases if c.verdict == verdict] for verdict, words in openings.items()}
    return ". ".join(f"{words} for {listed(labels, most)}" for words, labels in groups.items() if labels)


def by_bots(part: Found) -> str:
    """How the panel is split, as in "yes with a and b, no with c"."""
    case, views = part.lead_case, part.by_bot
    if not views and case:
        views = {one.bot: one.verdict for one in case.by_bot}
    sides = {view: [bot for bot in views if views[bot] == view] for view in views.values()}
    split = "; ".join(f"{view or 'none'} with {listed(bots)}" for view, bots in sides.items())
    return f"for {case.case}, {split}" if case and part.test in CLAIMS and len(part.cases) > 1 else split


def _claim(part: Found) -> str:
    cases, case = part.cases, part.lead_case
    assert case
    if part.depends_on == THE_BOTS:
        return f"It depends on the bots: {by_bots(part)}. Over all of them, {_compared(part, case)}."
    if len(cases) == 1:
        return f"{verdict_text(part)}. {sentence_case(_compared(part, cases[0]))}."
    split = by_verdict(part, MOST_NAMED)
    opening = {DEPENDS: f"It depends on {part.depends_on}. {split}", UNCLEAR: f"Not settled. {split}"}
    every = "both" if len(cases) == 2 else f"all {len(cases)}"
    lead = opening.get(str(part.verdict), f"{verdict_text(part)}, in {every} cases")
    nearest = "Closest to a yes is" if part.verdict == NO else "Strongest is"
    nearest = "Furthest apart is" if part.test == "near" else nearest
    return f"{lead}. {nearest} {case.case}, where {_compared(part, case)}."


def _range(part: Found) -> str:
    cases = [case for case in part.cases if not math.isnan(case.value.value)]
    if not cases:
        return "It never arose in these games."
    low, high = (pick(cases, key=lambda case: case.value.value) for pick in (min, max))
    least, most = (f"{amount(case.value, part.value_unit)} for {case.case}" for case in (low, high))
    return sentence_case(f"{part.what} is {most}." if low is high else f"{part.what} runs from {least} to {most}.")


def _alike(part: Found) -> str:
    if part.depends_on == THE_BOTS:
        return f"It depends on the bots: {by_bots(part)}. {_range(part)}"
    if not (widest := part.widest):
        return f"Too close to call. {_range(part)}"
    values = {case.case: amount(case.value, part.value_unit, interval=False) for case in part.cases}
    least, most = (f"{values[end]} for {end}" for end in (widest.low, widest.high))
    gap = amount(widest.difference, "gap" if part.difference_unit == "points" else "number")
    return f"{verdict_text(part)}. {sentence_case(part.what)} runs from {least} to {most}, a gap of {gap}."


def ahead(part: Found) -> list[str]:
    """Those tied with the best that clearly beat its figure, and lost only because they may break a limit."""
    best = next((case.value for case in part.cases if case.case == part.best), part.confirmed)
    doubted = [case for case in part.cases if case.case in part.tied and case.within_limits is None]
    return [x.case for x in doubted if (x.value.low > best.high if part.want == "highest" else x.value.high < best.low)]


def of_ahead(part: Found, besides: Collection[str] = ()) -> str:
    if not (labels := [label for label in ahead(part) if label not in besides]):
        return ""
    risk = "whose side effects may break the limits that we set"
    return sentence_case(f"{part.what} is better still for {listed(labels, MOST_NAMED)}, {risk}.")


def _best(part: Found) -> str:
    if part.depends_on == THE_BOTS:
        return f"It depends on the bots: {by_bots(part)}. {_range(part)}"
    if part.verdict != BEST:
        return f"Too close to call{': no option met the limits' * (not part.best)}. {_range(part)}"
    confirmed = amount(part.confirmed, part.value_unit)
    text = f"{sentence_case(str(part.want))} is {part.best}, where {part.what} is {confirmed} on fresh deals"
    if over := part.over_standing:
        text += f", against {amount(over.value, part.value_unit, interval=False)} for {part.standing}"
    if part.limits and not part.limits_hold:
        text += ", though its limits " + ("failed there" if part.limits_hold is False else "were not confirmed")
    if part.tied:
        tied = [label for label in part.tied if label not in ahead(part)]
        level = f" It can't be told from {listed(tied, MOST_NAMED)}." * bool(tied)
        return f"{text}.{level} {of_ahead(part)}".strip()
    return f"{text}. Every other option is clearly behind{' or outside the limits' if part.limits else ''}."


def summary(part: Found) -> str:
    return {"show": _range, "alike": _alike, "best": _best}.get(part.test, _claim)(part)


def threshold(part: Found) -> str:
    """What was fixed before the games were played."""
    if part.test == "best":
        return f"An option counts only if {listed([_limit(limit) for limit in part.limits])}." * bool(part.limits)
    if not part.margin:
        return ""
    if part.test in ("near", "alike"):
        return f"Yes means a difference of no more than {_margin(part)} either way."
    return f"Yes means {part.test} by more than {_margin(part)}; no means that it is less than that, or the other way."


def _limit(limit: WordedLimit) -> str:
    unit, ends = {"number": "", "percent": "%"}.get(limit.unit, " points"), {"least": limit.min, "most": limit.max}
    bounds = [f"at {word} {end * (100 if unit else 1):g}{unit}" for word, end in ends.items() if end is not None]
    bounds += [f"within {limit.within:.0%} of what it is now"] if limit.within else []
    return f"{limit.what} is {listed(bounds)}"


def robustness_text(part: Found) -> str:
    found = part.robustness
    if found.stronger_bots == NOT_TESTED:
        return "Not tested with stronger bots, or with other values of the figures that we assumed (--thorough does)."
    flipped = f" (at {settings_text(found.flipped_by)})" if found.flipped_by else ""
    return (
        f"With stronger bots: {found.stronger_bots}. "
        f"With other values of the figures that we assumed: {found.assumed_figures}{flipped}."
    )
