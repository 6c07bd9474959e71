"""The functions that the runner calls, built round a game's translated rules."""

from typing import Any

from balance.engine.flow.units import STEP, Function, Units
from balance.engine.kernel import moving, redealing
from balance.engine.kernel.asking import NO_ANSWER
from balance.engine.kernel.entries import RELIST, START
from balance.engine.luck import randint

UNFINISHED = "the rules came to their end without finishing the game. Call finish() or finish_by_score()"


def nothing(s: Any, r: Any, a: int = 0, b: int = 0) -> None:
    pass


def set_up_entry(open_zones: Function, setup: Function, give: Function, begin: Function) -> Function:
    def set_up(s: Any, r: Any) -> None:
        open_zones(s, r)
        setup(s, r)
        for seat in range(s.players):
            if s._gift[seat]:
                give(s, r, seat, s._gift[seat] - 1)
        begin(s, r)

    return set_up


def step_entry(set_up: Function, rules: Function) -> Function:
    """As the kernel's `step_entry`. Listing again is going back to the question with no answer."""

    def step(s: Any, r: Any, action: int, spare: int = 0) -> int:
        s._spare, s._paused, s._count = spare, 0, 0
        s._answer = max(action, NO_ANSWER)
        if action == START:
            set_up(s, r)
        elif action < RELIST:
            raise ValueError("an action can't be negative")
        if s.ending == 0:
            rules(s, r)
        if s.ending:
            s._count = 0
        elif not s._paused:
            raise ValueError(UNFINISHED)
        return 0

    return step


def gift_entry(units: Units, first_zone: int) -> Function:
    """A gift is a card from outside the game, which goes to the seat's part of some zones."""
    unit, add = units.caller(3), units.operation(moving.add)

    def give(s: Any, r: Any, seat: int, card: int) -> None:
        unit(s, r, add, first_zone + seat, card, 1)

    return give


def sealed_entry(units: Units, luck: int) -> Function:
    """Each sealed answer that the seat can't see is drawn from that player's options, in the imagined game."""
    unit = units.caller(2)

    def guess_sealed(s: Any, r: Any, seat: int) -> None:
        asked = s.seat
        for other in range(asked if s._sealing else 0):
            if other != seat and not s._out >> other & 1:
                s.seat = other
                unit(s, r, STEP, RELIST, 0)
                s._sealed[other] = s._legal[randint(s, luck, s._count)]
        s.seat = asked

    return guess_sealed


def resample_entry(has_zones: bool, own: Function, guess_sealed: Function) -> Function:
    redeal: Function = redealing.redeal if has_zones else nothing

    def resample(s: Any, r: Any, seat: int) -> None:
        redeal(s, r, seat)
        own(s, r, seat)
        guess_sealed(s, r, seat)

    return resample


def policy_entry(translated: Function) -> Function:
    def policy(me: Any, view: Any, rules: Any, legal: Any) -> Any:
        return translated(view, rules, me, legal)

    return policy
