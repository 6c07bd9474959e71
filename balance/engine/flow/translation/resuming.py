"""Writing a function that can stop at a question and be entered again.

The function keeps its shape. `_at` is the site that it is on its way back to, or 0 once it is there, and every
statement before that site is passed over. So a question that is answered at once costs no saving or dispatch.
"""

import ast
from collections.abc import Iterator

from balance.engine.flow.translation.masks import MASK, masked
from balance.engine.flow.translation.steps import Ask, Call, If, Jump, Line, Loop, Step, Stop, names_in, stops_in
from balance.engine.flow.translation.unset import guard
from balance.engine.flow.translation.values import WHOLE, Kind, Sort, zero
from balance.engine.flow.translation.writer import Writer
from balance.engine.kernel import asking

LIST_ROOM = 32  # the frames' allowance for a saved list
Text = Iterator[tuple[str, int]]  # lines of code, each with the author's line


def _live(steps: list[Step], after: frozenset[str], exits: dict[str, frozenset[str]]) -> frozenset[str]:
    """The names whose values some steps may use. It also fills each stop's `saved`."""
    live = after
    for step in reversed(steps):
        match step:
            case Line():
                live = live - names_in(step.text).bound | names_in(step.text).read
            case Jump():
                live = exits.get(step.word, frozenset()) | names_in(step.value).read
            case If():
                live = _live(step.then, live, exits) | _live(step.otherwise, live, exits) | names_in(step.test).read
            case Loop():
                head = frozenset[str]()
                while head != (found := head | _live(step.body, head, {"break": live, "continue": head})):
                    head = found
                live = head
            case Ask():
                kept, live = live - {step.result}, _live(step.listing, live - {step.result}, {})
                step.saved = sorted(kept | live)
            case Call():
                step.saved = sorted(live - {step.result} | {step.needed})
                live = live - {step.result} | names_in(step.text).read
    return live


def find_saved(w: Writer) -> None:
    """Number the stops, and work out what each must keep. Refuses what a frame can't hold."""
    doubtful = _live(w.steps, frozenset(), {}) & w.routine.variables & w.kinds.keys() - {*w.routine.parameters}
    if doubtful and stops_in(w.steps):
        guard(w, doubtful)
        _live(w.steps, frozenset(), {})
    for site, stop in enumerate(stops_in(w.steps), 1):
        stop.site, stop.saved, w.line = site, [name for name in stop.saved if name in w.kinds], stop.at
        for names in w.routine.shared:
            if names <= set(stop.saved) and names & w.routine.altered:
                raise w.refuse(f"{' and '.join(sorted(names))} are one list, which can't outlast a question. Copy it.")
        for name in stop.saved:
            what, kind = "A value" if name.startswith("_") else f"`{name}`", w.kinds[name]
            if kind.sort is Sort.FRACTION:
                raise w.refuse(f"{what} may be a fraction, and only whole numbers outlast a question. Use // or int().")
            if words(kind) is None:
                raise w.refuse(
                    f"{what} is needed after this question, which only numbers, cards, zones, lists of those, and "
                    "tuples can be. Make it a tuple, work it out again afterwards, or put int() round it."
                )
            if kind.sort is Sort.LIST and name in w.routine.parameters and name in w.routine.altered:
                raise w.refuse(
                    f"A function that asks can't change the list `{name}` that it was given. Return a new one."
                )


def words(kind: Kind) -> int | None:
    """The room that a value takes in a frame, or None if it can't be saved."""
    if kind.sort in WHOLE or kind.sort is Sort.OTHER:
        return 1 if kind.sort in WHOLE else None
    if kind.sort in (Sort.LIST, Sort.SET):
        return LIST_ROOM if all(item.sort in WHOLE for item in kind.items) else None
    numbers = _numbers_in("", kind)
    return len(numbers) if all(part.sort in WHOLE for part in numbers.values()) else None


def _numbers_in(text: str, kind: Kind) -> dict[str, Kind]:
    """The code for each single value in a tuple, however deep its tuples are nested."""
    if kind.sort not in (Sort.TUPLE, Sort.ANSWERS):
        return {text: kind}
    parts = [_numbers_in(f"{text}[{place}]", item) for place, item in enumerate(kind.items)]
    return {code: part for numbers in parts for code, part in numbers.items()}


def _rebuilt(kind: Kind, pop: str) -> str:
    return pop if kind.sort in WHOLE else f"({''.join(f'{_rebuilt(item, pop)}, ' for item in kind.items)})"


def _push_list(s: object, items: list[int]) -> None:
    for place in range(len(items) - 1, -1, -1):
        asking.push(s, items[place])
    asking.push(s, len(items))


def _pop_list(s: object) -> list[int]:
    return [asking.pop(s) for _ in range(asking.pop(s))]


