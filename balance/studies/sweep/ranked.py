"""The ranking of a sweep's settings by their simple habits, and its confirmation by bots trained afresh."""

from collections.abc import Iterable, Mapping, Sequence

from balance.analysis.adapt.habits import Highest, Trial, habit_games, try_habits, with_one
from balance.analysis.adapt.settings import landmark
from balance.analysis.adapt.worths import gift_jobs, worths
from balance.analysis.best import Goal, Option, Sample, limits_level, select_best
from balance.analysis.learned import trained_alone
from balance.analysis.readings import scaled_edge
from balance.analysis.space import Point
from balance.engine.job import Job, Player
from balance.engine.learning.agent import bot_of
from balance.engine.learning.course import Course
from balance.engine.learning.tutor import about_shipped
from balance.engine.totals import Totals
from balance.errors import BadInput
from balance.results.sweep import records
from balance.running.lab import Lab
from balance.studies.sweep.rank_settings import RankSettings
from balance.text import settings_text

FINALISTS = 3
FRESH, GIFTED = 4, 3  # how many times a point's games are played on fresh deals, and with each gift
REFERENCE = 0  # its place among a ruling's settings
OUTPLAYED = 0.8  # a fresh bot that surely wins less than this much of a fair share against the first can't overrule it
LEAST = Goal("minimise")


class Contest:
    """The settings under one ruling, each known by its place among them."""

    def __init__(self, lab: Lab, settings: RankSettings, ruling: Point) -> None:
        self.lab, self.grid, self.ruling, self.points = lab, settings.grid, ruling, settings.points(ruling)
        self.games = lab.setting.usual_games
        self.always = [n for n, point in enumerate(self.points) if n == REFERENCE or landmark(self.grid, point)]
        self.fresh: dict[int, Trial] = {}

    @property
    def planned_games(self) -> int:
        habits, count = len(self.lab.setting.game.adapt.habits), len(self.points)
        again = min(count, FINALISTS + len(self.always)) * self.fresh_games
        gifts = min(count, 2) * len(gift_jobs(self.table(REFERENCE, "gifts"))) * GIFTED * self.games
        return count * habit_games(habits, self.games) + again + gifts

    @property
    def fresh_games(self) -> int:
        """Those of one trial on fresh deals."""
        return FRESH * self.games + habit_games(len(self.lab.setting.game.adapt.habits), FRESH * self.games)

    def table(self, place: int, purpose: str) -> Job:
        return self.grid.job(self.points[place], self.lab.setting.fresh_seed(purpose))

    def try_fresh(self, tables: Sequence[Job]) -> list[Trial]:
        return try_habits(self.lab, self.lab.play(tables, FRESH * self.games), FRESH * self.games)

    def _again(self, picks: list[int]) -> dict[int, Sample]:
        self.lab.progress.stage("the finalists, on fresh deals")
        places = list(dict.fromkeys([*picks, *self.always]))
        self.fresh = dict(zip(places, self.try_fresh([self.table(n, "finalists") for n in places]), strict=True))
        return {place: trial.sample for place, trial in self.fresh.items()}

    def standing(self, place: int, trial: Trial, level: float) -> records.Standing:
        game, sample, wins = self.lab.setting.game, trial.sample, trial.wins
        return records.Standing(
            vary=self.points[place],
            landmark=landmark(self.grid, self.points[place]),
            games=trial.plain.games,
            unfinished=sample.unfinished,
            fair=1 / trial.plain.job.rules.players,
            habit=next(iter(wins)),
            wins=Highest(list(wins.values())).estimate(),
            habits={name: wins[name].estimate() for name in game.adapt.habits},
            figures={x: trial.figure(x).estimate() for x in [*trial.limits, *filter(None, [game.adapt.least])]},
            verdict=sample.verdict(level),
            habit_verdict=sample.limits[0].verdict(level),
            limits={name: limit.verdict(level) for name, limit in trial.limits.items()},
        )

    def record(self, played: Mapping[str, Totals]) -> records.Contest:
        """`played` has the plain games of the sweep's own points."""
        self.lab.progress.stage("trying the habits")
        tables = [played.get(settings_text(x)) or self.lab.play([self.grid.job(x)], self.games)[0] for x in self.points]
        trials = try_habits(self.lab, tables, self.games)
        samples = {place: trial.sample for place, trial in enumerate(trials)}
        if not (found := select_best(LEAST, [samples], self._again, count=FINALISTS)):
            raise BadInput("Too few games finish at any setting to rank them. See why with balance run.")
        self.picks, level = found.picks, limits_level(found.fresh)
        close = LEAST.rivals(found.fresh, found.fresh[found.best])
        order = list(dict.fromkeys([*found.picks, *LEAST.usable(samples), *samples]))
        return records.Contest(
            ruling=self.ruling,
            reference=self.points[REFERENCE],
            best=self.points[found.best],
            tied=[self.points[n] for n in order if n != found.best and n in (close if n in self.fresh else found.tied)],
            ranking=[self.standing(n, trials[n], limits_level(samples)) for n in order],
            fresh=[self.standing(n, self.fresh[n], level) for n in order if n in self.fresh],
            worths=[],
        )

    def worths(self, best: Point) -> list[records.Worths]:
        self.lab.progress.stage("gifts")
        tables = {n: self.table(n, "gifts") for n in (REFERENCE, self.points.index(best))}
        found = {n: worths(self.lab, table, GIFTED * self.games) for n, table in tables.items()}
        return [records.Worths(vary=self.points[n], values=values) for n, values in found.items() if values]


