"""A sealed choice shows in no other seat's view or events until all are in."""

import numpy as np

from balance.engine.state import Array
from balance.studies.verify.bench import Bench, events
from balance.studies.verify.faults import Fault


def _shown(bench: Bench, saved: Array, action: int, chosen: set[int]) -> dict[int, tuple[Array, Array]] | None:
    """Each other seat's view and events after an action, or None if the choices may now all be in."""
    state = bench.state
    bench.load(saved)
    chooser, asked = int(state["seat"]), (state["decision"], state["round"])
    bench.step(action)
    if state["ending"] or (state["decision"], state["round"]) != asked or state["seat"] in chosen:
        return None
    told = events(state)
    others = [seat for seat in range(bench.job.rules.players) if seat != chooser]
    return {seat: (bench.view(seat), told[told[:, 7] >> seat & 1 == 1, :7]) for seat in others}


def check_sealed(bench: Bench, saved: Array, actions: list[int], chosen: set[int]) -> None:
    """`chosen` holds the seats that have been asked so far, the one to move among them."""
    tried = [int(action) for action in bench.rng.permutation(actions)[:4]]
    outcomes = [(action, shown) for action in tried if (shown := _shown(bench, saved, action, chosen))]
    bench.load(saved)
    for action, shown in outcomes[1:]:
        bench.done["sealed"] += 1
        choices = f"{bench.words([outcomes[0][0]])} from {bench.words([action])}"
        for seat, (view, told) in outcomes[0][1].items():
            if found := bench.cells.difference(view, shown[seat][0]):
                raise Fault("sealed", f"seat {seat} can tell {choices} by {found[0]}, before all have chosen")
            if not np.array_equal(told, shown[seat][1]):
                one, other = ({tuple(row) for row in rows} for rows in (told, shown[seat][1]))
                event = bench.game.events[min(one ^ other or one)[0]].name
                raise Fault("sealed", f"seat {seat} can tell {choices} by the event {event!r}, before all have chosen")
