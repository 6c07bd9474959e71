"""The JSON of `ask`."""

from balance.report import Unit
from balance.results.figure import Wording
from balance.results.record import UNKNOWN, Record, Values
from balance.stats import Estimate

YES, NO, UNCLEAR, DEPENDS, BEST, NO_DATA = "yes", "no", "too close to call", "depends", "best", "no data"
NOT_TESTED, THE_BOTS = "not tested", "the bots"
FAULT, ADVICE = "fault", "advice"  # the marks that put an outcome on the first page
CLAIMS = ("above", "below", "near")


class Bar(Record):
    """A fixed number to compare with."""

    value: float


class BotsCase(Record):
    """A case as one of the panel measured it."""

    bot: str
    value: Estimate
    difference: Estimate = UNKNOWN
    verdict: str = ""


class Case(Record):
    """One option's figure. A claim's has its yardstick, a choice's its limits, and `against` is a second figure."""

    case: str
    value: Estimate
    other: Estimate | Bar = UNKNOWN
    difference: Estimate = UNKNOWN
    verdict: str = ""
    games: int
    against: Estimate = UNKNOWN
    quick: bool = False
    within_limits: bool | None = None
    limits: list[Estimate] = []
    by_bot: list[BotsCase] = []
    bots_fault: str = ""  # why its figure is no finding about the game
    replay: str = ""

    @property
    def yardstick(self) -> Estimate | float:
        return self.other.value if isinstance(self.other, Bar) else self.other


class WordedLimit(Wording):
    min: float | None
    max: float | None
    within: float | None


class Robustness(Record):
    stronger_bots: str = NOT_TESTED
    assumed_figures: str = NOT_TESTED
    flipped_by: Values | None = None


class Widest(Record):
    high: str
    low: str
    difference: Estimate


class OverStanding(Record):
    """The rules as they stand, on the deals that confirmed the best."""

    value: Estimate
    difference: Estimate
    helps: bool


class Alone(Record):
    """What one rule of a bundle does without the others. It has no figure if the rules don't allow that."""

    rule: str
    breaks_limit: bool = False  # though it does the bundle's work
    difference: Estimate = UNKNOWN


class SideEffect(Wording):
    before: Estimate
    after: Estimate


class Proposal(Record):
    """A recommended change. `credit` is the one rule of several that does nearly all its work, if any does."""

    case: str
    difference: Estimate = UNKNOWN
    alone: list[Alone]
    credit: str
    side_effects: list[SideEffect]
    credit_side_effects: list[SideEffect] = []
    weak_field: str  # the bot that it was measured against, if that is a weak one


class Outcome(Record):
    """What the first part of a question found, which is also the question's answer.

    `summary` has the figures in full, and `text` is what the report says: the file's `own_words`, if it has any.
    """

    verdict: str | None = None
    summary: str = ""
    depends_on: str = ""
    best: str = ""
    tied: list[str] = []
    robustness: Robustness = Robustness()
    outcome: str = ""
    text: str = ""
    own_words: bool = False
    mark: str = ""
    believed: str = ""
    expected: str = ""
    disagrees: bool = False


class Found(Outcome, Wording):
    """One part of a question. `test` is above, below, near, alike, best or show."""

    ask: str
    test: str
    margin: float | None
    figure: str
    is_difference: bool
    want: str | None
    advice: bool
    skipped: list[str]
    limits: list[WordedLimit]
    against: Wording | None
    game: str
    adapted: bool
    cases: list[Case]
    unfinished: float = 0
    weakness: str = ""  # of the bots, if all its trials share one
    this: str = ""
    yardstick: str = ""
    widest: Widest | None = None
    rules: Values = {}
    confirmed: Estimate = UNKNOWN
    limits_hold: bool | None = None
    standing: str | None = None
    over_standing: OverStanding | None = None
    id: str = ""
    bots: list[str] = []  # those of the panel that played
    by_bot: dict[str, str] = {}  # each one's own best, or its verdict on whether the cases are alike
    proposals: list[Proposal] = []
    doubt: str = ""  # why nothing here can be stated plainly
    scope: str = ""  # how its bots differ from the rest of the report's
    show: str = ""
    quoted: bool = False  # another part's sentence tells all that a short answer needs of it

    @property
    def lead_case(self) -> Case | None:
        """The case that its sentence is about."""
        if self.test not in CLAIMS:
            name = self.best or (self.widest.high if self.widest else "")
            return next((case for case in self.cases if case.case == name), next(iter(self.cases), None))
        sign = {"above": 1, "below": -1}.get(self.test)
        known = [case for case in self.cases if case.verdict != NO_DATA and not case.bots_fault]
        if self.depends_on == THE_BOTS:
            known = [case for case in known if case.verdict == DEPENDS]
        return max(
            known or self.cases,
            key=lambda case: sign * case.difference.value if sign else abs(case.difference.value),
            default=None,
        )

    @property
    def value_unit(self) -> Unit:
        return self.difference_unit if self.is_difference else self.unit


class Question(Record):
    id: str
    question: str


class Answer(Outcome, Question):
    parts: list[Found]
    command: str


class Thorough(Record):
    stronger: str
    than: str
    win_rate: Estimate
    is_stronger: bool
    assumed_sets: int


class Member(Record):
    """One of the panel against the game's all-rounder: its `gain` alone among those, and one's gain among it."""

    bot: str
    players: int
    result: Estimate
    gain: Estimate
    rival_result: Estimate
    rival_gain: Estimate
    weak: bool


class PanelStrength(Wording):
    """Who answered. `usual` is what one of a table of equals gets, and the reply is to `replied_to` in every seat."""

    bots: list[str]
    rival: str
    usual: float
    members: list[Member]
    replied_to: str = ""
    reply_result: Estimate = UNKNOWN
    reply_gain: Estimate = UNKNOWN


class Answers(Record):
    game: str
    seed: int
    thorough: Thorough | None
    answers: list[Answer]
    panel: PanelStrength | None = None
