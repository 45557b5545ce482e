"""What the reader is asked, and what it answers."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from smoothers.errors import InputError

MAX_BYTES = 250_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_SHEET_CELLS = 10_000_000


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "detect"."""

    sheet: str | None = None
    separator: str | None = None  # one character; " " stands for any run of spaces
    decimal: str | None = None  # "." or ","
    header_row: int | None = None  # a line number from 1, or 0 for no header
    encoding: str | None = None
    date_order: str | None = None  # "dmy" or "mdy"
    missing: tuple[str | float, ...] = ()  # markers for missing values, beside the usual ones
    missing_in: tuple[tuple[str, float], ...] = ()  # (column, number) pairs: one column's markers
    keep_stand_ins: bool = False  # take −999 and its like as real values
    wide: bool | None = None  # x runs across the header, and each row is a series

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


def _is_pair(value: object) -> bool:
    match value:
        case (str(), number):
            return _is_number(number)
    return False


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
    "missing_in": (_list_of(_is_pair), "a list of at most 100 pairs of a column and a number"),
    "keep_stand_ins": (lambda value: isinstance(value, bool), "true or false"),
    "wide": (lambda value: isinstance(value, bool), "true or false"),
}


@dataclass(frozen=True)
class Offer:
    """Another way to read the file: `message` says why, and a button `label` applies `options`."""

    message: str
    label: str
    options: ReadOptions
    column: str | None = None


Remarks = list[str | Offer]  # what a step of the reader has to say: notes and offers


@dataclass(frozen=True, eq=False)
class Table:
    """A file as read. `options` are as resolved; `x` and `y` name a first pair to plot."""

    frame: pd.DataFrame
    options: ReadOptions
    sheets: tuple[str, ...]
    x: str
    y: str
    notes: tuple[str, ...]
    offers: tuple[Offer, ...]
    in_utc: tuple[str, ...] = ()  # the columns whose times were converted
