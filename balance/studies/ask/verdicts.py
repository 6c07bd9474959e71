"""Answering one part of a question: a claim with yes or no, a choice with the best, or else with figures alone.

A claim's margin is the least difference that matters, fixed before any game is played.
"""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from balance import stats
from balance.analysis.best import Goal, Limit, Sample, limits_level, pairs_level, select_best
from balance.analysis.readings import gaps_by_bot, shared_level
from balance.errors import BadInput
from balance.results.ask import words
from balance.results.ask.records import (
    BEST,
    CLAIMS,
    DEPENDS,
    NO,
    NO_DATA,
    NOT_TESTED,
    THE_BOTS,
    UNCLEAR,
    YES,
    Bar,
    BotsCase,
    Case,
    Found,
    OverStanding,
    Robustness,
    Widest,
    WordedLimit,
)
from balance.results.evidence import Evidence
from balance.results.figure import Figure
from balance.studies.ask.bench import Bench
from balance.studies.ask.crosschecks import bots_faults
from balance.studies.ask.forms import LimitTrial, Part, Trial
from balance.studies.ask.trials import Conditions, limit_trial, name_of, playable, standing_case, trials_of
from balance.text import listed

FINALISTS = 5
SCREENED_ABOVE = 12  # more options than this get a quick look first
WITHIN = {"confirmed": True, "unresolved": None, "broken": False}


def unanswered(conditions: Conditions, part: Part) -> Found:
    """What is known of a part before any game is played."""
    (cases, skipped), about = playable(part, conditions), conditions.setting.about()
    first = part.over(*cases[:1], part.this)
    figure = conditions.figure(first) if cases else conditions.parsed(first.figure)
    found = Found(
        **figure.wording(about).row(),
        ask=part.ask,
        test=part.test,
        margin=part.margin,
        figure=figure.text,
        is_difference=bool(part.minus),
        want=part.best,
        advice=part.advice,
        skipped=skipped,
        limits=[
            WordedLimit(**conditions.parsed(x.figure).wording(about).row(), min=x.min, max=x.max, within=x.within)
            for x in part.limits
        ],
        against=conditions.parsed(part.against).wording(about) if part.against else None,
        game=conditions.setting.game.name,
        adapted=first.adapt,
        verdict=UNCLEAR,
        cases=[],
        unfinished=0,
        summary=f"No verdict. {''.join(skipped[:1])}",
    )
    found.what, found.id, found.show = part.what or found.what, part.id, part.show or ""
    for worded, limit in zip(found.limits, part.limits, strict=True):
        is_lone = any([limit.bot, limit.gift, limit.forbid, limit.force])
        worded.what = limit.label or worded.what + f" for {name_of(limit)}" * is_lone
    return found


def answer_part(bench: Bench, conditions: Conditions, part: Part) -> Found:
    found = unanswered(conditions, part)
    if cases := playable(part, conditions)[0]:
        is_panels = any(conditions.is_panels(trial) for case in cases for trial in trials_of(part, case))
        found.bots, bench.seen = conditions.panel_names() * is_panels, []
        _judge(bench, conditions, part, cases, found)
        seen = list(bench.seen)
        _set_aside(bots_faults(bench, conditions, part, cases), found)
        if found.verdict == DEPENDS and not found.depends_on:
            on_case = {YES, NO} <= {row.verdict for row in found.cases}
            found.depends_on = (part.on or listed(list(part.vary)) or "the case") if on_case else THE_BOTS
        for row in found.cases:
            row.replay = bench.replay(conditions, part.over(next(x for x in cases if x.label == row.case), part.this))
        _weigh(seen, conditions.figure(part.over(cases[0], part.this)), found)
    if found.verdict:
        found.robustness = Robustness(stronger_bots=NOT_TESTED, assumed_figures=NOT_TESTED)
    return found


