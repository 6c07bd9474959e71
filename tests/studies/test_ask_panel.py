"""Panels, sentences and cross-checks. In high-card a banker scores its card, a 1 or a 2, and a folder nothing."""

import re
import shlex
from pathlib import Path

import pytest

import balance as bl
from balance.analysis.readings import spanning
from balance.engine.workers import Threads
from balance.report import markdown, odds
from balance.results.ask import method
from balance.results.ask.records import Answers, PanelStrength
from balance.results.record import About
from balance.stats import Estimate

DOORS = str(Path(__file__).parents[1] / "fixtures" / "doors.py")
BANKS = 'figure = "banked"\nmargin = 0\n'
SCORES = 'figure = "score.seat.0"\nadvice = true\n'
FILLER = '[[question]]\nid = "z"\nquestion = "Z?"\npart = [{ ask = "Z?", figure = "cards", above = 0, margin = 0 }]\n'


def panel(*bots):
    return f"games = 3000\n[panel]\nseeds = 0\nreply_effort = 0\nothers = {list(bots)}\n"


def question(*parts, name="q", head=""):
    tables = "".join(f'[[question.part]]\nask = "Is it so?"\n{part}\n' for part in parts)
    return f'[[question]]\nid = "{name}"\nquestion = "Well?"\n{head}\n{tables}'


@pytest.fixture
def ask(high_card, tmp_path):
    def run(text, game=high_card, **options):
        (tmp_path / "q.toml").write_text(text + FILLER * (game == high_card))
        return bl.ask(game, file=tmp_path / "q.toml", threads=1, progress=False, **options)

    return run


def first(result):
    return result.data["answers"][0]


def test_a_span_reaches_past_the_extremes_by_the_means_error():
    each = [Estimate(value, value - 4, value + 4) for value in (10, 12, 14, 20)]
    assert spanning(each) == (14, 8, 22)  # four errors of 4 average to one of 2
    assert spanning(each, errors_cancel=False) == (14, 6, 24)


@pytest.mark.parametrize(
    ("share", "words"),
    [(0.79, "4 in 5"), (0.21, "1 in 5"), (0.51, "1 in 2"), (0.45, "4 in 10"), (0.125, "1 in 8"), (0.99, "99 in 100")],
)
def test_a_share_is_told_as_a_near_fraction(share, words):
    assert odds(share) == words


def test_a_verdict_is_plain_only_if_the_whole_panel_gives_it(ask):
    bots = panel("banker", "banker(least=2)")  # they bank every card, and half
    plain, split = (first(ask(bots + question(f"{BANKS}above = {bar}"))) for bar in (0.25, 0.7))
    (case,) = plain["parts"][0]["cases"]
    assert (plain["verdict"], case["games"]) == ("yes", 3000)
    assert list(case["value"].values()) == pytest.approx([0.75, 0.5, 1], abs=0.04)
    assert (split["verdict"], split["depends_on"]) == ("depends", "the bots")
    assert "yes with banker; no with banker(least=2)" in split["text"]


def test_a_pinned_trial_and_a_parts_own_panel_keep_their_bots_and_say_so(ask):
    parts = [f"{BANKS}above = 0.75\n{extra}" for extra in ("pin = true", 'others = ["banker"]')]
    pinned, own = first(ask(panel("banker", "folder") + question(*parts)))["parts"]
    assert (pinned["verdict"], pinned["bots"]) == ("no", [])  # random banks half
    assert (own["verdict"], own["scope"]) == ("yes", "(Only banker.)")


def test_an_answer_repeats_neither_a_quoted_part_nor_who_played(ask):
    claim = f'{BANKS}above = 0.5\nothers = ["banker"]\nsay.yes = '
    figures = 'id = "rate"\nfigure = "banked"\nvary = { faces = "2,5" }'
    result = ask(panel("banker", "folder") + question(f'{claim}"Up to {{rate.value[5]}}."', f'{claim}"Yes."', figures))
    assert first(result)["text"].endswith(". Yes. (Only banker.)")
    assert [markdown(result.page()).count(words) for words in ("(Only banker.)", "Is it so?")] == [1, 0]


