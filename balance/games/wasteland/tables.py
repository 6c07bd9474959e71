"""The economy as data: terrain, buildings and both decks. The figures are from Imanol Irizar's workbook."""

from typing import Any, Final

import balance as bl

DATA: Final = "designer's data"

RESOURCES = ("water", "food", "medicine", "rock", "wood", "tools", "weapons", "information")
WATER, FOOD, MEDICINE, ROCK, WOOD, TOOLS, WEAPONS, INFORMATION = range(8)
GOODS = len(RESOURCES)


def _amounts(meaning: str, most: int, prefix: str = "") -> dict[str, Any]:
    return {prefix + name: bl.number(0, 0, most, meaning.format(name), DATA) for name in RESOURCES}


# Terrain. A row starts with its yield, so a resource is also a column.
_WATERS = {"water": 1, "food": 3, "rock": 1, "surface_water": True}
_LAND = {"walk": True, "build": True}
_TERRAIN: dict[str, dict[str, int]] = {
    "river": {"tiles": 32, **_WATERS},
    "lake": {"tiles": 8, **_WATERS},
    "swamp": {"tiles": 8, "water": 1, "surface_water": True, **_LAND},
    "wood": {"tiles": 32, "food": 3, "wood": 1, "ground_water": True, **_LAND},
    "grass": {"tiles": 32, "food": 3, "ground_water": True, "base": True, **_LAND},
    "town": {"tiles": 84, "food": 1, "medicine": 1, "rock": 1, "wood": 1, "tools": 1, "base": True, **_LAND},
    "mountain": {"rock": 4, "build": True},
    "rocks": {"rock": 3, "base": True, **_LAND},
    "sand": {"base": True, **_LAND},
}
TERRAINS, LETTERS = tuple(_TERRAIN), "VLSWGBMRA"
RIVER, LAKE, SWAMP, WOODS, GRASS, TOWN, MOUNTAIN, ROCKS, SAND, UNLAID = range(10)
TILES, CAN_WALK, CAN_BUILD, CAN_SETTLE, GROUND_WATER, SURFACE_WATER = range(GOODS, GOODS + 6)
TERRAIN = bl.table(
    _TERRAIN,
    {
        **_amounts("{} that the tile yields", 20),
        "tiles": bl.number(0, 0, 400, "tiles in the bag from which a map's 196 are dealt", DATA),
        "walk": bl.flag(False, "whether parties can walk on it", DATA),
        "build": bl.flag(False, "whether buildings can stand on it", DATA),
        "base": bl.flag(False, "whether a base can stand on it", "assumed"),
        "ground_water": bl.flag(False, "whether it has ground water", DATA),
        "surface_water": bl.flag(False, "whether it is surface water, which snow freezes", DATA),
    },
    "what each kind of tile yields and allows",
)


def _cost(rock: int, wood: int, tools: int, **others: int) -> dict[str, int]:
    return {f"cost_{name}": amount for name, amount in {"rock": rock, "wood": wood, "tools": tools, **others}.items()}


