"""Whether a verdict holds, flips or is unresolved under other conditions."""

import math
from collections.abc import Sequence
from dataclasses import replace

from balance.analysis.assumed import plausible
from balance.analysis.best import pairs_level
from balance.analysis.matchup import EDGE, WIN_RATE, Matchup
from balance.analysis.readings import read
from balance.engine.job import Player
from balance.results.ask.records import BEST, NO, YES, Found, Robustness, Thorough
from balance.results.record import Values
from balance.studies.ask.bench import Bench
from balance.studies.ask.forms import Part, QuestionsFile, Trial
from balance.studies.ask.trials import Conditions, playable, trials_of
from balance.studies.ask.verdicts import FINALISTS, alike, claim, goal_of, options

HOLDS, FLIPS, UNRESOLVED, NOT_APPLICABLE = "holds", "flips", "unresolved", "not applicable"
ASSUMED_SETS = 3
ASSUMED_SCALE = 0.5


def _claim_again(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial], found: Found) -> str:
    if part.alike:
        pairs = [(found.verdict, alike(bench, conditions, part, cases)[0])]
    else:
        now = {row.case: row.verdict for row in claim(bench, conditions, part, cases)}
        pairs = [(row.verdict, now.get(row.case, "")) for row in found.cases]
    decided = [(before, after) for before, after in pairs if before in (YES, NO)]
    if any({before, after} == {YES, NO} for before, after in decided):
        return FLIPS
    return HOLDS if decided and all(before == after for before, after in decided) else UNRESOLVED


def _rematch(part: Part, cases: Sequence[Trial], found: Found) -> list[Trial]:
    """The winner, then the rules as they stand and the nearest options that it beat. Empty if it has no rival."""
    sign, by_label = 1 if part.best == "highest" else -1, {case.label: case for case in cases}
    beaten = [row for row in found.cases if row.case not in (found.best, *found.tied)]
    beaten = [row for row in beaten if row.within_limits is not False and not math.isnan(row.value.value)]
    beaten.sort(key=lambda row: (row.case != found.standing, -sign * row.value.value))
    rivals = [by_label[row.case] for row in beaten[: FINALISTS - 2] if row.case in by_label]
    return [by_label[found.best], *rivals] if found.best in by_label and rivals else []


def _choice_again(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial], found: Found) -> str:
    if not (entrants := _rematch(part, cases, found)):
        return UNRESOLVED
    goal, samples = goal_of(part), options(bench, conditions, part, entrants)
    best = samples[found.best]
    rivals = [samples[label] for label in goal.rivals(samples, best) if label != found.best]
    if best.verdict() == "broken" or any(goal.compare(rival, best, pairs_level(samples)) > 0 for rival in rivals):
        return FLIPS
    return UNRESOLVED if rivals or best.support.fault else HOLDS


def _again(bench: Bench, conditions: Conditions, part: Part, found: Found) -> str:
    cases, _ = playable(part, conditions)
    if not cases or (part.best and found.verdict != BEST):
        return UNRESOLVED
    return (_choice_again if part.best else _claim_again)(bench, conditions, part, cases, found)


class Stress:
    """The stronger bot and the other assumed values that `--thorough` puts each verdict to."""

    def __init__(self, bench: Bench, conditions: Conditions, questions: QuestionsFile) -> None:
        self.bench, self.conditions = bench, conditions
        setting = conditions.setting
        self.bot, self.scale = setting.reader.bot(questions.stronger), questions.stronger_games
        usual = next(iter(conditions.panel_for()), conditions.stand_in or setting.all_rounder)
        seed = setting.fresh_seed("stronger")
        with_it, without = (Matchup(Player(bot), [Player(usual)]).job(setting, seed=seed) for bot in (self.bot, usual))
        (totals,) = bench.lab.play([with_it], replace(conditions, scale=2 * self.scale).count(Trial()))
        gain = read(totals, EDGE).estimate()
        if len(totals.sides) == 1:  # nobody gains on the others, so compare with the usual bot in that seat
            (plain,) = bench.lab.play([without], totals.games)
            gain = read(totals, WIN_RATE).minus(read(plain, WIN_RATE))
        self.record = Thorough(
            stronger=self.bot.name,
            than=usual.name,
            win_rate=read(totals, WIN_RATE).estimate(),
            is_stronger=gain.low > 0,
            assumed_sets=ASSUMED_SETS,
        )

    def robustness(self, part: Part, found: Found) -> Robustness:
        assumed, flipped_by = self._with_other_assumptions(part, found)
        stronger = self._with_stronger_bots(part, found)
        return Robustness(stronger_bots=stronger, assumed_figures=assumed, flipped_by=flipped_by)

    def _with_stronger_bots(self, part: Part, found: Found) -> str:
        """Adapted bots are fitted for half as long again. Any others have the stronger bot for `heuristic`."""
        usual = self.conditions.of(part)
        trials = [trial for case in playable(part, usual)[0] for trial in trials_of(part, case)]
        if any(trial.adapt for trial in trials):
            return _again(self.bench, replace(usual.fresh("stronger"), fit_scale=1.5), part, found)
        if (
            usual.setting.game is not self.conditions.setting.game
        ):  # the stronger bot plays only the questions' own game
            return NOT_APPLICABLE
        conditions = replace(self.conditions.fresh("stronger", self.scale), stand_in=self.bot, panel=())
        if all(conditions.job(trial).players == self.conditions.job(trial).players for trial in trials):
            return NOT_APPLICABLE
        return _again(self.bench, conditions, part, found) if self.record.is_stronger else UNRESOLVED

    def _with_other_assumptions(self, part: Part, found: Found) -> tuple[str, Values | None]:
        """The outcome over all the sets, and the first set under which the verdict flips."""
        usual = self.conditions.of(part)
        cases = playable(part, usual)[0]
        if found.verdict == BEST:  # options that aren't played again pin no rule
            cases = _rematch(part, cases, found) or cases
        trials = [trial for case in cases for trial in trials_of(part, case)]
        keep = {name.split(".")[0] for trial in trials for name in trial.rules} | {n for t in trials for n in t.rules}
        setting, outcomes = usual.setting, set()
        for number, changes in enumerate(plausible(setting.rules, ASSUMED_SETS, setting.seed, keep)):
            if changes:
                fresh = usual.fresh(f"assumed {number}", ASSUMED_SCALE)
                outcomes.add(_again(self.bench, replace(fresh, assumed=changes, fit_scale=ASSUMED_SCALE), part, found))
                if FLIPS in outcomes:
                    return FLIPS, changes
        return (NOT_APPLICABLE if not outcomes else HOLDS if outcomes == {HOLDS} else UNRESOLVED), None
