"""The classic games' rules and bots in staged positions, and a whole game of each."""

from pathlib import Path

import pytest

import balance as bl
from balance.games.classic import goofspiel, kuhn_poker, pig

JACK, QUEEN, KING = range(3)
GOLDEN = {
    "tic-tac-toe": ("heuristic,random", {}),
    "pig": ("hold(at=10),heuristic", {"goal": 30}),
    "kuhn-poker": ("heuristic,random", {}),
    "goofspiel": ("match,random", {}),
}


@pytest.mark.parametrize("jit", [True, False])
@pytest.mark.parametrize("game", GOLDEN)
def test_golden_playthrough(game, jit):
    agents, rules = GOLDEN[game]
    told = bl.replay(game, rules=rules, agents=agents, seed=1, number=0, jit=jit).text
    assert told.strip() == (Path(__file__).parent / "golden" / f"{game}.txt").read_text().strip()


@pytest.mark.parametrize("game", GOLDEN)
def test_invariants_hold_under_random_play(game):
    for seed in range(10):
        position = bl.Position(game, GOLDEN[game][1], seed=seed)
        check = position.game.hooks.get("invariant", lambda s, r: None)
        while not position.ending:
            check(position.state, position.rules)
            position.play(position.choice())
        check(position.state, position.rules)
        assert position.ending != "unfinished"


def test_a_full_board_without_a_line_has_no_winner():
    position = bl.Position("tic-tac-toe")
    position.play(0, 1, 2, 4, 3, 5, 7, 6, 8)
    assert (position.ending, position.shares) == ("draw", [0, 0])


def test_a_line_on_the_last_square_wins():
    position = bl.Position("tic-tac-toe")
    position.play(0, 1, 2, 3, 4, 5, 7, 6, 8)
    assert position.shares == [1, 0]


def test_the_centre_can_be_barred_to_the_first_mark_only():
    position = bl.Position("tic-tac-toe", {"centre_opening": False})
    assert position.legal == [0, 1, 2, 3, 5, 6, 7, 8]
    position.play(0)
    assert position.legal == [1, 2, 3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize(("marks", "best"), [((), 4), ((0, 4, 1), 2), ((0, 3, 1, 4), 2), ((0, 3, 1, 4, 8), 5)])
def test_the_tic_tac_toe_heuristic_wins_then_blocks_then_takes_the_centre(marks, best):
    position = bl.Position("tic-tac-toe", agents="heuristic")
    position.play(*marks)
    assert position.choice() == best


@pytest.mark.parametrize(
    ("moves", "chips"), [((0, 0), -2), ((1, 0), 2), ((1, 1), -7), ((0, 1, 0), -2), ((0, 1, 1), -7)]
)
def test_what_a_jack_wins_or_loses_in_kuhn_poker(moves, chips):
    position = bl.Position("kuhn-poker", {"ante": 2, "bet": 5}, script={kuhn_poker.DECK: [JACK, 0]})
    position.play(*moves)
    assert list(position.state.score[:2]) == [chips, -chips]


def test_kuhn_resampling_deals_either_other_card():
    position, guessed = bl.Position("kuhn-poker", script={kuhn_poker.DECK: [QUEEN, 0]}), set()
    view = position.view(0)
    assert list(view.card) == [QUEEN, 0]
    for _ in range(20):
        kuhn_poker.guess_the_other_card(view, position.rules, 0)
        guessed.add(tuple(view.card))
    assert guessed == {(QUEEN, JACK), (QUEEN, KING)}


def test_goofspiel_discards_a_prize_when_the_highest_bids_tie():
    position = bl.Position("goofspiel", {"players": 3, "cards": 3}, script={goofspiel.PRIZES: [2, 1, 0]})
    position.play(3, 3, 1)
    assert list(position.state.score[:3]) == [0, 0, 0]
    position.play(1, 1, 3)
    assert list(position.state.score[:3]) == [0, 0, 2]
    position.play(2, 2, 2)
    assert position.shares == [0, 0, 1]


def test_a_goofspiel_bid_is_unseen_and_is_resampled_from_the_hand():
    position = bl.Position("goofspiel", {"cards": 4})
    position.play(2, 1, 4)
    view, guessed = position.view(1), set()
    assert (view.bid[0], view.hand[0]) == (0, 0b11010)
    for _ in range(30):
        view.bid[0] = 0
        goofspiel.guess_sealed_bids(view, position.rules, 1)
        guessed.add(view.bid[0])
    assert guessed == {1, 3, 4}


def test_the_goofspiel_heuristic_gives_up_only_the_top_prize_to_match():
    result = bl.run("goofspiel", agents="heuristic,match", games=20)
    assert (result.figure("score.agent.heuristic")[0], result.figure("score.agent.match")[0]) == (78, 13)


def test_a_one_loses_the_turn_in_pig():
    position = bl.Position("pig", {"players": 3, "sides": 20}, script={pig.DIE: [19, 0, 4]})
    position.play(pig.ROLL, pig.ROLL, pig.ROLL, pig.HOLD)
    assert (list(position.state.score[:3]), position.seat) == ([0, 5, 0], 2)


@pytest.mark.parametrize(("banked", "at_stake", "move"), [(0, 19, pig.ROLL), (0, 20, pig.HOLD), (95, 5, pig.HOLD)])
def test_hold_stops_at_its_mark_or_the_goal(banked, at_stake, move):
    position = bl.Position("pig", agents="hold")
    position.state.score[0], position.state.at_stake = banked, at_stake
    assert position.choice() == move
