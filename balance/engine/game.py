"""A game: its rules, its state, and everything that it declares."""

import re
import string
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from balance.engine import limits, moves
from balance.engine.adapt import Adapt
from balance.engine.arguments import (
    FUNCTION,
    LABELS,
    LIST,
    TEXT,
    TRUTH,
    Kind,
    check,
    check_fields,
    either,
    instance,
    mapping,
    one_of,
    optional,
    takes,
    whole,
)
from balance.engine.flow.questions import Move, Question, is_a, labels_of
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

if TYPE_CHECKING:
    from balance.engine.flow.cards import Cards
    from balance.engine.flow.program import Flow, Program

A = TypeVar("A")
B = TypeVar("B")

STANDARD_MEASURES = {
    "length": "how long a game lasts",
    "lead_changes": "times a game that the sole leader changes, from one round's end to the next",
    "comebacks": "share of wins by a player who stood last at the end of some round",
    "drama": "how far the winner trailed the leader, on average over the rounds",
    "decisiveness": "share of the earlier rounds at whose end the winner already led for good",
}
STANDARD_ENDINGS = ("in_play", "finished", "unfinished")
RESERVED = {*STANDARD_MEASURES, "seat", "agent", "spread", "score", "utility", "ending", "unfinished", "no_winner"}


def _class_of(kind: type, other: type) -> Kind:
    words = f"a subclass of balance.{kind.__name__}"
    return Kind(words, lambda value: isinstance(value, type) and not issubclass(value, other))


