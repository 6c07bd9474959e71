"""The game, with its decisions, sources of luck, measures and groupings."""

import balance as bl

from .cards import COLOUR_NAMES, FACE_NAMES
from .rules import SEATS, Rules, prepare
from .state import State

PLACES = tuple(str(place + 1) for place in range(SEATS))
PILE_GIFTS = tuple(f"pile_{place}" for place in PLACES)
LARGER_PILE_GIFTS = tuple(f"pile_{place}_and_a_card" for place in PLACES)

game = bl.Game(
    "fallout-war",
    Rules,
    State,
    players=lambda r: r.seats,
    about="Bid your own survivors for piles of cards, then trade, threaten and fight",
    score="survivors",
    length="rounds",
    pool=(
        "heuristic",
        "heuristic+value-bidder",
        "heuristic+share-bidder",
        "heuristic+range-bidder",
        "heuristic+leader-hunter",
        "heuristic+bluffer+liar",
        "monument-hoarder",
    ),
    sweep={"piles": "5-3-3-1,6-4-4-2"},
    sweep_games=400_000,
    headline="spread.bid_rank",
    plausible={"min_bid": "0,1", "max_bid": (), "trade_limit": (), "eliminate_at_zero": "false,true"},
    adapt=bl.Adapt(
        # Saving in every round can pay where saving in any one doesn't, so the saver is a strategy of its own.
        ["heuristic+fitted-bidder", "heuristic+never-bid"],
        parameters=["fitted-bidder.bids"],
        games=36_000,
        least="spread.bid_rank",
        floors={"mean_bid": 1},
        landmarks={"piles": {"5-3-3-1": "first playtest", "6-4-4-2": "printed", "4-4-4-4": "control"}},
        habits={
            "never bidding": "bid=0,raise=stop",
            **{f"always bidding {bid}": f"+steady-bidder(amount={bid})" for bid in range(1, 10)},
            "always bidding the most": "+steady-bidder(amount=200)",
        },
        ceilings={"maximum_bids": 1 / 3},
        worths={
            what: gifts
            for place, pile, larger in zip(PLACES, PILE_GIFTS, LARGER_PILE_GIFTS, strict=True)
            for what, gifts in (
                (f"pile {place} in round 1, of size {{piles.{place}}}", pile),
                (f"one more card in pile {place}", f"{larger} over {pile}"),
            )
        },
        words={
            "maximum_bids": "go all in on {} of their bids",
            "mean_bid": "make an average bid of {}",
            "eliminate_at_zero": "is a player at zero survivors out?",
        },
    ),
    cards={
        **{f"{colour}_{value}": f"{colour}_cards.{value}" for colour in ("food", "weapon") for value in (1, 2, 3)},
        **{name: f"{name}_cards" for name in (*FACE_NAMES[-4:], "spoiled_food", "doomsday")},
    },
)
game.prepare(prepare)

START_CARDS = game.luck("start_cards")
DECK = game.luck("deck")
TIE_BREAKS = game.luck("tie_breaks")
TURN_ORDER = game.luck("turn_order")
SPOILS = game.luck("spoils")

DOOMED = game.ending("doomsday")
LAST_PLAYER = game.ending("last_player")
ALL_ELIMINATED = game.ending("all_eliminated")

BID = game.decision("bid", sealed=True)
RAISE = game.decision("raise", ["stop", "raise"])
PICK = game.decision("pick", PLACES)
CUT = game.decision("cut", ["left", "right"])
CHOOSE = game.decision("choose", ["left", "right"])
PARTNER = game.decision("partner")
OFFER = game.decision("offer")
ASK = game.decision("ask")
REPLY = game.decision("reply", ["accept", "refuse", "counter"])
DELIVER = game.decision("deliver", FACE_NAMES, sealed=True)
THREATEN = game.decision("threaten")
DEMAND = game.decision("demand")
ANSWER = game.decision("answer", ["yield", "refuse"])
SURRENDER = game.decision("surrender", FACE_NAMES)
LAY = game.decision("lay", ["stop", "weapon_1", "weapon_2", "weapon_3"])
USE_FISSION = game.decision("fission", ["pass", "play"])
USE_BUNKER = game.decision("bunker", ["keep", "play"])
LOOT = game.decision("loot")
IRRIGATE = game.decision("irrigate", ["stop", "play"])

