"""The page that opens a report: what is broken, what to try, and where the games disagree with the designer."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from balance.report import Section, Text
from balance.results.ask import brief
from balance.results.ask.records import ADVICE, FAULT, UNCLEAR, Answer, Found, Outcome
from balance.text import counted, listed

MOST_UNMARKED = 4  # of the winners that beat the rules as they stand, but that the file doesn't mark
DISAGREEMENT = "disagreement"
TITLES = {FAULT: "What is broken", ADVICE: "What to try", DISAGREEMENT: "Where we disagree with your notes"}


class Headline(NamedTuple):
    kind: str
    id: str
    text: str
    part: Found


def _voices(answer: Answer) -> Iterator[tuple[Outcome, Found, str]]:
    """The question and each part, with the part that it speaks of, and what it says."""
    first = answer.parts[0]
    yield answer, first, answer.text if answer.own_words else brief.asked(first)
    yield from ((part, part, brief.asked(part)) for part in answer.parts)


def _helps(part: Found) -> bool:
    return bool(part.over_standing and part.over_standing.helps and part.verdict != UNCLEAR)


def _is_sound(part: Found) -> bool:
    weak = part.doubt or part.weakness or any(one.weak_field for one in part.proposals)
    return not weak and part.robustness.stronger_bots != "flips"


def _support(headline: Headline) -> tuple[int, float]:
    """The sturdiest and clearest come first."""
    part = headline.part
    assert part.over_standing
    tests, gain = [part.robustness.stronger_bots, part.robustness.assumed_figures], part.over_standing.difference
    return tests.count("flips") * 3 - tests.count("holds"), (gain.high - gain.low) / (abs(gain.value) or 1e-9)


def headlines(answers: Sequence[Answer]) -> list[Headline]:
    """Each part is on the page once, but for a belief that it contradicts."""
    voices = [(answer.id, *voice) for answer in answers for voice in _voices(answer)]
    shown: dict[Found, Headline] = {}
    for name, voice, part, text in voices:
        if voice.mark:
            shown.setdefault(part, Headline(voice.mark, name, text, part))
    winners: dict[Found, Headline] = {}
    for name, _, part, text in voices:
        if _helps(part) and _is_sound(part) and part not in shown:
            winners.setdefault(part, Headline(ADVICE, name, text, part))
    unique: dict[str, Headline] = {}
    for winner in sorted(winners.values(), key=_support):
        unique.setdefault(str(winner.part.rules), winner)
    shown |= {winner.part: winner for winner in list(unique.values())[:MOST_UNMARKED]}
    beliefs = []
    for name, voice, part, text in voices:
        if voice.disagrees:
            found = "The games say otherwise, as above." if part in shown else f"We found: {text}"
            beliefs.append(Headline(DISAGREEMENT, name, f"Your notes: {voice.believed} {found}", part))
    return [headline for kind in TITLES for headline in [*shown.values(), *beliefs] if headline.kind == kind]


def _change(part: Found) -> str:
    return next((one.credit for one in part.proposals if one.credit), part.best)


def finding(answers: Sequence[Answer], found: Sequence[Headline]) -> str:
    kinds = [headline.kind for headline in found]
    nouns = {FAULT: "fault", ADVICE: "suggestion", DISAGREEMENT: "disagreement"}
    counts = [counted(kinds.count(kind), noun) for kind, noun in nouns.items() if kind in kinds]
    text = f"From {len(answers)} questions: {listed(counts)}. " * bool(counts)
    if changes := list(dict.fromkeys(_change(x.part) for x in found if x.kind == ADVICE and _helps(x.part))):
        return f"{text}What the evidence supports most: {listed(changes)}."
    if weak := list(dict.fromkeys(_change(x) for a in answers for x in a.parts if _helps(x) and not _is_sound(x))):
        return (
            f"{text}Only with weak players did a rule change help, so none is advised: {listed(weak, MOST_UNMARKED)}."
        )
    nothing = "No rule change that these questions tried clearly beats the rules as they stand."
    return f"{text}{nothing * (ADVICE not in kinds)}".strip()


def sections(answers: Sequence[Answer], found: Sequence[Headline]) -> Iterator[Section]:
    for kind, title in TITLES.items():
        if blocks := [Text(f"{headline.text} (See {headline.id}.)") for headline in found if headline.kind == kind]:
            yield Section(title, "Each was tried without the others." * (kind == ADVICE and len(blocks) > 1), blocks)
        elif kind == DISAGREEMENT and any(voice.believed for answer in answers for voice, *_ in _voices(answer)):
            yield Section(title, "None of your beliefs is clearly contradicted.")
