"""What a recommended change must answer for: which of its rules does the work, what else it does, and against whom."""

from collections.abc import Iterator
from contextlib import suppress

from balance.analysis.best import Sample
from balance.analysis.readings import Across, Ratio, Reading, gaps_by_bot, read, shared_level
from balance.engine.totals import Totals
from balance.results.ask.records import CLAIMS, YES, Alone, Found, Proposal, SideEffect
from balance.results.figure import Figure, Wording
from balance.stats import Estimate
from balance.studies.ask.bench import Bench
from balance.studies.ask.forms import Part, QuestionTable, Trial
from balance.studies.ask.trials import Conditions, Impossible, playable, trials_of
from balance.studies.ask.verdicts import options
from balance.studies.ask.voices import outcome_of
from balance.text import settings_text

MOST_RULES = 6  # more than these make another version of the game, and are not tried one by one
NEARLY_ALL = 0.75  # of a bundle's effect
WEAK_FIELD = 0.15  # the scaled edge that the usual bot has over a weak one
WINNERS = Wording(what="the number of winners a game (shared wins)", unit="number", difference_unit="number")
LARGE = {"winners": 0.05, "no_winner": 0.03, "unfinished": 0.01, "length": 0.2, "spread.seat": 0.03}


def _change(conditions: Conditions, part: Part, case: Trial) -> tuple[Trial, Trial] | None:
    """A case's trial under its changed rules, and under those that it is set beside, if the two differ."""
    own, *rest = trials_of(part, case)
    is_claim = part.test in CLAIMS
    rules = [own.rules, rest[0].rules if is_claim and rest else {} if is_claim else part.rules]
    pair = [own.model_copy(update={"rules": x}) for x in rules]
    with suppress(Impossible):
        new, old = (conditions.rules(trial).values for trial in pair)
        if new != old:
            return (pair[1], pair[0]) if new == conditions.setting.rules.values else (pair[0], pair[1])
    return None


def _singles(conditions: Conditions, new: Trial, old: Trial) -> dict[str, Trial | None]:
    """The old trial with each one of the changes, or None where the rules don't allow that. Empty for one change."""
    found: dict[str, Trial | None] = {}
    for name in new.rules | old.rules:
        own = {name: new.rules[name]} if name in new.rules else {}
        single = old.model_copy(update={"rules": {k: v for k, v in old.rules.items() if k != name} | own})
        label = settings_text(own) or f"{name} as it stands"
        try:
            if conditions.rules(single).values != conditions.rules(old).values:
                found[label] = single
        except Impossible:
            found[label] = None
    return found if 1 < len(found) <= MOST_RULES else {}


def _table(trial: Trial) -> Trial:
    """Equal bots under a trial's rules."""
    kept = {"adapt": trial.adapt, "train": trial.train, "games": trial.games, "pin": trial.pin is True}
    return Trial(rules=trial.rules, figure="length").model_copy(update=kept)


def proposal_trials(conditions: Conditions, part: Part, case: Trial) -> list[Trial]:
    """All that `proposals` may play for a case."""
    if not (pair := _change(conditions, part, case)):
        return []
    trials = [*pair, *filter(None, _singles(conditions, *pair).values())]
    return [*trials, *map(_table, trials)]


def proposals(
    bench: Bench, conditions: Conditions, question: QuestionTable, part: Part, found: Found
) -> list[Proposal]:
    """One for each change that the part's outcome recommends. A winner is examined on the deals that confirmed it."""
    outcome = outcome_of(found)
    is_advice = outcome in part.suggest or (part is question.part[0] and outcome in question.suggest)
    if part.best:
        helps = found.over_standing and found.over_standing.helps
        labels, conditions = [found.best] * bool(is_advice or helps), conditions.fresh("confirming")
    else:
        labels = [row.case for row in found.cases if is_advice and (outcome != "depends" or row.verdict == YES)]
    cases = [case for case in playable(part, conditions)[0] if case.label in labels]
    return [_proposal(bench, conditions, part, case) for case in cases]


