"""Listing a question's options as the bits of one number, where all that it could offer can be worked out beforehand.

Each option that the code could offer has a bit, in order, and a constant table says which action that is. A choice at
random is then a count and a pick, with nothing stored. A range whose ends depend on the game is given some bits to
spare. If it outgrows them the mask is negative, and the options are listed one by one after all.
"""

import ast
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from balance.engine import moves
from balance.engine.flow.translation.steps import If, Jump, Line, Loop, Step, names_in, walk
from balance.engine.flow.translation.writer import Writer
from balance.engine.kernel import asking

BITS, FEWEST_SPARE = 62, 3
MASK = "_mask"
OFFERS = (asking.offer, asking.offer_once, asking.offer_rising, asking.offer_action, asking.offer_row)


class Masked(NamedTuple):
    """`steps` set MASK. `table` is the name of the actions, by bit."""

    steps: list[Step]
    table: str
    can_outgrow: bool


class _Unfit(Exception):
    pass


@dataclass
class _Offer:
    action: str
    when: str
    may_repeat: bool


@dataclass
class _Range:
    """A loop whose counter goes up by 1 until it reaches `stop`. `low` and `high` are its ends, if they are known."""

    counter: str
    stop: str
    low: int | None
    high: int | None

    def values(self, spare: int) -> range:
        low = self.low or 0
        return range(low, low + spare if self.high is None else max(self.high, low))

    @property
    def is_open(self) -> bool:
        return self.low is None or self.high is None


@lru_cache(maxsize=1024)
def _compiled(text: str) -> CodeType:
    return compile(text, "<option>", "eval")


class _Constants(dict[str, Any]):
    """The loops' counters, and whatever the listing works out from those and from the game's constants."""

    def __init__(self, w: Writer, listing: list[Step]) -> None:
        lines = [step.text for step in walk(listing) if isinstance(step, Line)]
        changes = Counter(name for text in lines for name in (*names_in(text).bound, *names_in(text).altered))
        self.first = {found[1]: found[2] for text in lines[::-1] if (found := re.fullmatch(r"(_t\d+) = (.*)", text))}
        self._once = {name for name, count in changes.items() if count == 1}
        self._outside = {
            name: thing for name, thing in w.namespace.items() if not callable(thing) or thing is moves.act
        }
        self._outside |= {"__builtins__": {"int": int, "len": len, "min": min, "max": max}, "_act_of": moves.act}

    def __missing__(self, name: str) -> Any:
        if name not in self._once or name not in self.first:
            raise KeyError(name)
        return eval(_compiled(self.first[name]), self._outside, self)

    def number(self, text: str) -> int | None:
        try:
            found = eval(_compiled(text), self._outside, self)
        except (NameError, ValueError, IndexError, ArithmeticError):
            return None
        return int(found) if isinstance(found, int | np.integer) else None


