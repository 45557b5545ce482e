"""Dates written as plain numbers: 19710301, spreadsheet serial numbers and Unix times."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from smoothers.data.reading.batches import in_batches, spread
from smoothers.data.reading.dates import DATETIME

DIGITS = "yyyymmddhhmmss"
SAYS_DATE = re.compile(r"(?i)(?<![a-z])(date(time)?|datum|fecha|timestamp|unix(time)?)(?![a-z])")
HINTS_AT_DATE = re.compile(r"(?i)(?<![a-z])(dat[eu]|epoch|time|zeit|ts$)")


class Coded(NamedTuple):
    dates: pd.Series
    code: str
    is_sure: bool  # Otherwise the numbers only could be dates.


def decode_dates(name: str, values: pd.Series, asked: bool = False) -> Coded | None:
    """The dates and the name of their code, if every number in the column follows one."""
    if not (asked or np.fmin.reduce(values.to_numpy(float), initial=np.inf) >= 10_000):
        return None
    low, high, is_named = values.min(), values.max(), asked or bool(SAYS_DATE.search(name))
    for length in (4, 6, 8, 10, 12, 14):
        scale = 10 ** (length - 4)
        in_range = 1700 * scale <= low < high < 2200 * scale
        if in_range and _from_digits(spread(values), length).notna().all():
            dates = _from_digits(values, length)
            if dates.count() >= 0.99 * values.count():
                is_sure = is_named or length > 6 or _are_months(values)
                return Coded(dates, DIGITS[:length], bool(is_sure))
    if not (is_named or HINTS_AT_DATE.search(name)):
        return None
    if low > 0 and high < 80_000:
        days = pd.to_datetime(values - 25_569, unit="D").dt.round("ms")
        return Coded(days.astype(DATETIME), "spreadsheet serial numbers", is_named)
    for unit, per_second in {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}.items():
        if low >= 5e8 * per_second and high < 4e9 * per_second:
            times = pd.to_datetime(values, unit=unit).dt.round("us")  # type: ignore[call-overload]
            return Coded(times.astype(DATETIME), "Unix time, in UTC", is_named)
    return None


def _are_months(values: pd.Series) -> bool:
    """A few prices can also look like 202003, but do not come a month or a quarter apart."""
    distinct = values.dropna().drop_duplicates().sort_values()
    return len(distinct) > 12 or distinct.diff().median() <= 3


def _from_digits(values: pd.Series, length: int) -> pd.Series:
    def convert(batch: pd.Series) -> pd.Series:
        whole = batch[batch % 1 == 0].astype("int64") * 10 ** (14 - length)
        month, day, hour, minute, second = (whole // 100**place % 100 for place in range(4, -1, -1))
        parts = {"month": month if length > 4 else 1, "day": day if length > 6 else 1}
        days = pd.to_datetime(pd.DataFrame({"year": whole // 10**10, **parts}), errors="coerce")
        dates = days + pd.to_timedelta(3600 * hour + 60 * minute + second, unit="s")
        return dates[(hour <= 24) & (minute < 60) & (second < 60)].astype(DATETIME)

    return in_batches(convert, values).reindex(values.index)
