"""Ranking by simple habits. With n chests a habit wins 1 / 2n, and good play goes far in (n - 3) / n of its turns."""

import io
import shlex
from pathlib import Path

import numpy as np
import pytest

import balance as bl
from balance.analysis.adapt.habits import Highest
from balance.analysis.readings import Ratio
from balance.engine.job import Player
from balance.running.progress import Progress
from balance.studies.sweep import ranked

CHESTS = str(Path(__file__).parents[1] / "fixtures" / "chests.py")
BOTH = {"chests": "1..6", "rigged": "false,true"}


def rank(vary=BOTH, agents="heuristic", rank="chests", **options):
    return bl.sweep(CHESTS, vary, rank=rank, agents=agents, threads=1, progress=False, **options)


@pytest.fixture(scope="module")
def result():
    return rank()


def test_the_best_is_where_habits_win_least_within_the_ceiling(result):
    rows = result.ranking.query("stage == 'all' and not rigged")
    assert rows.chests.tolist() == [4, 3, 2, 1, 5, 6]
    assert rows.wins.tolist() == pytest.approx([1 / (2 * n) for n in rows.chests], abs=0.02)
    assert rows.far.tolist() == pytest.approx([max(n - 3, 0) / n for n in rows.chests], abs=0.03)
    fresh = result.ranking.query("stage == 'fresh' and not rigged").set_index("chests").verdict
    assert fresh.to_dict() == {4: "confirmed", 3: "confirmed", 2: "confirmed", 1: "unresolved", 6: "broken"}
    assert result.data["ranked"]["contests"][0]["tied"] == []


def test_the_finding_gives_the_advice_under_each_ruling_and_says_it_is_provisional(result):
    assert result.finding.startswith(
        "Try chests=4. With your chests=1, the best simple habit, opening the first, wins 50%"
    )
    assert "is the first chest rigged? We assumed not. If so, none of the 6 settings clearly passes" in result.finding
    assert "provisional: heuristic doesn't adapt" in result.finding


def test_each_habit_is_played_as_declared(result):
    wins = result.habits.query("stage == 'fresh' and rigged and chests == 6").set_index("habit").wins
    assert wins.to_dict() == {"opening the first": 0.5, "opening the last": 0}


def test_a_worth_is_what_its_gift_adds(result):
    """A point turns every tie into a win, which leaves nothing for a second."""
    gains = result.worths.query("chests == 4 and not rigged").set_index("what").gain
    assert gains.to_dict() == {"a point among 4": 0.5, "a second point": 0}


def test_a_gift_on_request_is_valued_only_when_named():
    values = bl.value(CHESTS, games=64, progress=False).values
    assert values.query("kind == 'gift'").name.tolist() == ["point"]


def test_the_terminal_has_the_finding_and_one_table(result):
    result.write(shown := io.StringIO())
    title, finding, heading, table = shown.getvalue().strip().split("\n\n")
    assert (title, heading) == ("Chests: which chests to choose", "The leading settings of 6")
    assert finding.split() == result.finding.split()
    assert table.count("chests=") <= 7


def test_rules_that_are_the_best_already_are_kept():
    assert rank({"chests": "1..5"}, rules={"chests": 4}, rank=True).finding.startswith("Keep chests=4.")


def test_rules_outside_the_sweep_are_ranked_too_and_may_do():
    finding = rank({"chests": "4,5", "rigged": "true"}, rules={"chests": 2}).finding
    assert finding.startswith("chests=2 will do, and chests=4 is better.")


def test_a_file_a_folder_and_the_printed_command_agree(cli, tmp_path):
    file = tmp_path / "study.toml"
    file.write_text(f"game = '{CHESTS}'\nagents = ['heuristic']\ngames = 400\nrank = 'chests'\n[vary]\nchests = '1..3'")
    first = bl.sweep(file, out=tmp_path / "out", progress=False)
    assert bl.load(tmp_path / "out").html() == first.html()
    assert " ".join(first.finding.split()) in " ".join(cli(*shlex.split(first.about["command"])[1:]).out.split())


def test_the_bar_knows_of_nearly_all_the_games_from_the_first(monkeypatch):
    totals, advance = [], Progress.advance
    monkeypatch.setattr(Progress, "advance", lambda bar, n: (advance(bar, n), totals.append((bar._total, bar._done))))
    rank()
    assert totals[0][0] == pytest.approx(totals[-1][1], rel=0.15)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rank": "chest"}, "chests"),
        ({"effort": 1}, "another bot is playing"),
        ({"agents": "learned", "effort": -1}, "effort"),
        ({"agents": "heuristic,last"}, "one bot at the whole table"),
        ({"adapt": True}, "don't go with --adapt"),
        ({"precision": "1%"}, "Leave out --precision"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(bl.BadInput, match=message):
        rank(**options)


def test_a_game_without_habits_is_told_how_to_name_some():
    with pytest.raises(bl.BadInput, match=r"bl\.Adapt\(habits="):
        bl.sweep("pig", {"goal": "20,30"}, rank=True)


@pytest.mark.parametrize("rates", [[0.25] * 8, [0.25, *[0.1] * 7]])
def test_the_interval_of_the_highest_of_several_rates_covers_it(rates):
    rng, games = np.random.default_rng(0), np.full(64, 16.0)

    def highest():
        return Highest([Ratio("rate", rng.binomial(16, rate, 64).astype(float), games) for rate in rates])

    assert np.mean([x.low <= 0.25 <= x.high for x in (highest().estimate() for _ in range(200))]) >= 0.93
    assert sum(highest().minus(highest()).sign != 0 for _ in range(40)) <= 3


@pytest.mark.slow
def test_fresh_trainings_confirm_a_true_ranking():
    result = rank({"chests": "1,2,4"}, agents="learned(effort=0.01)", effort=0.01, games=500)
    trained = result.ranking.query("stage == 'trained'")
    assert sorted(zip(trained.chests, trained.training_seed, strict=True)) == [
        (n, seed) for n in (1, 2, 4) for seed in (1, 2, 3)
    ]
    assert trained.wins.tolist() == pytest.approx([1 / (2 * n) for n in trained.chests], abs=0.04)
    assert result.data["ranked"]["replies"][0]["wins"]["value"] == pytest.approx(0.5, abs=0.03)  # none can do better
    assert result.finding.startswith("Try chests=4.")
    assert "from 3 seeds all confirm it" in result.finding


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoiled", "status", "opening"),
    [
        ({4}, "overturned", "Try chests=2."),
        ({2, 4}, "unsettled", "None of the 3 settings clearly passes"),
        ({4}, "outplayed", "Try chests=4."),
    ],
)
def test_one_seed_that_disagrees_changes_the_advice_unless_it_is_weak(monkeypatch, spoiled, status, opening):
    """At some settings the second seed's bot plays at random, so that any habit keeps its share."""

    def trained(lab, pupils):
        names = [
            "random" if job.rules.values["chests"] in spoiled and x.values["seed"] == 2 else "heuristic"
            for x, job in pupils
        ]
        return [
            lab.setting.job(job.rules, [Player(lab.setting.reader.bot(x))], job.seed)
            for x, (_, job) in zip(names, pupils, strict=True)
        ]

    monkeypatch.setattr(ranked, "trained_alone", trained)
    if status != "outplayed":
        monkeypatch.setattr(ranked, "OUTPLAYED", 0)
    result = rank({"chests": "1,2,4"}, agents="learned(effort=0.01)", effort=0.01, games=500)
    assert result.data["ranked"]["status"] == status
    assert result.finding.startswith(opening)
