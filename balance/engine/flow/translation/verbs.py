"""Translating the state's own methods: questions with their options, dice, knock-outs and narration."""

import ast
from dataclasses import replace
from itertools import combinations
from types import FunctionType
from typing import Any

import numpy as np

from balance.engine import moves
from balance.engine.flow.questions import every_answer, move_answers, plain_answer
from balance.engine.flow.translation import calls, expressions, loops, texts
from balance.engine.flow.translation.steps import Ask, Step, names_in, reads, stops_in
from balance.engine.flow.translation.values import (
    NONE_VALUE,
    NUMBER,
    WHOLE,
    Kind,
    Sort,
    Value,
    join_all,
    kind_of_type,
    number,
    optional,
)
from balance.engine.flow.translation.writer import Writer
from balance.engine.flow.verbs import Verbs
from balance.engine.handles import Decision
from balance.engine.kernel import asking, zones
from balance.engine.tracking import emit
from balance.errors import Broken, unknown

SLOTS = ("a", "b", "c", "d", "actor", "target")  # the values that an event holds
MOST_UNROLLED = 8  # constants in a loop of options that is written out


def verb(w: Writer, name: str, node: ast.Call) -> Value:
    known = [method for method in vars(Verbs) if method[0] != "_"]
    if name not in known:
        raise w.refuse(str(unknown("method of the state:", name, known)))
    if w.routine.is_agents:
        raise w.refuse(f"An agent can't call {name}(), which is for the rules.")
    if name in ("ask", "may", "ask_all"):
        w.changes += 1
        return _ask_all(w, node) if name == "ask_all" else _ask(w, node, name == "may")
    if name == "say":
        return _say(w, node)
    given = [expressions.plain(w, part) for part in [*node.args, *(keyword.value for keyword in node.keywords)]]
    if len(given) != 1 and (name != "roll" or given):
        raise w.refuse(f"{name}() takes one argument.")
    if name == "announce":
        return w.temporary(given[0], announced=True)
    w.changes += 1
    if name == "roll":
        text = w.calling(asking.roll, "_s", w.parts.luck("dice"), given[0] if given else 6, w.parts.rolled())
        return w.temporary(Value(text, NUMBER))
    w.write(w.calling(asking.set_out, "_s", given[0], int(name == "knock_out"), w.parts.knocked_out()))
    return NONE_VALUE


def _question(w: Writer, node: ast.expr) -> Decision:
    question = expressions.value(w, node).kind.fixed
    if not isinstance(question, Decision) or question.name not in [d.name for d in w.parts.game.decisions]:
        raise w.refuse(f"`{ast.unparse(node)}` must be one of this game's questions, from game.question(...).")
    return question


def _answer_kind(question: Decision) -> Kind:
    declared = [kind for kind in (plain_answer(question), *move_answers(question)) if kind is not None]
    return replace(join_all([kind_of_type(kind) for kind in declared]), moves=frozenset(move_answers(question)))


def _ask(w: Writer, node: ast.Call, may_pass: bool) -> Value:
    if len(node.args) < 2:
        raise w.refuse("Write s.ask(seat, QUESTION, options).")
    seat_node, question_node, *options = node.args
    question, start = _question(w, question_node), len(w.steps)
    seat = expressions.plain(w, seat_node)
    context = _context(w, node)
    listing = _listing(w, question, seat, options, may_pass)
    if len(w.steps) == start:
        listing = _prelude(w, listing, {seat.text, *context.values()}) + listing
    answer = _put(w, question, seat, context, listing, is_forced=not may_pass and _is_one_option(options))
    if (event := w.parts.answered(question)) != asking.SILENT:
        w.write(w.calling(asking.tell_answer, "_s", event, answer, int(question.sealed)))
    if not may_pass:
        return answer
    text = f"({zones.NONE} if {answer.text} == {w.parts.passing()} else {answer.text})"
    return Value(text, optional(answer.kind))


def _is_one_option(options: list[ast.expr]) -> bool:
    match options:
        case [ast.List([only])]:
            return not isinstance(only, ast.Starred)
    return False