def _judge(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial], found: Found) -> None:
    if part.best:
        choose(bench, conditions, part, cases, found)
    elif part.test in CLAIMS:
        found.cases, stick = claim(bench, conditions, part, cases), part.yardstick
        found.verdict = overall([row.verdict for row in found.cases])
        found.this = name_of(part.this) if part.this else ""
        found.yardstick = name_of(stick) if isinstance(stick, Trial) else "an equal share" if stick == "fair" else ""
    else:
        found.cases = survey(bench, conditions, part, cases)
        found.verdict, widest = alike(bench, conditions, part, cases) if part.alike else (None, None)
        if widest:
            found.widest = widest
        if part.alike and len(found.bots) > 1:
            samples = dict(zip((x.label for x in cases), bench.read(conditions, [*map(part.over, cases)]), strict=True))
            found.by_bot = {bot: _alike(part, _as_played_by(samples, n))[0] for n, bot in enumerate(found.bots)}
            found.verdict = DEPENDS if {YES, NO} <= {*found.by_bot.values()} else found.verdict


def _as_played_by(samples: Mapping[str, Sample], number: int) -> dict[str, Sample]:
    return {label: sample.member(number) for label, sample in samples.items()}


def _set_aside(faults: Mapping[str, str], found: Found) -> None:
    """A case that only shows the bots' fault decides nothing."""
    for row in (row for row in found.cases if row.case in faults):
        row.bots_fault, row.verdict = faults[row.case], row.verdict and UNCLEAR
    if faults and found.test in CLAIMS:
        found.verdict = overall([row.verdict for row in found.cases])
    elif faults and found.verdict:
        ends = {found.widest.high, found.widest.low} if found.widest else {found.best}
        if found.verdict == YES or ends & faults.keys():
            found.verdict = UNCLEAR


def _weigh(samples: Sequence[Sample], figure: Figure, found: Found) -> None:
    """Word what was found, as far as the games behind it bear it out."""
    found.unfinished = max(sample.totals.count("unfinished") / sample.totals.games for sample in samples)
    supports = [sample.support._replace(weakness="") if found.adapted else sample.support for sample in samples]
    evidence = Evidence(list(dict.fromkeys(supports)), figure)
    found.weakness = min(support.weakness for support in supports)
    found.verdict = NO_DATA if evidence.is_void and found.verdict else found.verdict
    faults = dict.fromkeys(row.bots_fault for row in found.cases if row.bots_fault)
    found.summary = evidence.finding(lambda: " ".join([words.summary(found), *faults]))
    if evidence.is_void or found.weakness or any(x.divided or not x.has_interval for x in supports):
        found.doubt = evidence.doubt


def judge(test: str, gap: stats.Estimate, margin: float) -> str:
    """`above` is yes if the gap surely exceeds the margin, and no if it surely doesn't."""
    if test == "near":
        inside, outside = -margin <= gap.low and gap.high <= margin, gap.low > margin or gap.high < -margin
        return YES if inside else NO if outside else UNCLEAR
    low, high = (gap.low, gap.high) if test == "above" else (-gap.high, -gap.low)
    return YES if low > margin else NO if high <= margin else UNCLEAR


def overall(verdicts: Collection[str]) -> str:
    if (YES in verdicts and NO in verdicts) or DEPENDS in verdicts:
        return DEPENDS
    return next(iter(verdicts)) if len(set(verdicts)) == 1 else UNCLEAR


def _fair(own: Sample, figure: Figure) -> float:
    """What each seat, or each side, would win if all were equal."""
    totals = own.totals
    is_the_tables = figure.kind == "won" or figure.group == "side"
    if figure.column == "table_win_rate" or (is_the_tables and len(totals.columns.sides) == 1):
        raise BadInput(f'{figure.name} is the whole table\'s, so it has no "fair" share. Give a number, such as 0.5.')
    if figure.kind == "won":
        return float(totals.joint_wins.diagonal().mean() / totals.games)
    wins = totals.group("side" if figure.group == "side" else "seat")[0]
    return float(wins.sum() / totals.games / wins.shape[1])


def _read_cases(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial]) -> list[list[Sample]]:
    """The samples of each case's trials."""
    trials = [trials_of(part, case) for case in cases]
    samples = iter(bench.read(conditions, [trial for own in trials for trial in own]))
    return [list(itertools.islice(samples, len(own))) for own in trials]


