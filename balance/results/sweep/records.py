"""The JSON of a sweep."""

from typing import Any, Literal

from balance.results.points import Figures, Run
from balance.results.record import Record, Stored, Values
from balance.stats import Estimate

Survival = Literal["holds", "flips", "unresolved", "untested"]
Status = Literal["provisional", "confirmed", "overturned", "unsettled", "outplayed"]


class Difference(Figures):
    """One point less the reference. `direction` is 1 or -1 if the sweep's measure clearly moved, or else 0."""

    point: int
    against: Values
    direction: int
    flips: bool = False  # it moved the other way with fixed bots


class Reference(Run):
    printed: bool


class Share(Record):
    """How much of the play one agent takes. `seat` is None if all seats were fitted as one."""

    seat: int | None
    agent: str
    share: Estimate


class Odds(Record):
    """A fitted mixed choice, in one situation."""

    seat: int | None
    agent: str
    parameter: str
    meaning: str
    situation: str
    odds: dict[str, Estimate]


class FittedBot(Record):
    agent: str
    spec: str
    weight: float


class Reply(Record):
    gain: Estimate
    agents: list[str]


class AdaptedRun(Run):
    """The games of bots fitted to one point. `fits` has each fit's bots, for each seat or for all as one."""

    point: int
    landmark: str
    quick: bool
    fit_games: int
    mix: list[Share]
    choices: list[Odds]
    fits: list[list[list[FittedBot]]]
    reply: Reply
    habits: dict[str, Estimate]
    search: Estimate | None

    @property
    def gains(self) -> dict[str, Estimate]:
        """What one player gains by playing otherwise."""
        return {"reply": self.reply.gain, **self.habits, **({"search": self.search} if self.search else {})}


class AdaptGoal(Record):
    least: str
    floors: dict[str, float]


class BestSetting(Record):
    vary: Values
    point: int
    value: Estimate
    floors: dict[str, Estimate]
    floors_hold: bool
    tied: list[int]
    not_ruled_out: list[int]


class Adapted(Record):
    utility: str
    search_budget: int | None
    reference: int
    goal: AdaptGoal | None
    best: BestSetting | None
    points: list[AdaptedRun]
    differences: list[Difference]


class Repeat(Record):
    change: Estimate
    direction: int


class Repeated(Record):
    """One point's difference, under each set of assumed values."""

    point: int
    vary: Values
    direction: int
    repeats: list[Repeat]
    verdict: Survival


class Assumed(Record):
    verdict: Survival
    movable: list[str]
    sets: list[Values]
    points: list[Repeated]


class Standing(Record):
    """How one setting plays. `wins` is the win rate of its best `habit`, and `seed` that of a bot trained afresh.

    Each verdict is "confirmed", "unresolved" or "broken": that no habit keeps a `fair` share, that each of the game's
    `limits` holds, and all of those together.
    """

    vary: Values
    landmark: str
    seed: int | None = None
    among_first: Estimate | None = None  # what that bot wins at a table of the one that ranked every setting
    games: int
    unfinished: float
    fair: float
    habit: str
    wins: Estimate
    habits: dict[str, Estimate]
    figures: dict[str, Estimate]
    verdict: str
    habit_verdict: str
    limits: dict[str, str]

    @property
    def passes(self) -> bool:
        return self.verdict == "confirmed"


class Worth(Record):
    what: str
    gift: str
    gain: Estimate


class Worths(Record):
    vary: Values
    values: list[Worth]


class Contest(Record):
    """The settings under one ruling, from best to worst, and some of them again on `fresh` deals."""

    ruling: Values
    reference: Values
    best: Values
    tied: list[Values]
    ranking: list[Standing]
    fresh: list[Standing]
    worths: list[Worths]


class Confirmation(Record):
    """The first ruling's finalists and reference, with bots trained for each alone."""

    effort: float
    best: Values
    tied: list[Values]
    runs: list[Standing]


class BestReply(Record):
    """What a bot trained against the table's wins. `vary` is empty for the default rules."""

    vary: Values
    wins: Estimate
    fair: float


class Ranking(Record):
    by: list[str]
    agent: str
    adapts: bool
    ceilings: dict[str, float]
    floors: dict[str, float]
    words: dict[str, str]
    assumed: list[str]
    status: Status
    contests: list[Contest]
    confirmation: Confirmation | None
    replies: list[BestReply]


class Sweep(Record):
    game: str
    measure: str
    axes: dict[str, list[Any]]
    points: Stored[Run]
    differences: Stored[Difference]
    reference: Reference
    adapted: Adapted | None = None
    assumed: Assumed | None = None
    ranked: Ranking | None = None