def _ask_all(w: Writer, node: ast.Call) -> Value:
    if not 1 <= len(node.args) <= 2:
        raise w.refuse("Write s.ask_all(QUESTION, lambda seat: options).")
    question, seat = _question(w, node.args[0]), Value("_s.seat", NUMBER)
    w.parts.game.decisions[question].sealed = True
    context = {name: w.frozen(Value(text, NUMBER)).text for name, text in _context(w, node).items()}
    with w.within(w.inner_scope()):
        options = [_options_of(w, part, seat) for part in node.args[1:]]
        listing = _listing(w, question, seat, options, may_pass=False)
    following = w.temporary(Value(w.calling(asking.next_in, "_s", 0, 0), NUMBER))
    w.write("_s._sealing = 1")
    with w.loop():
        w.break_if(f"{following.text} < 0")
        answer = _put(w, question, following, context, listing, sealed=True)
        w.write(f"{following.text} = {w.calling(asking.seal, '_s', answer)}", announced=True)
    w.write("_s._sealing = 0")
    event, seats = w.parts.answered(question), range(w.parts.seats)
    text = f"({''.join(w.calling(asking.unseal, '_s', seat, event) + ', ' for seat in seats)})"
    return w.temporary(Value(text, Kind(Sort.ANSWERS, items=(optional(answer.kind),) * len(seats))))


def _options_of(w: Writer, node: ast.expr, seat: Value) -> ast.expr:
    """One seat's options in an ask_all, which is given a function of the seat, or the same options for all."""
    if isinstance(node, ast.Lambda | ast.Name | ast.Attribute):
        given = expressions.value(w, node)
        if isinstance(given.fixed, tuple | FunctionType):
            return ast.Call(calls.standing_for(w, given), [calls.standing_for(w, seat)], [])
    return node


def _context(w: Writer, node: ast.Call) -> dict[str, str]:
    given = expressions.values(w, [keyword.value for keyword in node.keywords])
    for keyword, part in zip(node.keywords, given, strict=True):
        if part.sort not in WHOLE - {Sort.ZONE} | {Sort.OTHER}:
            raise w.refuse(f"{keyword.arg} is kept in the agents' view, so it must be a whole number or a card.")
        if reason := w.parts.add_context(str(keyword.arg), part.kind):
            raise w.refuse(reason)
    return {str(keyword.arg): part.text for keyword, part in zip(node.keywords, given, strict=True)}


def _put(
    w: Writer, question: Decision, seat: Value, context: dict[str, str], listing: list[Step], **traits: bool
) -> Value:
    if context:
        fields, texts = ", ".join(f"_s.{name}" for name in context), ", ".join(context.values())
        w.write(f"{fields} = {texts}", told="what is shown with this question")
    w.write(w.calling(asking.turn_to, "_s", seat, int(question)), told="who is asked here")
    answer = w.fresh(_answer_kind(question))
    w.steps.append(Ask(answer.text, w.line, question, seat.text, listing, **traits))
    for name in context:
        w.write(f"_s.{name} = 0")
    return answer


def _prelude(w: Writer, listing: list[Step], shown: set[str]) -> list[Step]:
    """Take the assignments just before a question that its options use. They are worked out with each listing."""
    taken: list[Step] = []
    steps, operands = w.just_before()
    while steps and steps[-1] in w.preludes:
        length, name = w.preludes[steps[-1]]
        used_outside = any(name in names_in(text).read for text in shown | operands)
        if name not in reads(taken + listing) or used_outside or _reads_its_own(steps[-length:] + taken, w):
            break
        taken = steps[-length:] + taken
        del steps[-length:]
    return taken


def _reads_its_own(steps: list[Step], w: Writer) -> bool:
    """Whether running these assignments twice would differ from once, as with `n = n + 1`."""
    for place, step in enumerate(steps):
        if step in w.preludes and w.preludes[step][1] in reads(steps[: place + 1]):
            return True
    return False


def _listing(w: Writer, question: Decision, seat: Value, options: list[ast.expr], may_pass: bool) -> list[Step]:
    changes, w.asked = w.changes, seat if seat.text != "_s.seat" else None
    with w.inside([]) as steps:
        if may_pass:
            w.write(w.calling(asking.offer, "_s", w.parts.passing()))
        if not options:
            answers = every_answer(question)
            if answers is None:
                raise w.refuse(f"Give the options of {question.name}: a zone, a list, a range or a comprehension.")
            options = [ast.Tuple([ast.Constant(int(answer)) for answer in answers], ast.Load())]
        families: list[object] = []
        for part in options:
            _offer(w, part, families)
    w.asked = None
    if w.changes > changes or stops_in(steps):
        raise w.refuse("Working out these options changes the game, or draws or asks. Do that on a line before.")
    return steps