# Buildings. A row starts with what it makes, and then what it costs.
_SMALL = {"workers": 1, "shares_tile": True}
_CRAFTS = {"tools": 5, "weapons": 5, "uses_rock": 1, "uses_wood": 1}
_BUILDINGS: dict[str, dict[str, int]] = {
    "well": {**_cost(3, 3, 2), "water": 15, "shares_tile": True, "needs_ground_water": True},
    "water_cleaner": {**_cost(1, 1, 1, information=1), "water": 5, "shares_tile": True, "needs_surface_water": True},
    "pharmacy": {**_cost(2, 2, 1, medicine=6, information=6), "medicine": 3, "information": 1, **_SMALL},
    "workshop": {**_cost(2, 2, 3, information=4), **_CRAFTS, **_SMALL},
    "radio": {**_cost(2, 2, 15, information=4), "information": 1, **_SMALL},
    "watchtower": {**_cost(2, 2, 10, weapons=5), "information": 1, **_SMALL},
    "farm": {**_cost(2, 2, 5, information=2), "workers": 3},
    "hunter_camp": {**_cost(2, 2, 5, weapons=3, information=2), "workers": 3},
    "lumber_camp": {**_cost(2, 2, 5, information=2), "workers": 3},
    "quarry": {**_cost(2, 2, 5, information=2), "workers": 3},
}
BUILDINGS = tuple(_BUILDINGS)
WELL, WATER_CLEANER, PHARMACY, WORKSHOP, RADIO, WATCHTOWER, FARM, HUNTER_CAMP, LUMBER_CAMP, QUARRY = range(10)
COST = GOODS  # COST + a resource is the column of its cost
WORKERS, USES_ROCK, USES_WOOD, SHARES_TILE, NEEDS_GROUND_WATER, NEEDS_SURFACE_WATER = range(2 * GOODS, 2 * GOODS + 6)
BUILDING = bl.table(
    _BUILDINGS,
    {
        **_amounts("{} that it makes each turn, for each worker if it takes any", 100),
        **_amounts("{} that it costs to build", 100, "cost_"),
        "workers": bl.number(0, 0, 10, "most workers that it takes; with 0 it runs by itself", DATA),
        "uses_rock": bl.number(0, 0, 20, "rock that each worker uses up", DATA),
        "uses_wood": bl.number(0, 0, 20, "wood that each worker uses up", DATA),
        "shares_tile": bl.flag(False, "whether it may share a tile with a base or any building", DATA),
        "needs_ground_water": bl.flag(False, "whether it must stand over ground water", "assumed"),
        "needs_surface_water": bl.flag(False, "whether it must stand on or beside surface water", "assumed"),
    },
    "what each building costs and makes; a workshop makes its tools or its weapons, not both",
)
# What each worker of a farm, a camp or a quarry gathers on and around it: a resource, and a mask of terrains.
HARVEST = [[0, 0]] * FARM + [[FOOD, 1 << GRASS], [FOOD, 1 << WOODS], [WOOD, 1 << WOODS], [ROCK, (1 << UNLAID) - 1]]

# Both decks. A row starts with its number of copies.
COUNT = 0
_COPIES = bl.number(0, 0, 100, "copies in the deck", DATA)
_EVENTS: dict[str, dict[str, int]] = {
    "rats": {"count": 5, "water": -5, "food": -5, "others": -1},
    "sickness": {"count": 3, "wounded_percent": 50},
    "snow": {"count": 3, "freezes": True},
    "heatwave": {"count": 3, "workers_drink": 2},
    "rain": {"count": 6, "water": 10},
    "sun": {"count": 10},
}
EVENTS = tuple(_EVENTS)
RATS, SICKNESS, SNOW, HEATWAVE, RAIN, SUN = range(6)
GIVES_WATER, GIVES_FOOD, GIVES_OTHERS, WOUNDED_PERCENT, FREEZES, WORKERS_DRINK = range(1, 7)
EVENT = bl.table(
    _EVENTS,
    {
        "count": _COPIES,
        "water": bl.number(0, -50, 50, "water that each player gains", DATA),
        "food": bl.number(0, -50, 50, "food that each player gains", DATA),
        "others": bl.number(0, -50, 50, "what each player gains of every other resource", DATA),
        "wounded_percent": bl.number(0, 0, 100, "share of each player's survivors wounded, rounded down", DATA),
        "freezes": bl.flag(False, "whether surface water can be walked on, and yields no water", DATA),
        "workers_drink": bl.number(1, 0, 10, "water that each scavenger and building worker drinks", DATA),
    },
    "the event deck",
)

AMOUNT, PER_SCAVENGER = 1, 2
_FINDS = {
    f"find_{name}": {"count": 7, "amount": 15 if good <= FOOD else 5, "per_scavenger": 10 if good <= FOOD else 3}
    for good, name in enumerate(RESOURCES)
}
FIND = bl.table(
    _FINDS,
    {
        "count": _COPIES,
        "amount": bl.number(0, 0, 100, "what is found, if anyone scavenges", DATA),
        "per_scavenger": bl.number(0, 0, 50, "what each scavenger adds to that", DATA),
    },
    "the player cards that find a resource",
)
_CARDS = {"accident": 7, "fatal_accident": 3, "survivors": 15, "bridge": 12} | {
    f"found_{name}": 2 if building < FARM else 1 for building, name in enumerate(BUILDINGS)
}
CARD = bl.table({name: {"count": n} for name, n in _CARDS.items()}, {"count": _COPIES}, "the other player cards")
CARDS = (*_FINDS, *_CARDS, "combat_card")  # the finds come first, so a resource is also its card
ACCIDENT, FATAL_ACCIDENT, SURVIVORS, BRIDGE_CARD, FOUND = range(GOODS, GOODS + 5)  # FOUND + a building is its card
COMBAT_CARD = len(CARDS) - 1