@dataclass(eq=False, repr=False)
class Game:
    """A game. Declare its parts with the methods below, and attach its functions with the decorators.

    name: what reports call it.
    rules, state: its subclasses of Rules and of State.
    title: what heads its reports, if not its name with capitals.
    about: a line that says what it is, for listings.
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

    >>> import balance as bl
    >>> game = bl.Game("pick-a-winner", bl.Rules, bl.State, players=2)
    >>> PICK = game.decision("pick")
    >>> @game.setup
    ... def setup(s, r):
    ...     bl.prompt(s, 0, PICK)
    >>> @PICK.options
    ... def list_seats(s, r):
    ...     bl.allow_each(s, 0b11)
    >>> @PICK.play
    ... def pick(s, r, seat):
    ...     bl.finish(s, 1 << seat)
    >>> position = bl.Position(game)
    >>> position.play(1)
    >>> position.shares
    [0.0, 1.0]
    """

    name: str
    rules: type[Rules]
    state: type[State]
    _: KW_ONLY
    players: int | Callable[[Any], int] | None = None
    title: str = ""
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
        self._check_arguments()
        self.schema = Schema(self.rules, f"rule of {self.name}")
        self.layout: Layout = state_layout(self.state)
        if self.players is None and "players" not in self.schema.rules:
            raise BadInput(f"{self.name} doesn't say how many play. Give players=N, or a rule named players.")
        self.module: str = sys._getframe(2).f_globals.get("__name__", "")  # where its own agents are found
        self.source = self.name  # what a command line calls it: a file's path replaces this
        self.options: tuple[str, ...] = ()  # what a command line must add to get this very game
        self.flow_rules: Flow | None = None
        self.hooks: dict[str, Callable[..., Any]] = {}
        self.gift_names: tuple[str, ...] = ()
        self.gifts_on_request: tuple[str, ...] = ()
        lender = self.borrows
        self.decisions: list[Decision] = list(lender.decisions) if lender else []
        self.actions: list[ActionKind] = list(lender.actions) if lender else []
        self.lucks: list[Handle] = list(lender.lucks) if lender else []
        self.events: list[EventKind] = list(lender.events) if lender else []
        self.measures: list[Measure] = list(lender.measures) if lender else []
        self.groupings: list[Grouping] = list(lender.groupings) if lender else []
        self.declared_sides: Grouping | None = lender.declared_sides if lender else None
        self.endings: list[str] = list(lender.endings if lender else STANDARD_ENDINGS)

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    def _check_arguments(self) -> None:
        check_fields(
            self,
            name=TEXT,
            rules=_class_of(Rules, State),
            state=_class_of(State, Rules),
            players=optional(either(whole(1, limits.MAX_SEATS), FUNCTION)),
            title=optional(TEXT),
            about=optional(TEXT),
            score=TEXT,
            length=TEXT,
            utility=one_of("wins", "score"),
            version=instance("a whole number", Real, str),
            pool=LIST,
            sweep=mapping("{rule: values}"),
            sweep_games=whole(1, limits.MAX_NUMBER),
            headline=optional(TEXT),
            adapt=instance("a balance.Adapt", Adapt),
            plausible=mapping("{rule: values}"),
            cards=mapping("{card's name: the rule that counts it}", TEXT),
            max_steps=whole(1, limits.MAX_NUMBER),
            borrows=optional(instance("a balance.Game", Game)),
        )
        self.sweep_games, self.max_steps = int(self.sweep_games), int(self.max_steps)

    def _check(self, what: str, name: str, taken: Sequence[str], count: int, limit: int, counted: str) -> None:
        """`count` is how many the game would have, of what is `counted`, with this one."""
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise BadInput(f"The {what} {name!r} needs a name in lower case, with underscores.")
        if name in taken:
            raise BadInput(f"{self.name} already has something named {name!r}. Rename this {what}.")
        if count > limit:
            raise BadInput(f"{self.name} has no room for the {what} {name!r}: the limit is {limit:,} {counted}.")

    @takes(name=TEXT, labels=LABELS, sealed=TRUTH)
    def decision(self, name: str, labels: Labels = None, *, sealed: bool = False) -> Decision:
        """Declare a point at which one seat chooses. Declaring a borrowed one again gives it this game's own functions.

        name: in lower case, with underscores. An agent's policy for it is the method of that name.
        labels: words for its plain numbers, as a list or a function of the number.
        sealed: whether other seats can't see the choice until all have chosen.

        Returns the decision, to pass to `prompt`. Give it two functions, with its `options` and `play` decorators.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> THROW = game.decision("throw", ["rock", "paper", "scissors"], sealed=True)
        >>> game.action_text(THROW, 1)
        'paper'
        """
        borrowed = self.borrows.decisions if self.borrows else []
        number = next((int(d) for d in borrowed if d.name == name), len(self.decisions))
        others = [d.name for d in self.decisions if d != number]
        self._check("decision", name, [*others, "observe", "decide"], number + 1, limits.MAX_DECISIONS, "decisions")
        decision = Decision.numbered(number, name, labels=labels, sealed=sealed)
        self.decisions[number : number + 1] = [decision]
        return decision

    @overload
    def question(self, name: str, answer: type[A], /, *, sealed: bool = False) -> Question[A]: ...
    @overload
    def question(self, name: str, answer: type[A], other: type[B], /, *, sealed: bool = False) -> Question[A | B]: ...
    @overload
    def question(self, name: str, /, *answers: type, sealed: bool = False) -> Question[Any]: ...
    def question(self, name: str, /, *answers: type, sealed: bool = False) -> Question[Any]:
        """Declare a question for a `flow` to ask, and return it.

        name: in lower case, with underscores. An agent's policy for it is the method of that name.
        answers: the game's `Card`, `Seat`, `int`, `bool` or an `IntEnum`; and any number of `Move` classes.
        sealed: the other seats don't learn the answer.

        >>> import balance as bl
        >>> game = bl.Game("dare", bl.Rules, bl.State, players=2)
        >>> game.action_text(game.question("go_on", bool), 1)
        'yes'
        """
        from balance.engine.flow.parts import declare_move

        plain = [kind for kind in answers if not is_a(kind, Move)]
        if len(plain) > 1 or not answers:
            raise BadInput(f"The question {name} needs one type of answer, such as int. To mix several, use Moves.")
        for move in [kind for kind in answers if kind not in plain]:
            declare_move(self, move)
        number = self.decision(name, labels_of(plain[0], None) if plain else None, sealed=sealed)
        details = {"labels": number.labels, "sealed": sealed, "answers": answers}
        self.decisions[number] = question = Question[Any].numbered(number, name, **details)
        return question

    @overload
    def flow(self, function: F, /) -> F: ...
    @overload
    def flow(self, /, *, nesting: int = 16, narrate: bool = True, landing: Any = None) -> Callable[[F], F]: ...
    def flow(self, function: Any = None, /, *, nesting: int = 16, narrate: bool = True, landing: Any = None) -> Any:
        """Mark `function(s, r)` as the rules, written in order from set-up to `finish`. See docs/card-games.md.

        nesting: how many effects or recursive calls may be under way inside each other at a question.
        narrate: whether replays tell answers, dice and cards that move, as well as the game's own events.
        landing: for `Position.ask`, a function of (s, seat) that returns the function to land in, and {local: value}.

        Returns `function` or, given only options, a decorator.

        >>> import balance as bl
        >>> game = bl.Game("dare", bl.Rules, bl.State, players=2)
        >>> DARE = game.question("dare", bool)
        >>> @game.flow
        ... def play(s, r):
        ...     bl.finish(s, 0b01 if s.ask(0, DARE) else 0b10)
        >>> position = bl.Position(game)
        >>> position.play(True)
        >>> position.shares
        [1.0, 0.0]
        """
        from balance.engine.flow.program import Flow

        def mark(function: F) -> F:
            self.flow_rules = Flow(function, nesting, narrate, landing)
            return function

        return mark(function) if function else mark

    @property
    def program(self) -> "Program | None":
        """The translation of a game's `flow`, or None for a game written as steps."""
        return (self.flow_rules.program or self.flow_rules.build(self)) if self.flow_rules else None

    @property
    def card_list(self) -> "Cards[Any] | None":
        """The cards of a straight-line game that has some."""
        return self.program.parts.cards if self.program else None

    def refreshed(self) -> "Game":
        """The game, with its `flow` translated as its code now stands."""
        if self.flow_rules:
            self.flow_rules.build(self)
        return self

    @takes(name=TEXT, arguments=LABELS)
    def action(self, name: str, /, **arguments: Labels) -> int:
        """Declare a kind of action.

        name: in lower case, with underscores.
        arguments: up to three, each with words for its values: a list, a function of the number, or None.

        Returns the kind, to pass to `act`. One without arguments is itself an action.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> BUY = game.action("buy", card=["lamp", "rope"], count=None)
        >>> game.action_text(0, bl.act(BUY, 1, 3))
        'buy:rope:3'
        """
        if len(arguments) > 3:
            raise BadInput(f"The action {name!r} has {len(arguments)} arguments, and the limit is 3.")
        taken = [action.name for action in self.actions]
        self._check("action", name, taken, len(taken) + 1, limits.MAX_ACTION_KINDS, "kinds of action")
        number = len(self.actions) + 1 << moves.KIND_SHIFT
        self.actions.append(ActionKind.numbered(number, name, arguments=arguments))
        return self.actions[-1]

    @takes(name=TEXT)
    def luck(self, name: str) -> int:
        """Declare a source of luck, such as the deck or the dice, with a `name` in lower case.

        Returns the source, to pass to `randint`, `draw` or `shuffle`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> DICE = game.luck("dice")
        """
        taken = [*(luck.name for luck in self.lucks), "agents", "seating"]
        self._check("source of luck", name, taken, len(self.lucks) + 1, limits.MAX_LUCK, "sources of luck")
        self.lucks.append(Handle.numbered(len(self.lucks), name))
        return self.lucks[-1]

    @takes(sentence=TEXT, labels=LABELS)
    def event(self, sentence: str, **labels: Labels) -> int:
        """Declare an event.

        sentence: what tells it, with any of {actor}, {target} and {a} to {d} in it.
        labels: words for any of those values, as a list or a function of the number.

        Returns the event, to pass to `emit`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> BUYS = game.event("{actor} buys a {a} for {b} coins", a=["lamp", "rope"])
        """
        used = {name for _, name, _, _ in string.Formatter().parse(sentence) if name is not None}
        for name in (used | labels.keys()) - {"actor", "target", "a", "b", "c", "d"}:
            raise BadInput(f"The event {sentence!r} has no value {name!r}. Use actor, target, or a to d.")
        self.events.append(EventKind.numbered(len(self.events), sentence, labels=labels))
        return self.events[-1]

    @property
    def figure_names(self) -> list[str]:
        """The names of the game's own measures and groupings."""
        return [part.name for part in (*self.measures, *self.groupings)]

    @takes(name=TEXT, meaning=optional(TEXT), kind=one_of("count", "mean", "share"))
    def measure(self, name: str, meaning: str = "", kind: Literal["count", "mean", "share"] = "count") -> int:
        """Declare a figure for every study to report.

        name: in lower case, with underscores.
        meaning: what it is, for reports.
        kind: "count" for a total per game, "mean" for the mean of what is tallied, or "share" for the share that is 1.

        Returns the measure, to pass to `tally`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> HITS = game.measure("hits", "share of attacks that land", "share")
        """
        self._check(
            "measure", name, [*RESERVED, *self.figure_names], len(self.measures) + 1, limits.MAX_MEASURES, "measures"
        )
        self.measures.append(Measure.numbered(len(self.measures), name, meaning=meaning, kind=kind))
        return self.measures[-1]

    @takes(name=TEXT, labels=LIST, meaning=optional(TEXT))
    def grouping(self, name: str, labels: Sequence[str], meaning: str = "") -> int:
        """Declare a way to group seats, so that win rates are reported for each group.

        name: in lower case, with underscores.
        labels: the groups' names.
        meaning: what sorts seats into them, for reports.

        Returns the grouping, to pass to `mark`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> OPENING = game.grouping("opening", ["attack", "build"], "a player's first move")
        """
        labels = tuple(labels)
        count = self.label_count + len(labels)
        self._check(
            "grouping", name, [*RESERVED, *self.figure_names], count, limits.MAX_LABELS, "labels over all groupings"
        )
        number = len(labels) << 16 | self.label_count
        self.groupings.append(Grouping.numbered(number, name, labels=labels, meaning=meaning))
        return self.groupings[-1]

    def sides(self, *names: str) -> int:
        """Declare the sides whose players win or lose together.

        Without this, sides are recognised from how games end, which works only if each seat keeps its side.

        names: one name for a co-operative game. With several, `mark` each seat with its side once a game.

        Returns the grouping to pass to `mark`.

        >>> import balance as bl
        >>> game = bl.Game("hunt", bl.Rules, bl.State, players=4)
        >>> SIDE = game.sides("hunter", "prey")  # in set-up: bl.mark(s, SIDE, seat, 0 if seat == hunter else 1)
        """
        if not names or len(set(names)) < len(names) or not all(isinstance(name, str) and name for name in names):
            raise BadInput('Give each side a name of its own, as in game.sides("hunter", "prey").')
        self.grouping("side", names, "the players who win or lose together")
        self.declared_sides = self.groupings[-1]
        return self.declared_sides

    @takes(name=TEXT)
    def ending(self, name: str) -> int:
        """Declare a way for the game to end, with a `name` in lower case. Studies report how often it does.

        Returns the ending, to pass to `finish`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> KNOCKOUT = game.ending("knockout")
        """
        stock = len(STANDARD_ENDINGS)
        self._check("ending", name, self.endings, len(self.endings) + 1 - stock, limits.MAX_ENDINGS - stock, "endings")
        self.endings.append(name)
        return len(self.endings) - 1

    def _hook(self, name: str, function: F) -> F:
        check(name, "function", function, FUNCTION)
        self.hooks[name] = function
        return function

    def prepare(self, function: F) -> F:
        """`function(r)`, in ordinary Python, raises BadInput if rules clash, and fills `derived` fields.

        Returns `function`, as each of these decorators does.

        >>> import balance as bl
        >>> class Rules(bl.Rules):
        ...     players, hand = bl.number(4, 2, 8), bl.number(5, 1, 13)
        >>> game = bl.Game("cards", Rules, bl.State)
        >>> @game.prepare
        ... def prepare(r):
        ...     if r.players * r.hand > 52:
        ...         raise bl.BadInput("There aren't enough cards for those hands.")
        """
        return self._hook("prepare", function)

    def setup(self, function: F) -> F:
        """`function(s, r)` lays out the game and, unless there is a `begin`, plays to the first `prompt`.

        Returns `function`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> TURN = game.decision("turn")
        >>> @game.setup
        ... def setup(s, r):
        ...     s.round = 1
        ...     bl.prompt(s, 0, TURN)
        """
        return self._hook("setup", function)

    def begin(self, function: F) -> F:
        """`function(s, r)` plays to the first `prompt`, after set-up and any gifts.

        Returns `function`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> TURN = game.decision("turn")
        >>> @game.begin
        ... def begin(s, r):
        ...     bl.prompt(s, 0, TURN)
        """
        return self._hook("begin", function)

    @takes(names=TEXT, on_request=LIST)
    def gifts(self, *names: str, on_request: Sequence[str] = ()) -> Callable[[F], F]:
        """Declare the extras that `balance value` measures, by their `names`.

        on_request: more gifts, after those, which it measures only when they are named.

        Returns a decorator for `function(s, r, seat, gift)`, which hands a seat the gift at that place among the
        names, between `setup` and `begin`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> @game.gifts("one_point", "five_points")
        ... def give(s, r, seat, gift):
        ...     s.score[seat] += 5 if gift == 1 else 1
        """
        self.gift_names, self.gifts_on_request = (*names, *on_request), tuple(on_request)
        return lambda function: self._hook("gifts", function)

    def resample(self, function: F) -> F:
        """`function(s, r, seat)` turns a seat's view into a whole state that agrees with it, at random.

        Search needs it in a game with fields that aren't public. Returns `function`.

        >>> import balance as bl
        >>> class State(bl.State):
        ...     die = bl.private(2)
        >>> game = bl.Game("bluff", bl.Rules, State, players=2)
        >>> DICE = game.luck("dice")
        >>> @game.resample
        ... def guess(s, r, seat):
        ...     s.die[1 - seat] = 1 + bl.randint(s, DICE, 6)
        """
        return self._hook("resample", function)

    def standing(self, function: F) -> F:
        """`function(s, r, seat)` is a whole number for how well a seat is doing. Without it, the score is.

        Returns `function`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> @game.standing
        ... def fewest_points(s, r, seat):
        ...     return -s.score[seat]
        """
        return self._hook("standing", function)

    def invariant(self, function: F) -> F:
        """`function(s, r)`, in ordinary Python, asserts what holds at every decision. `verify` calls it.

        Returns `function`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> @game.invariant
        ... def nobody_is_in_debt(s, r):
        ...     assert s.score.min() >= 0
        """
        return self._hook("invariant", function)

    def describe(self, function: F) -> F:
        """`function(s, r)`, in ordinary Python, returns the position as text. A replay shows it each round.

        Returns `function`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> @game.describe
        ... def scores(s, r):
        ...     return f"Round {s.round}: {s.score[0]} to {s.score[1]}."
        """
        return self._hook("describe", function)

    def describe_view(self, function: F) -> F:
        """`function(view, r, seat)`, in ordinary Python, returns the text that `balance play` shows a person.

        It is given only that seat's view, so it can't give a secret away. Returns `function`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> @game.describe_view
        ... def scores(view, r, seat):
        ...     return f"You have {view.score[seat]}, against {view.score[1 - seat]}."
        """
        return self._hook("describe_view", function)

    def picture(self, function: F) -> F:
        """`function(s, r, axes)`, in ordinary Python, draws the position on matplotlib axes.

        Returns `function`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> @game.picture
        ... def bars(s, r, axes):
        ...     axes.bar(range(s.players), s.score[: s.players])
        """
        return self._hook("picture", function)

    @property
    def label_count(self) -> int:
        """How many labels the groupings have in all."""
        return sum(len(grouping.labels) for grouping in self.groupings)

    @cached_property
    def view_tables(self) -> tuple[Array, Array]:
        """What compiled code makes each seat's view with."""
        return view_tables(self.layout)

    def action_text(self, decision: int, action: int) -> str:
        """Returns `action` in the game's own words. A plain number is worded by the labels of `decision`.

        >>> import balance as bl
        >>> game = bl.Game("duel", bl.Rules, bl.State, players=2)
        >>> TURN = game.decision("turn", ["roll", "hold"])
        >>> game.action_text(TURN, 1)
        'hold'
        """
        place = (action >> moves.KIND_SHIFT) - 1
        if not 0 <= place < len(self.actions):
            return worded(self.decisions[decision].labels, action)
        kind = self.actions[place]
        words = [worded(labels, moves.arg(action, i)) for i, labels in enumerate(kind.arguments.values())]
        return ":".join([kind.name, *words])