def _offer(w: Writer, node: ast.expr, families: list[object]) -> None:
    """List some options. `families` describes those listed so far, so that repeats are looked for only if possible."""
    with calls.opened(w, node) as source:
        match source:
            case ast.IfExp(test, ast.List([only]), ast.List([])) if _is_safe(only):
                when = expressions.truth(w, test)
                _offer_one(w, expressions.plain(w, only), True, families, when)
            case ast.IfExp(test, one, other):
                before, count = list(families), len(families)
                with w.when(expressions.truth(w, test)) as branch:
                    _offer(w, one, families)
                with w.inside(branch.otherwise):
                    _offer(w, other, before)
                families += before[count:]
            case ast.BinOp(left, ast.Add(), right):
                _offer(w, left, families)
                _offer(w, right, families)
            case ast.List(elements) | ast.Tuple(elements):
                for element in elements:
                    if isinstance(element, ast.Starred):
                        _offer(w, element.value, families)
                    else:
                        _offer_one(w, expressions.plain(w, element), True, families)
            case ast.ListComp(element, generators) | ast.GeneratorExp(element, generators):
                with w.within(w.inner_scope()):
                    _offer_each(w, element, generators, families)
            case ast.SetComp() | ast.Set():
                raise w.refuse("A set has no order. Give the options as a list: repeats in it count once.")
            case _:
                with loops.looping(w, source, once=True) as option:
                    _offer_one(w, option, _never_repeats(w, source), families)


def _is_safe(node: ast.expr) -> bool:
    """Whether an option can be worked out even when it isn't offered: a number, a name, or a module's constant."""
    return isinstance(node, ast.Constant | ast.Name) or (isinstance(node, ast.Attribute) and node.attr.isupper())


def _offer_each(w: Writer, element: ast.expr, generators: list[ast.comprehension], families: list[object]) -> None:
    """The last test of a comprehension is passed to `offer` where that is safe, which saves a branch."""
    *outer, last = generators
    if outer and not last.ifs and isinstance(element, ast.Name) and element.id == getattr(last.target, "id", ""):
        _offer_joined(w, outer, last.iter, families)
        return
    parts = element.args if isinstance(element, ast.Call) and _makes_an_action(w, element) else [element]
    simple = all(isinstance(part, ast.Name | ast.Attribute | ast.Constant) for part in parts)
    used = {part.id for part in parts if isinstance(part, ast.Name)}
    varying = [g.target.id if isinstance(g.target, ast.Name) else "" for g in generators]
    distinct = simple and used >= set(varying) and all(_never_repeats(w, g.iter) for g in generators)
    test = None
    if used >= set(varying) and all(map(_is_safe, parts)) and len(last.ifs) <= 1 and not w.listing_for:
        constants = _few_constants(w, last.iter, varying)
        if constants and all(_never_repeats(w, g.iter) for g in outer):
            _offer_unrolled(w, element, generators, constants, families)
            return
    if distinct and last.ifs and all(isinstance(part, ast.Name) for part in parts[-len(varying) :]):
        generators, test = [*outer, ast.comprehension(last.target, last.iter, last.ifs[:-1], 0)], last.ifs[-1]
    highest = "" if distinct or families or w.listing_for else w.temporary(number(-1)).text

    def body() -> None:
        when = expressions.truth(w, test) if test else ""
        _offer_one(w, expressions.plain(w, element), distinct, families, when, highest)

    loops.nested(w, generators, body, "", once=True)


def _offer_joined(w: Writer, outer: list[Any], inner: ast.expr, families: list[object]) -> None:
    """List `[option for ... in outer for option in inner]`, with no list made of each `inner`."""
    names = [getattr(part.target, "id", "") if _never_repeats(w, part.iter) else "" for part in outer]
    around = w.listing_for

    def body() -> None:
        if len(outer) > 1 or around or not _offer_row(w, outer[0], inner, families):
            w.listing_for = around + [name and w.scope.bound[name].text for name in names]
            each_time: list[object] = []
            with w.inside([]):
                _offer(w, inner, each_time)
            if any(_may_meet(one, other) for one, other in combinations(each_time, 2)):
                w.listing_for.append("")
            _offer(w, inner, families)
            w.listing_for = around

    loops.nested(w, outer, body, "", once=True)


