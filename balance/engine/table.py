"""Setting up a job for one worker: its records, and the handles that tie them to the code."""

import hashlib
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import replace
from functools import cached_property, lru_cache, reduce
from itertools import accumulate, chain
from operator import or_
from typing import Any

import numpy as np

from balance.engine import limits
from balance.engine.agent import Layer
from balance.engine.causes import Cause, cause_of
from balance.engine.faults import PastLimit
from balance.engine.flow.live import WrittenStep, for_a_moment
from balance.engine.game import Game
from balance.engine.job import Job, Player
from balance.engine.kernel import runner
from balance.engine.kernel.choosing import ILLEGAL
from balance.engine.kernel.seating import ODDS
from balance.engine.kernel.table import AGENTS_STREAM, GAME_CODE, SEATING_STREAM, TABLE
from balance.engine.learning.agent import Pupil
from balance.engine.learning.network import Desk
from balance.engine.linking import DEALS, LinkedAgent, Linker, sizes_of
from balance.engine.luck import subkey
from balance.engine.native.calling import caller
from balance.engine.records import Block
from balance.engine.ruleset import RuleSet
from balance.engine.search.agent import Networked, Search
from balance.engine.search.room import Room, link_search
from balance.engine.state import Array
from balance.engine.totals import Columns
from balance.errors import BadInput, Broken

STRIDE = 64  # decisions that a game's step may take by itself, between two heartbeats
REHEARSALS = 20  # the most deals that are tried before compiling


def link_job(job: Job, linker: Linker, cores: int = 1) -> None:
    """Compile all that a job's whole games need, so that no worker has to."""
    with ExitStack() as helpers:

        def before_compiling() -> None:
            from balance.engine.native.ahead import compiling_ahead

            needed = linker.plan(lambda planner: _link(job, planner))
            helpers.enter_context(compiling_ahead(needed, cores))
            if not all(entry.is_ready for entry in linker.plan(lambda planner: _link_rules(job, planner))):
                _play_as_written(job, linker, range(REHEARSALS), for_a_moment)  # a mistake shows before the wait

        linker.before_compiling = before_compiling
        try:
            _link(job, linker)
        finally:
            linker.before_compiling = None


def _link_rules(job: Job, linker: Linker) -> Any:
    """Returns the handle of the `play_deals` for a job.

    It is compiled apart for the game's usual number of seats, and for play that is all at random.
    """
    game, jit, fixed = job.game, job.jit, dict[str, int]()
    if _searches(job):
        linker.step(game, jit)
        play = linker.handle(runner.play_deals, DEALS, "the runner", jit)
    else:
        if job.rules.players == _usual_seats(game):
            fixed |= dict.fromkeys(("seats", "players"), job.rules.players)
        if not any(player.bot.active_layers or player.restrictions for player in job.players):
            fixed |= dict.fromkeys(("_has_bots", "_listening", "observed", "restriction_count"), 0) | {"stride": STRIDE}
        play = linker.whole_games(game, jit, **{"_has_bots": 1} | fixed)
    if game.program and jit:
        linker.units(game)
    return play


def _link(job: Job, linker: Linker) -> None:
    _link_rules(job, linker)
    linker.standing(job.game, job.jit)
    if _runs_through(job):
        linker.host(job.game, job.jit)
    for cls in dict.fromkeys(layer.cls for player in job.players for layer in player.bot.active_layers):
        linker.agent(job.game, cls, job.jit)
    link_search(job, linker)


@lru_cache(maxsize=64)
def _usual_seats(game: Game) -> int:
    with suppress(BadInput):
        return RuleSet(game).players
    return 0


def _searches(job: Job) -> bool:
    return any(issubclass(layer.cls, Search) for player in job.players for layer in player.bot.active_layers)


def _runs_through(job: Job) -> bool:
    """Whether straight-line rules need never stop. Search copies the game, so for that they must."""
    return job.game.program is not None and not _searches(job)


def _play_as_written(job: Job, linker: Linker, deals: range, within: Any = nullcontext) -> None:
    """Raises Broken, with the author's line, if straight-line rules fail in these deals."""
    layers = [layer for player in job.players for layer in player.bot.active_layers]
    if _runs_through(job) and not any(layer.cls is Pupil for layer in layers):
        table, columns = Table(replace(job, jit=False), linker), Columns(job)
        with within():
            table.play(deals, columns.zeros(), np.zeros((0, columns.row_width), np.int64))


def _division_by_zero(*_: object) -> None:
    """Compiled code raises this. The twin's NumPy numbers would only warn, and carry on with 0."""
    raise ZeroDivisionError("division by zero")


