"""The kinds of value that a game's rule, or an agent's parameter, can take."""

import math
import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any, Literal

import numpy as np

from balance.engine.records import Field
from balance.errors import BadInput, unknown

Source = Literal["printed", "designer's data", "assumed"]


class Rules:
    """Subclass this, with one rule a line. Compiled code reads them as numbers and arrays."""


class Rule:
    """One setting. Subclass it for a value that the stock kinds can't hold.

    A value has two forms: the one people write and JSON keeps, which `parse` returns, and the whole number
    or array of `shape` that game code reads, which `store` returns.
    """

    shape: tuple[int, ...] = ()
    real = False

    def __init__(self, default: Any, meaning: str, source: Source = "printed") -> None:
        self.meaning, self.source = meaning, source
        self.default = self.parse(default)

    @property
    def field(self) -> Field:
        return Field(self.shape, "float64" if self.real else "int64")

    @property
    def range(self) -> str:
        """The values allowed, in words."""
        raise NotImplementedError

    def parse(self, value: Any) -> Any:
        """Check text or a Python value, and return its standard form. Raise ValueError if it won't do."""
        raise NotImplementedError

    def store(self, value: Any) -> Any:
        return value

    def sample(self, rng: np.random.Generator) -> Any:
        """A random value from the whole range, its ends included often."""
        return self.default

    def cells(self, value: Any) -> dict[str, tuple["Rule", Any]]:
        """The parts of a value that can be set alone, as RULE.CELL, each with its own rule and value."""
        return {}

    def with_cell(self, value: Any, cell: str, part: Any) -> Any:
        """The value with one cell replaced."""
        raise NotImplementedError


def _as_float(value: Any) -> float:
    if isinstance(value, bool):
        raise ValueError
    return float(value)