def _offer_row(w: Writer, loop: ast.comprehension, node: ast.expr, families: list[object]) -> bool:
    """Copy `TABLE[row, :count]` whole, if `loop` counts the rows of a constant table whose actions are all new."""
    match loop, node:
        case (
            ast.comprehension(ast.Name(counter), ast.Call(args=[_]) as rows),
            ast.Subscript(
                ast.Name() as name, ast.Tuple([ast.Name(row) as place, ast.Slice(None, ast.expr() as count, None)])
            ),
        ) if row == counter and loops.builtin(w, rows) is range:
            table = expressions.value(w, name)
            actions = w.namespace.get(table.text)
        case _:
            return False
    if not isinstance(actions, np.ndarray) or actions.dtype != np.int64 or actions.ndim != 2:
        return False
    kinds = [("action", moves.kind(action)) for action in actions.ravel().tolist() if action >= 0]
    are_new = not any(_may_meet(kind, other) for kind in set(kinds) for other in families)
    if not (are_new and len(kinds) == len(np.unique(actions)) == actions.size):
        return False
    families += set(kinds)
    w.write(w.calling(asking.offer_row, "_s", table, *expressions.values(w, [place, count])))
    return True


def _few_constants(w: Writer, node: ast.expr, varying: list[str]) -> list[Value]:
    """The numbers in a short, constant tuple, or none if this is anything else."""
    elements = node.elts if isinstance(node, ast.Tuple) else [node]
    names = [getattr(part, "attr", None) or getattr(part, "id", "") for part in elements]
    if not all(name.isupper() and name not in varying for name in names):
        return []
    found = expressions.values(w, elements)
    if not isinstance(node, ast.Tuple):
        constant = w.namespace.get(found[0].text) if found[0].sort is Sort.TUPLE else None
        found = [expressions.of_constant(w, part) for part in constant or ()]
    are_numbers = all(part.is_literal and part.text != NONE_VALUE.text for part in found)
    return found if are_numbers and len(found) <= MOST_UNROLLED else []


def _offer_unrolled(
    w: Writer, element: ast.expr, generators: list[Any], constants: list[Value], families: list[object]
) -> None:
    """Write the last loop out for each of its constants, so that each kind of action is known not to repeat."""
    *outer, last = generators

    def body() -> None:
        for constant in constants:
            with w.within(w.inner_scope()):
                w.scope.bound[last.target.id] = constant
                when = expressions.truth(w, last.ifs[0]) if last.ifs else ""
                _offer_one(w, expressions.plain(w, element), True, families, when)

    if outer:
        loops.nested(w, outer, body, "", once=True)
    else:
        body()


def _action_parts(w: Writer, option: Value) -> list[str]:
    """The texts of an action's kind and its three arguments, if it is made here."""
    match ast.parse(option.text, mode="eval").body:
        case ast.Call(ast.Name(name), [kind, *parts], []) if w.namespace.get(name) is moves.act and len(parts) <= 3:
            return [ast.unparse(kind), *map(ast.unparse, parts), *["0"] * (3 - len(parts))]
    return []


def _makes_an_action(w: Writer, node: ast.Call) -> bool:
    if isinstance(node.func, ast.Attribute) and not isinstance(node.func.value, ast.Name):
        return False
    if isinstance(node.func, ast.Attribute) and node.func.attr != "act":
        return False
    function = expressions.value(w, node.func).fixed
    return not node.keywords and (function is moves.act or function in w.parts.moves)


def _never_repeats(w: Writer, node: ast.expr) -> bool:
    """Whether a source is a range, some seats, a zone or the list of cards."""
    if isinstance(node, ast.Call):
        return bool(loops.seat_verb(w, node)) or loops.builtin(w, node) is range
    base = node.value if isinstance(node, ast.Subscript) else node
    if not isinstance(base.value if isinstance(base, ast.Attribute) else base, ast.Name):
        return False
    try:
        source = expressions.value(w, base)
    except Broken:  # it is named by an earlier part of the comprehension
        return False
    return source.sort in (Sort.ZONE, Sort.ZONES) or (source.sort is Sort.FIXED and base is node)