class Table:
    """One thread's copy of everything that playing a job writes to. A `staged` game may be edited between steps."""

    def __init__(
        self, job: Job, linker: Linker, narrated: bool = False, staged: bool = False, desk: Desk | None = None
    ) -> None:
        self.job, self._linker, self._desk, self._narrated = job, linker, desk, narrated
        game, jit = job.game, job.jit
        self.control = Block(TABLE, jit)
        self.state, self.view = Block(game.layout, jit), Block(game.layout, jit)
        self.rules, self._true_rules = job.rules.block(jit), job.rules.block(jit)
        self._keep: list[Any] = []  # memory that the control block points to
        self._layers: list[tuple[Player, Layer]] = []
        needs = link_search(job, linker)
        self._room = Room(job, needs) if needs else None
        masks, shown = game.view_tables
        self.control.update(sizes_of(game)).update(
            {
                "step": linker.step(game, jit) if _searches(job) or not jit else 0,
                "standing": linker.standing(game, jit),
                "state": self.state.handle,
                "sight": self.view.handle,
                "rules": self.rules.handle,
                "masks": masks.ctypes.data,
                "shown": shown.ctypes.data,
                "seats": job.rules.players,
                "max_steps": game.max_steps,
                "rotations": job.rotations,
                "shuffled": int(job.shuffled),
                "agents": len(job.agent_names),
                "asking": GAME_CODE,
            }
        )
        self._host = linker.host(game, jit) if _runs_through(job) else 0
        self.state["_table"] = self.control.handle
        if game.program and jit:
            self.rules["_units"] = self._true_rules["_units"] = linker.units(game).ctypes.data
        elif game.program and self._host and not staged:
            self.control["step"] = WrittenStep(game.program)
        self._key_streams()
        self._fill_places()
        self._fill_players()
        self.run_through(False)
        if jit and not self.control["observed"] and not self.control["restriction_count"]:
            self.control["stride"] = STRIDE
        self.view["_is_view"] = 1
        self.state["_utility_is_score"] = int(game.utility == "score")

    def _key_streams(self) -> None:
        """Key each stream by its name, so that declaring another source of luck leaves the rest alone."""
        slots = [*range(len(self.job.game.lucks)), AGENTS_STREAM, SEATING_STREAM]
        for slot, name in zip(slots, self.job.streams, strict=True):
            named = int.from_bytes(hashlib.sha256(name.encode()).digest()[:7], "little")
            key = subkey(subkey(subkey(0, self.job.seed), named), self.job.reseed.get(name, 0))
            self.control["stream_key"][slot] = key

    def _fill_places(self) -> None:
        control, member = self.control, 0
        numbers = {player: number for number, player in enumerate(self.job.players)}
        control["places"] = len(self.job.places)
        for place, mix in enumerate(self.job.places):
            end = member + len(mix.players)
            if end > len(control["member"]) or min(mix.weights) < 0 or not sum(mix.weights) > 0:
                raise BadInput("A line-up's mixes need weights of 0 or more, and at most 1,024 members in all.")
            running = np.cumsum(mix.weights)
            control["member"][member:end] = [numbers[player] for player in mix.players]
            control["member_odds"][member:end] = np.round(running / running[-1] * ODDS)
            control["first_member"][place + 1] = member = end
        control["drawn"] = int(self.job.shuffled or member > len(self.job.places))
        if not control["drawn"]:  # then every deal has the same seats
            control["player"] = control["member"][: limits.MAX_SEATS]

    def _fill_players(self) -> None:
        control, players, gifts = self.control, self.job.players, self.job.game.gift_names
        stacks = [player.bot.active_layers for player in players]
        self._layers = [(player, layer) for player, stack in zip(players, stacks, strict=True) for layer in stack]
        known = {layer: self._prepare(layer) for layer in dict.fromkeys(layer for _, layer in self._layers)}
        prepared = [[known[layer] for layer in stack] for stack in stacks]
        layers = list(chain.from_iterable(prepared))
        agents = {name: number for number, name in enumerate(self.job.agent_names)}
        restrictions = [rule.row(number) for number, player in enumerate(players) for rule in player.restrictions]
        if len(restrictions) > limits.MAX_RESTRICTIONS:
            raise BadInput(f"A line-up can have {limits.MAX_RESTRICTIONS} restrictions in all.")
        columns: dict[str, list[Any]] = {
            "first_layer": [0, *accumulate(map(len, stacks[:-1]))],
            "depth": [len(stack) for stack in stacks],
            "agent": [agents[player.name] for player in players],
            "gift": [gifts.index(player.gift) + 1 if player.gift else 0 for player in players],
            "attended": [reduce(or_, (linked.attended for linked, _ in stack), 0) for stack in prepared],
            "restrictions": restrictions,
            "template": [template.handle for _, template in layers],
            "template_words": [template.layout.words for _, template in layers],
            "policy": [linked.policy for linked, _ in layers],
            "looks": [linked.looks for linked, _ in layers],
            "observe": [linked.observe for linked, _ in layers],
        }
        for name, values in columns.items():
            control.start_with(name, values)
        control["restriction_count"], self.state["_has_bots"] = len(restrictions), int(bool(layers or restrictions))
        control["observed"] = int(any(columns["observe"]))
        if self.job.jit:
            seats, depth = self.job.rules.players, max(columns["depth"])
            room = np.zeros((seats * depth, max(columns["template_words"], default=0) + 8), np.int64)
            self._keep.append(room)
            addresses = room.ctypes.data + room.strides[0] * np.arange(len(room))
            control["me"][:seats, :depth] = addresses.reshape(seats, depth)

    def _prepare(self, layer: Layer) -> tuple[LinkedAgent, Block]:
        """A layer's code, and the record that it starts each game with."""
        linked = self._linker.agent(self.job.game, layer.cls, self.job.jit)
        template = linked.schema.block(linked.schema.defaults() | dict(layer.changes), self.job.jit)
        template["_table"] = self.control.handle
        if self._room and issubclass(layer.cls, Search):
            template["_room"] = self._room.record.handle
        if issubclass(layer.cls, Networked):
            assert layer.network is not None, "a job goes through Tutor.schooled before it is played"
            self._desk = self._desk or Desk()
            template.update(self._desk.fields_for(layer.network, self.job, self._linker))
        self._keep.append(template)
        return linked, template

    def play(self, deals: range, totals: Array, rows: Array) -> None:
        """Add some deals to `totals`, and write their games to `rows` unless it is empty."""
        for name, array in (("totals", totals), ("rows", rows)):
            assert array.flags.c_contiguous
            self.control[name] = array.ctypes.data if self.job.jit else array
        self.control.update({"totals_width": totals.shape[1], "row_width": rows.shape[1] if len(rows) else 0})
        self.run_through(True)
        try:
            self.run(self._play_deals, deals.start, deals.stop)
        finally:
            self.run_through(False)

    @cached_property
    def _play_deals(self) -> Any:
        return caller(int(self.control["play"]), DEALS) if self.job.jit else self.control["play"]

    def run_through(self, on: bool) -> None:
        """Whether it is set for whole games, in which straight-line rules have their questions answered on the spot."""
        self.state["_host"] = self._host if on else 0
        self.state["_listening"] = int(self.control["observed"] or (self._narrated and not on))
        if on and self.control["play"] == 0:
            self.control["play"] = _link_rules(self.job, self._linker)

    def link_steps(self) -> Any:
        """Compile what it takes to play a decision at a time."""
        if self.control["step"] == 0:
            self.control["step"] = self._linker.step(self.job.game, self.job.jit)
        return self._linker.kernel(runner.play_step, (int, int), self.job.jit)

    def start(self, number: int) -> None:
        """Set up one game, to be played by `step`."""
        self.run(self.link_steps(), number)

    def step(self) -> None:
        self.run(self.link_steps(), -1)

    def run(self, function: Any, *arguments: Any) -> Any:
        """Call a kernel on this table. What goes wrong in it is raised as the user should read it."""
        try:
            with np.errstate(divide="call", call=_division_by_zero):
                result = function(self.control.handle, *arguments)
        except Exception as error:
            raise self.explained(error) from error
        if self._rules_changed():
            raise self.failure("or an agent changed the rules, which are only to be read, at or before this point")
        return result

    def explained(self, error: Exception) -> Exception:
        """An error from this table's game in hand, as the user should read it."""
        if self.job.jit and error.args != (ILLEGAL,):  # compiled code can't say on which line it broke
            deal = int(self.control["game"]) // self.job.rotations
            _play_as_written(self.job, self._linker, range(deal, deal + 1))
        failure = self.failure(*self.cause(error))
        return BadInput(str(failure)) if isinstance(error, PastLimit) else failure

    def _rules_changed(self) -> bool:
        if self.job.jit:
            return not np.array_equal(self.rules.memory, self._true_rules.memory)
        return any(np.any(self.rules[name] != self._true_rules[name]) for name in self.rules.layout.fields)

    def cause(self, error: Exception) -> Cause:
        """What an error from this table's game or agents means."""
        if error.args == (ILLEGAL,):
            game, decision = self.job.game, int(self.state["decision"])
            legal = [game.action_text(decision, int(a)) for a in self.state["_legal"][: self.state["_count"]]]
            listed = ", ".join(legal[:12]) + (", ..." if len(legal) > 12 else "")
            chosen = game.action_text(decision, int(self.control["action"]))
            return Cause(f"chose {chosen}, which is illegal (legal: {listed})")
        return cause_of(error, self._linker, [self.state, self.view, *([self._room.state] if self._room else [])])

    @property
    def seated(self) -> list[Player]:
        """Who holds each seat in the game in hand."""
        return [self.job.players[number] for number in self.control["player"][: self.job.rules.players]]

    def failure(self, deed: str, advice: str = "") -> Broken:
        """The error for whoever is at work, with the command that replays the game."""
        game, number, asking = self.job.game, int(self.control["game"]), int(self.control["asking"])
        culprit = f"The game {game.name}"
        if asking != GAME_CODE:
            player, layer = self._layers[asking]
            culprit = f"The agent {layer.name}" + (f" in {player.name}" if len(player.bot.layers) > 1 else "")
        decision = int(self.state["decision"])
        moment = "set-up"
        if self.control["steps"] and 0 <= decision < len(game.decisions):
            moment = f"seat {self.state['seat']}'s decision {game.decisions[decision].name}"
        command = self.job.replay_command(number, self.seated)
        story = f"{culprit} {deed}, in game {number}, at {moment}. {advice}".rstrip()
        return Broken(f"{story}\nReplay it: {command}")
