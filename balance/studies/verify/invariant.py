"""The game's own assertions hold."""

from balance.studies.verify.bench import Bench
from balance.studies.verify.faults import Fault, described


def check_invariant(bench: Bench) -> None:
    """Of the compiled state as it stands, unless the game is over."""
    invariant = bench.game.hooks.get("invariant")
    if invariant is None or bench.state["ending"]:
        return
    bench.done["invariant"] += 1
    try:
        held = invariant(bench.as_plain(), bench.rules)
    except Exception as error:
        raise Fault("invariant", f"{invariant.__name__} raised {described(error)}") from error
    if held is not None and not held:
        raise Fault("invariant", f"{invariant.__name__} returned False")
