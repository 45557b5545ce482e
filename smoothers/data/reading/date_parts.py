"""Dates spread over several columns: a date and a time, or a year, a month and a day."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from smoothers.data.reading.batches import spread
from smoothers.data.reading.dates import DATETIME, SPAN
from smoothers.data.reading.words import quote
from smoothers.data.table import Remarks

PARTS = {  # each part's names, and its range
    "year": ("year|yr|yy|yyyy|jahr", 1000, 3000),
    "month": ("month|mon?|mm|monat", 1, 12),
    "day": ("day|dy|dd|tag", 1, 31),
    "hour": ("hour|hr|hh|stunde", 0, 24),
    "minute": ("minute|min|mn|mm", 0, 59),
}


def join_date_parts(frame: pd.DataFrame, clocks: list[str]) -> tuple[pd.DataFrame, Remarks]:
    """Add a column of whole dates. `clocks` are the columns that hold times of day, in hours."""
    names = list(frame.columns)
    for day, clock in pairwise(names):
        if frame[day].dtype.kind == "M" and clock in clocks:
            times = np.rint(frame[clock].to_numpy() * 3.6e9).astype(SPAN)
            return _add(frame, f"{day} and {clock}", frame[day] + times, [day, clock])
    parts = _calendar_columns(frame)
    if len(parts) < 2 or any(_is_time_axis(frame[name]) for name in names):
        return frame, []
    fields = pd.DataFrame({part: _in_range(frame[name], part) for part, name in parts.items()})
    fields = fields.dropna().assign(**({} if "day" in parts else {"day": 1}))
    dates = pd.to_datetime(fields, errors="coerce").astype(DATETIME)
    return _add(frame, "Date", dates, list(parts.values()))


def _add(
    frame: pd.DataFrame, name: str, dates: pd.Series, sources: list[str]
) -> tuple[pd.DataFrame, Remarks]:
    if name in frame:
        return frame, []
    note = f"Added the column {quote(name)}, made from {', '.join(map(quote, sources))}."
    return frame.assign(**{name: dates}), [note]


def _calendar_columns(frame: pd.DataFrame) -> dict[str, str]:
    """The column for each part, from the year down to the first part that has none."""
    found: dict[str, str] = {}
    for part, (spellings, _, _) in PARTS.items():
        for name in frame.select_dtypes("number").columns:
            if re.fullmatch(spellings, name.lower()) and name not in found.values():
                values = frame[name].dropna()
                if _in_range(values, part).count() > 0.9 * len(values):
                    found.setdefault(part, name)
        if part not in found:
            break
    return found


def _in_range(values: pd.Series, part: str) -> pd.Series:
    _, low, high = PARTS[part]
    return values.where(values.between(low, high) & (values == values.round()))


def _is_time_axis(values: pd.Series) -> bool:
    """Dates, or years with a fraction."""
    if values.dtype.kind != "f":
        return values.dtype.kind == "M"
    sample = spread(values)
    return bool(sample.between(1600, 2200).all() and (sample % 1).any())
