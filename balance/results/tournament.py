"""The result of `tournament`."""

from collections.abc import Iterator

from balance.report import Cell, Column, HeatMap, Intervals, Page, Section, Table, Unit, Value
from balance.results import sections
from balance.results.base import Result, Row, triple
from balance.results.names import amount, listed

FOR_THESE = "All of this holds among these strategies only. One that isn't listed may beat them all."
MOST_CYCLES = 3


class TournamentResult(Result):
    """Tables: agents (against a random field), pairs (one among a table of another), mix and matches (every table)."""

    study = "tournament"
    tables = ("agents", "pairs", "mix", "matches")

    def _rows(self, table: str) -> Iterator[Row]:
        yield from self._data["equilibrium"]["mix"] if table == "mix" else self._data[table]

    @property
    def _by_wins(self) -> bool:
        return bool(self._data["utility"] == "wins")

    @property
    def _unit(self) -> Unit:
        return "percent" if self._by_wins else "number"

    @property
    def _payoff(self) -> str:
        """What the strategies are compared by."""
        if not self._by_wins:
            return f"mean {self.about['score']}"
        alike = all(abs(row["win_rate"]["value"] - row["utility"]["value"]) < 0.001 for row in self._data["agents"])
        return "win rate" if alike else "win rate with draws shared"

    def _gain(self, value: Value) -> str:
        return amount(value, "points") if self._by_wins else f"{amount(value, 'number')} {self.about['score']}"

    def page(self) -> Page:
        notes = [FOR_THESE, *sections.unfinished_notes([self._data])]
        if others := self._data["equilibrium"]["others"]:
            mixes = [
                ", ".join(f"{name} {share:.0%}" for name, share in mix.items() if share >= 0.005) for mix in others
            ]
            notes.append(f"These games leave room for other stable mixes: {'; or '.join(mixes[:3])}.")
        return Page(
            sections.title(self.about, "which strategies win"),
            " ".join(filter(None, [self._top(), self._cycles(), self._never()])),
            [self._overall(), self._pairs(), self._mix(), sections.assumptions(self.about)],
            self.about["command"],
            notes,
        )

    def _top(self) -> str:
        if dominant := self._data["dominant"]:
            return f"The strategy {dominant} dominates: it does better than any other here, whoever else is playing."
        mix = sorted(self._rows("mix"), key=lambda row: -row["share"]["value"])
        if triple(self._data["equilibrium"]["gain"]).low > 0:
            return "No strategy was shown to dominate, and the stable mix didn't hold on fresh deals. Raise --games."
        several = bool(self._data["equilibrium"]["others"])
        if triple(mix[0]["share"]).low > 0.99:
            return (
                f"Players {'could' if several else 'would'} settle on {mix[0]['agent']}: against a table of it, no "
                "other strategy was found to do better. It wasn't shown to be the best against every table."
            )
        shares = listed([f"{r['agent']} {r['share']['value']:.0%}" for r in mix if r["share"]["value"] >= 0.005])
        rough = not all(triple(row["share"]).high - triple(row["share"]).low < 0.2 for row in mix)
        which = "One stable mix of several" if several else "The stable mix"
        return f"No strategy was shown to dominate. {which} is {shares}" + (
            ", though these games leave its shares very uncertain." if rough else "."
        )

    def _cycles(self) -> str:
        told = [
            f"{cycle[0]} beats " + ", which beats ".join([*cycle[1:], cycle[0]])
            for cycle in self._data["cycles"][:MOST_CYCLES]
        ]
        return f"There is a cycle: {'; also '.join(told)}." if told else ""

    def _never(self) -> str:
        names = self._data["dominated"]
        if not names or self._data["dominant"]:
            return ""
        return f"Never worth playing, since another does better against every table: {listed(names)}."

    def _overall(self) -> Section:
        rows, leader = sorted(self._rows("agents"), key=lambda row: -row["utility"]["value"]), self._data["leader"]
        names, values = [row["agent"] for row in rows], [triple(row["utility"]) for row in rows]
        text = (
            f"Every one of the {1 + self._data['matches'][-1]['table']:,} possible tables was played, in every "
            f"rotation: {self._data['games']:,} games. Against opponents drawn at random from these strategies, "
            f"{leader['agent']} did best; on fresh deals its {self._payoff} was "
            f"{amount(triple(leader['utility']), self._unit)}."
        )
        text += f" It can't be told apart from {listed(leader['tied'])}." if leader["tied"] else ""
        title, fair = "Against a random field", 1 / self.about["players"] if self._by_wins else None
        chart = Intervals(
            "agents",
            title,
            names,
            {self._payoff: values},
            unit=self._unit,
            x_label=self._payoff,
            reference=fair,
            reference_label="equal share",
        )
        better = [[p["agent"] for p in self._rows("pairs") if p["against"] == x and p["dominates"]] for x in names]
        columns = [Column("strategy"), Column(self._payoff, self._unit), Column("always does worse than")]
        cells: list[list[Cell]] = [[n, v, ", ".join(b)] for n, v, b in zip(names, values, better, strict=True)]
        return Section(title, text, [chart, Table(columns, cells)])

    def _pairs(self) -> Section:
        names = [row["agent"] for row in sorted(self._rows("agents"), key=lambda row: -row["utility"]["value"])]
        pairs = {(row["agent"], row["against"]): row for row in self._rows("pairs")}
        values = [[triple(pairs[a, b]["utility"]) for b in names] for a in names]
        chart = HeatMap(
            "pairs",
            f"The {self._payoff} of one player against a table of another strategy",
            names,
            names,
            values,
            unit=self._unit,
            x_label="everyone else plays",
            y_label="one player plays",
            centre=sum(values[s][s].value for s in range(len(names))) / len(names),
        )
        text = "A strategy beats another if it clearly comes out ahead"
        text += ", both when outnumbered by it and when outnumbering it." if self.about["players"] > 2 else " of it."
        beaten = [[a, ", ".join(b for b in names if pairs[a, b]["beats"]) or "none clearly"] for a in names]
        return Section("Which beats which", text, [chart, Table([Column("strategy"), Column("beats")], beaten)])

    def _mix(self) -> Section:
        mix = sorted(self._rows("mix"), key=lambda row: (-row["share"]["value"], -row["gain"]["value"]))
        names, shares = [row["agent"] for row in mix], [triple(row["share"]) for row in mix]
        text = (
            "By these tables, nobody gains by changing if all pick a strategy with these odds. Played on fresh deals, "
            f"the most that one player gained by changing was {self._gain(triple(self._data['equilibrium']['gain']))}. "
            "The intervals on the gains hold for all strategies at once."
        )
        if self._data["equilibrium"]["others"]:
            text += " Those on the shares are for this mix only, and needn't cover the other stable mixes."
        columns = [Column("strategy"), Column("share", "percent")]
        columns.append(Column("gain against the mix", "points" if self._by_wins else "number"))
        rows: list[list[Cell]] = [[row["agent"], triple(row["share"]), triple(row["gain"])] for row in mix]
        chart = Intervals("mix", "The stable mix of strategies", names, {"share": shares}, x_label="share of players")
        return Section("The stable mix", text, [chart, Table(columns, rows)])
