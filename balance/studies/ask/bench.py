"""Playing trials: each distinct job once, and a trial's games divided among the panel."""

from collections.abc import Sequence
from dataclasses import replace

from balance.analysis.adapt.measuring import Fitted, adapt_to, by_fit
from balance.analysis.adapt.settings import AdaptSettings
from balance.analysis.best import Sample
from balance.analysis.figures import focus
from balance.analysis.luck import luck_shares
from balance.analysis.space import Space
from balance.engine.job import Mix, Player
from balance.engine.totals import Totals
from balance.running.lab import Lab
from balance.studies.ask.forms import Trial
from balance.studies.ask.trials import Conditions


class Bench:
    """Plays each distinct trial once. `seen` gathers every sample that is read."""

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.seen: list[Sample] = []
        self._played: dict[tuple[object, ...], Totals] = {}
        self._fitted: dict[tuple[object, ...], Fitted] = {}

    def read(self, conditions: Conditions, trials: Sequence[Trial]) -> list[Sample]:
        plain, wanted = {}, []
        for trial in trials:
            jobs, keys = conditions.jobs(trial), []
            games = -(-conditions.count(trial) // len(jobs))
            figure = focus(self.lab, conditions.job(trial), conditions.figure(trial))
            fitting = trial.adapt and (conditions.fit_scale, trial.bot)
            for job in jobs:
                keys.append(key := (self.lab.keys.job(job), games, fitting, figure.kind == "luck"))
                if key in self._played:
                    continue
                if trial.adapt:
                    self._played[key] = self._adapted(conditions, trial)
                elif figure.kind == "luck":
                    self._played[key] = luck_shares(self.lab, job, games)
                else:
                    plain[key] = job, job.deals(games)
            wanted.append((keys, figure, trial.label))
        self.lab.progress.expect(sum(len(deals) * job.rotations for job, deals in plain.values()))
        self._played.update(zip(plain, self.lab.play_deals(plain.values()), strict=True))
        samples = [
            Sample.across([Sample.of(self._played[key], figure, name=label) for key in keys])
            for keys, figure, label in wanted
        ]
        self.seen += samples
        return samples

    def replay(self, conditions: Conditions, trial: Trial) -> str:
        """The command that tells the trial's first deal, as the first of the panel plays it."""
        if trial.adapt:
            return ""
        job = self.lab.tutor.schooled(conditions.jobs(trial)[0])
        seated = [place.players[0] for place in job.places]
        if not conditions.is_lone(trial) and len(job.agent_names) > 1:  # unlabelled, it is seated as it was played
            job = replace(job, lineup=[Player(player.bot) for player in seated])
        return job.replay_command(0, seated[: job.rules.players])

    def _fit(self, conditions: Conditions, trial: Trial) -> Fitted:
        rules, games = conditions.rules(trial), conditions.count(trial)
        key = (self.lab.keys.rules(rules), conditions.purpose, conditions.fit_scale, games)
        if key not in self._fitted:
            usual = AdaptSettings(Space(conditions.setting.changed(rules=rules, bots=[]), []))
            most = min(usual.fit_games, conditions.fit_games or usual.fit_games)
            fits, fit_games = 1 if conditions.one_fit else usual.fits, max(round(most * conditions.fit_scale), 200)
            purpose = f"ask {conditions.purpose}"
            (self._fitted[key],) = adapt_to(self.lab, [usual.arena({})], fits, fit_games, games, purpose)
        return self._fitted[key]

    def _adapted(self, conditions: Conditions, trial: Trial) -> Totals:
        fitted = self._fit(conditions, trial)
        if not conditions.is_lone(trial):
            return fitted.totals
        size, requests = -(-conditions.count(trial) // len(fitted.fits)), []
        for number, fit in enumerate(fitted.fits):
            own = Mix((Player(conditions.setting.reader.bot(trial.bot)),), (1.0,)) if trial.bot else fit[0].mix()
            one = Mix(tuple(conditions.changed(trial, player) for player in own.players), own.weights)
            job = fitted.arena.against(fit, 0, one, conditions.seed)
            requests.append((job, range(number * size, (number + 1) * size)))
        return by_fit(list(self.lab.play_deals(requests)))
