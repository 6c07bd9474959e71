import balance as bl

IDS = "luck targeting events start turn-order bluffing monk comeback more-strategy"


def answer(question, **rules):
    return bl.ask("fighting-chance", question, rules=rules, games=3000, threads=1).data["answers"][0]


def test_every_question_is_there():
    assert [row["id"] for row in bl.questions("fighting-chance").data["questions"]] == IDS.split()


def test_a_draft_makes_it_a_game_of_skill():
    assert answer("luck")["verdict"] == "yes"
    assert answer("luck", draft=4)["verdict"] == "no"