def _in_every_training(trials: Sequence[Trial]) -> Option:
    """A setting by its worst showing."""
    samples = [trial.sample for trial in trials]
    edge = Highest([part for trial in trials for part in trial.edge.parts])
    return Option(edge, [limit for x in samples for limit in x.limits], max(x.unfinished for x in samples))


class RankedSweep:
    """Ranks under each ruling. Fresh trainings and a best reply are for the first, which is the rules' own."""

    def __init__(self, lab: Lab, settings: RankSettings) -> None:
        self.lab, self.settings = lab, settings
        self.contests = [Contest(lab, settings, ruling) for ruling in settings.rulings]
        self.own = self.contests[0]
        self.trainings = len(settings.fresh_bots) * min(len(self.own.points), FINALISTS + 1)

    @property
    def planned_games(self) -> int:
        return sum(contest.planned_games for contest in self.contests) + self.trainings * self.own.fresh_games

    def _confirmation(self, found: records.Contest) -> records.Confirmation:
        """The finalists and the reference, each with bots that were trained for it alone."""
        own, layers = self.own, self.settings.fresh_bots
        places = list(dict.fromkeys([*own.picks, REFERENCE]))
        pairs = [(place, layer) for place in places for layer in layers]
        tables = trained_alone(self.lab, [(layer, own.table(place, "trained")) for place, layer in pairs])
        self.lab.progress.stage("the finalists, with fresh bots")
        trials = own.try_fresh(tables)
        options = {
            n: _in_every_training([x for (at, _), x in zip(pairs, trials, strict=True) if at == n]) for n in places
        }
        level = limits_level(options)
        runs = [
            own.standing(place, trial, level).changed(seed=layer.values["seed"])
            for (place, layer), trial in zip(pairs, trials, strict=True)
        ]
        rivals = [with_one(own.table(n, "rivals"), x.players[0]) for (n, _), x in zip(pairs, tables, strict=True)]
        for run, totals in zip(runs, self.lab.play(rivals, own.games), strict=True):
            run.among_first = scaled_edge(totals).share.estimate()
        passed = [place for place in places if options[place].verdict(level) == "confirmed"]
        beaten = [a for a in passed if any(LEAST.compare(options[b], options[a], level) > 0 for b in passed)]
        best, *tied = [own.points[place] for place in passed if place not in beaten] or [found.best]
        return records.Confirmation(effort=layers[0].values["effort"], best=best, tied=tied, runs=runs)

    def _fresh_reply(self, point: Point, effort: float) -> records.BestReply:
        table = self.lab.tutor.schooled(self.own.table(self.own.points.index(point), "reply"))
        course = Course.best_reply(table.rules, [table.players[0].bot], effort, self.lab.setting.seed + 1)
        self.lab.progress.trainings_ahead = 0
        reply = Player(bot_of(self.lab.tutor.train(course).network))
        (totals,) = self.lab.play([with_one(table, reply)], FRESH * self.own.games)
        return records.BestReply(vary=point, wins=scaled_edge(totals).share.estimate(), fair=1 / table.rules.players)

    def _stored_replies(self) -> list[records.BestReply]:
        """The shipped bot was measured when it was made, under the default rules."""
        table = self.lab.tutor.schooled(self.own.table(REFERENCE, "reply"))
        network = self.settings.learned and table.players[0].bot.layers[0].network
        if not (network and (wins := about_shipped(table.game, network).get("best_reply"))):
            return []
        return [records.BestReply.read({"vary": {}, "wins": wins, "fair": 1 / table.rules.players})]

    def record(self, played: Iterable[Totals]) -> records.Ranking:
        """`played` has the plain games of each of the sweep's points."""
        settings, game = self.settings, self.lab.setting.game
        known = dict(zip(map(settings_text, settings.grid.points()), played, strict=True))
        found = [contest.record(known) for contest in self.contests]
        for contest, record in zip(self.contests[1:], found[1:], strict=True):
            record.worths = contest.worths(record.best)
        replies, confirmation = self._stored_replies(), None
        if settings.effort is not None:
            self.lab.progress.trainings_ahead = 1
            confirmation = self._confirmation(found[0])
        status = _status(found[0], confirmation)
        best = confirmation.best if confirmation and status != "outplayed" else found[0].best
        replies += [self._fresh_reply(best, confirmation.effort)] if confirmation else []
        found[0].worths = self.own.worths(best)
        return records.Ranking(
            by=settings.by,
            agent=settings.grid.bots[0].name,
            adapts=settings.learned is not None,
            ceilings=dict(game.adapt.ceilings),
            floors=dict(game.adapt.floors),
            words=dict(game.adapt.words),
            assumed=[name for name in settings.rulings[0] if settings.grid.find(name)[0].source == "assumed"],
            status=status,
            contests=found,
            confirmation=confirmation,
            replies=replies,
        )


def _status(found: records.Contest, confirmation: records.Confirmation | None) -> records.Status:
    """The advice holds if every fresh bot agrees on whether the best passes, and on whether the reference does."""
    if confirmation is None:
        return "provisional"

    def passes(runs: Sequence[records.Standing], point: Point) -> set[bool]:
        return {run.passes for run in runs if run.vary == point}

    runs, best = confirmation.runs, confirmation.best
    if best == found.best and all(passes(runs, x) == passes(found.fresh, x) for x in (best, found.reference)):
        return "confirmed"
    telling = [run for run in runs if run.vary in (best, found.best, found.reference)]
    if any(run.among_first and run.among_first.high < OUTPLAYED * run.fair for run in telling):
        return "outplayed"
    return "unsettled" if any(len(passes(runs, x)) > 1 for x in (best, found.reference)) else "overturned"
