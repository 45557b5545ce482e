"""What a table's columns can be used for, and values typed to match them."""

import re

import numpy as np
import pandas as pd

from smoothers._arrays import Ints, as_floats
from smoothers._yes_no import yes_or_no
from smoothers.data.reading import dates, numbers
from smoothers.data.table import ReadOptions
from smoothers.errors import InputError

BLANK = "(blank)"
_GLANCE = 2000  # Rows.
_MOST_SPELLINGS = 6


def of_kinds(frame: pd.DataFrame, kinds: str) -> list[str]:
    """The names of the columns that hold some kinds of value.

    Parameters
    ----------
    frame : DataFrame
        The table.
    kinds : str
        NumPy's letters for them: "iuf" for numbers, and "M" for dates.
    """
    return [str(name) for name, dtype in frame.dtypes.items() if dtype.kind in kinds]


def yes_no_columns(frame: pd.DataFrame, plain: bool = False) -> list[str]:
    """The names of the columns of text with just two values, which can be y.

    Parameters
    ----------
    frame : DataFrame
        The table.
    plain : bool
        Only those in words such as yes and no, or true and false.
    """
    top = frame.iloc[:_GLANCE]
    few = (name for name in of_kinds(frame, "O") if top[name].nunique() <= _MOST_SPELLINGS)
    found = {name: yes_or_no(frame[name]) for name in few}
    return [name for name, words in found.items() if words and (words.is_plain or not plain)]


def possible_totals(frame: pd.DataFrame, name: str) -> list[str]:
    """The names of the columns that a column of counts could be out of.

    Parameters
    ----------
    frame : DataFrame
        The table.
    name : str
        The column of counts.
    """
    numbers = of_kinds(frame, "iuf")
    if name not in numbers:
        return []
    some = frame.iloc[:: 1 + len(frame) // _GLANCE][numbers]
    counts = some.loc[:, ((some % 1 == 0) & (some >= 0) | some.isna()).all()]
    if name not in counts or counts[name].max() <= 1:
        return []
    shares = counts.drop(columns=name).rdiv(counts[name], axis=0).max()
    return list(shares.index[shares <= 1])


def labels(column: pd.Series) -> tuple[Ints, "pd.Index[str]"]:
    """A column as groups.

    Parameters
    ----------
    column : Series
        Values of any kind. Missing ones make a group of their own.

    Returns
    -------
    codes : ndarray
        Each row's place in `names`.
    names : Index
        The distinct values, sorted, as text.
    """
    codes, values = pd.factorize(column, sort=True)
    names = pd.Index(values).astype(str)
    if column.dtype.kind == "f":
        names = names.str.removesuffix(".0")
    if (codes < 0).any():
        return np.where(codes < 0, len(names), codes), names.append(pd.Index([BLANK]))
    return codes, names


def in_standard_form(text: str, dated: bool, options: ReadOptions) -> str:
    """A number or a date, typed as a file writes them, respelt for `number_or_date`.

    Parameters
    ----------
    text : str
        Such as "30.000" or "15.04.2020". What the file's spelling does not fit is left as it is.
    dated : bool
        Whether it is a date.
    options : ReadOptions
        Those that the file was read with.
    """
    text = text.strip()
    if not dated:
        number = numbers.parse(text, ",") if options.decimal == "," else None
        return text if number is None else f"{number:.15g}"
    first = dates.ORDERS[options.date_order or "dmy"]
    for spelling in () if re.match(r"\d{4}", text) else (first, *dates.SPELLINGS):
        if day := dates.parse_day(dates.day_part(text), spelling):
            time = dates.parse_clock(text)
            return day.date().isoformat() if time is None else (day + time).isoformat(" ")
    return text


def number_or_date(text: str, dated: bool, end: bool = False) -> float:
    """A typed value as a number, with a date as days since 1970.

    Parameters
    ----------
    text : str
        Such as "1,250.5" or "2020-04".
    dated : bool
        Whether it is a date.
    end : bool
        Give the end of the day, month or year named, and not its start.
    """
    text = text.strip().replace("−", "-")
    try:
        if dated:
            moment = pd.to_datetime([text], format="ISO8601", utc=True)
            if end and re.fullmatch(r"[\d-]+", text):
                moment = pd.to_datetime([pd.Period(text).end_time.floor("ms")])
            value = float(as_floats(moment, "date")[0])
        else:
            value = float(
                text.replace(",", "")
                if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
                else text
            )
    except ValueError:
        value = np.nan
    if not abs(value) < 1e100:
        wanted = "a date such as 2020-04-15" if dated else "a number such as 2.5"
        raise InputError(f"“{text}” is not {wanted}.")
    return value