class _Listing:
    def __init__(self, w: Writer, listing: list[Step]) -> None:
        self.w, self.constants = w, _Constants(w, listing)
        self.offers = {step: found for step in walk(listing) if (found := self._offer(step))}
        loops = [step for step in walk(listing) if isinstance(step, Loop) and self.offers.keys() & walk(step.body)]
        self.ranges = {loop: self._range(loop) for loop in loops}
        self.spare = next((n for n in range(BITS, FEWEST_SPARE - 1, -1) if self.size(listing, n) <= BITS), 0)
        if not self.spare:
            raise _Unfit

    def _offer(self, step: Step) -> _Offer | None:
        if not isinstance(step, Line) or not any(self.w.namespace.get(n) in OFFERS for n in self._functions(step)):
            return None
        call: Any = ast.parse(step.text).body[0].value  # type: ignore[attr-defined]
        function, (_, *given) = self.w.namespace[call.func.id], map(ast.unparse, call.args)
        if function is asking.offer_row:
            raise _Unfit
        if function is asking.offer_action:
            return _Offer(f"_act_of({', '.join(given[:4])})", given[4], False)
        when = given[1] if given[1:] and function is not asking.offer_rising else "True"
        return _Offer(given[0], when, function is not asking.offer)

    @staticmethod
    def _functions(line: Line) -> list[str]:
        return [name for name in names_in(line.text).read if name.startswith("_offer")]

    def _range(self, loop: Loop) -> _Range:
        match loop.body:
            case [Line(text), If(test, _, [Jump("break")], []), *_]:
                found = re.fullmatch(r"(_t\d+) \+= 1;\1 >= (\w+|_[sr]\.\w+|len\(\w+\))", f"{text};{test}")
                if found and found[1] in self.constants.first:
                    counter, stop = found.groups()
                    high = self.w.parts.seats if stop == "_s.players" else self.constants.number(stop)
                    return _Range(counter, stop, self.constants.number(f"{self.constants.first[counter]} + 1"), high)
        raise _Unfit

    def size(self, steps: list[Step], spare: int) -> int:
        """The bits that some steps take."""
        bits = 0
        for step in steps:
            if isinstance(step, If):
                bits += self.size(step.then + step.otherwise, spare)
            elif isinstance(step, Loop) and step in self.ranges:
                bits += len(self.ranges[step].values(spare)) * self.size(step.body, spare)
            else:
                bits += step in self.offers
        return bits

    def actions(self, steps: list[Step]) -> list[int]:
        """What each bit stands for."""
        found: list[int] = []
        for step in steps:
            if isinstance(step, If):
                found += self.actions(step.then + step.otherwise)
            elif isinstance(step, Loop) and step in self.ranges:
                for value in self.ranges[step].values(self.spare):
                    self.constants[self.ranges[step].counter] = value
                    found += self.actions(step.body)
            elif step in self.offers:
                action = self.constants.number(self.offers[step].action)
                if action is None or action < 0:
                    raise _Unfit
                found.append(action)
        return found

    def rewritten(self, steps: list[Step], first: str) -> list[Step]:
        """The steps, with each offer setting its bit. `first` is code for the place of their first bit."""
        written, taken = list[Step](), 0
        for step in steps:
            bit = f"{first} + {taken}"
            if isinstance(step, If):
                later = f"{bit} + {self.size(step.then, self.spare)}"
                written.append(
                    If(step.test, step.at, self.rewritten(step.then, bit), self.rewritten(step.otherwise, later))
                )
            elif isinstance(step, Loop) and step in self.ranges:
                written.append(self._loop(step, bit))
            elif step in self.offers:
                written.append(Line(f"{MASK} |= int(bool({self.offers[step].when})) << {bit}", step.at))
            else:
                written.append(step)
            taken += self.size([step], self.spare)
        return written

    def _loop(self, loop: Loop, first: str) -> Step:
        counter, stop, values = self.ranges[loop].counter, self.ranges[loop].stop, self.ranges[loop].values(self.spare)
        bit = f"{first} + ({counter} - {values.start}) * {self.size(loop.body, self.spare)}"
        whole = replace(loop, body=self.rewritten(loop.body, bit))
        if not self.ranges[loop].is_open:
            return whole
        if len(loop.body) == 3 and loop.body[2] in self.offers and self.offers[loop.body[2]].when == "True":
            ends = f"{counter} + 1 - {values.start}", f"{stop} - {values.start}"
            return Line(f"{MASK} |= {self.w.calling(asking.run_of_bits, *ends, len(values), first)}", loop.at)
        fits = f"{counter} + 1 >= {values.start} and {stop} <= {values.stop}"
        return If(fits, loop.at, [whole], [Line(f"{MASK} = -1", loop.at)])


def masked(w: Writer, listing: list[Step], at: int) -> Masked | None:
    """A listing as a mask, or None if it can't be one or is the same every time."""
    try:
        found = _Listing(w, listing)
        actions, offers = found.actions(listing), found.offers
    except _Unfit:
        return None
    repeats = len(set(actions)) < len(actions) and any(offer.may_repeat for offer in offers.values())
    if repeats or not actions or all(step in offers and offers[step].when == "True" for step in listing):
        return None
    steps = [Line(f"{MASK} = 0", at), *found.rewritten(listing, "0")]
    table = w.name_for(np.array(actions), "_options")
    return Masked(steps, table, any(loop.is_open for loop in found.ranges.values()))
