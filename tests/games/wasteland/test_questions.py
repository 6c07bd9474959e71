"""The designer's questions, and verdicts that follow the rules."""

import pytest

import balance as bl

pytestmark = pytest.mark.slow

IDS = ["overgrowth", "map", "points", "buildings", "scavenge", "cooperate", "endings", "dice", "hazards"]


def first_part(question, games, **rules):
    """Naming an agent sets the panel aside, so nothing is trained."""
    return bl.ask("wasteland", question, agents="veteran", games=games, rules=rules).data["answers"][0]["parts"][0]


def test_every_question_is_there():
    assert [row["id"] for row in bl.questions("wasteland").data["questions"]] == IDS


def test_overgrowth_stops_paying_when_all_who_go_short_die():
    found = [first_part("overgrowth", 1000, shortage_deaths=deaths)["verdict"] for deaths in ("one", "unfed")]
    assert found == ["yes", "no"]


def test_large_attacks_lose_their_edge_with_no_more_dice_than_the_defence():
    found = [first_part("dice", 500, attack_dice=dice)["cases"][-1]["verdict"] for dice in (4, 2)]
    assert found == ["yes", "no"]
