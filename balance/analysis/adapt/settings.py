"""The options of `sweep --adapt`, read and checked, and what adapts at each point."""

from collections.abc import Mapping
from typing import Any, TypedDict

from balance.analysis.adapt.fitting import REPLIES
from balance.analysis.adapt.members import Arena, Member
from balance.analysis.changes import Change
from balance.analysis.figures import checked_figure
from balance.analysis.space import Space
from balance.engine import limits
from balance.engine.agent import agent_schema
from balance.engine.job import Player
from balance.engine.learning.agent import Learned
from balance.engine.rules import checked
from balance.engine.search.agent import Search
from balance.errors import BadInput, check_known
from balance.inputs.values import game_count, whole_number
from balance.results.figure import Figure

MAX_POINTS = 500
FEWEST_FITS = 3  # two often agree exactly by chance, which makes an interval far too short
FEWEST_FIT_GAMES = 1000


class AdaptOptions(TypedDict, total=False):
    """What `adapt` may be in place of True. docs/how-to/let-the-bots-adapt.md describes them."""

    fits: int | None
    fit_games: int | float | str | None
    finalists: int | None
    search: int | None


def landmark(space: Space, point: Mapping[str, Any]) -> str:
    """What the game calls a setting, if anything."""
    for name, called in space.setting.game.adapt.landmarks.items():
        for value, text in called.items():
            if name in point and point[name] == checked(name, space.find(name)[0], value):
                return text
    return ""


class AdaptSettings:
    """`fits` independent fits of `fit_games` games at each point that gets the full treatment."""

    def __init__(self, space: Space, options: bool | AdaptOptions = True) -> None:
        if not isinstance(options, bool | Mapping):
            raise BadInput(f"adapt can't be {str(options)[:40]!r}. Give true, or a table of options.")
        given: dict[str, Any] = {} if isinstance(options, bool) else {k: v for k, v in options.items() if v is not None}
        check_known("option of adapt", given, AdaptOptions.__annotations__)
        setting, game = space.setting, space.setting.game
        if "finalists" in given and not game.adapt.least:
            raise BadInput(f"{game.name} doesn't define a best setting, so it has no finalists. Leave that option out.")
        usual = game.adapt.games or game.sweep_games
        usual = min(usual, max(setting.games or usual, FEWEST_FIT_GAMES))
        self.space, self.flags = space, {"adapt": True, **given}
        self.fits = whole_number(given.get("fits", 6), "--fits", FEWEST_FITS, limits.BUCKETS)
        self.fit_games = game_count(given.get("fit_games", usual), "--fit-games")
        self.finalists = whole_number(given.get("finalists", 4), "--finalists", 1, MAX_POINTS)
        self.search = whole_number(given["search"], "--search", 1, 1_000_000) if "search" in given else None

    def _members(self, point: Mapping[str, Any]) -> list[Member]:
        """The agents that the user named, or whose parameters vary, or else those that the game says adapt."""
        setting, declared = self.space.setting, self.space.setting.game.adapt
        if setting.bots or not all(name in self.space.rule_names for name in point):
            return [Member.of(player) for player in self.space.job(point).players]
        bots = setting.reader.bots(declared.agents) or setting.pool
        known = {f"{x.name}.{name}" for bot in bots for x in bot.layers for name in agent_schema(x.cls).rules}
        check_known(f"parameter for {setting.game.name} to adapt", declared.parameters or (), sorted(known))
        return [Member.of(Player(bot), declared.parameters) for bot in dict.fromkeys(bots)]

    def arena(self, point: Mapping[str, Any]) -> Arena:
        setting, members = self.space.setting, self._members(point)
        per_seat = setting.game.adapt.per_seat or setting.seating == "fixed"
        return Arena(self.space.rules(point), tuple(members), per_seat, setting.jit)

    def planned_games(self, reference: Mapping[str, Any]) -> int:
        """About how many games the fits, their confirmation, the replies and the habits will take."""
        setting, declared = self.space.setting, self.space.setting.game.adapt
        others = [point for point in self.space.points() if point != reference]
        open_ones = sum(not landmark(self.space, point) for point in others)
        quick = open_ones if declared.least and open_ones > self.finalists else 0
        full = 1 + len(others) - max(quick - self.finalists, 0)
        fitting = (full + bool(declared.least and others)) * (self.fits * self.fit_games + setting.usual_games)
        screening = quick * (self.fit_games // 2 + setting.usual_games // self.fits)
        return fitting + screening + (3 * (1 + len(others)) + full * len(declared.forced_habits)) * self.fit_games

    def check(self, reference: Mapping[str, Any]) -> None:
        """Raise BadInput now for anything that would stop the study part way."""
        if self.space.size > MAX_POINTS:
            raise BadInput(f"--adapt takes up to {MAX_POINTS} points, and this sweep has more. Vary fewer values.")
        game, points = self.space.setting.game, list(self.space.points())
        for text in game.adapt.forced_habits.values():
            Change("force", text).applied(game, Player(self.space.setting.all_rounder))
        for point in [*points, reference]:
            landmark(self.space, point)
            _check_arena(self.arena(point))
        arena = self.arena(points[0])
        for name in [*filter(None, [game.adapt.least]), *game.adapt.floors]:
            if checked_figure(Figure.named(name, game.figure_names), arena.job([arena.start[0].mix()], 0)).name != name:
                raise BadInput(f"{game.name}'s Adapt must give the figure {name} by its standard name.")


def _check_arena(arena: Arena) -> None:
    members = arena.members
    if any(layer.cls is Search for member in members for layer in member.bot.layers):
        raise BadInput(
            "search is too slow to fit. Leave it out of --agents, and give it one seat with --search BUDGET."
        )
    if len(members) == 1 and not members[0].dials:
        if any(layer.cls is Learned and not layer.network for layer in members[0].bot.layers):
            raise BadInput("learned adapts to every point by itself. Leave out --adapt.")
        raise BadInput(
            f"{members[0].name} has nothing to adapt. Give several agents with --agents, or one with free parameters."
        )
    widest = max((dial.rule.shape[1] for member in members for dial in member.dials if dial.is_mixed), default=0)
    if len(members) + REPLIES[0] + widest > arena.room:
        raise BadInput(
            f"--adapt has room for {arena.room - REPLIES[0]} agents and options of a mixed choice here. Give fewer."
        )
