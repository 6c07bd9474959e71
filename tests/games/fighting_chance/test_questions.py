import balance as bl

IDS = "luck targeting events start turn-order bluffing monk comeback more-strategy"


def answer(question, games=3000, **rules):
    """One named agent takes the place of the panel, so nothing is trained."""
    found = bl.ask("fighting-chance", question, rules=rules, agents="heuristic", games=games, threads=1)
    return found.data["answers"][0]


def cases(part):
    return {case["case"]: case for case in part["cases"]}


def test_every_question_is_there():
    assert [row["id"] for row in bl.questions("fighting-chance").data["questions"]] == IDS.split()


def test_luck_is_asked_of_the_printed_rules_and_of_the_last_revision():
    found = cases(answer("luck")["parts"][0])
    assert [case["verdict"] for case in found.values()] == ["yes", "yes"]
    logged = ["start_civilians=2", "start_food=4", "simultaneous_draw=true", "bluffing=true", "event_target=drawer"]
    assert [rule for rule in logged if rule not in found["the last revision"]["replay"]] == []


def test_the_answer_follows_the_rules():
    assert cases(answer("luck", draft=4)["parts"][0])["the printed rules"]["verdict"] == "no"


def test_no_advice_may_leave_many_wins_shared():
    """With only food to draw, and no aid or plague, nobody ever differs from anybody."""
    rules = {f"{name}_cards": 0 for name in ("soldier", "wall", "monk")}
    rules |= {f"{name}_events": 0 for name in ("aid", "plague")}
    found = cases(answer("more-strategy", games=300, **rules)["parts"][0])["no swap events"]
    assert found["within_limits"] is False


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
