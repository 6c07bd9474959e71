"""The options of `sweep --rank`, read and checked, and the settings that it compares."""

from collections.abc import Sequence
from dataclasses import replace

from balance.analysis.adapt.habits import habit_job
from balance.analysis.adapt.worths import gift_jobs
from balance.analysis.figures import checked_figure
from balance.analysis.space import Point, Space
from balance.engine.agent import Layer
from balance.engine.learning.agent import Learned
from balance.errors import BadInput, check_known
from balance.inputs.setting import Setting
from balance.results.figure import Figure

GAMES = 2000  # at a point, by default
MAX_POINTS = 500
SEEDS = 3

Rank = bool | str | Sequence[str]


def for_ranking(setting: Setting) -> Setting:
    """The setting with a ranking's own defaults: the learned bot, and few games, since each point takes many jobs."""
    if not setting.game.adapt.habits:
        raise BadInput(
            f"{setting.game.name} names no simple habits to rank by.\n"
            'Give its Game some, as in adapt=bl.Adapt(habits={"never bidding": "bid=0"}).'
        )
    if setting.precision or setting.seating != "rotate":
        raise BadInput(f"--rank plans its own games. Leave out {'--precision' if setting.precision else '--seating'}.")
    if len(setting.bots) > 1:
        raise BadInput("--rank seats one bot at the whole table. Name one agent, or leave out --agents for learned.")
    return setting.changed(bots=setting.bots or [setting.reader.bot("learned")], games=setting.games or GAMES)


class RankSettings:
    """The rules `by` are the designer's to choose. Any others that vary are rulings, each with its own ranking."""

    def __init__(self, grid: Space, reference: Point, rank: Rank, effort: float | None) -> None:
        named = rank.split(",") if isinstance(rank, str) else list(reference) if isinstance(rank, bool) else rank
        check_known("varied rule to rank", names := [name.strip() for name in named], reference)
        self.grid, self.reference, self.effort = grid, reference, effort
        self.by = [name for name in reference if name in names]
        self.flags = {"rank": ",".join(self.by), "effort": effort}
        own = {name: value for name, value in reference.items() if name not in self.by}
        others = replace(grid, axes=[axis for axis in grid.axes if axis.name in own]).points()
        self.rulings = [own, *(ruling for ruling in others if ruling != own)]
        self.fresh_bots = self._fresh_bots() if effort is not None else []
        self._check()

    def points(self, ruling: Point) -> list[Point]:
        """The settings under one ruling. The first is the reference's."""
        first = self.reference | ruling
        chosen = replace(self.grid, axes=[axis for axis in self.grid.axes if axis.name in self.by])
        return [first, *(first | point for point in chosen.points() if first | point != first)]

    @property
    def learned(self) -> Layer | None:
        """The table's bot, if it is one that trains for the settings."""
        first, *more = self.grid.bots[0].layers
        return first if first.cls is Learned and not (first.network or more) else None

    def _fresh_bots(self) -> list[Layer]:
        if not (layer := self.learned):
            raise BadInput("--effort trains learned afresh, and another bot is playing. Leave out --agents.")
        return [layer.changed({"seed": layer.values["seed"] + n + 1, "effort": self.effort}) for n in range(SEEDS)]

    def _check(self) -> None:
        """Raise BadInput now for anything that would stop the study part way."""
        grid, game = self.grid, self.grid.setting.game
        if grid.size > MAX_POINTS:
            raise BadInput(f"--rank takes up to {MAX_POINTS} points, and this sweep has more. Vary fewer values.")
        for name in (name for name in self.reference if name not in grid.rule_names):
            raise BadInput(f"--rank compares rules, and {name} is an agent's. Set it in --agents.")
        for point in (point for ruling in self.rulings for point in self.points(ruling)):
            if grid.refusal(point):
                raise BadInput("At {}: {}".format(*grid.clash(point)))
            if grid.rules(point).players < 2:
                raise BadInput("--rank needs a share of the wins, which one player alone hasn't. Leave it out.")
        table = grid.job(self.reference)
        gift_jobs(table)
        for habit in game.adapt.habits.values():
            habit_job(grid.setting, table, habit)
        for name in [*filter(None, [game.adapt.least]), *game.adapt.ceilings, *game.adapt.floors]:
            if checked_figure(Figure.named(name, game.figure_names), table).name != name:
                raise BadInput(f"{game.name}'s Adapt must give the figure {name} by its standard name.")