def claim(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial]) -> list[Case]:
    """Compare a figure with its yardstick in each case. The cases share the error."""
    rows, levels = [], (0.95, shared_level(len(cases)))
    for case, (own, *rest) in zip(cases, _read_cases(bench, conditions, part, cases), strict=True):
        other: stats.Estimate | Bar
        if rest:
            other, gaps = rest[0].reading.estimate(), [own.reading.minus(rest[0].reading, level) for level in levels]
            each = [gaps_by_bot(own.reading, rest[0].reading, level) for level in levels]
        else:
            stick = part.yardstick
            bar = stick if isinstance(stick, float) else _fair(own, conditions.figure(part.over(case, part.this)))
            other = Bar(value=bar)
            gaps = [_less(own, bar, level) for level in levels]
            each = [[_less(member, bar, level) for member in own.members] for level in levels]
        verdict = NO_DATA if any(x.support.fault for x in (own, *rest)) else judge(part.test, gaps[1], part.margin or 0)
        value, games = own.reading.estimate(), own.totals.games
        rows.append(Case(case=case.label, value=value, other=other, difference=gaps[0], verdict=verdict, games=games))
        if len(each[0]) > 1 and verdict != NO_DATA:
            rows[-1].by_bot = [
                BotsCase(
                    bot=bot,
                    value=own.member(number).reading.estimate(),
                    difference=each[0][number],
                    verdict=judge(part.test, each[1][number], part.margin or 0),
                )
                for number, bot in enumerate(conditions.panel_names())
            ]
            rows[-1].verdict = DEPENDS if {YES, NO} <= {one.verdict for one in rows[-1].by_bot} else verdict
    return rows


def _less(sample: Sample, bar: float, level: float) -> stats.Estimate:
    return stats.Estimate(*(end - bar for end in sample.reading.estimate(level)))


def survey(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial]) -> list[Case]:
    """Each case's figure, less that of the part's `minus` if it has one."""
    rows = []
    for case, (own, *rest) in zip(cases, _read_cases(bench, conditions, part, cases), strict=True):
        value = own.reading.minus(rest[0].reading) if part.minus else own.reading.estimate()
        rows.append(Case(case=case.label, value=value, games=own.totals.games))
        each = gaps_by_bot(own.reading, rest[0].reading) if part.minus else [x.reading.estimate() for x in own.members]
        if len(each) > 1:
            rows[-1].by_bot = [
                BotsCase(bot=bot, value=x) for bot, x in zip(conditions.panel_names(), each, strict=True)
            ]
        if part.against:
            rows[-1].against = rest[-1].reading.estimate()
    return rows


def alike(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial]) -> tuple[str, Widest | None]:
    """Yes if every two cases are surely within the margin of each other, and no if any two surely aren't."""
    samples = bench.read(conditions, [part.over(case) for case in cases])
    return _alike(part, {case.label: sample for case, sample in zip(cases, samples, strict=True)})


def _alike(part: Part, cases: Mapping[str, Sample]) -> tuple[str, Widest | None]:
    usable = {label: sample.reading for label, sample in cases.items() if not sample.support.fault}
    level = shared_level(math.comb(len(cases), 2))
    gaps = {(a, b): usable[a].minus(usable[b], level) for a, b in itertools.permutations(usable, 2)}
    if not gaps:
        return UNCLEAR, None
    verdicts = {judge("near", gap, part.margin or 0) for gap in gaps.values()}
    high, low = max(gaps, key=lambda pair: gaps[pair].value)
    verdict = NO if NO in verdicts else YES if verdicts == {YES} and len(usable) == len(cases) else UNCLEAR
    return verdict, Widest(high=high, low=low, difference=gaps[high, low])


def goal_of(part: Part) -> Goal:
    return Goal("maximise" if part.best == "highest" else "minimise", cautious=part.adapt)


