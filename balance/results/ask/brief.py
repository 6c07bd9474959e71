"""An answer in a sentence or two, for a part that has no words of its own, and what must be said beside any."""

import math
from collections.abc import Collection, Iterator, Sequence

from balance.report import Unit, Value, percent
from balance.report.document import triple
from balance.report.wording import digits, fixed, scale
from balance.results.ask.records import BEST, CLAIMS, DEPENDS, NO_DATA, THE_BOTS, UNCLEAR, Found, Proposal, SideEffect
from balance.results.ask.words import ahead, by_bots, by_verdict, of_ahead, verdict_text
from balance.results.evidence import DOUBTFUL
from balance.results.figure import amount
from balance.text import listed, sentence_case, settings_text

MOST_NAMED = 3
WIDE_RATE, WIDE_NUMBER = 0.03, 0.2  # a figure that is less sure than this never stands without its range


def _reach(value: Value) -> float:
    middle, low, high = triple(value)
    return max(middle - low, high - middle)


def ranged(value: Value, unit: Unit) -> str:
    """As in "31% (±2)", or "2% (0 to 9)" where the interval is lopsided."""
    text, reach = amount(value, unit, interval=False), _reach(value)
    places = min(digits([triple(value)], unit), len(text.partition(".")[2].split(" ")[0].rstrip("%")))
    if not 0 < reach < math.inf:
        return text
    middle, low, high = triple(value)
    if min(middle - low, high - middle) < reach / 2:
        return f"{text} ({' to '.join(fixed(end * scale(unit), 'number', places) for end in (low, high))})"
    shown = math.ceil(reach * scale(unit) * 10**places - 1e-9) / 10**places
    return f"{text} (±{fixed(shown, 'number', places)})"


def figure_text(value: Value, unit: Unit, signed: bool = True) -> str:
    """A figure to the digits that its interval supports, and with its range if that is wide."""
    if not signed:
        middle, low, high = triple(value)
        value, unit = (-middle, -high, -low) if middle < 0 else value, "gap" if unit == "points" else unit
    wide = WIDE_RATE if scale(unit) == 100 else WIDE_NUMBER * abs(triple(value).value)
    return ranged(value, unit) if _reach(value) > wide else amount(value, unit, interval=False)


def _claim(part: Found) -> str:
    case = part.lead_case
    assert case
    own, other = ranged(case.value, part.unit), figure_text(case.yardstick, part.unit)
    figures = f"{part.what} is {own}{f' for {part.this}' * bool(part.this)}"
    figures += f", against {other} for {part.yardstick}" * bool(part.yardstick)
    if part.depends_on == THE_BOTS:
        return f"It depends on the bots: {by_bots(part)}. {sentence_case(figures)}."
    if len(part.cases) == 1:
        return "No verdict." if case.bots_fault else f"{verdict_text(part)}: {figures}."
    is_split = part.verdict in (DEPENDS, UNCLEAR) and len({case.verdict for case in part.cases}) > 1
    lead = by_verdict(part, MOST_NAMED) if is_split else f"{verdict_text(part)}, in every case"
    return f"{lead}." if case.bots_fault else f"{lead}. For {case.case}, {figures}."


def _range(part: Found) -> str:
    if not (cases := [case for case in part.cases if not math.isnan(case.value.value) and not case.bots_fault]):
        return "There is no figure to give."
    low, high = (pick(cases, key=lambda case: case.value.value) for pick in (min, max))
    least, most = (f"{ranged(case.value, part.value_unit)} for {case.case}" for case in (low, high))
    return sentence_case(f"{part.what} is {most}." if low is high else f"{part.what} runs from {least} to {most}.")


def _best(part: Found) -> str:
    over, own = part.over_standing, ranged(part.confirmed, part.value_unit)
    split = f"Which is best depends on the bots: {by_bots(part)}." * (part.depends_on == THE_BOTS)
    if over and over.helps and part.verdict != UNCLEAR:
        is_advice = not (part.doubt or any(one.weak_field for one in part.proposals))
        credit = next((one.credit for one in part.proposals if one.credit), "")
        lead = (
            f"Try {credit}. With {part.best},"
            if credit and is_advice
            else f"Try {part.best}:"
            if is_advice
            else f"With {part.best},"
        )
        return f"{lead} {part.what} goes from {figure_text(over.value, part.value_unit)} to {own}. {split}".strip()
    if part.verdict != BEST:
        return split or f"{'No option met the limits' if not part.best else 'Too close to call'}. {_range(part)}"
    if part.standing in (part.best, *part.tied):
        return f"Nothing clearly beats {part.standing}. At best, {part.what} is {own}."
    return f"{sentence_case(str(part.want))} is {part.best}, where {part.what} is {own}."


