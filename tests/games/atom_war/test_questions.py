import balance as bl

IDS = "first-player hand-size damage-goal equal-rank aces wait strike-first attack-low attack-high gang-up spoiler"


def verdict(question, **rules):
    return bl.ask("atom-war", question, rules=rules, games=2000, threads=1).data["answers"][0]["verdict"]


def test_every_question_is_there():
    assert [row["id"] for row in bl.questions("atom-war").data["questions"]] == IDS.split()


def test_a_gang_is_no_threat_in_a_duel():
    """With one rival, aiming at an agreed victim changes nothing."""
    assert verdict("gang-up") == "yes"
    assert verdict("gang-up", players=2) == "no"
