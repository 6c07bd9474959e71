"""The functions that the runner calls by handle, built round a game's or an agent's own."""

from collections.abc import Callable, Sequence
from typing import Any

from balance.engine.dual import as_action, read_only_head, scratch
from balance.engine.game import Game
from balance.engine.kernel.choosing import SHARED_COIN, any_place
from balance.engine.kernel.memory import load_event
from balance.engine.tracking import EVENT
from balance.errors import BadInput

START, RELIST = -1, -2  # in place of an action: set the game up, or only list the legal actions again

Function = Callable[..., Any]


def _no_step(s: Any, r: Any) -> None:
    pass


def _no_gift(s: Any, r: Any, seat: int, gift: int) -> None:
    pass


def _play_by_decision(functions: Sequence[Function], first: int = 0) -> Function:
    """A function that calls the one for `s.decision`. Compiled code can't index a list of functions."""
    if len(functions) == 1:
        return functions[0]
    half = len(functions) // 2
    middle = first + half
    low, high = _play_by_decision(functions[:half], first), _play_by_decision(functions[half:], middle)

    def play(s: Any, r: Any, action: int) -> None:
        if s.decision < middle:
            low(s, r, action)
        else:
            high(s, r, action)

    return play


def _options_by_decision(functions: Sequence[Function], first: int = 0) -> Function:
    if len(functions) == 1:
        return functions[0]
    half = len(functions) // 2
    middle = first + half
    low, high = _options_by_decision(functions[:half], first), _options_by_decision(functions[half:], middle)

    def options(s: Any, r: Any) -> None:
        if s.decision < middle:
            low(s, r)
        else:
            high(s, r)

    return options


def step_entry(game: Game) -> Function:
    """`step(s, r, action, spare)` plays an action, and lists the legal ones of the next decision.

    For a search's rollout, it goes on through `spare` more decisions at random.
    """
    if game.program:
        return game.program.step
    if "setup" not in game.hooks or not game.decisions:
        raise BadInput(f"{game.name} needs a function marked @game.setup, and at least one decision.")
    for decision in game.decisions:
        if decision.list_options is None or decision.play_action is None:
            raise BadInput(f"The decision {decision.name} needs two functions, marked .options and .play.")
    setup = game.hooks["setup"]
    begin: Function = game.hooks.get("begin", _no_step)
    give: Function = game.hooks.get("gifts", _no_gift)
    play = _play_by_decision([d.play_action for d in game.decisions if d.play_action])
    options = _options_by_decision([d.list_options for d in game.decisions if d.list_options])
    decisions = len(game.decisions)

    def advance(s: Any, r: Any, action: int) -> None:
        if action >= 0:
            play(s, r, action)
        elif action == START:
            setup(s, r)
            for seat in range(s.players):
                if s._gift[seat]:
                    give(s, r, seat, s._gift[seat] - 1)
            begin(s, r)
        elif action != RELIST:
            raise ValueError("an action can't be negative")
        s._count = 0
        if s.ending == 0:
            if not (0 <= s.seat < s.players and 0 <= s.decision < decisions):
                raise ValueError("prompt() was given a seat or a decision that isn't in the game")
            options(s, r)
            if s._count == 0:
                raise ValueError("a decision has no legal action")

    def step(s: Any, r: Any, action: int, spare: int = 0) -> int:
        while True:
            advance(s, r, action)
            if spare <= 0 or s.ending:
                return 0
            action, spare = s._legal[any_place(s, SHARED_COIN)], spare - 1

    return step


def standing_entry(standing: Function) -> Function:
    def standings(s: Any, r: Any) -> int:
        for seat in range(s.players):
            s._standing[seat] = standing(s, r, seat)
        return 0

    return standings


def resample_entry(resample: Function) -> Function:
    def guess(s: Any, r: Any, seat: int) -> int:
        resample(s, r, seat)
        return 0

    return guess


def policy_entry(policy: Function) -> Function:
    def decide(me: Any, view: Any, rules: Any, s: Any) -> int:
        return as_action(policy(me, view, rules, read_only_head(s._legal, s._count)))

    return decide


def observer_entry(observe: Function) -> Function:
    def told(me: Any, s: Any, seat: int) -> int:
        event = scratch(EVENT)
        for index in range(s._told):
            if s._events[index, 7] >> seat & 1:
                load_event(event, s, index)
                observe(me, event)
        return 0

    return told
