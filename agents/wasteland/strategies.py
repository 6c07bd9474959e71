"""The stock strategies. Each is the planner with other defaults, so they all share its compiled code."""

import copy
from typing import Any

from .mind import Mind
from .planner import Planner


def _default(name: str, value: float) -> Any:
    """One of the planner's parameters, with another default."""
    parameter = copy.copy(vars(Mind)[name])
    parameter.default = parameter.parse(value)
    return parameter


class Heuristic(Planner):
    """Digs a well, trades, and grows as fast as it can feed its people, until a death a turn becomes cheap.
    It fights only when that clearly pays, as for an unguarded farm or a weakly held base.
    """

    building = _default("building", 0.5)
    buying = _default("buying", 0.05)
    trading = _default("trading", 3.0)
    overgrow_from = _default("overgrow_from", 8)
    striking = _default("striking", 1.0)


class Veteran(Planner):
    """The strongest: it settles by farmland, opens with a farm, and outgrows its supplies if a shortage kills only one.
    It takes unguarded farms and weakly held bases.
    """

    building = _default("building", 0.35)
    buying = _default("buying", 0.05)
    trading = _default("trading", 3.0)
    overgrow_from = _default("overgrow_from", 0)
    striking = _default("striking", 2.0)
    farmland = _default("farmland", 30)
    waterside = _default("waterside", 0)
    tools_kept = _default("tools_kept", 8)
    least_search = _default("least_search", 2)


class Scavenger(Planner):
    """Sends out everyone who isn't needed to find the next meal, pays to see the next card, and never builds."""

    scavenging = _default("scavenging", 1.0)
    building = _default("building", 0.0)


class Gatherer(Planner):
    """Settles by water and lives off the land by hand. It never scavenges or builds."""

    scavenging = _default("scavenging", 0.0)
    building = _default("building", 0.0)


class Builder(Planner):
    """Puts up every building that could repay it, and both grows and buys points with what they make."""

    building = _default("building", 2.5)
    buying = _default("buying", 1.0)


class Buyer(Planner):
    """Stops growing at 20 survivors, and builds and gathers for the price of points."""

    building = _default("building", 2.0)
    buying = _default("buying", 1.5)
    most_survivors = _default("most_survivors", 20)


class Grower(Planner):
    """Turns all spare food into survivors, but never more than it can feed. It buys no points."""

    buying = _default("buying", 0.0)


class Trader(Planner):
    """Swaps its surplus for whatever it lacks, rents idle buildings, and buys points."""

    trading = _default("trading", 3.0)
    margin = _default("margin", 1.0)
    buying = _default("buying", 1.0)


class Raider(Planner):
    """Grows to 18, then marches most of its people on the richest base or building that it can beat, and takes it."""

    raiding = _default("raiding", 0.8)
    raid_from = _default("raid_from", 18)


class Settler(Planner):
    """Scavenges for six rounds and then gathers with buildings, as the designer's own study advises."""

    scavenging = _default("scavenging", 1.0)
    scavenge_until = _default("scavenge_until", 6)
    building = _default("building", 2.0)


class Overgrower(Planner):
    """Spends all its food on survivors from the start, and accepts a death from shortage every turn."""

    overgrow_from = _default("overgrow_from", 0)
    buying = _default("buying", 0.0)
