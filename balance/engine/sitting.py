"""One game that is played a move at a time, by people or from a record, and games imagined from a seat's view of it."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

from balance.engine.dual import call, record_at
from balance.engine.game import Game
from balance.engine.job import Job
from balance.engine.kernel import runner
from balance.engine.kernel.choosing import choose
from balance.engine.kernel.entries import RELIST
from balance.engine.kernel.memory import look
from balance.engine.kernel.table import TABLE
from balance.engine.linking import Linker
from balance.engine.state import CORE, position_fields
from balance.engine.table import Table


def _choice(table: Any) -> int:
    t = record_at(table, TABLE)
    t.action = choose(t, record_at(t.state, CORE))
    return 0


def _play_on(table: Any, real: Any, resample: Any, action: int, deal: int) -> int:
    """Imagine a game that agrees with what the seat to move sees of `real`, take an action, and play to the end."""
    t = record_at(table, TABLE)
    s, seat = record_at(t.state, CORE), record_at(real, CORE).seat
    runner.lay_out(t, s, deal, 0)
    look(t, real, t.state, seat)
    if resample != 0:
        call(resample, (t.state, t.rules, seat))
    call(t.step, (t.state, t.rules, RELIST, 0))
    runner.take(t, s, action)
    while not (t.stop or s.ending):
        runner.take(t, s, choose(t, s))
    return 0


class Sitting(Table):
    """A narrated table at which each move is named from outside, whatever its seat's agent would do.

    It is staged, since a game can be imagined only from rules that keep their place in the state.
    """

    def __init__(self, job: Job, linker: Linker) -> None:
        super().__init__(job, linker, narrated=True, staged=True)
        self.link_steps()
        self._choice = linker.kernel(_choice, (int,), job.jit)

    @property
    def seat(self) -> int:
        return int(self.state["seat"])

    @property
    def legal(self) -> list[int]:
        return list(dict.fromkeys(map(int, self.state["_legal"][: self.state["_count"]])))

    def notation(self) -> dict[str, int]:
        """Each legal action, under words that outlast a change to its number, such as "0 buy silver"."""
        game, seen, named = self.job.game, Counter[str](), {}
        decision = game.decisions[self.state["decision"]]
        for action in self.legal:
            text = f"{self.seat} {decision.name} {game.action_text(decision, action)}"
            seen[text] += 1
            named[text + f" #{seen[text]}" * (seen[text] > 1)] = action
        return named

    def choice(self) -> int:
        """What the agent in the seat to move would do. It isn't played."""
        self.run(self._choice)
        return int(self.control["action"])

    def take(self, action: int) -> None:
        """Play a legal action. The runner asks no agent when there is only one."""
        self.state["_legal"][0], self.state["_count"] = action, 1
        self.step()


def can_imagine(game: Game) -> bool:
    """Whether a whole game can be made up from a seat's view."""
    fields = position_fields(game.layout).values()
    return "resample" in game.hooks or all(field.visibility == "public" for field in fields)


class Imagining(Table):
    """Plays games on from a seat's view. Its job needs a seed of its own, or they would meet the real game's luck."""

    def __init__(self, job: Job, linker: Linker) -> None:
        super().__init__(job, linker, staged=True)
        self.link_steps()
        self._resample = linker.resample(job.game, job.jit)
        self._play_on = linker.kernel(_play_on, (int,) * 5, job.jit)

    def outcomes(self, real: Table, action: int, games: int, seconds: float) -> Sequence[tuple[int, int]]:
        """The share of the win that the seat to move gets after an action, and its score, in each of some games."""
        seat, due, found = int(real.state["seat"]), time.monotonic() + seconds, list[tuple[int, int]]()
        while len(found) < games and (len(found) < 2 or time.monotonic() < due) and not self.control["stop"]:
            self.run(self._play_on, real.state.handle, self._resample, action, len(found))
            found.append((int(self.state["share"][seat]), int(self.state["score"][seat])))
        return found
