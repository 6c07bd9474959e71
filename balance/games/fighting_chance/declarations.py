"""The game, with its luck, decisions, events, endings, measures and groupings."""

import balance as bl

from .rules import CARD_NAMES, EVENT_NAMES, Rules
from .state import State

game = bl.Game(
    "fighting-chance",
    Rules,
    State,
    about="Feed your civilians, attack the others', and outlast the events",
    score="civilians",
    length="rounds",
    pool=(
        "heuristic",
        "heuristic+random-target",
        "heuristic+leader",
        "heuristic+weakest",
        "heuristic+revenge",
        "heuristic+hold-back",
    ),
    sweep={"start_civilians": "2,3,4", "start_food": "2,3,4"},
    sweep_games=100_000,
    headline="spread.seat",
    plausible={"draft": (), "open_events": (), "wall_optional": ()},
    cards={name: f"{name}_cards" for name in CARD_NAMES} | {name: f"{name}_events" for name in EVENT_NAMES},
)

DRAW_LUCK = game.luck("draws")
EVENT_LUCK = game.luck("events")
TIE_LUCK = game.luck("ties")

KEEP = game.decision("keep", CARD_NAMES)
COMMIT = game.decision("commit", CARD_NAMES, sealed=True)
ATTACK = game.decision("attack")
TARGET = game.decision("target")
BLOCK = game.decision("block", ("keep", "use"))
SWAP = game.decision("swap")

PASS = game.action("pass")
ATTACK_WITH = game.action("attack", card=CARD_NAMES)
KEEP_WALL, USE_WALL = range(2)

_A_CARD = ("food", "a soldier", "a wall", "a monk")


def _civilians(count: int) -> str:
    return f"{count} civilian{'' if count == 1 else 's'}"


RESHUFFLES = game.event("The discards are shuffled into a new deck")
DRAWS = game.event("{actor} draws {a}", a=_A_CARD)
FINDS_NOTHING = game.event("{actor} finds no card to draw")
KEEPS = game.event("{actor} keeps {a}", a=_A_CARD)
FEEDS = game.event("{actor} discards a food")
STARVES = game.event("{actor} has no food, and is down to {a}", a=_civilians)
COMMITS_CARD = game.event("{actor} lays {a} face down", a=_A_CARD)
SHOWS = game.event("{actor} shows {a}", a=_A_CARD)
HOLDS_BACK = game.event("{actor} doesn't attack")
ATTACKS_WITH = game.event("{actor} sends {a} against {target}", a=_A_CARD)
BLOCKS = game.event("{actor} stops it with a wall")
KILLS = game.event("{target} is hit, and is down to {a}", a=_civilians)
CONVERTS = game.event("A civilian changes sides: {actor} has {a}, and {target} has {b}")
GOES_OUT = game.event("{actor} is out")
LOSES_HAND = game.event("{actor} discards their hand")
FORETOLD = game.event("The next event lies face up: {a}", a=EVENT_NAMES)
HAPPENS = game.event("{actor} draws the event: {a}", a=EVENT_NAMES)
FIZZLES = game.event("Nothing happens")
REVERSES = game.event("Play now goes {a}", a=("anticlockwise", "clockwise"))
SWAPS = game.event("{actor} exchanges hands with {target}")
AIDED = game.event("{actor} is aided, and has {a}", a=_civilians)
PLAGUED = game.event("{actor} catches the plague, and is down to {a}", a=_civilians)
RETURNS = game.event("{actor} comes back with {a}", a=_civilians)

LAST_STANDING = game.ending("last_standing")
LAST_EVENT = game.ending("last_event")
ALL_STARVED = game.ending("all_starved")

ATTACKS_MADE = game.measure("attacks", "soldiers and monks played in a game")
BLOCKED = game.measure("blocked", "share of soldiers that a wall stops", "share")
STARVED = game.measure("starved", "civilians lost to hunger in a game")
KILLED = game.measure("killed", "civilians lost to soldiers in a game")
CONVERTED = game.measure("converted", "civilians taken by monks in a game")
ELIMINATIONS = game.measure("eliminations", "times in a game that a player goes out")
REVIVALS = game.measure("revivals", "times in a game that a player comes back")
BLUFFS = game.measure("bluffs", "share of committed cards that are food, from a hand with something else", "share")
OVERTURNED = game.measure("overturned", "share of last events that change who wins", "share")
UPSETS = tuple(
    int(game.measure(f"upsets_{name}", f"share of {name} events that change who is winning", "share"))
    for name in EVENT_NAMES
)
TIE_BREAKS = game.measure("tie_breaks", "share of games that civilians alone don't decide", "share")
SHARED_WINS = game.measure("shared_wins", "share of games whose win is shared", "share")

FATE = game.grouping("fate", ("never_out", "revived", "never_back"), "whether a player went out, and ever came back")
MONKS = game.grouping("monks_played", ("none", "one", "more"), "monks that a player attacked with")
TOUCHED = game.grouping("touched_by", ("aid", "plague", "own_swap", "others_swap"), "events that fell on a player")
BY_AID, BY_PLAGUE, BY_OWN_SWAP, BY_OTHERS_SWAP = range(4)
