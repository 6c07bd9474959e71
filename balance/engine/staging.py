"""Positions set up by hand, for testing a rule or a bot. They run as plain Python, with nothing to compile."""

import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from balance.engine import luck, moves
from balance.engine.game import Game
from balance.engine.job import Job, Player
from balance.engine.kernel import runner
from balance.engine.kernel.choosing import choose
from balance.engine.kernel.entries import RELIST, START
from balance.engine.limits import WHOLE
from balance.engine.linking import Linker
from balance.engine.loading import load_game
from balance.engine.narration import step_sentences
from balance.engine.ruleset import RuleSet
from balance.engine.specs import AgentReader, AgentSpec
from balance.engine.state import fill_view
from balance.engine.table import Table
from balance.errors import BadInput


class Position:
    """A game played up to its first decision. Edit `state` freely, then `play` on.

    `agents` sit in the order given, and are asked only by `choice`. `script` is as for the method.
    """

    def __init__(
        self,
        game: str | Path | Game,
        rules: Mapping[str, Any] | None = None,
        *,
        agents: AgentSpec | Sequence[AgentSpec] = "random",
        seed: int = 0,
        script: Mapping[int, Sequence[int]] | None = None,
        gifts: Mapping[int, str] | None = None,
    ) -> None:
        self.game = load_game(game)
        ruleset, bots = RuleSet(self.game, rules), AgentReader(self.game).bots(agents)
        bots = bots * ruleset.players if len(bots) == 1 else bots
        lineup = [Player(bot, gift=(gifts or {}).get(seat)) for seat, bot in enumerate(bots)]
        self._table = Table(Job(ruleset, lineup, seed, "fixed", jit=False), Linker(), narrated=True)
        self.state: Any = self._table.state.record
        self.rules: Any = self._table.rules.record
        self.story: list[str] = []
        self._scripts = luck.SCRIPTS[id(self.state)] = {}
        weakref.finalize(self, luck.SCRIPTS.pop, id(self.state), None)
        for source, outcomes in (script or {}).items():
            self.script(source, *outcomes)
        runner.lay_out(self._table.control.record, self.state, 0, 0)
        self._take(START)

    def _take(self, action: int) -> None:
        runner.take(self._table.control.record, self.state, action)
        self.story += step_sentences(self.game, self._table.state)

    def script(self, source: int, *outcomes: int) -> None:
        """Fix the next outcomes of a source of luck: a number for `randint`, a kind of card for `draw`."""
        self._scripts.setdefault(int(source), []).extend(map(int, outcomes))

    def ask(self, seat: int, decision: int) -> None:
        """Jump to a decision."""
        moves.prompt(self.state, seat, decision)

    @property
    def seat(self) -> int:
        return int(self.state.seat)

    @property
    def decision(self) -> str | None:
        """The name of the decision in hand, or None once the game is over."""
        return None if self.state.ending else self.game.decisions[self.state.decision].name

    @property
    def legal(self) -> list[int]:
        self._table.control["step"](self.state, self.rules, RELIST)
        return [int(action) for action in self.state._legal[: self.state._count]]

    def play(self, *actions: int) -> None:
        """Take actions in turn. Every decision needs one, even with a single legal choice."""
        for action in actions:
            if action not in self.legal:
                said = [self.game.action_text(self.state.decision, a) for a in (action, *self.legal)]
                raise BadInput(f"{said[0]} is illegal at seat {self.seat}'s {self.decision}. Legal: {said[1:]}.")
            self._take(int(action))

    def choice(self) -> int:
        """What the agent in the seat to move would do."""
        if not self.legal:
            raise BadInput("The game is over, so there is nothing to choose.")
        return int(choose(self._table.control.record, self.state))

    def view(self, seat: int) -> Any:
        view = self.game.layout.twin()
        fill_view(view, self.state, seat)
        return view

    @property
    def shares(self) -> list[float]:
        """Each seat's share of the win."""
        return [int(share) / WHOLE for share in self.state.share[: self.state.players]]

    @property
    def ending(self) -> str | None:
        return self.game.endings[self.state.ending] if self.state.ending else None

    def tallied(self, measure: int) -> int:
        """A measure's total so far."""
        return int(self.state._tallies[measure, 0])

    def marks(self, grouping: int, seat: int) -> dict[str, float]:
        """How often a seat has been marked with each label."""
        found = next(known for known in self.game.groupings if known == grouping)
        weights = self.state._marks[seat, found.first :]
        return {label: int(weights[i]) / WHOLE for i, label in enumerate(found.labels) if weights[i]}
