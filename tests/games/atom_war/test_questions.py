import pytest

import balance as bl

IDS = "first-player hand-size damage-goal equal-rank aces wait strike-first attack-low attack-high gang-up spoiler"


def answer(question, **rules):
    """Naming an agent sets the panel aside, so nothing is trained."""
    return bl.ask("atom-war", question, rules=rules, agents="heuristic", games=2000, threads=1).data["answers"][0]


def test_every_question_is_there():
    assert [row["id"] for row in bl.questions("atom-war").data["questions"]] == IDS.split()


def test_a_gang_is_no_threat_in_a_duel():
    """With one rival, aiming at an agreed victim changes nothing."""
    assert answer("gang-up")["verdict"] == "yes"
    assert answer("gang-up", players=2)["verdict"] == "no"


def test_a_bigger_deal_only_saves_the_turns_spent_drawing():
    """Four players who draw until the deck is gone get the same cards either way: five more each saves 20 turns."""
    parts = {part.get("id"): part for part in answer("hand-size")["parts"]}
    turns, ties = ([case["value"]["value"] for case in parts[name]["cases"]] for name in ("turns", "hands"))
    assert turns[1] - turns[2] == pytest.approx(4 * 5)
    assert ties[1] == pytest.approx(ties[2])
