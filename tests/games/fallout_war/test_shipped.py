"""The bot that comes with the game."""

from pathlib import Path

import pytest

import balance as bl
from balance.engine.learning.tutor import Tutor, is_shipped
from balance.engine.ruleset import RuleSet
from balance.games.fallout_war import game
from balance.inputs.values import listed_values

STUDY = Path(__file__).parents[3] / "experiments" / "pile-splits.toml"


def test_it_knows_every_split_of_sixteen_under_both_readings():
    rules = [{"piles": x, "eliminate_at_zero": out} for x in listed_values("splits:16", 4) for out in (False, True)]
    assert sum(is_shipped(RuleSet(game, changes)) for changes in rules) == 68


@pytest.mark.parametrize("changes", [{"piles": "13-7-5-4"}, {"piles": "4-1-1-1"}, {"rounds": 4}])
def test_it_doesnt_pass_for_trained_under_other_rules(changes):
    """Each pile of those splits has a size that it has met."""
    assert not is_shipped(RuleSet(game, changes))


@pytest.mark.slow
def test_the_pile_splits_are_ranked_without_training(monkeypatch):
    monkeypatch.setattr(Tutor, "_train_here", None)
    result = bl.sweep(STUDY, games=64, progress=False)
    ranked = result.data["ranked"]
    assert [len(contest["ranking"]) for contest in ranked["contests"]] == [34, 34]
    assert ranked["status"] == "provisional"
    assert f"wins {ranked['replies'][0]['wins']['value']:.0%} of games under the printed rules" in result.finding
