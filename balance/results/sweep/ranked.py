"""The finding of a ranked sweep, in the game's own words."""

from collections.abc import Sequence

from balance.report import number
from balance.results.evidence import Evidence, Support
from balance.results.figure import wording_of
from balance.results.record import About, Values
from balance.results.sweep.records import BestReply, Contest, Ranking, Standing
from balance.text import listed, sentence_case, settings_text, spaced, value_text

NAMED = 3


def span(values: Sequence[float], percent: bool = True) -> str:
    """One figure, or the range of several, to the precision that the luck of training leaves."""
    ends = (f"{x:.0%}" if percent else number(round(x, 1)) for x in (min(values), max(values)))
    return " to ".join(dict.fromkeys(ends))


class Advice:
    """Under the rules' own ruling it rests on the fresh trainings, if there were any and they weren't outplayed."""

    def __init__(self, ranking: Ranking, about: About) -> None:
        self.ranking, self.about = ranking, about
        self.confirmation = None if ranking.status == "outplayed" else ranking.confirmation
        self.own, *self.others = ranking.contests
        self.limits = list({**ranking.ceilings, **ranking.floors})
        self.evidence = Evidence([Support(run.unfinished, setting=self.label(run.vary)) for run in self.own.ranking])

    def label(self, vary: Values) -> str:
        """A list such as 5-4-4-3 speaks for itself, and any other value needs its rule's name."""
        chosen = {name: vary[name] for name in self.ranking.by}
        (value, *more) = chosen.values()
        return value if isinstance(value, str) and "-" in value[1:] and not more else settings_text(chosen)

    def best(self, contest: Contest) -> Values:
        return self.confirmation.best if self.confirmation and contest is self.own else contest.best

    def tied(self, contest: Contest) -> list[Values]:
        return self.confirmation.tied if self.confirmation and contest is self.own else contest.tied

    def runs(self, contest: Contest, vary: Values) -> list[Standing]:
        """The best measurements of a setting: one for each fresh training, or else the one on fresh deals."""
        trained = [run for run in self.confirmation.runs if run.vary == vary] if self.confirmation else []
        return trained or [run for run in contest.fresh if run.vary == vary]

    def passes(self, contest: Contest, vary: Values) -> bool:
        return all(run.passes for run in self.runs(contest, vary))

    def advised(self, contest: Contest) -> Values | None:
        """The reference, if it passes and nothing is clearly better, or else the best, if that passes."""
        if self.passes(contest, contest.reference) and contest.reference in (self.best(contest), *self.tied(contest)):
            return contest.reference
        return self.best(contest) if self.passes(contest, self.best(contest)) else None

    def doing(self, name: str, values: Sequence[float]) -> str:
        """What the bots do, as in "go all in on 20% of their bids"."""
        amount = span(values, wording_of(name, self.about).unit != "number")
        return self.ranking.words.get(name, f"bring {spaced(name)} to {{}}").replace("{}", amount)

    def _play(self, runs: Sequence[Standing], names: Sequence[str], fair: bool) -> str:
        doings = [self.doing(name, [run.figures[name].value for run in runs]) for name in names]
        habits = list(dict.fromkeys(run.habit for run in runs))
        habit = f"the best simple habit, {habits[0]}," if len(habits) == 1 else "the best simple habit"
        wins = f"{habit} wins {span([run.wins.value for run in runs])} of games"
        wins += f", where a fair share is {runs[0].fair:.0%}" * fair
        return f"the bots {listed(doings)}, and {wins}" if doings else wins

    def _story(self, contest: Contest) -> str:
        """How the reference plays, and how the best does. A limit is named where it is in doubt, or was missed."""
        points = [contest.reference, *[self.best(contest)] * (self.best(contest) != contest.reference)]
        runs = [self.runs(contest, vary) for vary in points]
        names = [x for x in self.limits if any(run.limits[x] != "confirmed" for some in runs for run in some)]
        missed = [
            x for x in self.limits if any(r.limits[x] == "broken" for r in self.runs(self.own, self.own.reference))
        ]
        first = list(dict.fromkeys([*missed, *names]))
        text = f"With your {self.label(points[0])}, {self._play(runs[0], first, contest is self.own)}."
        if len(points) > 1:
            text += f" With {self.label(points[1])}, {self._play(runs[1], names, runs[1][0].fair != runs[0][0].fair)}."
        return text

    def _doubt(self, runs: Sequence[Standing]) -> str:
        """Why a setting doesn't clearly pass."""
        if habits := {run.habit_verdict for run in runs} - {"confirmed"}:
            return f"a simple habit {'still pays' if 'broken' in habits else 'may still keep its fair share'} there"
        names = [spaced(x) for x in self.limits if any(run.limits[x] != "confirmed" for run in runs)]
        return f"it isn't clearly within the limit on {listed(names)}"

    def _advice(self, contest: Contest) -> str:
        points = self.best(contest), contest.reference
        best, reference = map(self.label, points)
        if (advised := self.advised(contest)) == contest.reference:
            return f"keep {reference}."
        if advised:
            return f"{reference} will do, and {best} is better." if self.passes(contest, points[1]) else f"try {best}."
        doubt = self._doubt(self.runs(contest, points[0]))
        new, old = ({run.verdict for run in self.runs(contest, vary)} for vary in points)
        if old == {"broken"} and "broken" not in new:
            return f"try {best}, though {doubt}."
        return f"none of the {len(contest.ranking)} settings clearly passes: {best} comes nearest, but {doubt}."

    def _ties(self, contest: Contest) -> str:
        named = self.advised(contest) or self.best(contest)
        tied = [self.label(vary) for vary in (self.best(contest), *self.tied(contest)) if vary != named]
        return f"{listed(tied, NAMED)} may be as good." if tied else ""

    def ruling_text(self, contest: Contest) -> str:
        return settings_text(contest.ruling)

    def _ruling(self, contest: Contest) -> str:
        """What another ruling does to the advice."""
        changed = {name: value for name, value in contest.ruling.items() if value != self.own.ruling[name]}
        (name, value), *more = changed.items()
        chosen = [self.label(x) if (x := self.advised(one)) else None for one in (self.own, contest)]
        told = " ".join(filter(None, [self._advice(contest), self._story(contest), self._ties(contest)]))
        if chosen[0] == chosen[1] and chosen[0]:
            return f"The advice is the same with {settings_text(changed)}."
        if more or name not in self.ranking.words or not isinstance(value, bool):
            return f"With {settings_text(changed)}, {told}"
        ours, other = ("not", "so") if value else ("so", "not")
        taken = f"We assumed {ours}" if name in self.ranking.assumed and name not in self.about.changes else ""
        taken = taken or f"These rules have {name}={value_text(not value)}"
        return f"One ruling matters: {self.ranking.words[name]} {taken}. If {other}, {told}"

    def reply_text(self, reply: BestReply) -> str:
        where = f"with {self.label(reply.vary)}" if reply.vary else "under the printed rules"
        return f"wins {reply.wins.value:.0%} of games {where}"

    def _trust(self) -> str:
        ranking = self.ranking
        if not ranking.adapts:
            return f"This ranking is provisional: {ranking.agent} doesn't adapt to the rules. Leave out --agents."
        if ranking.confirmation and not self.confirmation:
            least = min(run.among_first.value for run in ranking.confirmation.runs if run.among_first)
            return (
                "This is still provisional: bots trained afresh don't confirm it, but they are the weaker, winning as "
                f"little as {least:.0%} of games against the first. Raise --effort."
            )
        if not self.confirmation:
            beaten = "".join(f", and a player trained to beat it {self.reply_text(x)}" for x in ranking.replies)
            return f"This ranking is provisional: it rests on one bot{beaten}. Add --effort 1 to check it with others."
        seeds = len({run.seed for run in self.confirmation.runs})
        first = self.label(self.own.best)
        texts = {
            "confirmed": f"Bots trained afresh from {seeds} seeds all confirm it, and the figures are theirs.",
            "overturned": f"Bots trained afresh from {seeds} seeds overturned the first ranking, which {first} led.",
            "unsettled": f"This is still provisional: bots trained from {seeds} seeds disagree. Raise --effort.",
        }
        others = listed([self.ruling_text(contest) for contest in self.others], NAMED)
        return texts[ranking.status] + f" What is said of {others} is provisional." * bool(others)

    def finding(self) -> str:
        own = self.own
        opening = self._advice(own)
        opening = opening if opening.startswith(self.label(own.reference)) else sentence_case(opening)
        parts = [opening, self._story(own), self._ties(own), *map(self._ruling, self.others[:NAMED]), self._trust()]
        return " ".join(filter(None, parts))
