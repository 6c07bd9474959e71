"""What a game says about `sweep --adapt` and `sweep --rank`."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from balance.engine.arguments import LIST, NUMBER, TEXT, TRUTH, check_fields, mapping, optional


@dataclass(frozen=True)
class Adapt:
    """What adapts in a game, and what makes one setting of its rules the best.

    agents: the agents whose mix and parameters are fitted. By default, the game's pool.
    parameters: those to fit, as AGENT.param. By default all, but for any given a value in the agent's name.
    per_seat: fit each seat on its own, for a game whose seats call for different play.
    games: the games that one fit plays. By default, the game's `sweep_games`.
    least: the figure that is lowest at the setting that `--adapt` calls the best. Without it, it calls none so.
        `--rank` shows it beside its ranking.
    floors: {figure: value} that the best setting must reach.
    landmarks: {rule: {value: what it is}}, settings such as a control that are always fitted in full.
    habits: {what it is: actions as `value --force` takes them, or +AGENT to lay over the bot}. `--rank` looks for
        the setting where the best of them wins least. `--adapt` reports the cost of those that are actions.
    ceilings: {figure: value} that the best setting of `--rank` must stay under.
    worths: {what it is: GIFT, or GIFT over ANOTHER}, which `--rank` measures. A rule's name in braces stands for its
        value, and the entry is left out where there is no such rule.
    words: how `--rank` puts things: {figure: what players do, with {} for its value}, or {flag: it as a question}.

    >>> import balance as bl
    >>> adapt = bl.Adapt(["heuristic"], least="spread.seat", floors={"length": 10})
    >>> game = bl.Game("duel", bl.Rules, bl.State, players=2, adapt=adapt)
    """

    agents: Sequence[str] = ()
    _: KW_ONLY
    parameters: Sequence[str] | None = None
    per_seat: bool = False
    games: int | None = None
    least: str | None = None
    floors: Mapping[str, float] = field(default_factory=dict)
    landmarks: Mapping[str, Mapping[Any, str]] = field(default_factory=dict)
    habits: Mapping[str, str] = field(default_factory=dict)
    ceilings: Mapping[str, float] = field(default_factory=dict)
    worths: Mapping[str, str] = field(default_factory=dict)
    words: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_fields(
            self,
            agents=LIST,
            parameters=optional(LIST),
            per_seat=TRUTH,
            games=optional(NUMBER),
            least=optional(TEXT),
            floors=mapping("{figure: number}", NUMBER),
            landmarks=mapping("{rule: {value: what it is}}", mapping("values")),
            habits=mapping("{what it is: actions}", TEXT),
            ceilings=mapping("{figure: number}", NUMBER),
            worths=mapping("{what it is: gift}", TEXT),
            words=mapping("{figure or rule: words}", TEXT),
        )

    @property
    def forced_habits(self) -> dict[str, str]:
        """The habits that are actions, and not agents."""
        return {name: text for name, text in self.habits.items() if not text.startswith("+")}
