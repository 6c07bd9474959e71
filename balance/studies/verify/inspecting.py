"""Following a game, and giving some of its moments every check."""

import math
from collections import Counter
from functools import partial

from balance.engine.kernel.entries import START
from balance.engine.kernel.table import GAME_CODE
from balance.engine.state import Array
from balance.errors import Broken
from balance.studies.verify import moments
from balance.studies.verify.bench import Bench
from balance.studies.verify.ending import check_ended
from balance.studies.verify.faults import Fault
from balance.studies.verify.invariant import check_invariant
from balance.studies.verify.leaks import check_leaks
from balance.studies.verify.listing import check_listing
from balance.studies.verify.matching import check_both
from balance.studies.verify.resampling import check_resample
from balance.studies.verify.sealing import check_sealed
from balance.studies.verify.wording import check_wording

LATE_SHARE = 0.02  # the most that is inspected of a game's steps after its first stretch


class Inspector:
    """`met` counts the kinds of step inspected so far, so that rare ones get their turn."""

    def __init__(self, bench: Bench, met: Counter[int]) -> None:
        self.bench, self.met = bench, met
        self._to_resample: list[tuple[int, str, Array, list[int]]] = []

    def follow(self, number: int, share: float) -> None:
        """Play a game, and inspect a share of its steps."""
        bench, state, first = self.bench, self.bench.state, 0
        bench.number = number
        while not bench.table.control["stop"]:
            stretch = moments.record(bench, number, first)
            memory = state.memory.copy()
            if stretch.actions:
                count = math.ceil(min(share, LATE_SHARE if first else 1) * len(stretch.actions))
                for step in moments.pick(bench.cells, stretch, count, self.met, bench.rng):
                    self._inspect(stretch, step)
            state.memory[:] = memory
            if stretch.error:
                self._diagnose(stretch, stretch.error)
            if state["ending"]:
                bench.moment = f"the decision {bench.game.decisions[state['decision']].name}"
                check_ended(bench.table)
                return
            first += len(stretch.actions)

    def resample(self) -> None:
        """At each moment inspected. It comes last, since a fault of any other kind would show here too."""
        for number, moment, saved, actions in self._to_resample:
            self.bench.number, self.bench.moment = number, moment
            check_resample(self.bench, saved, actions)

    def _go_to(self, saved: Array, action: int, move: int) -> None:
        bench = self.bench
        bench.load(saved)
        seat, decision = bench.state["seat"], bench.game.decisions[bench.state["decision"]].name
        bench.moment = "set-up" if action == START else f"move {move}, seat {seat}'s decision {decision}"

    def _step(self, saved: Array, action: int) -> None:
        bench = self.bench
        check_both(bench, saved, partial(bench.step_twin, action), partial(bench.step, action))

    def _inspect(self, stretch: moments.Stretch, step: int) -> None:
        bench, saved, action = self.bench, stretch.saved[step], stretch.actions[step]
        self._go_to(saved, action, stretch.first + step)
        if action != START:
            sealed = bench.game.decisions[bench.state["decision"]].sealed
            actions = check_listing(bench, saved)
            check_invariant(bench)
            check_leaks(bench, saved, actions)
            if sealed and (chosen := moments.choosers(bench.cells, stretch, step)):
                self._check_sealed(saved, actions, chosen)
            self._to_resample.append((bench.number, bench.moment, saved, actions))
        self._step(saved, action)
        check_wording(bench, whole=bench.done["replay"] % 8 == 0)
        bench.moment = f"the end of {bench.moment}"
        check_invariant(bench)

    def _check_sealed(self, saved: Array, actions: list[int], chosen: set[int]) -> None:
        try:
            check_sealed(self.bench, saved, actions, chosen)
        except Fault:
            raise
        except Exception:  # one of the other choices breaks the game, so find which
            moment = self.bench.moment
            for action in actions:
                self.bench.load(saved)
                self.bench.moment = f"{moment}, had it chosen {self.bench.words([action])}"
                self._step(saved, action)
            raise

    def _diagnose(self, stretch: moments.Stretch, error: Broken) -> None:
        """Compiled code can't say on which line it broke, so take the step again as plain Python."""
        control = self.bench.table.control
        if control["asking"] == GAME_CODE:
            saved = stretch.saved[-1] if control["steps"] else moments.before_setup(self.bench)
            self._go_to(saved, int(control["action"]), int(control["steps"]))
            self._step(saved, int(control["action"]))
        raise error