def of_proposals(part: Found) -> Iterator[str]:
    for proposal in part.proposals:
        if said := " ".join(_of_proposal(part, proposal)):
            yield f"For {proposal.case}: {said}" if len(part.proposals) > 1 else said


def _moves(effects: Sequence[SideEffect]) -> str:
    return listed(
        [f"{x.what} goes from {figure_text(x.before, x.unit)} to {figure_text(x.after, x.unit)}" for x in effects]
    )


def _of_proposal(part: Found, proposal: Proposal) -> Iterator[str]:
    effects = {
        one.rule: "can't be played"
        if math.isnan(one.difference.value)
        else f"moves it by {figure_text(one.difference, part.difference_unit)}"
        for one in proposal.alone
    }
    if effects:
        whole = figure_text(proposal.difference, part.difference_unit)
        each = listed([f"{rule} {effect}" for rule, effect in effects.items()])
        yield f"{f'The credit goes to {proposal.credit}. ' * bool(proposal.credit)}Alone, {each}; together, {whole}."
    yield from (f"So {x.rule} does the work, but alone it breaks a limit." for x in proposal.alone if x.breaks_limit)
    if proposal.side_effects:
        yield f"As a side effect, {_moves(proposal.side_effects)}."
    if news := [x for x in proposal.credit_side_effects if x.what not in [y.what for y in proposal.side_effects]]:
        yield f"With {proposal.credit} alone, {_moves(news)}."
    if proposal.weak_field:
        yield f"That was measured only against {proposal.weak_field} players, who are weak, so it is not advice."


def caveats(part: Found, ties: bool = True, shown: Collection[str] = ()) -> list[str]:
    """What no wording of an outcome may leave out. The wording has `shown` that some cases may break a limit."""
    said, tests = list(dict.fromkeys(case.bots_fault for case in part.cases if case.bots_fault)), part.robustness
    said = said if len(said) < MOST_NAMED else [said[0], f"{len(said) - 1} more cases also show only the bots' faults."]
    if part.verdict == BEST and part.outcome != "keep":
        if ties and (tied := [label for label in part.tied if label not in (part.standing, *ahead(part))]):
            said.append(f"The games can't tell {part.best} from {listed(tied, MOST_NAMED)}.")
        said += filter(None, [of_ahead(part, shown)])
        if part.limits and (part.limits_hold is False or not (part.limits_hold or part.best in shown)):
            said.append(f"On fresh deals, {part.best} {'broke' if part.limits_hold is False else 'may break'} a limit.")
    said += of_proposals(part)
    if part.unfinished > DOUBTFUL and not part.doubt:
        said.append(f"Up to {percent(part.unfinished)} of these games didn't finish.")
    said += ["With stronger bots it goes the other way."] * (tests.stronger_bots == "flips")
    if tests.flipped_by:
        rules = settings_text(tests.flipped_by) if len(tests.flipped_by) <= MOST_NAMED else "other assumed figures"
        said.append(f"With {rules} it goes the other way.")
    return said + [part.scope] * bool(part.scope)


def text(part: Found) -> str:
    if not part.cases or part.verdict == NO_DATA:
        return part.summary
    if part.test in CLAIMS or part.want:
        said = _best(part) if part.want else _claim(part)
    elif part.depends_on == THE_BOTS:
        said = f"It depends on the bots: {by_bots(part)}. {_range(part)}"
    else:
        said = f"{verdict_text(part)}. {_range(part)}" if part.verdict else _range(part)
    return " ".join([*([part.doubt, "For what it is worth:"] if part.doubt else []), said, *caveats(part)])


def asked(part: Found) -> str:
    """A part's own sentence stands alone, and ours follows its question."""
    return part.text if part.own_words else f"{part.ask} {part.text or text(part)}"
