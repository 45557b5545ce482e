"""What the reader is asked, and what it answers."""

import codecs
import re
from dataclasses import dataclass
from typing import Annotated, Literal

import pandas as pd
from pydantic import AfterValidator, Field, StrictBool, StrictStr, TypeAdapter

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


def _known_encoding(name: str) -> str:
    "a".encode(name)
    # Python also counts escape and domain-name codecs as text encodings. No file is saved in those.
    if re.search("escape|puny|idna", codecs.lookup(name).name):
        raise LookupError(name)
    return name


Encoding = Annotated[StrictStr, AfterValidator(_known_encoding)]
Separator = Annotated[StrictStr, Field(pattern=r"^[\t ,;|:~^!/\\@$&*=_\x1f]$")]
Word = Annotated[StrictStr, Field(pattern=r"^\P{C}*$")]  # with no control characters
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
FEW = Field(max_length=100)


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

    sheet: StrictStr | None = None
    separator: Separator | None = None
    decimal: Literal[".", ","] | None = None
    header_row: Annotated[int, Field(strict=True, ge=0)] | None = None
    encoding: Encoding | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    missing: Annotated[tuple[Word | Number, ...], FEW] = ()
    missing_in: Annotated[tuple[tuple[StrictStr, Number], ...], FEW] = ()
    keep_stand_ins: StrictBool = False
    wide: StrictBool | None = None
    types: Annotated[tuple[tuple[StrictStr, Literal["number", "date", "text"]], ...], FEW] = ()

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            try:  # This also makes tuples of the lists that come back from a browser.
                object.__setattr__(self, name, _CHECKS[name].validate_python(value))
            except (ValueError, LookupError):
                problem = f"The option {name} is {value!r:.60}, but must be {_EXPECTED[name]}."
                raise InputError(problem) from None


_CHECKS = {name: TypeAdapter(kind) for name, kind in ReadOptions.__annotations__.items()}
_EXPECTED = {
    "sheet": "the name of a sheet",
    "separator": "one character, such as a comma, semicolon, tab, space or |",
    "decimal": '"." or ","',
    "header_row": "a line number, or 0 for none",
    "encoding": 'a text encoding, such as "utf-8" or "cp1252"',
    "date_order": '"dmy" or "mdy"',
    "missing": "a list of at most 100 words or numbers",
    "missing_in": "up to 100 pairs of a column and a number",
    "keep_stand_ins": "true or false",
    "wide": "true or false",
    "types": "pairs of a column and number, date or text",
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
