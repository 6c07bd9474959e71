"""A game: its rules, its state, and everything that it declares."""

import re
import string
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal

from balance.engine import limits, moves
from balance.engine.adapt import Adapt
from balance.engine.handles import (
    ActionKind,
    Decision,
    EventKind,
    F,
    Grouping,
    Handle,
    Labels,
    Measure,
    worded,
)
from balance.engine.records import Layout
from balance.engine.rules import Rules
from balance.engine.settings import Schema
from balance.engine.state import Array, State, state_layout, view_tables
from balance.errors import BadInput

STANDARD_MEASURES = {
    "length": "how long a game lasts",
    "lead_changes": "times a game that the sole leader changes, from one round's end to the next",
    "comebacks": "share of wins by a player who stood last at the end of some round",
    "drama": "how far the winner trailed the leader, on average over the rounds",
    "decisiveness": "share of the earlier rounds at whose end the winner already led for good",
}
RESERVED = {*STANDARD_MEASURES, "seat", "agent", "spread", "score", "utility", "ending", "unfinished", "no_winner"}


@dataclass(eq=False, repr=False)
class Game:
    """A game. Declare its parts with the methods below, and attach its functions with the decorators.

    players: a number, or a function of the rules. Leave it out if there is a rule named `players`.
    score, length: the units of the header's `score` and `length`, for reports.
    utility: what search and fitting maximise, the share of the win or the score.
    version: raise it when play changes, so that the gate can say so.
    pool: the agents that a sweep or a tournament seats when none are named.
    sweep, sweep_games: the default sweep, as {rule: values}, and its games per point.
    headline: the figure that a sweep's finding is about, such as "spread.bid_rank".
    adapt: what `sweep --adapt` fits, and which setting is the best.
    plausible: what an assumed rule might be instead, as {rule or pattern: values}. With no values, it is never moved.
    cards: the deck that `--cards` fills, as {card's name: the rule or cell that counts it}.
    max_steps: decisions after which a game is stopped as unfinished.
    borrows: a game whose declarations so far this one starts with, so that the two can share code.
    """

    name: str
    rules: type[Rules]
    state: type[State]
    _: KW_ONLY
    players: int | Callable[[Any], int] | None = None
    about: str = ""
    score: str = "points"
    length: str = "turns"
    utility: Literal["wins", "score"] = "wins"
    version: int = 1
    pool: Sequence[str] = ()
    sweep: Mapping[str, Any] = field(default_factory=dict)
    sweep_games: int = 100_000
    headline: str | None = None
    adapt: Adapt = field(default_factory=Adapt)
    plausible: Mapping[str, Any] = field(default_factory=dict)
    cards: Mapping[str, str] = field(default_factory=dict)
    max_steps: int = 100_000
    borrows: "Game | None" = None

    def __post_init__(self) -> None:
        self.schema = Schema(self.rules, f"rule of {self.name}")
        self.layout: Layout = state_layout(self.state)
        if self.players is None and "players" not in self.schema.rules:
            raise BadInput(f"{self.name} doesn't say how many play. Give players=N, or a rule named players.")
        self.module: str = sys._getframe(2).f_globals.get("__name__", "")  # where its own agents are found
        self.source = self.name  # what a command line calls it: a file's path replaces this
        self.hooks: dict[str, Callable[..., Any]] = {}
        self.gift_names: tuple[str, ...] = ()
        lender = self.borrows
        self.decisions: list[Decision] = list(lender.decisions) if lender else []
        self.actions: list[ActionKind] = list(lender.actions) if lender else []
        self.lucks: list[Handle] = list(lender.lucks) if lender else []
        self.events: list[EventKind] = list(lender.events) if lender else []
        self.measures: list[Measure] = list(lender.measures) if lender else []
        self.groupings: list[Grouping] = list(lender.groupings) if lender else []
        self.endings: list[str] = list(lender.endings) if lender else ["in_play", "finished", "unfinished"]

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    def _check(self, what: str, name: str, taken: Sequence[str], most: int) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise BadInput(f"The {what} {name!r} needs a name in lower case, with underscores.")
        if name in taken:
            raise BadInput(f"{self.name} already has something named {name!r}. Rename this {what}.")
        if most < 1:
            raise BadInput(f"{self.name} has no room for the {what} {name!r}: it is at the engine's limit.")

    def decision(self, name: str, labels: Labels = None, *, sealed: bool = False) -> Decision:
        """Declare a decision. `labels` word its plain numbers. A sealed choice is unseen by other seats.

        Declaring a borrowed decision again gives it this game's own functions.
        """
        borrowed = self.borrows.decisions if self.borrows else []
        number = next((int(d) for d in borrowed if d.name == name), len(self.decisions))
        others = [d.name for d in self.decisions if d != number]
        self._check("decision", name, [*others, "observe", "decide"], limits.MAX_DECISIONS - number)
        decision = Decision.numbered(number, name, labels=labels, sealed=sealed)
        self.decisions[number : number + 1] = [decision]
        return decision

    def action(self, name: str, /, **arguments: Labels) -> int:
        """Declare a kind of action, naming up to three arguments. One without any is itself an action."""
        self._check("action", name, [a.name for a in self.actions], 4 - len(arguments))
        number = len(self.actions) + 1 << moves.KIND_SHIFT
        self.actions.append(ActionKind.numbered(number, name, arguments=arguments))
        return self.actions[-1]

    def luck(self, name: str) -> int:
        """Declare a source of luck, such as the deck or the dice."""
        taken = [*(luck.name for luck in self.lucks), "agents", "seating"]
        self._check("source of luck", name, taken, limits.MAX_LUCK - len(self.lucks))
        self.lucks.append(Handle.numbered(len(self.lucks), name))
        return self.lucks[-1]

    def event(self, sentence: str, **labels: Labels) -> int:
        """Declare an event by the sentence that tells it, with {actor}, {target} and {a} to {d} in it."""
        used = {name for _, name, _, _ in string.Formatter().parse(sentence) if name is not None}
        for name in (used | labels.keys()) - {"actor", "target", "a", "b", "c", "d"}:
            raise BadInput(f"The event {sentence!r} has no value {name!r}. Use actor, target, or a to d.")
        self.events.append(EventKind.numbered(len(self.events), sentence, labels=labels))
        return self.events[-1]

    def _figure_names(self) -> list[str]:
        return [*RESERVED, *(m.name for m in self.measures), *(g.name for g in self.groupings)]

    def measure(self, name: str, meaning: str = "", kind: Literal["count", "mean", "share"] = "count") -> int:
        """Declare a measure: a total per game, the mean of what is tallied, or the share of tallies that are 1."""
        self._check("measure", name, self._figure_names(), limits.MAX_MEASURES - len(self.measures))
        self.measures.append(Measure.numbered(len(self.measures), name, meaning=meaning, kind=kind))
        return self.measures[-1]

    def grouping(self, name: str, labels: Sequence[str], meaning: str = "") -> int:
        """Declare a way to group seats, so that win rates are reported by its labels."""
        room = limits.MAX_LABELS - self.label_count - len(labels) + 1
        self._check("grouping", name, self._figure_names(), room)
        number = len(labels) << 16 | self.label_count
        self.groupings.append(Grouping.numbered(number, name, labels=tuple(labels), meaning=meaning))
        return self.groupings[-1]

    def ending(self, name: str) -> int:
        """Declare a way for the game to end, to pass to `finish`."""
        self._check("ending", name, self.endings, limits.MAX_ENDINGS - len(self.endings))
        self.endings.append(name)
        return len(self.endings) - 1

    def _hook(self, name: str, function: F) -> F:
        self.hooks[name] = function
        return function

    def prepare(self, function: F) -> F:
        """`function(r)`, in ordinary Python, raises BadInput if rules clash, and fills `derived` fields."""
        return self._hook("prepare", function)

    def setup(self, function: F) -> F:
        """`function(s, r)` lays out the game and, unless there is a `begin`, plays to the first `prompt`."""
        return self._hook("setup", function)

    def begin(self, function: F) -> F:
        """`function(s, r)` plays to the first `prompt`, after set-up and any gifts."""
        return self._hook("begin", function)

    def gifts(self, *names: str) -> Callable[[F], F]:
        """`function(s, r, seat, gift)` hands a seat the gift at that place among `names`, after set-up."""
        self.gift_names = names
        return lambda function: self._hook("gifts", function)

    def resample(self, function: F) -> F:
        """`function(s, r, seat)` turns a seat's view into a whole state that agrees with it, at random."""
        return self._hook("resample", function)

    def standing(self, function: F) -> F:
        """`function(s, r, seat)` is a whole number for how well a seat is doing. Without it, the score is."""
        return self._hook("standing", function)

    def invariant(self, function: F) -> F:
        """`function(s, r)`, in ordinary Python, asserts what holds at every decision. `verify` calls it."""
        return self._hook("invariant", function)

    def describe(self, function: F) -> F:
        """`function(s, r)`, in ordinary Python, returns the position as text. A replay shows it each round."""
        return self._hook("describe", function)

    def picture(self, function: F) -> F:
        """`function(s, r, axes)`, in ordinary Python, draws the position on matplotlib axes."""
        return self._hook("picture", function)

    @property
    def label_count(self) -> int:
        return sum(len(grouping.labels) for grouping in self.groupings)

    @cached_property
    def view_tables(self) -> tuple[Array, Array]:
        return view_tables(self.layout)

    def action_text(self, decision: int, action: int) -> str:
        """An action in the game's own words."""
        place = (action >> moves.KIND_SHIFT) - 1
        if not 0 <= place < len(self.actions):
            return worded(self.decisions[decision].labels, action)
        kind = self.actions[place]
        words = [worded(labels, moves.arg(action, i)) for i, labels in enumerate(kind.arguments.values())]
        return ":".join([kind.name, *words])
