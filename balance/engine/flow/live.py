"""Running rules as they were written: plain Python, on a state whose questions wait for their answers."""

import queue
import sys
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from balance.engine.flow.cards import IN_PLAY
from balance.engine.flow.entries import UNFINISHED
from balance.engine.flow.questions import every_answer, typed, typed_answer
from balance.engine.handles import Decision
from balance.engine.kernel import asking
from balance.engine.kernel.entries import START
from balance.engine.kernel.zones import NONE
from balance.engine.limits import EVERYONE
from balance.engine.tracking import emit

if TYPE_CHECKING:
    from balance.engine.flow.program import Program


CALLS = 30_000  # how many a moment lasts


class Over(BaseException):
    """Leaves the rules, from however deep, when the game has ended or is dropped."""


class _Enough(BaseException):
    pass


@contextmanager
def for_a_moment() -> Iterator[None]:
    """Cut some plain Python short after a fixed amount of work, even if it would never end."""
    left, before = CALLS, sys.gettrace()

    def count(frame: Any, event: str, argument: Any) -> Any:
        nonlocal left
        left -= 1
        if left < 0:
            raise _Enough
        return None if frame.f_globals.get("__name__", "").startswith("balance.engine") else count

    sys.settrace(count)
    try:
        yield
    except _Enough:
        pass
    finally:
        sys.settrace(before)


def state_class(base: type, fields: Iterable[str], types: Mapping[str, Any], zones: Iterable[str]) -> type:
    """The author's State, with each field standing for that of a record."""

    def field(name: str) -> property:
        def read(s: Any) -> Any:
            value = getattr(s._play.record, name)
            return typed(types[name], value) if name in types and type(value) is int else value

        def write(s: Any, value: Any) -> None:
            if isinstance(value, float) or value is None:
                raise TypeError(f"{name} holds a whole number, and was given {value}")
            setattr(s._play.record, name, value if getattr(value, "ndim", 0) else int(value))
            if name == "ending" and value and s._play.wait:
                raise Over

        return property(read, write)

    members = {name: field(name) for name in fields}
    members |= {name: property(lambda s, name=name: s._play.zones[name]) for name in zones}  # type: ignore[misc]
    return type(base.__name__, (base,), members)


class Seats(list[int]):
    """The seats that were in when it was made. A loop that starts at once looks at each seat as it is reached."""

    def __init__(self, record: Any, origin: int, skip: int) -> None:
        self._record, self._origin, self._skip, self._out = record, int(origin), skip, record._out
        super().__init__(self._reached())

    def _reached(self) -> Iterator[int]:
        steps = self._skip - 1
        while (steps := asking.next_in(self._record, self._origin, steps + 1)) >= 0:
            yield asking.seat_at(self._record, self._origin, steps)

    def __iter__(self) -> Iterator[int]:
        is_fresh = self._record._out == self._out and self == list(self._reached())
        return self._reached() if is_fresh else super().__iter__()


