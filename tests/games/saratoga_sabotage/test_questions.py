"""The designers' questions: all are there, and their verdicts follow the rules."""

import balance as bl

GAME = "saratoga-sabotage"


def verdict(question, **rules):
    (answer,) = bl.ask(GAME, question, rules=rules, games=400, seed=0, threads=1).data["answers"]
    return answer["verdict"]


def test_every_question_is_asked():
    ids = [row["id"] for row in bl.questions(GAME).data["questions"]]
    assert ids == ["convoy", "odd-player", "attacks", "defences", "supplies", "ending"]


def test_a_convoy_wins_only_if_it_gains_something():
    assert verdict("convoy") == "yes"
    assert verdict("convoy", convoy_gain=0) == "no"


def test_the_odd_player_is_doomed_when_one_convoy_reaches_the_goal():
    assert verdict("odd-player", convoy_gain=20) == "yes"


def test_no_game_ends_when_nobody_can_move():
    assert verdict("ending", head_west_gain=0, convoy_gain=0, max_rounds=2) == "no"
