"""An option that is ahead, but may break a limit, is not called level with the winner."""

import pytest

from balance.inputs.setting import Setting
from balance.results.ask import brief, sentences, words
from balance.results.ask.records import BEST, Case, WordedLimit
from balance.stats import Estimate
from balance.studies.ask.forms import Part
from balance.studies.ask.trials import Conditions
from balance.studies.ask.verdicts import unanswered


@pytest.mark.parametrize(("want", "sign"), [("highest", 1), ("lowest", -1)])
def test_an_option_that_only_a_limit_holds_back_is_named_as_ahead(want, sign):
    part = Part(ask="?", figure="length", vary={"goal": "20,30"}, best=want)
    found = unanswered(Conditions(Setting.read("pig", {}), 1), part)
    found.cases = [
        Case(case=label, value=Estimate(sign * x, sign * x - 1, sign * x + 1), games=1, within_limits=kept)
        for label, x, kept in [("safe", 10, True), ("level", 11, None), ("bold", 20, None)]
    ]
    found.verdict, found.best, found.tied, found.confirmed = BEST, "safe", ["level", "bold"], found.cases[0].value
    found.what = "the score"
    better = "The score is better still for bold, whose side effects may break the limits that we set."
    assert brief.caveats(found) == ["The games can't tell safe from level.", better]
    assert words.summary(found).endswith(f"It can't be told from level. {better}")


@pytest.mark.parametrize(
    ("sentence", "holds", "warning"),
    [
        ("It is {limit1[best]:range}.", None, ""),
        ("It is {limit1[best]}.", None, "may break"),  # with no range
        ("It is {limit2[best]:range}.", None, "may break"),  # not the limit that is in doubt
        ("It is {limit1[best]:range}.", False, "broke"),
    ],
)
def test_a_doubt_about_a_limit_is_added_unless_the_sentence_shows_it(sentence, holds, warning):
    part = Part(ask="?", figure="length", vary={"goal": "20,30"}, best="lowest")
    found = unanswered(Conditions(Setting.read("pig", {}), 1), part)
    unit = {"what": "it", "unit": "number", "difference_unit": "number"}
    found.limits = [WordedLimit(**unit, min=None, max=most, within=None) for most in (10, 20)]
    found.cases = [Case(case="a", value=Estimate(1, 1, 1), games=1, limits=[Estimate(10, 9, 11)] * 2)]
    found.verdict, found.outcome, found.best, found.limits_hold = BEST, "best", "a", holds
    added = sentences.filled(sentence, found, {}).partition(". ")[2]
    assert added == f"On fresh deals, a {warning} a limit." * bool(warning)