def test_a_quoted_sentence_does_not_repeat_who_played(ask):
    claim = f'{BANKS}above = 0.5\nothers = ["banker"]\nsay.yes = '
    result = ask(panel("banker", "folder") + question(f'{claim}"Yes. {{b.sentence}}"', f'{claim}"Again."\nid = "b"'))
    assert first(result)["text"] == "Yes. Again. (Only banker.)"


@pytest.mark.parametrize(("gain", "words"), [(-0.1, "proves little"), (0, "ground for trust"), (0.1, "outplayed")])
def test_a_reply_that_falls_short_is_no_ground_for_trust(gain, words):
    result, gained = (Estimate(x, x - 0.01, x + 0.01) for x in (0.25 + gain, gain))
    units = {"what": "the win rate", "unit": "percent", "difference_unit": "points"}
    reply = {"replied_to": "expert", "reply_result": result, "reply_gain": gained}
    strength = PanelStrength(**units, **reply, bots=["expert"], rival="heuristic", usual=0.25, members=[])
    assert words in method.trust(Answers(panel=strength), About()).text


def test_a_best_option_that_one_bot_rejects_depends_on_the_bots(ask):
    options = '[{ label = "theirs" }, { label = "two thirds", agents = "banker(least=2)", rules = { faces = 3 } }]'
    found = first(
        ask(panel("banker", "banker(least=2)") + question(f'figure = "banked"\nbest = "highest"\noptions = {options}'))
    )
    assert (found["verdict"], found["outcome"]) == ("depends", "bots")
    assert found["parts"][0]["by_bot"] == {"banker": "theirs", "banker(least=2)": "two thirds"}


def test_weak_bots_give_no_confident_sentence(ask):
    part = f'{BANKS}below = 0.5\nsay.yes = "Nobody banks."\nfault = "yes"\nbelieved = "All bank."\nexpected = "no"'
    result = ask(panel("folder") + question(part))
    assert "Only weak bots" in first(result)["text"]
    assert "Nobody banks" not in result.html()
    assert result.headlines.empty


def test_sentences_quote_other_parts_and_open_the_report(ask):
    best = (
        f'{SCORES}vary = {{ faces = "2,5" }}\nbest = "highest"\nsay.best = "Try {{best:value}} <b>. '
        "With {standing:value}, "
        '{high.value[standing]:in cards} is banked, and then {high.value[best]:in}. {ruling.sentence}"'
    )
    high = 'id = "high"\nagents = "banker(least=2)"\nfigure = "banked"\nvary = { faces = "2,5" }'
    ruling = f'id = "ruling"\n{BANKS}above = 0.5\nsay.yes = "All bank."\nsay.no = "Few bank."\nfault = "yes"'
    result = ask(panel("banker") + question(best, high, ruling, head='believed = "Two will do."\nexpected = "2"'))
    assert first(result)["text"].startswith("Try 5 <b>. With 2, 1 card in 2 is banked, and then 4 in 5. All bank.")
    assert result.headlines.kind.tolist() == ["fault", "advice", "disagreement"]
    assert "5 <b>" not in result.html()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('say.yes = "{valeu}"', "Did you mean 'value'"),
        ('say.yse = "Yes."', "Did you mean 'yes'"),
        ('say.yes = "{value[faces=30]}"', "Did you mean 'faces=3'"),
        ('say.yes = "{value}"', "needs one of its cases"),
        ('say.yes = "{mian.value[2]}"', "Did you mean 'main'"),
        ('say.yes = "{difference[2]:in}"', "Unknown style"),
        ('say.yes = "{main.sentence}"', "a later part"),
        ('say.yes = "{value"', "don't match"),
        ('fault = "unclear"', "no finding"),
        ('believed = "So."', "go together"),
        ("seeds = 3\nrules = { players = 5 }", "players = [5]"),
    ],
)
def test_a_mistake_is_refused_before_any_game(ask, monkeypatch, line, cause):
    monkeypatch.delattr(Threads, "play")
    with pytest.raises(bl.BadInput, match=re.escape(cause)):
        ask(panel("banker") + question(f'id = "main"\n{BANKS}above = 0.5\nvary = {{ faces = "2,3" }}\n{line}'))