STOP, PLAY = 0, 1  # STOP also passes at fission and keeps a bunker; PLAY also raises
LEFT, RIGHT = 0, 1
ACCEPT, REFUSE, COUNTER = 0, 1, 2
YIELD = 0

PASS = game.action("pass")
TRADE = game.action("trade", seat=None)
THREAT = game.action("threaten", seat=None)
SURVIVORS = game.action("survivors", count=None)
CARD = game.action("card", face=FACE_NAMES)
COLOUR = game.action("colour", colour=COLOUR_NAMES)

MEAN_BID = game.measure("mean_bid", "survivors in a bid", "mean")
TOP_BID = game.measure("top_bid", "survivors in a round's highest bid", "mean")
MAXIMUM_BIDS = game.measure("maximum_bids", "share of bids that are the most allowed, of those with a choice", "share")
TIES = game.measure("ties", "groups of equal bids in a game")
TIED_BIDS = game.measure("tied_bids", "share of bids that equal another", "share")
EMPTY_HANDED = game.measure("empty_handed", "share of bidders served who get no card", "share")
TOP_RETURN = game.measure("top_bid_return", "survivors that a highest bidder gains over the round, net", "mean")
MIDDLE_RETURN = game.measure("middle_bid_return", "the same for a bidder who is neither highest nor lowest", "mean")
BOTTOM_RETURN = game.measure("bottom_bid_return", "the same for a lowest bidder", "mean")
PROPOSALS = game.measure("proposals", "negotiations opened in a game")
COUNTERS = game.measure("counters", "counter-offers in a game")
TRADES = game.measure("trades", "trades made in a game")
LIES = game.measure("lies", "cards delivered in a game that weren't as promised")
DEMANDS = game.measure("demands", "demands made in a game")
YIELDED = game.measure("yielded", "share of demands that are met", "share")
FIGHTS = game.measure("fights", "fights in a game")
REPEAT_ATTACKS = game.measure(
    "repeat_attacks", "share of fights whose defender has already defended that round", "share"
)
ATTACKER_WINS = game.measure("attacker_wins", "share of fights that the attacker wins", "share")
DAMAGE = game.measure("damage", "survivors killed in a fight", "mean")
WIPEOUTS = game.measure("wipeouts", "fights in a game that kill the loser's last survivor")
LOOTED = game.measure("looted", "cards taken by fights' winners in a game")
IRRIGATIONS = game.measure("irrigations", "irrigation cards played in a game")
FISSIONS = game.measure("fissions", "fission cards played in a game")
BUNKERS = game.measure("bunkers", "bunkers played in a game")
ELIMINATIONS = game.measure("eliminations", "players eliminated in a game")
BONUS_DECIDES = game.measure(
    "bonus_decides", "share of final counts where the monument bonus changes who wins", "share"
)

TOP_BID_LABEL = 12
CUT_PILES, DEALT_PILES = SEATS, SEATS + 1
BID_RANK = game.grouping("bid_rank", PLACES, "the place of a bid in its round, from 1 for the highest")
PILE = game.grouping(
    "pile", (*PLACES, "cut", "dealt"), "the pile taken, by its place in the split, or how a tie shared"
)
BID_SIZE = game.grouping("bid_size", (*map(str, range(TOP_BID_LABEL)), f"{TOP_BID_LABEL}+"), "survivors bid")
CAKE_ROLE = game.grouping("cake_role", ("cutter", "chooser"), "the part played in a two-way tie")
RANK_AFTER_1 = game.grouping("rank_after_round_1", PLACES, "place by survivors after round 1, from 1 for the most")
RANK_AFTER_2 = game.grouping("rank_after_round_2", PLACES, "place by survivors after round 2, from 1 for the most")