class Play:
    """One game's records, and `state`, the `s` that the author's functions are given.

    `wait` returns the answer to a question that no agent gives on the spot. Without it, nothing can be asked.
    """

    def __init__(self, program: "Program", record: Any, rules: Any, wait: Callable[[], int] | None = None) -> None:
        self.program, self.parts, self.record, self.rules, self.wait = program, program.parts, record, rules, wait
        zone_map = self.parts.zone_map
        self.zones = {name: zone_map.bound(name, record, rules) for name in zone_map.declared} if zone_map else {}
        self.state: Any = program.state_class()
        self.state._play = self

    @contextmanager
    def in_play(self) -> Iterator[Any]:
        """Within this, a card's columns are those of these rules."""
        token = IN_PLAY.set(None if self.parts.cards is None else (self.parts.cards, self.rules))
        try:
            yield self.state
        finally:
            IN_PLAY.reset(token)

    def _put(self, seat: int, question: Decision, options: Iterable[Any], context: Mapping[str, int]) -> int:
        record, listed = self.record, list(options)
        if self.wait is None:
            raise ValueError("only a game in play can ask. To stage a question, use Position.call")
        for name, value in context.items():
            setattr(record, name, NONE if value is None else int(value))
        asking.turn_to(record, int(seat), int(question))
        for option in dict.fromkeys(map(int, listed)):
            asking.offer(record, option)
        action = int(asking.decide(record))
        if action < 0:
            action = self.wait()
        for name in context:
            setattr(record, name, 0)
        return action

    def ask(
        self, seat: int, question: Decision, parts: Sequence[Iterable[Any]], context: Mapping[str, int], optional: bool
    ) -> Any:
        passes = [self.parts.passing()] if optional else []
        options = [option for part in parts or [every_answer(question) or []] for option in part]
        action = self._put(seat, question, passes + options, context)
        if (event := self.parts.answered(question)) != asking.SILENT:
            asking.tell_answer(self.record, event, action, question.sealed)
        return None if action in passes else typed_answer(question, action)

    def ask_all(self, question: Decision, options: Any, context: Mapping[str, int]) -> Sequence[Any]:
        record, seat = self.record, asking.next_in(self.record, 0, 0)
        if not callable(options):
            options = list(every_answer(question) or [] if options is None else options)
        record._sealing = 1
        while seat >= 0:
            listed = options(seat) if callable(options) else options
            seat = asking.seal(record, self._put(seat, question, listed, context))
        record._sealing = 0
        answers = [asking.unseal(record, seat, self.parts.answered(question)) for seat in range(record.players)]
        return tuple(None if answer == NONE else typed_answer(question, answer) for answer in answers)

    def turns(self, first: int) -> Iterator[int]:
        seat = -1
        while (seat := asking.next_turn(self.record, seat, int(first))) >= 0:
            yield seat

    def seats_from(self, seat: int, skip: int) -> Seats:
        return Seats(self.record, seat, skip)

    def knock_out(self, seat: int) -> None:
        asking.set_out(self.record, int(seat), 1, self.parts.knocked_out())

    def bring_back(self, seat: int) -> None:
        asking.set_out(self.record, int(seat), 0, asking.SILENT)

    def roll(self, sides: int) -> int:
        return int(asking.roll(self.record, self.parts.luck("dice"), int(sides), self.parts.rolled()))

    def say(self, sentence: str, to: int | None) -> None:
        if self.record._listening:
            event, number = self.program.sentence(sentence)
            emit(self.record, event, a=number, to=EVERYONE if to is None else 1 << to)


class _Paused:
    """A game that is played a step at a time. Its rules run in a thread, which waits at each question."""

    def __init__(self) -> None:
        self.answers: queue.SimpleQueue[int | None] = queue.SimpleQueue()
        self._stops: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def wait(self) -> int:
        self._stops.put(None)
        if (answer := self.answers.get()) is None:
            raise Over
        return answer

    def run(self, game: Callable[[], None]) -> None:
        try:
            game()
            self._stops.put(None)
        except BaseException as error:
            self._stops.put(error)

    def until_stopped(self) -> None:
        if error := self._stops.get():
            raise error


def _dropped() -> int:
    raise Over


def _whole_game(play: Play) -> None:
    with play.in_play() as s:
        try:
            play.program.run_as_written(s, play.record, play.rules)
        except Over:
            return
    raise ValueError(UNFINISHED)


class WrittenStep:
    """A game's step that runs the author's own functions, for one table."""

    def __init__(self, program: "Program") -> None:
        self._program, self._paused = program, _Paused()
        self._drop = weakref.finalize(self, self._paused.answers.put, None)

    def __call__(self, s: Any, r: Any, action: int, spare: int = 0) -> int:
        s._spare = 0
        if s._host != 0:
            _whole_game(Play(self._program, s, r, _dropped))
        else:
            if action == START:
                self._start(s, r)
            else:
                self._paused.answers.put(action)
            self._paused.until_stopped()
        s._count *= not s.ending
        return 0

    def _start(self, s: Any, r: Any) -> None:
        self._drop()
        self._paused = paused = _Paused()
        self._drop = weakref.finalize(self, paused.answers.put, None)
        play = Play(self._program, s, r, paused.wait)
        threading.Thread(target=paused.run, args=(lambda: _whole_game(play),), daemon=True).start()
