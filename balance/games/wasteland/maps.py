"""The `map` rule: a kind of map, or a grid of terrain."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

import balance as bl

from .tables import LETTERS, TERRAINS

SIDE = 16  # the longest side of any map. A tile is row * SIDE + column
DEALT_SIDE = 14
RANDOM, LAID, FIXED = range(3)
KIND, HEIGHT, WIDTH, FIRST_TILE = range(4)  # the places in the rule as game code reads it

# From the designer's own game sheet, north at the top.
SAN_SEBASTIAN = (
    "LLLLLLLLLLLLLL",
    "LLLLLLLLLWWWWL",
    "LLLLLLLLLWWWGW",
    "LLLLLWAAABWWWW",
    "WGWLLLBBBBBBBB",
    "WWWLLLRBBBBBBB",
    "WWBBBBBBBBBBBB",
    "WBBBBBWBBBBBBB",
    "BBBBBWBBBBBBBW",
    "BBBBBBBBBBBBBB",
    "BBBBGBBGBBBBBB",
    "WBBBBGBBBWWBBW",
    "BBWWBBBWBWWWBW",
    "GWWWBBWGGWWBBB",
)
NAMED = ("random", "laid", "san-sebastian")
_LETTER = {word: letter for name, letter in zip(TERRAINS, LETTERS, strict=True) for word in (name, letter.lower())}
KEY = ", ".join(f"{letter} {name}" for name, letter in zip(TERRAINS, LETTERS, strict=True))


def tile_name(tile: int) -> str:
    """A tile as a spreadsheet would name it, such as C7."""
    return f"{chr(ord('A') + tile % SIDE)}{tile // SIDE + 1}"


def _letters(grid: Sequence[Sequence[Any]], origin: str) -> str:
    """A grid of letters or names, as rows of letters joined by slashes."""
    width = max(map(len, grid), default=0)
    if not (0 < len(grid) <= SIDE and 0 < width <= SIDE):
        raise bl.BadInput(f"{origin} has {len(grid)} rows and {width} columns. A map has 1 to {SIDE} of each.")
    rows = []
    for row, cells in enumerate(grid):
        words = [str(cell).strip() for cell in cells] + [""] * (width - len(cells))
        for column, word in enumerate(words):
            if word.lower() not in _LETTER:
                fault = f"{word[:30]!r} is no terrain" if word else "the cell is empty"
                place = f"row {row + 1}, column {column + 1} of the grid"
                raise bl.BadInput(f"{origin}, {place}: {fault}.\nGive one of {KEY}.")
        rows.append("".join(_LETTER[word.lower()] for word in words))
    return "/".join(rows)


class Map(bl.Rule):
    """A grid is kept as its letters, so that results and replays don't depend on the file that it came from."""

    shape = (FIRST_TILE + SIDE * SIDE,)
    range = "random, laid, san-sebastian, a CSV, TSV or xlsx file of terrain, or rows of letters such as GGB/VVW"

    def parse(self, value: Any) -> str:
        if isinstance(value, list | tuple):
            return _letters(value, "The map")
        text = str(value).strip()
        if (name := text.lower().replace("_", "-")) in NAMED:
            return name
        if isinstance(value, Path) or Path(text).suffix:
            return _letters(bl.read_grid(text), text)
        if "/" in text or (text and set(text) <= set(LETTERS)):
            return _letters(text.split("/"), "The map")
        raise ValueError

    def store(self, value: str) -> bl.Array:
        stored = np.zeros(self.shape, np.int64)
        if value in ("random", "laid"):
            stored[:FIRST_TILE] = NAMED.index(value), DEALT_SIDE, DEALT_SIDE
            return stored
        rows = SAN_SEBASTIAN if value == "san-sebastian" else value.split("/")
        stored[:FIRST_TILE] = FIXED, len(rows), len(rows[0])
        tiles = stored[FIRST_TILE:].reshape(SIDE, SIDE)
        tiles[: len(rows), : len(rows[0])] = [[LETTERS.index(letter) for letter in row] for row in rows]
        return stored

    def sample(self, rng: np.random.Generator) -> str:
        if rng.integers(4):
            return str(rng.choice(NAMED))
        return self.parse(rng.choice(list(LETTERS), rng.integers(3, SIDE + 1, 2)).tolist())
