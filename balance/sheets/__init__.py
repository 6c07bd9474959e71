"""Reading and writing the files that designers keep: CSV, TSV, xlsx and TOML. Nothing here knows a game."""

from balance.sheets.grid import read_grid
from balance.sheets.reading import read_sheets
from balance.sheets.sheet import Row, Sheet
from balance.sheets.toml import read_toml, toml_text

__all__ = ["Row", "Sheet", "read_grid", "read_sheets", "read_toml", "toml_text"]
