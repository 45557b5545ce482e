"""What a single cell looks like: empty, a value (number, date or time), or text."""

import re
from typing import Literal

import pandas as pd

from smoothers.data.reading.dates import is_clock, is_date, split_year
from smoothers.data.reading.numbers import NUMBER, common_unit, is_number

MARKERS = frozenset(
    spelling
    for marker in (
        *("", ".", "..", "...", "…", "-", "--", "---", "–", "—", "?", ":", "[x]", "[z]"),
        *("NA", "N/A", "n.a.", "NaN", "NaT", "<NA>", "Inf", "-Inf", "null", "None", "missing"),
        *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
        *("*" * length for length in range(1, 9)),
    )
    for spelling in (marker, marker.lower(), marker.upper())
) | {"MM"}  # in small letters it is a unit
FLAGGED_MARKER = re.compile(r": [a-z]{1,3}")
PERIOD = re.compile(r"(?:X|Y|YR)?((?:1[5-9]|2[01])\d\d)(?: ?\[\w+\]| ?\*+)?")
BOUND = re.compile(r"[<>≤≥]=? ?[\d.,]+")  # as in <0.5: no number, but at home among numbers
LONG_INTEGER = re.compile(r"-?\d{16,}$")  # as a float it would lose digits
LONGEST_VALUE = 80

Kind = Literal["empty", "value", "text"]


def is_typed(cells: pd.Series) -> bool:
    return cells.dtype.kind in "ifM"


def is_missing(cell: str) -> bool:
    cell = cell.strip()
    return cell in MARKERS or FLAGGED_MARKER.fullmatch(cell) is not None


def kind_of(cell: str) -> Kind:
    if NUMBER["."].fullmatch(cell) or BOUND.fullmatch(cell):
        return "value"
    if is_missing(cell):
        return "empty"
    if len(cell) > LONGEST_VALUE or not re.search(r"\d", cell):
        return "text"
    is_value = is_date(cell) or is_number(cell, common_unit([cell])) or is_clock(cell)
    return "value" if is_value or split_year(cell) else "text"


def is_period(cell: str) -> bool:
    """Whether a cell could head a column of a wide table: a year or a date."""
    return bool(PERIOD.fullmatch(cell)) or (is_date(cell) and not is_number(cell))
