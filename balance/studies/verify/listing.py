"""The legal list has each action once, and making it changes nothing."""

from collections import Counter

from balance.engine.kernel.entries import RELIST
from balance.engine.state import Array
from balance.studies.verify.bench import Bench, legal
from balance.studies.verify.faults import Fault


def check_listing(bench: Bench, saved: Array) -> list[int]:
    """Returns the legal actions."""
    bench.done["legal"] += 1
    bench.load(saved)
    before = bench.position()
    bench.step(RELIST)
    actions = legal(bench.state)
    if twice := [action for action, count in Counter(actions).items() if count > 1]:
        raise Fault("legal", f"it lists {bench.words(twice)} twice, which doubles its chance under random play")
    if min(actions) < 0:
        raise Fault("legal", f"it lists {min(actions)}, and an action can't be negative")
    if (bench.save() != saved).any():
        found = bench.cells.difference(before, bench.position())
        effect = f"changes {found[0]}" if found else "draws random numbers"
        raise Fault("legal", f"listing the actions {effect}. Do that in the step before, ahead of prompt()")
    return actions
