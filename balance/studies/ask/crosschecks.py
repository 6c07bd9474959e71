"""Telling the bots' faults from findings. Good play can ignore a gift, and can do without being told to."""

import re
from collections.abc import Sequence

from balance.analysis.readings import gaps_by_bot, shared_level
from balance.results.ask.brief import figure_text
from balance.studies.ask.bench import Bench
from balance.studies.ask.forms import Part, Trial
from balance.studies.ask.trials import Conditions, trials_of
from balance.text import listed

HARM = 0.005  # the least loss of win rate that counts as one
WORTH_MUCH, NEXT_TO_NOTHING = 0.05, 0.25  # a gift's gain, and a ban's cost as a share of that


def _suspects(conditions: Conditions, part: Part, case: Trial) -> list[Trial]:
    """A case's trials in which one player's results are measured with a gift or a ban, by that player's wins."""
    compared = trials_of(part, case)[: 1 + isinstance(part.yardstick, Trial)]
    changed = [trial for trial in compared if (trial.gift or trial.forbid) and not trial.may_backfire]
    return [trial.over(Trial(figure="win_rate")) for trial in changed if conditions.parsed(trial.figure).is_lone]


def _gift_of(conditions: Conditions, trial: Trial) -> Trial | None:
    """The trial in which a banned thing is given instead: `as_gift`, or a gift that has the ban's last word as name."""
    name, bans = trial.as_gift, trial.forbid or ""
    if name is None and "," not in bans and (word := re.split("[:=]", bans)[-1]) in conditions.setting.game.gift_names:
        name = word
    return trial.over(Trial(forbid="", gift=name)) if name and bans and not trial.gift else None


def _pairs(trial: Trial) -> list[tuple[str, Trial, Trial]]:
    """For its gift and its ban: its name, the trial in which good play does no worse, and the other."""
    gift = [(f"A gift of {trial.gift} hurts", trial, trial.over(Trial(gift="")))] if trial.gift else []
    return gift + ([(f"A ban on {trial.forbid} helps", trial.over(Trial(forbid="")), trial)] if trial.forbid else [])


def control_trials(conditions: Conditions, part: Part, case: Trial) -> list[Trial]:
    """All that `bots_faults` plays for a case."""
    suspects = _suspects(conditions, part, case)
    gifts = [gift for trial in suspects if (gift := _gift_of(conditions, trial))]
    return [one for trial in suspects for _, *pair in _pairs(trial) for one in pair] + gifts


def bots_faults(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial]) -> dict[str, str]:
    """A sentence for each case whose figure shows only that the bots play badly."""
    suspects = [(case.label, trial) for case in cases for trial in _suspects(conditions, part, case)]
    level, faults = shared_level(len(suspects) * max(len(conditions.panel), 1)), {}
    for label, trial in suspects:
        if fault := _backfires(bench, conditions, trial, level) or _unused(bench, conditions, trial, level):
            faults[label] = fault
    return faults


def _backfires(bench: Bench, conditions: Conditions, trial: Trial, level: float) -> str:
    for name, *pair in _pairs(trial):
        better, worse = bench.read(conditions, pair)
        if better.support.fault or worse.support.fault:
            continue
        gaps = gaps_by_bot(better.reading, worse.reading, level)
        if hurt := [place for place, gap in enumerate(gaps) if gap.high < 0 and gap.value < -HARM]:
            names = conditions.panel_names()
            who = listed([names[place] for place in hurt]) if len(hurt) < len(gaps) else "these bots"
            size = figure_text(min(gaps), "points", signed=False)
            return f"{name} {who} by {'up to ' * (len(hurt) > 1)}{size}, which is the bots' fault and not the game's."
    return ""


def _unused(bench: Bench, conditions: Conditions, trial: Trial, level: float) -> str:
    if not (gift := _gift_of(conditions, trial)):
        return ""
    given, plain, banned = (x.reading for x in bench.read(conditions, [gift, trial.over(Trial(forbid="")), trial]))
    gain, cost = given.minus(plain, level), plain.minus(banned, level)
    if gain.low > WORTH_MUCH and cost.low <= 0 and cost.value < NEXT_TO_NOTHING * gain.low:
        return (
            f"A ban on {trial.forbid} has no clear cost, yet as a gift it gains {figure_text(gain, 'gap')}: "
            "the bots may only be failing to use it, so that is no finding about the game."
        )
    return ""
