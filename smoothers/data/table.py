"""What the reader is asked, and what it answers."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from smoothers.errors import InputError

MAX_BYTES = 250_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 125_000_000  # As many as the largest text could hold.
MAX_UNPACKED_BYTES = 500_000_000
MAX_SHEET_CELLS = 10_000_000
TYPES = ("number", "date", "text")


def check_shape(rows: int, columns: int, unpacked_bytes: int = 0) -> None:
    for amount, limit, what in [
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
        (unpacked_bytes, MAX_UNPACKED_BYTES, "bytes when unpacked"),
    ]:
        if amount > limit:
            counted = f"{amount:,} {what}, " if what == "columns" else ""
            raise InputError(f"This table has {counted}more than {limit:,} {what}, the limit.")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "detect".

    Parameters
    ----------
    sheet : str, optional
        Of a workbook.
    separator : str, optional
        One character. " " stands for any run of spaces.
    decimal : {".", ","}, optional
        The decimal mark.
    header_row : int, optional
        A line number from 1, or 0 for no header.
    encoding : str, optional
        Such as "utf-8" or "cp1251".
    date_order : {"dmy", "mdy"}, optional
        For dates such as 03/04/2020.
    missing : tuple of str or float
        Markers for missing values, beside the usual ones.
    missing_in : tuple of (str, float)
        Markers for one column each, as pairs of a column and a number.
    keep_stand_ins : bool
        Take −999 and its like as real values.
    wide : bool, optional
        Whether x runs across the header, and each row is a series.
    types : tuple of (str, str)
        Pairs of a column and its type: "number", "date" or "text".
    """

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    date_order: str | None = None
    missing: tuple[str | float, ...] = ()
    missing_in: tuple[tuple[str, float], ...] = ()
    keep_stand_ins: bool = False
    wide: bool | None = None
    types: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        for name, (is_valid, expected) in _RULES.items():
            value = _frozen(getattr(self, name))
            object.__setattr__(self, name, value)
            if value is not getattr(ReadOptions, name) and not is_valid(value):
                raise InputError(f"The option {name} is {value!r:.60}, but must be {expected}.")


def _frozen(value: object) -> object:
    """JSON has no tuples, so options come back from a browser with lists."""
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _is_encoding(name: object) -> bool:
    try:
        "a".encode(str(name))
    except (LookupError, ValueError):
        return False
    # Python also counts escape and domain-name codecs as text encodings. No file is saved in those.
    return isinstance(name, str) and not re.search("escape|puny|idna", codecs.lookup(name).name)


def _is_separator(value: object) -> bool:
    return isinstance(value, str) and len(value) == 1 and value in "\t ,;|:~^!/\\@$&*=_\x1f"


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e308


def _is_marker(value: object) -> bool:
    return _is_number(value) or (isinstance(value, str) and value.isprintable())


def _pair_with(is_valid: Callable[[object], bool]) -> Callable[[Any], bool]:
    return lambda pair: (
        type(pair) is tuple and len(pair) == 2 and type(pair[0]) is str and is_valid(pair[1])
    )


def _list_of(is_valid: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda value: (
        isinstance(value, tuple) and len(value) <= 100 and all(map(is_valid, value))
    )


_RULES: dict[str, tuple[Callable[[object], bool], str]] = {
    "sheet": (lambda value: isinstance(value, str), "the name of a sheet"),
    "separator": (_is_separator, "one character, such as a comma, semicolon, tab, space or |"),
    "decimal": (lambda value: value in (".", ","), '"." or ","'),
    "header_row": (lambda value: type(value) is int and value >= 0, "a line number, or 0 for none"),
    "encoding": (_is_encoding, 'a text encoding, such as "utf-8" or "cp1252"'),
    "date_order": (lambda value: value in ("dmy", "mdy"), '"dmy" or "mdy"'),
    "missing": (_list_of(_is_marker), "a list of at most 100 words or numbers"),
    "missing_in": (_list_of(_pair_with(_is_number)), "up to 100 pairs of a column and a number"),
    "types": (
        _list_of(_pair_with(TYPES.__contains__)),
        "pairs of a column and number, date or text",
    ),
    "keep_stand_ins": (lambda value: isinstance(value, bool), "true or false"),
    "wide": (lambda value: isinstance(value, bool), "true or false"),
}


@dataclass(frozen=True)
class Offer:
    """Another way to read the file.

    Attributes
    ----------
    message : str
        Why it might be right.
    label : str
        The words for a button that applies it.
    options : ReadOptions
        What to read the file with.
    column : str, optional
        The column that it concerns, if only one.
    """

    message: str
    label: str
    options: ReadOptions
    column: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """A file as read.

    Attributes
    ----------
    frame : DataFrame
        Its rows, with numbers and dates typed.
    options : ReadOptions
        As they were resolved.
    sheets : tuple of str
        Those of a workbook.
    x, y : str
        A first pair of columns to plot.
    notes : tuple of str
        What was skipped or left out.
    offers : tuple of Offer
        Other ways to read it.
    in_utc : tuple of str
        The columns whose times were converted.
    in_file : tuple of str
        The columns that the file itself has, and whose type can be set.
    """

    frame: pd.DataFrame
    options: ReadOptions
    sheets: tuple[str, ...]
    x: str
    y: str
    notes: tuple[str, ...]
    offers: tuple[Offer, ...]
    in_utc: tuple[str, ...] = ()
    in_file: tuple[str, ...] = ()
