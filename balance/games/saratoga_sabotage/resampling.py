"""Guessing at the cards that other seats have laid face down."""

import balance as bl

from .cards import AIMED, can_play
from .declarations import GUESSES, PLAY, Play, game
from .rules import Rules
from .state import State


@game.resample
def resample(s: State, r: Rules, seat: int) -> None:
    if s.decision == PLAY:
        for other in range(s.seat):
            if other != seat:
                guess_play(s, other)


def guess_play(s: State, seat: int) -> None:
    """Give a seat one of its legal plays, each as likely as the next."""
    s.play[seat], s.aim[seat] = Play.PASS, seat
    seen = 0
    for play in range(1, len(AIMED)):
        for aim in range(s.players):
            if (aim != seat) == (AIMED[play] == 1) and can_play(s, seat, play, aim):
                seen += 1
                if bl.randint(s, GUESSES, seen) == 0:
                    s.play[seat], s.aim[seat] = play, aim
