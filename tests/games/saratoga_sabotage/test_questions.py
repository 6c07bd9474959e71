"""The designers' questions: all are there, and their verdicts follow the rules."""

import balance as bl

GAME = "saratoga-sabotage"


def answer(question, agent="heuristic", **rules):
    """One hand-written bot takes the panel's place, so nothing is trained."""
    (found,) = bl.ask(GAME, question, agents=agent, rules=rules, games=400, seed=0, threads=1).data["answers"]
    return found


def verdict(question, agent="heuristic", **rules):
    return answer(question, agent, **rules)["verdict"]


def test_every_question_is_asked():
    ids = [row["id"] for row in bl.questions(GAME).data["questions"]]
    assert ids == ["ending", "convoy", "odd-player", "attacks", "defences", "supplies"]


def test_a_convoy_wins_only_if_it_gains_something():
    assert verdict("convoy", "loner") == "yes"
    assert verdict("convoy", "loner", convoy_gain=0) == "no"


def test_the_odd_player_is_doomed_when_one_convoy_reaches_the_goal():
    assert verdict("odd-player", convoy_gain=20) == "yes"


def test_players_who_move_in_step_tie_and_never_break_it_by_playing_on():
    found = answer("ending", "convoy-partner", max_rounds=6)  # all four gain 2 a round, from 5 to 13
    parts = {part["id"]: part for part in found["parts"]}
    assert (found["verdict"], parts["shared"]["verdict"]) == ("yes", "yes")
    assert parts["shared"]["cases"][0]["value"]["value"] == 1
    assert parts["play-on"]["cases"][0]["value"]["value"] == 1


def test_no_game_ends_when_nobody_can_move():
    assert verdict("ending", head_west_gain=0, convoy_gain=0, max_rounds=2) == "no"
