"""What a replay says, and what observing agents are told."""

from .cards import backs_text, cards_text, demand_text, faces_text, item_text, survivors_text
from .declarations import PLACES, game

GETS = game.event("{actor} gets {a}", a=faces_text)
HANDS_OVER = game.event("{actor} hands {a} to {target}", a=item_text)
IS_OUT = game.event("{actor} has no survivors, and is out")

ROUND_BEGINS = game.event("Round {a} begins")
RESHUFFLED = game.event("The discards are shuffled into a new deck of {a}", a=cards_text)
DOOMSDAY_DRAWN = game.event("A doomsday card is drawn: this round is the last")
PILE_SHOWS = game.event("Pile {a} shows {b}", a=PLACES, b=backs_text)
PILE_HAS = game.event("Pile {a} has {b}", a=PLACES, b=cards_text)

RAISES = game.event("{actor} raises to {a}")
STOPS_RAISING = game.event("{actor} stops at {a}")
BIDS = game.event("{actor} bids {a}, and has {b} left", b=survivors_text)
PICKS = game.event("{actor} picks pile {a}", a=PLACES)
SHARE_CAKE = game.event("{actor} and {target} are tied: {actor} will cut, and {target} will choose")
CUTS = game.event("{actor} cuts the cake. Left: {a}. Right: {b}", a=backs_text, b=backs_text)
CHOOSES = game.event("{actor} chooses the {a} half", a=("left", "right"))
DEALT_EVENLY = game.event("{a} tied bidders are dealt {b} each from the largest piles, with {c} over", b=cards_text)

PROPOSES = game.event("{actor} offers {target} {a} for {b}", a=item_text, b=item_text)
REPLIES = game.event("{actor} {a}", a=("accepts", "refuses", "makes a counter-offer"))

DEMANDS = game.event("{actor} demands {a} from {target}", a=demand_text)
ANSWERS = game.event("{actor} {a}", a=("yields", "refuses"))
ATTACKS = game.event("{actor} attacks {target}")
LAYS = game.event("{actor} lays a weapon")
STOPS_LAYING = game.event("{actor} stops laying weapons")
CARDS_SHOWN = game.event("{actor} shows {a} against {target}'s {b}{c}", c=("", ", from its buffer"))
DOUBLES = game.event("{actor} plays fission on a weapon {a}, and now has {b}")
FIGHT_DRAWN = game.event("The fight is drawn")
WINS_FIGHT = game.event("{actor} wins the fight: {target} loses {a}, and has {b} left", a=survivors_text)
SHELTERS = game.event("{actor} plays a bunker")
LOOTS = game.event("{actor} takes {a} from {target}", a=demand_text)

IRRIGATES = game.event("{actor} irrigates {a}, and gains {b}", a=item_text, b=survivors_text)
REDEEMS = game.event("{actor} redeems food for {a}, gains {b} from monuments, and has {c}", c=survivors_text)
STARVES = game.event("{actor} has no food, and loses {a}", a=survivors_text)
CATCHES_UP = game.event("{actor} has the fewest survivors, and gains {a}")
GETS_BONUS = game.event("{actor} has the most monuments, and gains {a}", a=survivors_text)
IS_GIVEN_PILE = game.event("{actor} is given pile {a}, ahead of the bids", a=PLACES)
