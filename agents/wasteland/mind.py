"""The planner's parameters and memory, which its helpers read as `me`."""

from enum import IntEnum

import balance as bl
from balance.games.wasteland import tables as t
from balance.games.wasteland.maps import SIDE


class First(IntEnum):
    """The buildings that a player can open with: each of the others needs weapons, or more information than it has."""

    ANY = -1
    WELL = t.WELL
    WATER_CLEANER = t.WATER_CLEANER
    WORKSHOP = t.WORKSHOP
    RADIO = t.RADIO
    FARM = t.FARM
    LUMBER_CAMP = t.LUMBER_CAMP
    QUARRY = t.QUARRY


class Mind(bl.Agent):
    scavenging: float = bl.fraction(0.1, 0.0, 1.0, "share of its idle survivors that scavenge, when all are fed")
    scavenge_until: int = bl.number(200, 0, 200, "the last round in which it scavenges")
    building: float = bl.fraction(1.0, 0.0, 3.0, "how keen it is to build; 0 is never")
    most_survivors: int = bl.number(2000, 0, 2000, "size at which it stops looking for survivors")
    reserve: float = bl.fraction(1.0, 0.0, 4.0, "turns of food and water that it keeps in hand")
    overgrow_from: int = bl.number(2000, 0, 2000, "size from which it outgrows its supplies, if a shortage kills one")
    reckless: bool = bl.flag(False, "whether it outgrows its supplies even if all who go short die")
    buying: float = bl.fraction(0.3, 0.0, 3.0, "what a resource is worth when it is missing from the price of a point")
    trading: float = bl.fraction(0.7, 0.0, 4.0, "how keen it is to propose trades; below 1, only in need")
    margin: float = bl.fraction(1.1, 0.5, 3.0, "what it must gain for each unit that it gives, to accept a trade")
    raiding: float = bl.fraction(0.0, 0.0, 1.0, "share of its idle survivors that it sends raiding")
    raid_from: int = bl.number(0, 0, 2000, "survivors that it must have before it sends out a party")
    odds: float = bl.fraction(1.0, 0.2, 4.0, "attackers that it wants for each defender")
    striking: float = bl.fraction(0.0, 0.0, 3.0, "how keen it is on fights that clearly pay, if it doesn't raid")
    farmland: int = bl.number(0, 0, 60, "how much the best site for a farm counts in placing its base")
    waterside: int = bl.number(1, 0, 20, "how much a tile's water counts in placing its base, if it builds")
    tools_kept: int = bl.number(5, 0, 20, "tools that it keeps for building, and won't break to gather more")
    least_search: int = bl.number(1, 1, 3, "the fewest survivors that it looks for, while it has only one activity")
    build_from: int = bl.number(0, 0, 2000, "survivors that it must have before it builds")
    first: First = bl.choice(First.ANY, "a building that it puts up before any other, whether or not that pays")

    worth: bl.Array = bl.memory(t.GOODS, real=True)  # of one more of each resource, in food
    lasting: bl.Array = bl.memory(t.GOODS, real=True)  # the worth of a steady supply of each
    income: bl.Array = bl.memory(2)  # water and food that it expects before the next meal
    benefit: bl.Array = bl.memory(len(t.BUILDINGS), real=True)  # of one more of each, for each unit of its cost
    best_harvest: bl.Array = bl.memory(len(t.BUILDINGS))  # -1 where there is no site
    sites: bl.Array = bl.memory(len(t.BUILDINGS))  # in the row that is being surveyed
    project: int = bl.memory()  # the building that it is saving for, or -1
    planned: int = bl.memory()  # these two sum up the positions that were last planned for and surveyed
    surveyed: int = bl.memory()
    deal: bl.Array = bl.memory(3)  # the actions still to be added to a proposal
    goal: int = bl.memory()  # the tile that a party is making for
    goal_gap: int = bl.memory()  # and how near it must get
    scouted: int = bl.memory()  # the last round in which it looked for a strike
    on_strike: int = bl.memory()  # whether it has yet to attack its target
    target_owner: int = bl.memory()
    target_piece: int = bl.memory()
    struck: bl.Array = bl.memory(SIDE)  # tiles against which it has sent a strike
    cut_off: bl.Array = bl.memory(SIDE)  # tiles to which it has found no path
    wave: bl.Array = bl.memory(SIDE)
    wet: bl.Array = bl.memory(SIDE)  # for each row, the columns with ground water in the rows within its reach
    appeals: bl.Array = bl.memory(len(t.TERRAINS))
    fields: bl.Array = bl.memory(SIDE, SIDE)  # for each tile, the best farm's harvest within reach along its row
    sums: bl.Array = bl.memory(SIDE + 1, SIDE + 1)