def _offer_one(
    w: Writer, option: Value, distinct: bool, families: list[object], when: str = "", highest: str = ""
) -> None:
    """`highest` is a variable that holds the highest option so far, if one is kept."""
    if option.sort is Sort.WORD or option.text.startswith(("'", '"')):
        raise w.refuse("An option can't be text. Offer cards, as CARDS[...], or the members of an IntEnum.")
    if option.sort not in WHOLE - {Sort.ZONE, Sort.NONE} | {Sort.OTHER}:
        raise w.refuse("An option is a card, a move or a whole number. To allow a pass, ask with s.may().")
    family: Any = "plain"
    if option.is_literal:
        family = int(ast.literal_eval(option.text))
    elif option.text.startswith(("act(", "_act(")) and option.text.split("(")[1].split(",")[0].isdecimal():
        family = ("action", int(option.text.split("(")[1].split(",")[0]))
    clash = any(_may_meet(family, other) for other in families)
    families.append(family)
    if highest:
        w.write(f"{highest} = {w.calling(asking.offer_rising, '_s', f'int({option.text})', highest)}")
        return
    if w.listing_for and not set(w.listing_for) <= {option.text, *_action_parts(w, option)}:
        distinct = False
    function = asking.offer if distinct and not clash else asking.offer_once
    if when and (parts := _action_parts(w, option)):
        if function is asking.offer:
            w.write(w.calling(asking.offer_action, "_s", *parts, when))
        else:
            with w.when(when):
                w.write(w.calling(function, "_s", option))
        return
    w.write(w.calling(function, "_s", f"int({option.text})" if option.sort is Sort.TRUTH else option, when or True))


def _may_meet(one: Any, other: Any) -> bool:
    """Each is a number, ("action", kind) for actions of one kind, or "plain" for anything."""
    if "plain" in (one, other) or (isinstance(one, int) and isinstance(other, int)):
        return "plain" in (one, other) or one == other
    return len({moves.kind(part) if isinstance(part, int) else part[1] for part in (one, other)}) == 1


def _say(w: Writer, node: ast.Call) -> Value:
    given = [*node.args, *(keyword.value for keyword in node.keywords)]
    if given and isinstance(choice := given[0], ast.IfExp):
        with w.when(expressions.truth(w, choice.test)) as branch:
            _say(w, ast.Call(node.func, [choice.body, *given[1:]], []))
        with w.inside(branch.otherwise):
            return _say(w, ast.Call(node.func, [choice.orelse, *given[1:]], []))
    if not 1 <= len(given) <= 2 or not isinstance(given[0], ast.JoinedStr | ast.Constant):
        raise w.refuse('Write the sentence in the call, as in s.say(f"Seat {seat} wins {gold} gold").')
    sentence, labels = "", {}
    shown: dict[str, str] = {}
    for part in getattr(given[0], "values", given[:1]):
        told = expressions.value(w, getattr(part, "value", part) if isinstance(part, ast.FormattedValue) else part)
        if isinstance(told.fixed, str):
            sentence += told.fixed.replace("{", "{{").replace("}", "}}")
            continue
        if len(shown) == len(SLOTS) or told.sort not in WHOLE - {Sort.ZONE} | {Sort.OTHER} or part.format_spec:
            raise w.refuse("A sentence holds up to six whole numbers, cards and texts, with no format, list or zone.")
        if told.sort is Sort.WORD:
            texts.words_of(w, told)
        slot = SLOTS[len(shown)]
        sentence, shown[slot], labels[slot] = f"{sentence}{{{slot}}}", told.text, w.parts.words(told.kind)
    if given[1:]:
        shown["to"] = f"1 << {expressions.plain(w, given[1]).text}"
    text = w.calling(emit, "_s", w.parts.event(sentence, labels), *(f"{slot}={text}" for slot, text in shown.items()))
    w.changes += 1
    w.write(text, told="" if given[1:] else "this sentence, which every seat hears,")
    return NONE_VALUE
