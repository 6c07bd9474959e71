"""How far a study can trust `learned`: is it weak, and do bots trained for a finalist alone agree with it?"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from balance.analysis.figures import play_for
from balance.analysis.matchup import SCORE, WIN_RATE, WON, Matchup
from balance.analysis.readings import Interval, Reading, read, scaled_edge, shared_level
from balance.engine.agent import Bot, Layer
from balance.engine.job import Job, Player
from balance.engine.learning.course import Course, situation
from balance.engine.learning.tutor import course_for, file_name, saved, with_networks
from balance.engine.ruleset import RuleSet
from balance.engine.specs import AgentReader
from balance.engine.totals import Totals
from balance.results.figure import Figure
from balance.results.record import ColdCheck, Learning, Strength, TrainedBot
from balance.running.lab import Lab
from balance.text import listed

LENGTH, ALWAYS = Figure.named("length"), 0.98
STRENGTH_GAMES = (256, 4000)  # the fewest and the most
MOST_TRAININGS = 3  # for the finalists, unless the first alone needs more
RATE_MATTERS, NUMBER_MATTERS = 0.03, 0.05  # the least difference that does: in a rate, and as a share of a number


@dataclass(frozen=True)
class Finalist:
    """A figure that a finding leans on: its value in this many `games` of a job or, with `base`, its change."""

    name: str
    job: Job
    figure: Figure
    games: int
    base: Job | None = None

    @property
    def jobs(self) -> list[Job]:
        return [self.job, self.base] if self.base else [self.job]


def appraise(lab: Lab, finalists: Iterable[Finalist] = (), measure: bool = True) -> Learning | None:
    """The record of the networks that a study seated, if any. Call it last, with the likeliest finalists first.

    A study that has its own account of their strength doesn't `measure` it here.
    """
    if not (seated := dict(lab.tutor.seated)):
        return None
    lab.progress.stage("checking the learned bots")
    lab.progress.trainings_ahead = 0
    bots = [_trained_bot(lab, layer, rules, measure) for layer, rules in seated.items()]
    return Learning(bots=bots, cold=list(_cold_checks(lab, finalists)))


def _trained_bot(lab: Lab, layer: Layer, rules: RuleSet, measure: bool) -> TrainedBot:
    assert layer.network
    bot = TrainedBot(agent=layer.spec, players=rules.players, file=file_name(layer.network))
    if not layer.title:
        bot.seed, bot.effort = layer.values["seed"], layer.values["effort"]
        bot.shared = lab.tutor.shares(Job(rules, [Player(Bot((layer,)))]))
        bot.strength = strength(lab, Bot((layer,)), rules) if measure and layer in lab.tutor.unaided else None
    return bot


def strength(lab: Lab, bot: Bot, rules: RuleSet) -> Strength:
    """One bot among the game's all-rounders, or a table of it if all win as one, and an all-rounder in its place."""
    setting = lab.setting.changed(rules=rules, reader=AgentReader(rules.game), bots=[], seating="rotate")
    rival, seed = setting.all_rounder, setting.fresh_seed("strength")
    together = lab.side_finder.together(setting.job())
    matchups = [Matchup(Player(one), [Player(one if together else rival)]) for one in (bot, rival)]
    games = min(max(rules.game.sweep_games // 4, STRENGTH_GAMES[0]), STRENGTH_GAMES[1])
    played = lab.play([matchup.job(setting, seed=seed) for matchup in matchups], games)
    figure = _yardstick(played, together)
    own, fair = (scaled_edge(totals).share if figure is WIN_RATE else read(totals, figure) for totals in played)
    sign = own.minus(fair).sign * (-1 if figure is LENGTH else 1)
    weak = sign <= 0 if rival.name == "random" else sign < 0
    return Strength(against=rival.name, figure=figure.name, value=own.estimate(), fair=fair.estimate(), weak=weak)


def _yardstick(played: Sequence[Totals], together: bool) -> Figure:
    """A table that always wins is judged by how soon it does or by its score, whichever the bots differ in more."""

    def gap(figure: Figure) -> float:
        a, b = (read(totals, figure).unbiased() for totals in played)
        return abs(a - b) / max(abs(a), abs(b), 1)

    if played[0].job.game.utility == "score":
        return SCORE
    if together and min(read(totals, WON).unbiased() for totals in played) > ALWAYS:
        return max((SCORE, LENGTH), key=gap)
    return WON if together or played[0].sides else WIN_RATE


def _courses(lab: Lab, finalist: Finalist) -> dict[tuple[bytes, Layer], Course]:
    """The trainings that a finalist needs. It needs none if its network is already its own."""
    courses = {}
    for job in finalist.jobs if lab.tutor.shares(finalist.job) else []:

        def note(layer: Layer, job: Job = job) -> Layer:
            if not layer.network:
                courses[lab.keys.job(situation(job)), layer] = course_for(layer, [job])
            return layer

        with_networks(job, note)
    return courses


def trained_alone(lab: Lab, pupils: Sequence[tuple[Layer, Job]]) -> list[Job]:
    """Each job with a table of one `learned`, which is trained for its rules alone."""
    trainings = lab.tutor.train_all([course_for(layer, [job]) for layer, job in pupils])
    bots = [Bot((saved(layer, training.network),)) for (layer, _), training in zip(pupils, trainings, strict=True)]
    return [replace(job, lineup=[Player(bot)]) for (_, job), bot in zip(pupils, bots, strict=True)]


def _reading(lab: Lab, finalist: Finalist, cold: bool) -> Reading:
    def ready(job: Job) -> Job:
        def taught(layer: Layer) -> Layer:
            return layer if layer.network else saved(layer, lab.tutor.train(course_for(layer, [job])).network)

        return replace(with_networks(job, taught) if cold else job, seed=lab.setting.fresh_seed("cold"))

    played = play_for(lab, finalist.figure, [*map(ready, finalist.jobs)], finalist.games)
    value, *base = (read(totals, finalist.figure) for totals in played)
    return Interval(lambda level: value.minus(base[0], level)) if base else value


def _cold_checks(lab: Lab, finalists: Iterable[Finalist]) -> Iterator[ColdCheck]:
    courses: dict[tuple[bytes, Layer], Course] = {}
    chosen: list[Finalist] = []
    for finalist in finalists:
        if (own := _courses(lab, finalist)) and len(courses | own) <= max(MOST_TRAININGS, len(courses or own)):
            courses |= own
            chosen.append(finalist)
    if chosen and lab.setting.progress:
        names = listed(list(dict.fromkeys(finalist.name for finalist in chosen)))
        lab.progress.note(f"Checking the finding with bots trained for {names} alone")
    lab.tutor.train_all(list(courses.values()))
    readings = [(one, _reading(lab, one, cold=False), _reading(lab, one, cold=True)) for one in chosen]
    for finalist, shared, cold in readings:
        wording, sure = finalist.figure.wording(lab.setting.about()), cold.minus(shared, shared_level(len(chosen)))
        size = max(
            abs(reading.estimate().value)
            for one, *pair in readings
            if one.figure == finalist.figure
            for reading in pair
        )
        least = NUMBER_MATTERS * size if wording.unit == "number" else RATE_MATTERS
        yield ColdCheck(
            setting=finalist.name,
            what=f"the change in {wording.what}" if finalist.base else wording.what,
            unit=wording.difference_unit if finalist.base else wording.unit,
            shared=shared.estimate(),
            cold=cold.estimate(),
            difference=cold.minus(shared),
            differs=bool(sure.sign and abs(sure.value) > least),
        )
