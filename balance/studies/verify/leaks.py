"""Nothing that a seat is given depends on what it can't see. Hidden cells are scrambled here, not by the game."""

import numpy as np

from balance.engine.kernel.entries import RELIST
from balance.engine.state import Array
from balance.studies.verify.bench import Bench, legal
from balance.studies.verify.faults import Fault


def _scrambles(bench: Bench, true: Array, seat: int) -> list[Array]:
    """Positions that differ from the true one only where the seat can't see: one blank, and one random."""
    cells = bench.cells
    seen = cells.seen(bench.as_plain(), seat)
    if seen.all():
        return []
    noise = np.clip(true + bench.rng.integers(-2, 3, len(true)), 0, cells.highest)
    scrambles = [np.where(seen, true, other) for other in (0, noise)]
    for mask in {field.shown_to for field in cells.fields.values() if field.shown_to}:
        span = cells.spans[mask]  # a seat knows what it has been shown, even if the mask is hidden
        for scramble in scrambles:
            scramble[span] ^= (scramble[span] ^ true[span]) & 1 << seat
    return scrambles


def _lists(bench: Bench, saved: Array, position: Array) -> list[int] | None:
    bench.load(bench.cells.packed(saved, position))
    try:
        bench.step(RELIST)
    except Exception:
        return None
    return legal(bench.state)


def _culprit(bench: Bench, saved: Array, scramble: Array, actions: list[int]) -> str:
    """The first field whose scrambling, with those before it, changes the list."""
    true = bench.cells.unpack(saved)
    mixes = {name: np.r_[scramble[: span.stop], true[span.stop :]] for name, span in bench.cells.spans.items()}
    return next(name for name, mix in mixes.items() if _lists(bench, saved, mix) != actions)


def check_leaks(bench: Bench, saved: Array, actions: list[int]) -> None:
    """For the seat to move, and one more."""
    bench.load(saved)
    true, mover = bench.position(), int(bench.state["seat"])
    for seat in {mover, int(bench.rng.integers(bench.job.rules.players))}:
        bench.load(saved)
        view = bench.view(seat)
        for scramble in _scrambles(bench, true, seat):
            bench.done["leaks"] += 1
            bench.load(bench.cells.packed(saved, scramble))
            if found := bench.cells.difference(view, bench.view(seat)):
                raise Fault("leaks", f"seat {seat}'s view shows {found[0]}, which it shouldn't see")
            if seat == mover and _lists(bench, saved, scramble) != actions:
                field = _culprit(bench, saved, scramble, actions)
                raise Fault("leaks", f"the legal actions depend on a part of {field} that seat {seat} can't see")
