"""The panel of bots: what it is trained on, how strong it is, and what that leaves of each answer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from balance.analysis.assumed import plausible
from balance.analysis.readings import shared_level
from balance.analysis.strength import Judge, aim_of
from balance.engine.agent import Bot
from balance.engine.job import Job
from balance.engine.learning.agent import Learned, bot_of
from balance.engine.learning.course import Course, situation
from balance.engine.ruleset import RuleSet
from balance.errors import BadInput
from balance.results import learning
from balance.results.ask.records import Found, Member, PanelStrength
from balance.results.record import Learning
from balance.running.lab import Lab
from balance.studies.ask.crosschecks import control_trials
from balance.studies.ask.forms import Part, QuestionTable, Trial
from balance.studies.ask.proposals import proposal_trials
from balance.studies.ask.trials import Conditions, limit_trial, playable, trials_of
from balance.text import listed

OTHER_VALUES = 32  # sets of assumed values that a learned bot trains on, for --thorough
AS_THEY_STAND = 3  # one training game in about so many is under the rules as they stand, before any weights
EXAM_GAMES = (256, 4000)  # the fewest and the most in a match


def _own_trials(conditions: Conditions, part: Part) -> list[Trial]:
    return [trial for case in playable(part, conditions)[0] for trial in trials_of(part, case)]


def _every_trial(conditions: Conditions, question: QuestionTable, part: Part) -> Iterator[Trial]:
    yield from _own_trials(conditions, part)
    yield from (limit_trial(part, Trial(), limit) for limit in part.limits if limit.within)
    for case in playable(part, conditions)[0]:
        yield from control_trials(conditions, part, case)
        yield from proposal_trials(conditions, part, case) if question.recommends(part) else ()


def _is_trained(job: Job) -> bool:
    return any(layer.cls is Learned and not layer.network for player in job.players for layer in player.bot.layers)


def check(conditions: Conditions, question: QuestionTable, part: Part) -> str:
    """Refuse trainings that the file hasn't allowed. Returns a warning, if the part needs one."""
    jobs = [job for trial in _every_trial(conditions, question, part) for job in conditions.jobs(trial)]
    if not (conditions.roster and conditions.panel):
        return ""
    setting = conditions.setting
    allowed = {setting.rules.players, RuleSet(setting.game, {}).players, *conditions.roster.players}
    if sizes := sorted({job.rules.players for job in jobs if _is_trained(job)} - allowed):
        raise BadInput(
            f"its tables of {listed([*map(str, sizes)])} need the panel trained again for each. Allow that with "
            f"players = {sizes} in [panel], or give this part seeds = 0 for the hand-written bots."
        )
    usual, trials = setting.all_rounder.layers[0], _own_trials(conditions, part)
    bottoms = [player.bot.layers[0] for trial in trials if not trial.pin for player in conditions.job(trial).players]
    tuned = next((layer for layer in bottoms if layer.cls is usual.cls and layer != usual), None)
    if tuned and list(conditions.panel) != [setting.all_rounder] and any(map(conditions.is_panels, trials)):
        return f"sets {tuned.spec} beside the panel's bots, which differ from it in more than that. Pin the trial."
    return ""


def situations(lab: Lab, questions: Sequence[QuestionTable], conditions: Conditions, thorough: bool) -> Iterator[Job]:
    """All that the file asks about, so that a question meets the same learned bot alone as among the others.

    A panel's are each listed once, or as often as their highest `train` says, in a fixed order, so that only an edit
    which changes the set of them or their weights retrains it.
    """
    setting, jobs = conditions.setting, []
    weights: dict[object, int] = {}
    for question in questions:
        for part in question.part:
            with suppress(BadInput):  # a fault in a question that wasn't asked
                own = conditions.of(part)
                played = [(own.jobs(x)[0], x.train) for x in _every_trial(own, question, part) if x.train]
                for job, weight in played:
                    if _is_trained(job) or not conditions.roster:
                        jobs.append(job)
                    if _is_trained(job) and weight > 1:
                        key = lab.keys.job(situation(job))
                        weights[key] = max(weight, weights.get(key, 1))
    for changes in plausible(setting.rules, OTHER_VALUES, setting.seed) if thorough else ():
        jobs.append(setting.job(setting.rules.changed(changes)))
    yield setting.job()
    if conditions.roster:
        distinct = {lab.keys.job(situation(job)): job for job in jobs}
        distinct.pop(lab.keys.job(situation(setting.job())), None)
        jobs = [distinct[key] for key in sorted(distinct) for _ in range(weights.get(key, 1))]
        jobs += [setting.job()] * (
            sum(job.rules.players == setting.rules.players for job in distinct.values()) // (AS_THEY_STAND - 1)
        )
    yield from jobs


