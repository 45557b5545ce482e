"""Where the rows on the page come from, and how the state asks for them to be read."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from layouts.state.keys import State
from layouts.state.link import as_text
from smoothers import InputError
from smoothers.analysis import cached_property
from smoothers.data import ReadOptions, Recipe, Table, number_or_date, of_kinds, yes_no_columns

# The state's key for each of the reader's options.
READ_KEYS = {
    "sheet": "sheet",
    "separator": "separator",
    "decimal": "decimal",
    "header_row": "header",
    "encoding": "encoding",
    "date_order": "dates",
    "missing": "missing",
    "missing_in": "blank",
    "keep_stand_ins": "standins",
    "wide": "wide",
    "types": "type",
}


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    frame: pd.DataFrame
    x: str
    y: str
    code: str  # Python that leaves the same table in `frame`.
    about: str = ""
    path: Path | None = None  # For a file.
    table: Table | None = None  # How that was read.
    truth: str | None = None
    simulated: bool = False  # So that fresh rows can be drawn from the truth.
    family: str | None = None  # Where that is known.

    @cached_property
    def columns(self) -> list[str]:
        return list(self.frame.columns)

    @cached_property
    def numbers(self) -> list[str]:
        return of_kinds(self.frame, "iuf")

    @cached_property
    def numbers_and_dates(self) -> list[str]:
        return of_kinds(self.frame, "iufM")

    @cached_property
    def outcomes(self) -> list[str]:
        """The columns that can be y."""
        usable = {*self.numbers, *yes_no_columns(self.frame)}
        return [name for name in self.columns if name in usable]

    def label(self, column: str) -> str:
        return f"{column} (UTC)" if self.table and column in self.table.in_utc else column

    def recipe(self, state: State) -> Recipe:
        asked = {field.name: getattr(state, field.name) for field in fields(Recipe)}
        asked["x"], asked["y"] = state.x or self.x, state.y or self.y
        return Recipe(**asked)


def read_options(state: State) -> ReadOptions:
    options = {option: getattr(state, key) for option, key in READ_KEYS.items()}
    options["missing_in"] = tuple(map(_column_and_marker, state.blank))
    options["types"] = tuple(pair.rpartition(":")[::2] for pair in state.type)
    return ReadOptions(**options)


def _column_and_marker(pair: str) -> tuple[str, float]:
    column, colon, marker = pair.rpartition(":")
    if not colon:
        raise InputError(f"blank is “{pair}”. It takes a column and a number, as in count:-1.")
    return column, number_or_date(marker, dated=False)


def changes_for(options: ReadOptions, current: ReadOptions) -> dict[str, Any]:
    """The keys to set in order to read the file with these options."""
    differing = [name for name in READ_KEYS if getattr(options, name) != getattr(current, name)]
    changes = {READ_KEYS[name]: getattr(options, name) for name in differing}
    if "blank" in changes:
        changes["blank"] = [f"{column}:{as_text(marker)}" for column, marker in options.missing_in]
    if "type" in changes:
        changes["type"] = [":".join(pair) for pair in options.types]
    return changes
