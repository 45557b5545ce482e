"""What a table's columns can be used for, and values typed to match them."""

import re

import numpy as np
import pandas as pd

from smoothers._arrays import Ints, as_floats
from smoothers.errors import InputError

BLANK = "(blank)"


def of_kinds(frame: pd.DataFrame, kinds: str) -> list[str]:
    """The columns whose NumPy kind is among these: "iuf" for numbers, "M" for dates."""
    return [str(name) for name, dtype in frame.dtypes.items() if dtype.kind in kinds]


def labels(column: pd.Series) -> tuple[Ints, "pd.Index[str]"]:
    """Each row's place in the sorted names of the column's values."""
    codes, values = pd.factorize(column, sort=True)
    names = pd.Index(values).astype(str)
    if column.dtype.kind == "f":
        names = names.str.removesuffix(".0")
    if (codes < 0).any():
        return np.where(codes < 0, len(names), codes), names.append(pd.Index([BLANK]))
    return codes, names


def number_or_date(text: str, dated: bool, end: bool = False) -> float:
    """A typed value, with a date as days since 1970: the start or `end` of the period named."""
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