def examine(lab: Lab, conditions: Conditions, questions: Sequence[QuestionTable], games: int) -> PanelStrength | None:
    """Each bot against the all-rounder in both directions, at each size of table, and a best reply to the first."""
    setting, roster, panel = conditions.setting, conditions.roster, conditions.panel_for()
    if not (roster and panel):
        return None
    lab.progress.stage("how strong the bots are")
    tables: dict[tuple[Bot, int], RuleSet] = {(bot, setting.rules.players): setting.rules for bot in panel}
    for part in (part for question in questions for part in question.part):
        own = conditions.of(part)
        for rules in (own.rules(trial) for trial in _own_trials(own, part) if own.is_panels(trial)):
            tables = {(bot, rules.players): rules for bot in own.panel} | tables
    games = min(max(setting.games or games, EXAM_GAMES[0]), EXAM_GAMES[1])
    judge = Judge(lab, setting.rules, aim_of(lab, setting.rules), games, setting.fresh_seed("strength"))
    rival, together = setting.all_rounder, lab.side_finder.together(setting.job())
    members = [
        _member(Judge(lab, rules, judge.aim, games, judge.seed), bot, rival, together)
        for (bot, _), rules in tables.items()
        if bot != rival
    ]
    found = PanelStrength(
        **judge.aim.wording(setting.about()).row(),
        bots=[bot.name for bot in panel],
        rival=rival.name,
        usual=judge.usual([rival]),
        members=sorted(members, key=lambda member: (member.players, member.bot)),
    )
    if setting.rules.players > 1 and roster.reply_effort != 0:
        course = Course.best_reply(setting.rules, panel[:1], roster.reply_effort or roster.effort, len(panel))
        taught = [lab.tutor.schooled(job) for job in course.jobs]  # so that its key changes with the panel's network
        reply = lab.tutor.train(Course(taught, course.effort, course.seed)).network
        match = judge.match(bot_of(reply), panel[:1])
        found.replied_to, found.reply_result, found.reply_gain = panel[0].name, match.result, match.gain
    return found


def _member(judge: Judge, bot: Bot, rival: Bot, together: bool) -> Member:
    """It is weak if it can't beat random play, or if it loses among rivals while one of them holds its own among it.

    Where each loses among the other, neither is the stronger: the odd one out loses.
    """
    own, theirs = judge.match(bot, [rival], together), judge.match(rival, [bot], together)
    sign = judge.gain(bot, [rival], together, shared_level(2)).sign
    return Member(
        bot=bot.name,
        players=judge.rules.players,
        result=own.result,
        gain=own.gain,
        rival_result=theirs.result,
        rival_gain=theirs.gain,
        weak=sign <= 0 if rival.name == "random" else sign < 0 and theirs.gain.sign >= 0,
    )


def qualify(
    conditions: Conditions, part: Part, found: Found, strength: PanelStrength | None, learned: Learning | None
) -> None:
    """Cast doubt on a part that only weak bots answered, and say where its bots aren't the whole panel."""
    doubt = ""
    if weakness := learning.weakness(learned):
        doubt = f"The bots {weakness}."
    if strength:
        trials = _own_trials(conditions, part)
        weak = {(member.bot, member.players) for member in strength.members if member.weak}
        sizes = {conditions.rules(trial).players for trial in trials if conditions.is_panels(trial)}
        if any(all((bot.name, size) in weak for bot in conditions.panel) for size in sizes):
            doubt = "Only weak bots played this."
        if not found.bots:
            found.scope = f"({'Fitted' if found.adapted else 'Hand-written'} bots only.)"
        elif len(found.bots) < len(strength.bots):
            are_learned = len(found.bots) > 1 and all(bot.startswith("learned(seed=") for bot in found.bots)
            found.scope = "(Self-taught bots only.)" if are_learned else f"(Only {listed(found.bots)}.)"
        if found.bots and not all(part.over(case, part.this).train for case in playable(part, conditions)[0]):
            found.scope = f"{found.scope} (The bots weren't trained for this.)".strip()
    if doubt and not found.doubt:
        found.doubt, found.summary = doubt, f"{doubt} {found.summary}"
