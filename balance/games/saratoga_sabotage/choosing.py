"""Laying two cards face down."""

import numpy as np

import balance as bl

from .cards import AIMED, DEFEND_CARD, SELF_CARD, affords, cards_of, play_of
from .declarations import KIND_STEP, OUT_OF_SUPPLIES, PASS, PLAY, PLAYED, Play
from .rules import SEATS, Rules
from .state import State

OWN_PLAYS = (Play.HEAD_WEST, Play.GET_SUPPLIES, Play.CIRCLE_WAGONS, Play.BLOCK_BULLETS, Play.BLOCK_RAID)
AIMED_PLAYS = (Play.CONVOY, Play.SABOTAGE, Play.RAID, Play.REFLECT)


def must_pass(locked: int, supplies: int) -> bool:
    """Whether no play is left, which takes circling the wagons in turn 1 and then having no supply."""
    return (supplies == 0) & (locked & (DEFEND_CARD | SELF_CARD) == DEFEND_CARD | SELF_CARD)


def _legal_plays(seat: int, locked: int, supplies: int) -> list[int]:
    """A seat's legal actions at a full table. Those at a smaller table are the first few of them."""
    if must_pass(locked, supplies):
        return [PASS]
    plays = [(play, 0) for play in OWN_PLAYS]
    plays += [(play, other) for other in range(SEATS) if other != seat for play in AIMED_PLAYS]
    return [bl.act(PASS + play * KIND_STEP, aim) for play, aim in plays if affords(locked, supplies, play, aim)]


def _work_out_lists() -> tuple[bl.Array, bl.Array, bl.Array]:
    """Number the pairs of cards that can be locked, and list the plays by lock, seat and whether it has a supply."""
    locks = sorted({cards_of(play, aim) for play in Play for aim in range(SEATS)})
    numbers = np.full(max(locks) + 1, len(locks))  # other cards than these lead past the end of the lists
    numbers[locks] = range(len(locks))
    lists = [_legal_plays(seat, locked, supplies) for locked in locks for seat in range(SEATS) for supplies in (0, 1)]
    width = max(map(len, lists))
    lengths = [[sum(bl.arg(action) < players for action in legal) for legal in lists] for players in range(SEATS + 1)]
    return numbers, np.array([legal + [0] * (width - len(legal)) for legal in lists]), np.array(lengths)


LOCK_NUMBERS, LISTS, LENGTHS = _work_out_lists()


@PLAY.options
def list_plays(s: State, r: Rules) -> None:
    seat = s.seat
    row = (LOCK_NUMBERS[s.locked[seat]] * SEATS + seat) * 2 + (s.supplies[seat] > 0)
    bl.allow_row(s, LISTS, row, LENGTHS[s.players, row])


def lay_cards(s: State, action: int) -> None:
    seat, play = s.seat, play_of(action)
    aim, destitute = bl.arg(action) + seat * (1 - AIMED[play]), int(s.supplies[seat] == 0)
    s.play[seat], s.aim[seat] = play, aim
    bl.tally(s, OUT_OF_SUPPLIES, destitute)
    bl.tally(s, PLAYED[0] + play)