def test_the_rule_that_does_a_bundles_work_gets_the_credit(ask):
    result = ask(
        panel("banker") + question(SCORES + 'best = "highest"\noptions = [{ rules = { peek = true, faces = 9 } }]')
    )
    (proposal,) = first(result)["parts"][0]["proposals"]
    alone = {one["rule"]: one["difference"]["value"] for one in proposal["alone"]}
    assert alone == pytest.approx({"peek=true": 0, "faces=9": 5 - 1.5}, abs=0.15)
    assert result.finding.endswith("most: faces=9.")


def test_a_rule_that_breaks_a_limit_alone_is_not_advised_alone(ask):
    option = "options = [{ rules = { rounds = 9, faces = 1 } }]"  # scores 9, or 13.5 with the rounds alone
    limit = 'limits = [{ figure = "cards", max = 30 }]'  # three players draw 27, or 40.5
    text = first(ask(panel("banker") + question(f'{SCORES}best = "highest"\n{option}\n{limit}')))["text"]
    assert "Try rounds=9, faces=1:" in text
    assert "rounds=9 does the work, but alone it breaks a limit" in text


def test_advice_reports_that_wins_become_shared(ask):
    found = first(ask(panel("banker") + question(SCORES + 'best = "lowest"\nvary = { faces = "1,2" }')))
    (effect,) = found["parts"][0]["proposals"][0]["side_effects"]
    # Of three players, those with a 2 win, or all do if none has one: 3/2 + 3/8.
    assert (effect["before"]["value"], effect["after"]["value"]) == pytest.approx((15 / 8, 3), abs=0.05)
    assert "shared wins" in found["text"]


@pytest.mark.parametrize(("field", "headlines"), [("random", 0), ("folder", 0), ("banker", 1)])
def test_a_gain_against_a_weak_field_is_no_headline(ask, field, headlines):
    part = f'figure = "score"\nfield = "{field}"\nadvice = true\nbest = "highest"\nvary = {{ faces = "2,9" }}'
    assert len(ask(panel("banker") + question(part)).headlines) == headlines


@pytest.mark.parametrize(
    ("trial", "verdict", "words"),
    [
        ('bot = "folder"\nforbid = "fold"', "too close to call", "the bots' fault"),
        ('forbid = "fold"\nas_gift = "point"', "too close to call", "no finding about the game"),
        ('forbid = "fold"', "no", "No"),
        ('forbid = "bank"\nas_gift = "point"', "yes", "Yes"),
    ],
)
def test_a_bots_fault_is_no_finding(ask, trial, verdict, words):
    found = first(ask(panel("banker") + question(f'{trial}\nbelow = "fair"\nmargin = 0.05')))
    assert found["verdict"] == verdict
    assert words in found["text"]


def test_rewording_plays_no_game(ask, tmp_path, monkeypatch):
    text = panel("banker", "banker(least=2)") + question(f'{BANKS}above = 0.25\nsay.yes = "Old {{value}}."')
    old = first(ask(text, saved_games=tmp_path / "games"))["text"]
    monkeypatch.delattr(Threads, "play")
    assert first(ask(text.replace("Old", "New"), saved_games=tmp_path / "games"))["text"] == old.replace("Old", "New")


def test_a_cases_replay_command_plays_its_trial(ask, cli):
    found = first(ask(panel("banker") + question('forbid = "bank"\nbelow = "fair"\nmargin = 0')))
    command = found["parts"][0]["cases"][0]["replay"]
    assert "--forbid 0:bank" in command
    assert cli(*shlex.split(command)[1:]).out.count("draws a") == 3