def options(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial]) -> dict[str, Sample]:
    """Each case's figure with its limits, by its label."""

    def limit_at(case: Trial, limit: LimitTrial) -> Limit:
        trials = [limit_trial(part, side, limit) for side in ([case, Trial()] if limit.within else [case])]
        own, *usual = (sample.reading for sample in bench.read(conditions, trials))
        low, high = -math.inf if limit.min is None else limit.min, math.inf if limit.max is None else limit.max
        if limit.within:
            now = usual[0].estimate().value
            low, high = max(low, now - abs(now) * limit.within), min(high, now + abs(now) * limit.within)
        return Limit(own, low, high)

    samples = zip(cases, bench.read(conditions, [part.over(case) for case in cases]), strict=True)
    return {case.label: replace(x, limits=[limit_at(case, limit) for limit in part.limits]) for case, x in samples}


def choose(bench: Bench, conditions: Conditions, part: Part, cases: Sequence[Trial], found: Found) -> None:
    """Fill in `found` with the winner, measured again on fresh deals, and every option that can't be told from it."""
    goal, by_label, rows = goal_of(part), {case.label: case for case in cases}, {}
    standing = case.label if part.advice and (case := standing_case(part, conditions, cases)) else None
    stages: list[dict[str, Sample]] = []

    def hopefuls(stage: Conditions, entrants: Sequence[Trial]) -> list[str]:
        """Play a stage, and rank the options that seem to keep their limits."""
        surveyed = survey(bench, stage, part, entrants)
        stages.append(options(bench, stage, part, entrants))
        for row in surveyed:
            row.quick, row.within_limits = stage is not conditions, WITHIN[stages[-1][row.case].verdict()]
            row.limits = [limit.reading.estimate() for limit in stages[-1][row.case].limits]
            rows[row.case] = row
        return goal.usable({label: sample for label, sample in stages[-1].items() if sample.seems_within_limits})

    def compared(labels: Sequence[str]) -> list[Trial]:
        return [by_label[label] for label in dict.fromkeys(filter(None, [*labels, standing]))]

    if len(cases) > SCREENED_ABOVE:
        brief = replace(conditions.fresh("screening", 0.15), fit_scale=conditions.fit_scale * 0.6, one_fit=True)
        finalists = {*hopefuls(brief, cases)[:FINALISTS], standing}
        cases = [case for case in cases if case.label in finalists]
    ranking, fresh = hopefuls(conditions, cases), conditions.fresh("confirming")
    found.verdict, found.cases = UNCLEAR, list(rows.values())
    selected = select_best(goal, stages, lambda best: options(bench, fresh, part, compared(best)), ranking[:1])
    if len(found.bots) > 1:
        _ask_each_bot(goal, stages[-1], selected.best if selected else None, found)
    if not selected:
        return
    best, (confirmed, *now) = selected.fresh[selected.best], survey(bench, fresh, part, compared([selected.best]))
    found.best, found.rules = selected.best, part.over(by_label[selected.best]).rules
    found.verdict = DEPENDS if found.verdict == DEPENDS else BEST
    found.tied, found.standing = [*selected.tied, *selected.not_ruled_out], standing
    found.confirmed, found.limits_hold = confirmed.value, WITHIN[best.verdict()]
    if now:
        before = selected.fresh[standing]
        mends = before.verdict() == "broken" and bool(found.limits_hold)
        helps = (mends or goal.compare(best, before, 0.95) > 0) and found.limits_hold is not False
        gained = best.reading.minus(before.reading)
        found.over_standing = OverStanding(value=now[0].value, difference=gained, helps=helps)


def _ask_each_bot(goal: Goal, samples: Mapping[str, Sample], best: str | None, found: Found) -> None:
    """The best depends on the bots if, for any one of them, it clearly breaks a limit or trails another option."""
    found.by_bot, split = {}, False
    for number, bot in enumerate(found.bots):
        own = _as_played_by(samples, number)
        ranking = goal.usable({label: sample for label, sample in own.items() if sample.seems_within_limits})
        sure = [own[label] for label in ranking if own[label].verdict() == "confirmed"]
        if best is None:
            objects = bool(sure)
        else:
            beaten = any(goal.compare(rival, own[best], pairs_level(own)) > 0 for rival in sure)
            objects = beaten or own[best].verdict(limits_level(own)) == "broken"
        found.by_bot[bot] = next(iter(ranking), "") if objects or best is None else best
        split |= objects
    if split:
        found.verdict = DEPENDS
