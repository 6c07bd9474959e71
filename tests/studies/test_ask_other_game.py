"""A part may be about another game than its questions are."""

import pytest

import balance as bl

QUESTIONS = """
games = 20000
stronger = "heuristic(overgrow_from=0)"
stronger_games = 0.001

[[question]]
id = "duel"
question = "Who wins a duel?"
[[question.part]]
ask = "Does one attacker beat one defender?"
game = "wasteland-combat"
rules = { attackers = 1, defenders = 1 }
figure = "seat.0"
above = 0.45
margin = 0
"""


def duel(tmp_path, text=QUESTIONS, **options):
    (tmp_path / "q.toml").write_text(text)
    return bl.ask("wasteland", file=tmp_path / "q.toml", **options).data["answers"][0]["parts"][0]


def test_a_part_plays_its_own_game_whatever_else_is_set(tmp_path):
    part = duel(tmp_path, rules={"players": 3, "well.water": 1}, agents="raider")
    odds = part["cases"][0]["value"]
    assert (part["game"], part["verdict"]) == ("wasteland-combat", "no")
    assert odds["low"] < 15 / 36 < odds["high"]  # one die must beat another


def test_a_change_to_a_rule_of_both_games_carries_over(tmp_path):
    text = QUESTIONS.replace("attackers = 1", "attackers = 2").replace("0.45", "0.7")
    odds = [duel(tmp_path, text, rules=rules)["cases"][0]["value"] for rules in ({}, {"attack_dice": 1})]
    for found, first_throw in zip(odds, (125 / 216, 15 / 36), strict=True):
        assert found["value"] == pytest.approx(first_throw + (1 - first_throw) * 15 / 36, abs=0.012)


def test_the_stronger_bot_stays_in_its_own_game(tmp_path):
    found = duel(tmp_path, thorough=True)["robustness"]
    assert found["stronger_bots"] == "not applicable"
    assert found["assumed_figures"] == "not applicable"  # the part sets both of the fight's assumed rules


def test_an_unknown_game_is_refused_with_its_place(tmp_path):
    with pytest.raises(bl.BadInput, match=r"(?s)Question duel, part 1: .*wasteland-combat"):
        duel(tmp_path, QUESTIONS.replace("wasteland-combat", "wasteland-kombat"))