class _Printer:
    def __init__(self, w: Writer, returns: Kind) -> None:
        self.w = w
        self.nothing = zero(returns) or "0"  # what is returned when nobody will read it

    def block(self, steps: list[Step]) -> Text:
        last = max((place for place, step in enumerate(steps) if stops_in([step])), default=-1)
        skipped: list[Step] = []
        for place, step in enumerate(steps):
            stops = stops_in([step]) if place <= last else []
            if place < last and not stops:
                skipped.append(step)
                continue
            if skipped:
                yield from self._under("if _at == 0:", skipped[0].at, self.block(skipped))
                skipped = []
            if place < last:
                yield from self._under(f"if _at <= {stops[-1].site}:", step.at, self._step(step))
            else:
                yield from self._step(step)

    def _under(self, head: str, at: int, body: Text) -> Text:
        yield head, at
        yield from [(f" {text}", line) for text, line in body] or [(" pass", at)]

    def _step(self, step: Step) -> Text:
        match step:
            case Line():
                yield step.text, step.at
            case Jump(word="end"):
                yield f"return {self.nothing}", step.at
            case Jump():
                yield f"{step.word} {step.value}", step.at
            case If(test="True", otherwise=[]):
                yield from self.block(step.then)
            case If():
                yield from self._under(f"if {self._test(step)}:", step.at, self.block(step.then))
                if step.otherwise:
                    yield from self._under("else:", step.at, self.block(step.otherwise))
            case Loop():
                yield from self._under("while True:", step.at, self.block(step.body))
            case Ask():
                yield f"{step.result} = {asking.NO_ANSWER}", step.at
                yield from self._under("if _at:", step.at, self._restore(step, f"{step.result} = _s._answer"))
                yield from self._under(f"if {step.result} < 0:", step.at, self._list(step))
            case Call():
                yield from self._under("if _at:", step.at, self._restore(step))
                yield f"{step.result} = {step.text}", step.at
                yield from self._under(f"if {self.w.calling(asking.halted, '_s')}:", step.at, self._save(step))

    def _test(self, step: If) -> str:
        then, otherwise = stops_in(step.then), stops_in(step.otherwise)
        if then and otherwise:
            return f"(_at == 0 and {step.test}) or 0 < _at <= {then[-1].site}"
        return f"_at or {step.test}" if then else f"_at == 0 and {step.test}" if otherwise else step.test

    def _list(self, step: Ask) -> Text:
        bits = masked(self.w, step.listing, step.at)
        deciding = Line(f"{step.result} = {self.w.calling(asking.decide, '_s')}", step.at)
        # The count is 0 already, but saying so lets LLVM drop the checks on a short list.
        steps: list[Step] = [Line("_s._count = 0", step.at), *step.listing, deciding]
        if bits:
            picking = Line(f"{step.result} = {self.w.calling(asking.decide_among, '_s', bits.table, MASK)}", step.at)
            steps = [*bits.steps, If(f"{MASK} >= 0", step.at, [picking], steps) if bits.can_outgrow else picking]
        yield from self.block(steps)
        yield from self._under(f"if {step.result} < 0:", step.at, self._save(step))

    def _save(self, stop: Stop) -> Text:
        for name in stop.saved:
            kind = self.w.kinds[name]
            if kind.sort in (Sort.LIST, Sort.SET):
                yield self.w.calling(_push_list, "_s", name), stop.at
                continue
            parts = _numbers_in(name, kind)
            yield from ((self.w.calling(asking.push, "_s", part), stop.at) for part in reversed(parts))
        yield self.w.calling(asking.push, "_s", stop.site), stop.at
        yield f"return {self.nothing}", stop.at

    def _restore(self, stop: Stop, *more: str) -> Text:
        for name in reversed(stop.saved):
            kind, pop = self.w.kinds[name], self.w.calling(asking.pop, "_s")
            pop = self.w.calling(_pop_list, "_s") if kind.sort in (Sort.LIST, Sort.SET) else _rebuilt(kind, pop)
            yield f"{name} = {pop}", stop.at
        yield from ((text, stop.at) for text in ("_at = 0", *more))


def written(w: Writer, returns: Kind) -> ast.Module:
    """The function's syntax, with each statement on the author's line."""
    routine, printer = w.routine, _Printer(w, returns)
    first = routine.function.__code__.co_firstlineno
    body = list(printer.block(w.steps))
    if stops := stops_in(w.steps):
        # On the way back to a stop, some locals are mentioned before they are set.
        unset = {name for stop in stops for name in (*stop.saved, *names_in(getattr(stop, "text", "")).read)}
        starts = [f"{name} = {zero(w.kinds[name])}" for name in sorted(unset & w.kinds.keys() - {*routine.parameters})]
        body = [(text, first) for text in (f"_at = {w.calling(asking.pop, '_s')}", *starts)] + body
    head = f"def {routine.name}({', '.join(['_s', '_r', *routine.parameters])}):"
    lines = list(printer._under(head, first, iter(body)))
    module = ast.parse("\n".join(text for text, _ in lines))
    for node in ast.walk(module):
        if hasattr(node, "lineno"):
            line = lines[node.lineno - 1][1]
            vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return module
