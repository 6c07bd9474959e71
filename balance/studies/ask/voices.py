"""Putting an answer in its author's words: the outcome, its sentence, its mark, and whether it was expected."""

from collections.abc import Mapping, Sequence

from balance.errors import BadInput, check_known, located
from balance.inputs.setting import say
from balance.results.ask import brief, sentences
from balance.results.ask.records import (
    ADVICE,
    BEST,
    DEPENDS,
    FAULT,
    NO,
    THE_BOTS,
    YES,
    Answer,
    Case,
    Found,
    Outcome,
)
from balance.results.record import UNKNOWN
from balance.studies.ask.forms import QuestionTable, Voice
from balance.studies.ask.trials import Conditions, cases
from balance.studies.ask.verdicts import unanswered

OUTCOMES = {
    "claim": ("yes", "no", "unclear", "depends", "bots"),
    "alike": ("yes", "no", "unclear", "bots"),
    "best": ("best", "keep", "none", "unclear", "bots"),
    "show": ("shown",),
}
UNSURE = ("unclear", "bots")  # these can't open the report


def outcome_of(found: Found) -> str:
    """The key of its sentence. It has none if its games bear no plain statement."""
    if found.doubt or not found.cases:
        return ""
    if found.verdict == DEPENDS:
        return "bots" if found.depends_on == THE_BOTS else "depends"
    if found.verdict == BEST and found.limits_hold is not False:
        if found.standing is None or (found.over_standing and found.over_standing.helps):
            return "best"
        return "keep" if found.standing in (found.best, *found.tied) else "unclear"
    if found.limits and all(case.within_limits is False for case in found.cases):
        return "none"
    return {YES: "yes", NO: "no", None: "shown"}.get(found.verdict, "unclear")


def check_voices(question: QuestionTable, conditions: Conditions) -> None:
    """Refuse an outcome, a placeholder or an expected option that the question can't have."""
    blanks = []
    for part in question.part:
        blanks.append(blank := unanswered(own := conditions.of(part), part))
        blank.cases = [Case(case=x.label, value=UNKNOWN, games=0) for x in cases(part, own)]
    exact = not conditions.setting.rules.changes  # other rules may give the cases other names
    voices = [("", question, 0, 0), *((f", part {n + 1}", part, n, n + 1) for n, part in enumerate(question.part))]
    for place, voice, number, later in voices:
        with located(f"Question {question.id}{place}"):
            own_blank = blanks[number]
            outcomes = OUTCOMES.get(own_blank.test, OUTCOMES["claim"])
            check_known("outcome", [*voice.say, *voice.fault, *voice.suggest], outcomes)
            for outcome in {*voice.fault, *voice.suggest}.intersection(UNSURE):
                raise BadInput(f"`{outcome}` is no finding, so it can't be a `fault` or in `suggest`.")
            if voice.expected and own_blank.test == "show":
                raise BadInput("it has no verdict, so nothing can be `expected`. Give it a claim or `best`.")
            if voice.expected and own_blank.test != "best":
                check_known("expected verdict", [voice.expected], [YES, NO])
            elif voice.expected and exact:
                sentences.check_label(own_blank, voice.expected)
            for sentence in voice.say.values():
                sentences.check(sentence, own_blank, blanks, blanks[later:], exact)


def voiced(question: QuestionTable, parts: Sequence[Found], command: str) -> Answer:
    """The whole answer. A sentence can take in those of later parts, so the last is worded first."""
    by_id = {found.id: found for found in parts if found.id}
    for found in parts:
        found.outcome = outcome_of(found)
    quoted: set[str] = set()
    cited: set[str] = set()
    for part, found in reversed(list(zip(question.part, parts, strict=True))):
        _speak(part, found, found, by_id, question.id)
        if found.own_words:
            quoted |= sentences.quoted(part.say[found.outcome])
            cited |= sentences.cited(part.say[found.outcome])
    for found in parts:
        found.quoted = found.id in (cited if found.test == "show" else quoted)
    answer = Answer(id=question.id, question=question.question, parts=list(parts), command=command)
    vars(answer).update(Outcome(**parts[0].row()).row())
    _speak(question, parts[0], answer, by_id, question.id)
    if not answer.own_words:
        answer.text = _in_turn([parts[0], *(x for x in parts[1:] if x.own_words and x.id not in quoted)])
    return answer


def _in_turn(parts: Sequence[Found]) -> str:
    """A run of parts that the same bots played says so once, at its end."""
    texts = [brief.asked(part) for part in parts]
    for place, later in enumerate(parts[1:]):
        if later.scope == parts[place].scope:
            texts[place] = texts[place].removesuffix(f" {later.scope}")
    return " ".join(texts)


def _speak(voice: Voice, found: Found, into: Outcome, parts: Mapping[str, Found], name: str) -> None:
    into.text, into.own_words = brief.text(found), False
    if sentence := voice.say.get(found.outcome):
        try:
            into.text, into.own_words = sentences.filled(sentence, found, parts), True
        except sentences.Unsupported as error:
            say(f"Question {name}: the sentence for `{found.outcome}` is left out: the games don't give {error}.")
    is_sturdy = found.robustness.stronger_bots != "flips"
    is_advice = found.outcome in voice.suggest and not any(one.weak_field for one in found.proposals)
    into.mark = (FAULT if found.outcome in voice.fault else ADVICE * is_advice) * is_sturdy
    into.believed, into.expected = voice.believed, voice.expected
    into.disagrees = bool(voice.expected) and is_sturdy and _disagrees(found, voice.expected)


def _disagrees(found: Found, expected: str) -> bool:
    if found.test != "best":
        return found.outcome in {"yes", "no", "depends"} - {expected}
    case = sentences.case_named(found, expected)
    if case is None or case.bots_fault or found.outcome not in ("best", "keep", "none"):
        return False
    return case.case not in (found.best, *found.tied)
