"""`@game.resample` makes states that agree with the view, and that can be played on."""

from balance.engine.kernel.entries import RELIST
from balance.engine.state import Array
from balance.studies.verify.bench import Bench, legal
from balance.studies.verify.faults import Fault, described
from balance.studies.verify.invariant import check_invariant
from balance.studies.verify.matching import check_both

STEPS_ON = 24


def check_resample(bench: Bench, saved: Array, actions: list[int]) -> None:
    """For the seat to move, as search does it."""
    if "resample" not in bench.game.hooks:
        return
    bench.done["resample"] += 1
    bench.load(saved)
    seat = int(bench.state["seat"])
    try:
        _resample(bench, saved, seat, actions)
        _play_on(bench)
    except Fault as fault:
        cause = fault.cause if fault.check == "resample" else f"in a state resampled for seat {seat}, {fault.cause}"
        raise Fault("resample", cause) from fault
    except Exception as error:
        raise Fault(
            "resample", f"playing on from a state resampled for seat {seat} raised {described(error)}"
        ) from error


def _resample(bench: Bench, saved: Array, seat: int, actions: list[int]) -> None:
    view = bench.view(seat)
    bench.load(bench.cells.packed(saved, view))
    bench.state["_keys"] = bench.state["_streams"] = bench.rng.integers(1 << 62, size=len(bench.state["_keys"]))
    guess = bench.game.hooks["resample"]
    check_both(bench, bench.save(), lambda: guess(bench.twin.record, bench.rules, seat), lambda: bench.resample(seat))
    if found := bench.cells.difference(view, bench.view(seat)):
        raise Fault("resample", "it changed {} from {} to {}, ".format(*found) + f"which seat {seat} can see")
    bench.step(RELIST)
    if legal(bench.state) != actions:
        raise Fault(
            "resample", f"it changed the legal actions from {bench.words(actions)} to {bench.words(legal(bench.state))}"
        )
    check_invariant(bench)


def _play_on(bench: Bench) -> None:
    state = bench.state
    for ticket in bench.rng.integers(1 << 30, size=STEPS_ON).tolist():
        if state["ending"]:
            return
        state["_told"] = 0
        bench.step(int(state["_legal"][ticket % state["_count"]]))
    check_invariant(bench)
