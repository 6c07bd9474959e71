"""The designers' questions: all are there, and their verdicts follow the rules."""

import pytest

import balance as bl
from balance.games.fallout_war import declarations as d
from balance.games.fallout_war.cards import WEAPON_1

pytestmark = pytest.mark.slow

IDS = [
    *("pile-split", "one-pile", "big-pile-risk", "growing-piles", "bid-loss", "sealed-bids", "ties", "runaway-leader"),
    *("equal-resources", "hoarding", "passive-play", "forced-attacks", "intimidation", "threat-ceiling", "pile-on"),
    *("bunker", "technology", "monuments", "food", "elimination", "trade", "length"),
]


def verdicts(question, **rules):
    """One named agent takes the place of the panel, so nothing is trained."""
    found = bl.ask("fallout-war", question, rules=rules, agents="heuristic", games=1500, seed=0, threads=1)
    return [part["verdict"] for part in found.data["answers"][0]["parts"]]


def test_every_question_is_asked():
    assert [row["id"] for row in bl.questions("fallout-war").data["questions"]] == IDS


def test_a_leader_runs_away_when_later_rounds_bring_nothing():
    assert verdicts("runaway-leader")[0] == "no"
    assert verdicts("runaway-leader", piles="0-0-0-0", start_weapons=0)[0] == "yes"


def test_the_monument_bonus_decides_games_only_if_there_is_one():
    assert verdicts("monuments", monument_bonus=50)[1] == "yes"
    assert verdicts("monuments", monument_bonus=0)[1] == "no"


def test_a_sweeps_finding_is_retested_with_players_put_out_at_zero():
    sets = bl.sweep("fallout-war", assumed=True, games=64, threads=1).data["assumed"]["sets"]
    assert {changes.get("eliminate_at_zero", False) for changes in sets} == {False, True}


def test_a_verdict_that_rests_on_playing_on_at_zero_flips_under_other_assumptions(tmp_path):
    (tmp_path / "q.toml").write_text(
        '[[question]]\nid = "out"\nquestion = "Is anyone put out?"\n[[question.part]]\nask = "Hardly ever?"\n'
        'agents = "random"\nfigure = "eliminations"\nbelow = 0.1\nmargin = 0\n'
    )
    answers = bl.ask("fallout-war", file=tmp_path / "q.toml", games=400, thorough=True, threads=1).data["answers"]
    (part,) = answers[0]["parts"]
    assert (part["verdict"], part["robustness"]["assumed_figures"]) == ("yes", "flips")
    assert part["robustness"]["flipped_by"]["eliminate_at_zero"] is True


def test_a_maximum_bid_is_all_that_a_player_has_or_the_dice_show(stage):
    p = stage(survivors=[20, 5, 0, 10])
    p.play(12, 5, 0, 9)
    assert p.tallied(d.MAXIMUM_BIDS) == 2


def test_only_a_second_attack_on_a_player_is_a_repeat(stage):
    p = stage([[WEAPON_1], [], [WEAPON_1]]).attack(0, 1)
    p.play(1)
    assert p.tallied(d.REPEAT_ATTACKS) == 0
    p.attack(2, 1)
    assert p.tallied(d.REPEAT_ATTACKS) == 1