def test_a_report_of_22_long_questions_is_under_3000_words(ask, tmp_path):
    part = f'{BANKS}above = 0.25\nvary = {{ faces = "2..5" }}'
    text = "".join(question(*[part] * 4, name=f"q{number}") for number in range(21))
    text = text.replace("Well?", "word " * 18).replace("Is it so?", "word " * 16)
    result = ask(panel("banker", "banker(least=2)") + text, games=600)
    assert len(result.write_markdown(tmp_path).read_text().split()) < 3000
    assert len(result.plots) == 21 * 4 + 1


def test_the_manuals_sentences_are_filled(ask):
    page = (Path(__file__).parents[2] / "docs/how-to/ask-questions.md").read_text()
    found = first(ask(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[2], "pig", games=40_000))
    assert found["text"].startswith("Try 100. At 20 the starter wins")  # a longer race dilutes one extra turn
    assert found["disagrees"]


@pytest.mark.slow
def test_three_trainings_choose_by_several_limits_and_rewording_trains_none(ask, tmp_path, monkeypatch):
    """A prize lies behind one door, so the other is a losing habit. With no prize, no habit loses."""
    habit = '{ force = "open=left", figure = "edge.points", max = -0.1, train = false }'
    options = "[{ rules = { key = 1 } }, { rules = { empty = true } }, { rules = { key = 2 } }]"
    part = f'figure = "length"\nbest = "lowest"\nadvice = true\noptions = {options}\nlimits = [{habit}]'
    text = "[panel]\neffort = 0.006\n" + question(part) + question('figure = "length"\nbelow = 1\nmargin = 0', name="b")
    result = ask(text, DOORS, games=1800, saved_games=tmp_path / "games")
    assert (first(result)["outcome"], first(result)["best"]) == ("best", "key=1")
    assert len(first(result)["parts"][0]["bots"]) == len(result.about["learned"]["bots"]) == 3
    assert abs(result.data["panel"]["reply_gain"]["value"]) < 0.03  # the right door can't be beaten
    assert "trained only to beat" in markdown(result.page())
    monkeypatch.delattr(Threads, "play")
    monkeypatch.delattr("balance.engine.learning.tutor.Tutor._train_here")
    again = ask(text + question(part, name="twin"), DOORS, games=1800, saved_games=tmp_path / "games")
    assert first(again)["parts"] == first(result)["parts"]


def test_a_weight_repeats_a_trials_rules_in_the_training(ask, monkeypatch):
    def stop(_, course):
        raise InterruptedError([job.rules.changes for job in course.own_jobs])

    monkeypatch.setattr("balance.engine.learning.tutor.Tutor.train", stop)
    options = "{ rules = { key = 1 }, train = 4 }, { rules = { key = 2 } }, { rules = { empty = true }, train = false }"
    claim = 'figure = "length"\nbelow = 1\nmargin = 0\n'
    text = question(f"{claim}options = [{options}]", claim + "rules = { key = 1 }\ntrain = 2")
    with pytest.raises(InterruptedError) as stopped:
        ask("[panel]\n" + text, DOORS)
    (met,) = stopped.value.args
    assert [met.count(rules) for rules in ({"key": 1}, {"key": 2}, {"empty": True}, {})] == [4, 1, 0, 2]


@pytest.mark.slow
@pytest.mark.parametrize(("others", "warns"), [([], True), (["random"], False)])
def test_only_a_panel_of_one_training_is_said_to_rest_on_it(ask, others, warns):
    text = f"[panel]\nseeds = 1\neffort = 0.006\nreply_effort = 0\nothers = {others}\n"
    result = ask(text + question('figure = "length"\nbelow = 1\nmargin = 0'), DOORS, games=600)
    assert ("rests on one training" in markdown(result.page())) == warns