class Number(Rule):
    def __init__(self, default: float, low: float, high: float, meaning: str, source: Source = "printed") -> None:
        self.low, self.high = low, high
        super().__init__(default, meaning, source)

    @property
    def range(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def parse(self, value: Any) -> Any:
        number = _as_float(value)
        if not (self.low <= number <= self.high and number.is_integer()):
            raise ValueError
        return int(number)

    def sample(self, rng: np.random.Generator) -> Any:
        return int(rng.choice([self.low, self.high, *rng.integers(int(self.low), int(self.high) + 1, 4)]))


class Fraction(Number):
    real = True

    @property
    def range(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def parse(self, value: Any) -> Any:
        number = _as_float(value)
        if not (self.low <= number <= self.high and math.isfinite(number)):
            raise ValueError
        return number

    def sample(self, rng: np.random.Generator) -> Any:
        return float(rng.choice([self.low, self.high, *rng.uniform(self.low, self.high, 4)]))


class Flag(Rule):
    range = "true or false"

    def parse(self, value: Any) -> Any:
        word = str(value).strip().lower()
        if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise ValueError
        return word in ("true", "yes", "on", "1")

    def sample(self, rng: np.random.Generator) -> Any:
        return bool(rng.integers(2))


class Choice(Rule):
    def __init__(self, default: str, options: Mapping[str, int], meaning: str, source: Source) -> None:
        self.options = dict(options)
        super().__init__(default, meaning, source)

    @property
    def range(self) -> str:
        return "one of " + ", ".join(self.options)

    def parse(self, value: Any) -> Any:
        word = (value.name if isinstance(value, IntEnum) else str(value)).strip().lower().replace("-", "_")
        for option in self.options:
            if option.lower().replace("-", "_") == word:
                return option
        raise ValueError

    def store(self, value: Any) -> Any:
        return self.options[value]

    def sample(self, rng: np.random.Generator) -> Any:
        return str(rng.choice(list(self.options)))


class Numbers(Rule):
    """A list of fixed length, written 12-8-4."""

    def __init__(self, default: Any, item: Number, labels: Sequence[str] | None) -> None:
        self.item = item
        self.labels = tuple(labels or (str(place + 1) for place in range(len(self._split(default)))))
        self.shape, self.real = (len(self.labels),), item.real
        super().__init__(default, item.meaning, item.source)

    @staticmethod
    def _split(value: Any) -> list[Any]:
        # A dash after a digit separates. Any other is a minus sign.
        return re.split(r"(?<=[\d.])\s*-", value) if isinstance(value, str) else list(np.ravel(value))

    @property
    def range(self) -> str:
        return f"{len(self.labels)} numbers joined by dashes, each {self.item.range}"

    def parse(self, value: Any) -> Any:
        parts = [self.item.parse(part) for part in self._split(value)]
        if len(parts) != len(self.labels):
            raise ValueError
        return "-".join(map(str, parts))

    def store(self, value: Any) -> Any:
        return [self.item.parse(part) for part in self._split(value)]

    def sample(self, rng: np.random.Generator) -> Any:
        return self.parse([self.item.sample(rng) for _ in self.labels])

    def cells(self, value: Any) -> dict[str, tuple[Rule, Any]]:
        return {label: (self.item, part) for label, part in zip(self.labels, self.store(value), strict=True)}

    def with_cell(self, value: Any, cell: str, part: Any) -> Any:
        parts = self.store(value)
        parts[self.labels.index(cell)] = part
        return self.parse(parts)


class Table:
    """A grid of whole numbers, read as `rules.name[row, column]`. Each cell is the rule ROW.COLUMN."""

    def __init__(self, rows: Sequence[str], columns: Sequence[str], cells: Mapping[str, Rule], meaning: str) -> None:
        self.rows, self.columns, self.cells, self.meaning = tuple(rows), tuple(columns), dict(cells), meaning
        self.field = Field((len(self.rows), len(self.columns)))


def checked(name: str, rule: Rule, value: Any) -> Any:
    """A value in its standard form, or an error that says what would do."""
    try:
        return rule.parse(value)
    except BadInput:
        raise
    except (ValueError, TypeError, OverflowError):
        raise BadInput(f"{name} can't be {str(value)[:60]!r}. Give {rule.range}.") from None


def number(default: int, low: int, high: int, meaning: str = "", source: Source = "printed") -> Any:
    """A whole number from `low` to `high`."""
    return Number(default, low, high, meaning, source)


def fraction(default: float, low: float, high: float, meaning: str = "", source: Source = "printed") -> Any:
    """A real number from `low` to `high`."""
    return Fraction(default, low, high, meaning, source)


def flag(default: bool, meaning: str = "", source: Source = "printed") -> Any:
    """True or false."""
    return Flag(default, meaning, source)


def choice(default: IntEnum, meaning: str = "", source: Source = "printed") -> Any:
    """A member of the default's IntEnum, written as its name in lower case."""
    return Choice(default.name, {member.name.lower(): int(member) for member in type(default)}, meaning, source)


def numbers(
    default: str | Sequence[float],
    low: float,
    high: float,
    meaning: str = "",
    source: Source = "printed",
    labels: Sequence[str] | None = None,
) -> Any:
    """A list such as 12-8-4, of real numbers if `high` is a float. Its cells are RULE.1, ... or RULE.LABEL."""
    item = Fraction if isinstance(high, float) else Number
    return Numbers(default, item(low, low, high, meaning, source), labels)


def table(
    rows: Mapping[str, Mapping[str, int]],
    columns: Mapping[str, Any],
    meaning: str = "",
    sources: Mapping[str, Source] | None = None,
) -> Any:
    """A table. Each column is a `number` or a `flag`, whose default fills the cells that `rows` leaves out.

    `sources` overrides the source of single cells, by ROW.COLUMN.
    """
    cells: dict[str, Rule] = {}
    for row, values in rows.items():
        for column in values.keys() - columns.keys():
            raise unknown(f"column in the row {row}:", column, columns)
        for column, model in columns.items():
            name = f"{row}.{column}"
            cell = cells[name] = object.__new__(type(model))
            vars(cell).update(vars(model), source=(sources or {}).get(name, model.source))
            cell.default = checked(name, cell, values.get(column, model.default))
    return Table(list(rows), list(columns), cells, meaning)


def derived(*shape: int) -> Any:
    """A whole number, or an array of them, that the game's `prepare` works out from the rules."""
    return Field(tuple(int(size) for size in shape))
