"""The results of `games`, `rules` and `agents`."""

from collections.abc import Iterator

from balance.report import Column, Page, Section, Table
from balance.results.base import Result, Row
from balance.results.names import value_text

MARKS = {"printed": "", "assumed": " †", "designer's data": " ‡"}


def _table(titles: list[str], rows: list[list[str]]) -> Table:
    return Table([Column(title) for title in titles], rows)


class GameList(Result):
    tables = ("games",)
    terminal_rows = None

    def page(self) -> Page:
        rows = [[row["game"], str(row["players"]), row["about"]] for row in self._data["games"]]
        return Page(
            "Games",
            "A command takes one of these names, or the path of your own game's Python file.",
            [Section("Installed", "", [_table(["game", "players", "about"], rows)])],
        )


class RuleList(Result):
    tables = ("rules",)
    terminal_rows = None

    def _rows(self, table: str) -> Iterator[Row]:
        for row in self._data["rules"]:
            yield row | {"default": value_text(row["default"]), "value": value_text(row["value"])}

    def page(self) -> Page:
        rules = {row["rule"]: row for row in self._data["rules"]}
        grids = [self._grid(table, rules) for table in self._data["tables"]]
        rows = [
            [name + MARKS[row["source"]], self._shown(row), _short(row["range"]), row["source"], row["meaning"]]
            for name, row in rules.items()
        ]
        return Page(
            f"Rules of {self._data['game']}",
            "Change one with --set RULE=VALUE. † marks a figure that we assumed, since the rulebook doesn't give it, "
            "and ‡ one from the designer's own data.",
            [Section("Rules", "", [_table(["rule", "default", "range", "source", "meaning"], rows)]), *grids],
        )

    @staticmethod
    def _shown(row: Row) -> str:
        now = "" if row["value"] == row["default"] else f" (now {value_text(row['value'])})"
        return value_text(row["default"]) + now

    def _grid(self, table: Row, rules: dict[str, Row]) -> Section:
        """A table's section. Its cells are taken out of `rules`."""
        names, columns = table["rows"], table["columns"]
        legend = [[c, _short(rules[f"{names[0]}.{c}"]["range"]), rules[f"{names[0]}.{c}"]["meaning"]] for c in columns]
        cells = [[rules.pop(f"{name}.{column}") for column in columns] for name in names]
        rows = [
            [name, *(self._shown(cell) + MARKS[cell["source"]].strip() for cell in row)]
            for name, row in zip(names, cells, strict=True)
        ]
        text = f"{table['meaning']}. Each cell is a rule, such as {names[0]}.{columns[0]}.".lstrip(". ")
        blocks = [_table(["", *columns], rows), _table(["column", "range", "meaning"], legend)]
        return Section(f"Table: {table['table']}", text, blocks)


def _short(allowed: str) -> str:
    return allowed.replace("a whole number from ", "").replace("one of ", "")


class AgentList(Result):
    tables = ("agents", "parameters")
    terminal_rows = None

    def _rows(self, table: str) -> Iterator[Row]:
        for row in self._data["agents"]:
            if table == "agents":
                defaults = ", ".join(f"{p['parameter']}={value_text(p['default'])}" for p in row["parameters"])
                yield row | {"decisions": ", ".join(row["decisions"]), "parameters": defaults}
            else:
                yield from (
                    {"agent": row["agent"], **p, "default": value_text(p["default"])} for p in row["parameters"]
                )

    def page(self) -> Page:
        every = ", ".join(self._data["decisions"])
        agents = [
            [row["agent"], "all" if row["decisions"] == every else row["decisions"], row["about"]]
            for row in self._rows("agents")
        ]
        owners: dict[tuple[str, ...], list[str]] = {}
        for row in self._rows("parameters"):
            key = (row["parameter"], row["default"][:40], _short(row["range"]), row["meaning"])
            owners.setdefault(key, []).append(row["agent"])
        parameters = [[", ".join(names), *key] for key, names in owners.items()]
        pool = f" Unless told otherwise, a sweep seats {', '.join(self._data['pool'])}." * bool(self._data["pool"])
        return Page(
            f"Agents for {self._data['game']}",
            "Write NAME or NAME(param=value). A+B lays B's policies over A's, and a decision that no layer "
            f"takes is made at random.{pool}",
            [
                Section("Agents", "", [_table(["agent", "decides", "how it plays"], agents)]),
                Section("Parameters", "", [_table(["agents", "parameter", "default", "range", "meaning"], parameters)]),
            ],
        )
