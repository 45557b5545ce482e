"""Dates written as plain numbers: 19710301, spreadsheet serial numbers and Unix times."""

import re

import pandas as pd

from smoothers.data.reading.batches import in_batches, spread
from smoothers.data.reading.dates import DATETIME

DIGITS = "yyyymmddhhmmss"
NAMED_DATE = re.compile(r"(?i)(?<![a-z])(date|datum|fecha|datetime|timestamp|epoch|unix)")
NAMED_TIME = re.compile(r"(?i)^(time|ts)$")


def decode_dates(name: str, values: pd.Series) -> tuple[pd.Series, str] | None:
    """The dates and the name of their code, if every number in the column follows one."""
    sample = spread(values)
    if not sample.min() >= 10_000:
        return None
    low, high = values.min(), values.max()
    for length in (6, 8, 10, 12, 14):
        scale = 10 ** (length - 4)
        if 1700 * scale <= low < high < 2200 * scale and _from_digits(sample, length).notna().all():
            if length == 6 and not NAMED_DATE.search(name) and not _are_months(values):
                break
            dates = _from_digits(values, length)
            if dates.count() >= 0.99 * values.count():
                return dates, DIGITS[:length]
    if NAMED_DATE.search(name) and low >= 10_000 and high < 80_000:
        return _from_seconds((values - 25_569) * 86_400.0), "spreadsheet serial numbers"
    if NAMED_DATE.search(name) or NAMED_TIME.search(name):
        for per_second in (1, 10**3, 10**6, 10**9):
            if low >= 5e8 * per_second and high < 4e9 * per_second:
                return _from_seconds(values / per_second), "Unix time, in UTC"
    return None


def _are_months(values: pd.Series) -> bool:
    """A few prices can also look like 202003, but do not come a month or a quarter apart."""
    distinct = values.dropna().drop_duplicates().sort_values()
    return len(distinct) > 12 or distinct.diff().median() <= 3


def _from_digits(values: pd.Series, length: int) -> pd.Series:
    def convert(batch: pd.Series) -> pd.Series:
        whole = batch[batch % 1 == 0].astype("int64") * 10 ** (14 - length)
        month, day, hour, minute, second = (whole // 100**place % 100 for place in range(4, -1, -1))
        days = pd.DataFrame({"year": whole // 10**10, "month": month, "day": day + (length == 6)})
        times = pd.to_timedelta(3600 * hour + 60 * minute + second, unit="s")
        dates = pd.to_datetime(days, errors="coerce") + times
        return dates[(hour <= 24) & (minute < 60) & (second < 60)].astype(DATETIME)

    return in_batches(convert, values).reindex(values.index)


def _from_seconds(seconds: pd.Series) -> pd.Series:
    return pd.to_datetime((seconds * 1000).round(), unit="ms").astype(DATETIME)
