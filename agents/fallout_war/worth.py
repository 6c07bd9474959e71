"""What cards are worth, in survivors, judged from what every seat can see. The weights are rules of thumb."""

import balance as bl
from balance.games.fallout_war import Rules, State
from balance.games.fallout_war.cards import (
    BUNKER,
    COLOUR_NAMES,
    COLOUR_OF,
    FOOD,
    FOOD_3,
    IRRIGATION,
    MONUMENT,
    MONUMENTS,
    TECHNOLOGY,
    WEAPON_1,
    WEAPON_3,
    WEAPONS,
)

Worths = tuple[float, float, float, float]  # of one unseen card of each colour

WEAPON_POINT = 0.9


def tastes(default: str) -> bl.Array:
    weights: bl.Array = bl.numbers(
        default, 0.0, 5.0, "how much it prizes each colour, 1 being fair", labels=COLOUR_NAMES
    )
    return weights


class _Valuer(bl.Agent):
    taste: bl.Array = tastes("1-1-1-1")


def sees(view: State, seat: int, other: int) -> bool:
    return bool(seat == other or view.shown[other] >> seat & 1)


def last_use(view: State, rules: Rules) -> bool:
    """Whether a card kept past this round is wasted."""
    return view.round == view.last_round or rules.discard_hands != 0


def mean_value(rules: Rules, colour: int) -> float:
    """The mean printed value of a food card or a weapon."""
    return float(rules.colour_points[colour] / max(1, rules.colour_copies[colour]))


def monument_worth(view: State, rules: Rules, seat: int, held: int) -> float:
    """Its income, and its part in the bonus, which is greatest in a close race."""
    rival = 0
    for other in range(view.players):
        rival = max(rival, view.backs[other, MONUMENTS] if other != seat else 0)
    later = view.last_round - view.round
    gap = abs(view.backs[seat, MONUMENTS] - held + 0.5 - rival) - 0.5
    return float(
        rules.monument_income * (later + 1) + rules.monument_bonus * 0.5 / (1 + 0.3 * later + gap * gap / (1 + later))
    )


def face_worth(view: State, rules: Rules, seat: int, face: int, held: int) -> float:
    """What one more card is worth to a seat or, with `held` at 1, what one that it holds is."""
    if face <= FOOD_3:
        return float(face + (rules.hunger if view.backs[seat, FOOD] <= held else 0))
    if face <= WEAPON_3:
        return (face - WEAPON_1 + 1) * WEAPON_POINT
    if face == MONUMENT:
        return monument_worth(view, rules, seat, held)
    if face == BUNKER:
        return 0.7 * min(rules.bunker_saves, rules.spoils)
    colour, factor = (FOOD, rules.irrigation_factor) if face == IRRIGATION else (WEAPONS, rules.fission_factor)
    usable = 1.2 if view.backs[seat, colour] else 0.3 if last_use(view, rules) else 0.9
    return (factor - 1) * mean_value(rules, colour) * usable * (1.0 if face == IRRIGATION else 0.6)


def item_worth(view: State, rules: Rules, seat: int, item: int, held: int, taste: bl.Array) -> float:
    """The worth of a face, or of minus a number of survivors, to a bot with tastes."""
    return float(-item if item < 0 else face_worth(view, rules, seat, item, held) * taste[COLOUR_OF[item]])


def colour_worths(view: State, rules: Rules, seat: int, taste: bl.Array) -> Worths:
    technology = 0.0
    for face in range(IRRIGATION, MONUMENT):
        technology += rules.copies[face] * face_worth(view, rules, seat, face, 0)
    return (
        taste[FOOD] * (mean_value(rules, FOOD) + (0 if view.backs[seat, FOOD] else 0.5 * rules.hunger)),
        taste[WEAPONS] * mean_value(rules, WEAPONS) * WEAPON_POINT,
        taste[TECHNOLOGY] * technology / max(1, rules.colour_copies[TECHNOLOGY]),
        taste[MONUMENTS] * monument_worth(view, rules, seat, 0),
    )


def backs_worth(backs: bl.Array, row: int, worths: Worths) -> float:
    return float(
        backs[row, 0] * worths[0] + backs[row, 1] * worths[1] + backs[row, 2] * worths[2] + backs[row, 3] * worths[3]
    )


def pile_worth(view: State, rules: Rules, pile: int, worths: Worths) -> float:
    if rules.pile_colours_visible:
        return backs_worth(view.pile_backs, pile, worths)
    total, cards = 0.0, 0
    for colour in range(len(worths)):
        total += rules.colour_copies[colour] * worths[colour]
        cards += rules.colour_copies[colour]
    return float(view.pile_size[pile] * total / max(1, cards))


def cheapest(view: State, rules: Rules, seat: int, faces: bl.Array) -> int:
    """Of some faces in hand, the one that a seat would miss least."""
    best, least = 0, 1e9
    for face in faces:
        worth = face_worth(view, rules, seat, face, 1)
        if worth < least:
            best, least = face, worth
    return best