def _proposal(bench: Bench, conditions: Conditions, part: Part, case: Trial) -> Proposal:
    weak_field = _weak_field(bench, conditions, part.over(case, part.this))
    found = Proposal(case=case.label, alone=[], credit="", side_effects=[], weak_field=weak_field)
    if not (pair := _change(conditions, part, case)):
        return found
    new, old = (sample.reading for sample in bench.read(conditions, pair))
    found.difference, shares = new.minus(old), {}
    singles = _singles(conditions, *pair)
    for rule, trial in singles.items():
        found.alone.append(alone := Alone(rule=rule))
        if trial:
            single = bench.read(conditions, [trial])[0].reading
            alone.difference = single.minus(old)
            if found.difference.sign == alone.difference.sign != 0:
                shares[rule] = alone.difference.value / found.difference.value
    aim = conditions.figure(pair[0]).name
    after, before = bench.read(conditions, [_table(trial) for trial in pair])
    found.side_effects = list(_side_effects(conditions, before, after, aim))
    enough = [rule for rule, share in shares.items() if share >= NEARLY_ALL]
    if len(enough) == 1 and (trial := singles[enough[0]]):
        option = case.model_copy(update={"rules": trial.rules})
        if part.limits and options(bench, conditions, part, [option])[case.label].verdict() == "broken":
            next(one for one in found.alone if one.rule == enough[0]).breaks_limit = True
        else:
            found.credit, (after,) = enough[0], bench.read(conditions, [_table(trial)])
            found.credit_side_effects = list(_side_effects(conditions, before, after, aim))
    return found


def _winners(totals: Totals) -> Reading:
    won = [totals.ratio(f"won.seat.{seat}")[0] for seat in range(totals.job.rules.players)]
    return Ratio("mean", sum(won[1:], won[0]), totals.ratio("table_win_rate")[0], totals.job.seed)


def _reading(sample: Sample, name: str) -> Reading:
    if sample.members:
        return Across([_reading(member, name) for member in sample.members])
    return _winners(sample.totals) if name == "winners" else read(sample.totals, Figure.named(name))


def _side_effects(conditions: Conditions, before: Sample, after: Sample, aim: str) -> Iterator[SideEffect]:
    """What gets much worse, for any of the bots. A game's length counts either way."""
    level, about = shared_level(len(LARGE) * max(len(after.members), 1)), conditions.setting.about()
    for name, large in LARGE.items():
        old, new = _reading(before, name), _reading(after, name)
        gaps: list[Estimate] = gaps_by_bot(new, old, level)
        if name == "length":
            is_large = any(gap.sign and abs(gap.value) >= large * old.estimate().value for gap in gaps)
        else:
            is_large = any(gap.sign > 0 and gap.value >= large for gap in gaps)
        if is_large and name != aim:
            wording = WINNERS if name == "winners" else Figure.named(name).wording(about)
            yield SideEffect(**wording.row(), before=old.estimate(), after=new.estimate())


def _weak_field(bench: Bench, conditions: Conditions, trial: Trial) -> str:
    """The bot that fills the table, if it is random or the usual bot beats it easily under the rules as they stand."""
    job, usual = conditions.jobs(trial)[0], conditions.stand_in or conditions.setting.all_rounder
    others = {place.players[0].bot for place in job.places[conditions.is_lone(trial) :]}
    if trial.adapt or len(others) != 1 or bench.lab.side_finder.together(conditions.job(trial)):
        return ""
    (field,) = others
    if field.name == "random":
        return field.name
    if field in (conditions.panel or [usual]):
        return ""
    plain = field.layers[:1] == tuple(conditions.panel[0].layers if conditions.panel else ())
    spec = "+".join([conditions.setting.all_rounder.spec, *(x.spec for x in field.layers[1:])]) if plain else field.spec
    match = Trial(figure="edge.scaled", field=spec, pin=False if plain else "field", games=trial.games)
    return field.name * (bench.read(conditions, [match])[0].reading.estimate().low > WEAK_FIELD)
