import balance as bl

IDS = "luck targeting events start turn-order bluffing monk comeback more-strategy"


def answer(question, **rules):
    return bl.ask("fighting-chance", question, rules=rules, games=3000, threads=1).data["answers"][0]


def test_every_question_is_there():
    assert [row["id"] for row in bl.questions("fighting-chance").data["questions"]] == IDS.split()


def test_a_draft_makes_it_a_game_of_skill():
    assert answer("luck")["verdict"] == "yes"
    assert answer("luck", draft=4)["verdict"] == "no"


def test_a_winner_is_retested_under_assumed_rules_that_only_distant_losers_set(tmp_path):
    assumed = [f"{name}_cards" for name in ("food", "soldier", "wall", "monk")] + ["revive_civilians"]
    assumed += [f"{name}_events" for name in ("reverse", "swap", "aid", "revive", "plague", "calm")]
    loser = ", ".join(f"{name} = 8" for name in assumed)
    starts = "".join(f"{{ rules = {{ start_civilians = {n}, start_food = 0 }} }}, " for n in (1, 2, 3, 4))
    file = tmp_path / "questions.toml"
    file.write_text(
        'stronger = "heuristic"\n[[question]]\nid = "short"\nquestion = "?"\n[[question.part]]\nask = "?"\n'
        f'figure = "length"\nbest = "lowest"\noptions = [{starts}{{ rules = {{ start_civilians = 50, {loser} }} }}]'
    )
    (found,) = bl.ask("fighting-chance", file=file, thorough=True, games=500, threads=1).data["answers"]
    assert found["robustness"]["assumed_figures"] == "holds"
