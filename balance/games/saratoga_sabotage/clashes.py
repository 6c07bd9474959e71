"""What comes of one seat's play, given the others'. Every case is worked out once, and play looks it up."""

from itertools import product

import numpy as np

from .declarations import Outcome, Play
from .rules import SEATS

# A clash is a number with four bits for each of these parts, in the order that `_parts` returns them.
BULLETS, RAIDS, FOILED, IDLE, SPARED, CONVOYED, JILTED, JOINED, PAID, TOLD = range(10)
HEADS_WEST, GETS_SUPPLIES, SABOTAGES, CIRCLES, REFLECTS = range(10, 15)

ANSWERS = (Play.PASS, Play.CONVOY, Play.SABOTAGE, Play.RAID, Play.REFLECT)  # PASS stands for no answer
ANSWER_NUMBERS = np.array([ANSWERS.index(play) if play in ANSWERS else 0 for play in Play])


def _parts(play: Play, answer: Play, in_party: bool, saboteurs: int, raiders: int) -> tuple[int, ...]:
    """The case of a seat that `saboteurs` and `raiders` attack.

    `answer` is what its target played on it, or PASS, and `in_party` whether two or more raid that target.
    """
    sabotages, raids, reflects = play == Play.SABOTAGE, play == Play.RAID, play == Play.REFLECT
    joined = raids and in_party

    # Attacks, less those that are blocked or reflected, and with its own if that is reflected.
    bullets_foiled = saboteurs if play == Play.BLOCK_BULLETS else int(reflects and answer == Play.SABOTAGE)
    raids_foiled = raiders if play == Play.BLOCK_RAID else int(reflects and answer == Play.RAID)
    bullet_hits = saboteurs - bullets_foiled + (sabotages and answer == Play.REFLECT)
    raid_hits = (raiders - raids_foiled if raiders >= 2 else 0) + (joined and answer == Play.REFLECT)
    foiled = bullets_foiled + raids_foiled

    # A defence that met no attack, or at most a lone raid, which spares it under lone_raid_is_attack.
    idle = play >= Play.CIRCLE_WAGONS and saboteurs == 0 and raiders < (1 if play == Play.BLOCK_RAID else 2)
    spared = idle and raiders == 1

    convoyed = play == answer == Play.CONVOY
    jilted = play == Play.CONVOY and not convoyed
    paid = sabotages or raids or convoyed
    if play == Play.CONVOY:
        told = Outcome.CONVOYED if convoyed else Outcome.JILTED
    elif raids and not joined:
        told = Outcome.LONE_RAID
    elif (sabotages or raids) and answer == Play.REFLECT:
        told = Outcome.REFLECTED
    else:
        told = Outcome.FOILED_ATTACK if foiled else Outcome.PLAIN
    plays = play == Play.HEAD_WEST, play == Play.GET_SUPPLIES, sabotages, play == Play.CIRCLE_WAGONS, reflects
    return bullet_hits, raid_hits, foiled, idle, spared, convoyed, jilted, joined, paid, told, *plays


# Only a case that can't arise, such as a reflected sabotage with no saboteur, has a part below 0.
_CASES = product(Play, ANSWERS, (False, True), range(SEATS), range(SEATS))
CLASHES = np.array([_parts(*case) for case in _CASES]).clip(0) @ 16 ** np.arange(REFLECTS + 1)


def clash_of(play: int, answer: int, in_party: bool, saboteurs: int, raiders: int) -> int:
    """The clash of a case. `answer` is a place in ANSWERS."""
    clash: int = CLASHES[(((play * len(ANSWERS) + answer) * 2 + in_party) * SEATS + saboteurs) * SEATS + raiders]
    return clash


def part(packed: int, which: int) -> int:
    """One of the four-bit parts of a number."""
    return packed >> 4 * which & 15
