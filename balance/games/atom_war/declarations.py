"""The game, with its decisions, events, measures and groupings."""

import balance as bl

from .rules import RANK_NAMES, Rules
from .state import State

game = bl.Game(
    "atom-war",
    Rules,
    State,
    about="Stockpile sets of playing cards and launch them at each other",
    score="cards of damage",
    length="turns",
    pool=(
        "heuristic",
        "heuristic+wait",
        "heuristic+strike-first",
        "heuristic+attack-low",
        "heuristic+attack-high",
        "heuristic+gang-up",
        "heuristic+spoiler",
        "counter",
    ),
    sweep={"hand_size": "0,1,3,5,7,10"},
    sweep_games=100_000,
    headline="spread.seat",
)

DECK = game.luck("deck")

PLAY = game.decision("play")
TARGET = game.decision("target")
DEFEND = game.decision("defend")

DRAW = game.action("draw")
LAUNCH = game.action("launch", rank=RANK_NAMES, count=None)
BLEED = game.action("bleed")
DEFEND_WITH = game.action("defend", rank=RANK_NAMES)


def _card(rank: int) -> str:
    name = RANK_NAMES[rank]
    return f"an {name}" if name in ("8", "ace") else f"a {name}"


def _set(count: int) -> str:
    return f"a {('single', 'double', 'triple', 'quadruple')[count - 1]}" if count <= 4 else f"{count} copies of the"


DRAWS = game.event("{actor} draws {a}", a=_card)
LAUNCHES = game.event("{actor} launches {b} {a} at {target}", a=RANK_NAMES, b=_set)
DEFENDS = game.event("{actor} stops it with {b} {a}", a=RANK_NAMES, b=_set)
BLEEDS = game.event("{actor} takes the hit: {a} million dead, {b} million in all")
RUNS_OUT = game.event("The deck is gone, and {actor} has no cards left")

ATTACKS = game.measure("attacks", "sets launched in a game")
SET_SIZE = game.measure("set_size", "cards in a launched set", "mean")
STOPPED = game.measure("stopped", "share of attacks that are stopped", "share")
CASUALTIES = game.measure("casualties", "cards on all damage piles at the end")
ACES_LAUNCHED = game.measure("aces_launched", "aces played in attack in a game")
ACES_DEFENDING = game.measure("aces_defending", "aces played in defence in a game")
SHARED_WINS = game.measure("shared_wins", "share of games whose win is shared", "share")
LANDED = tuple(
    int(game.measure(f"landed_{name}", f"share of attacks of rank {name} that land", "share")) for name in RANK_NAMES
)
RESTOCKED = game.measure("restocked", "share of turns spent drawing, while the deck lasts", "share")
UNHURT = game.measure("unhurt", "share of players who end with no casualties", "share")

ACES_DEALT = game.grouping("aces_dealt", ("none", "one", "more"), "aces in the starting hand")
FIRST_STRIKE = game.grouping("first_strike", ("attacker", "target"), "the two sides of the game's first attack")
FIRST_LEAD = game.grouping("first_lead", ("leader",), "the first player to be alone in the lead")
LAST_HAND = game.grouping("last_hand", ("empty", "held"), "whether a player had run out of cards at the end")
