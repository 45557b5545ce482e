"""Columns that a curve needs and the file lacks: whole dates, lengths of time, row numbers."""

import re
from collections.abc import Iterator
from itertools import chain, islice, pairwise

import numpy as np
import pandas as pd

from smoothers.data.reading.batches import spread
from smoothers.data.reading.columns import Column
from smoothers.data.reading.dates import DATETIME, SPAN
from smoothers.data.reading.guess import ID
from smoothers.data.reading.header import unique_names
from smoothers.data.reading.report import Report, quote

Values = dict[str, pd.Series]
# A name, its values, their sources, and those of them that it replaces in the first guess.
Derived = Iterator[tuple[str, pd.Series, list[str], list[str]]]
PARTS = {  # each part's names, and its range
    "year": ("year|yr|yy|yyyy|jahr", 1000, 3000),
    "month": ("month|mon?|mm|monat", 1, 12),
    "day": ("day|dy|dd|tag", 1, 31),
    "hour": ("hour|hr|hh|stunde", 0, 24),
    "minute": ("minute|min|mn|mm", 0, 59),
}


def add_derived(columns: dict[str, Column], report: Report) -> tuple[pd.DataFrame, dict[str, str]]:
    """The frame with those columns added, and which of them replaces each older column."""
    values = {name: column.values for name, column in columns.items()}
    successors: dict[str, str] = {}
    derived = chain(_whole_dates(values, columns), _from_the_start(values), _days_between(values))
    for name, added, sources, replaced in derived:
        if name not in values:
            values[name] = added
            successors |= dict.fromkeys(replaced, name)
            made_from = ", ".join(map(quote, sources))
            report.notes.append(f"Added the column {quote(name)}, made from {made_from}.")
    frame = pd.DataFrame({name: one.array for name, one in values.items()}, copy=False)
    return frame, successors


def _whole_dates(values: Values, columns: dict[str, Column]) -> Derived:
    for day, clock in pairwise(columns):
        if columns[clock].part == "clock" and values[day].dtype.kind == "M":
            times = np.rint(values[clock].to_numpy() * 3.6e9).astype(SPAN)
            yield f"{day} and {clock}", values[day] + times, [day, clock], [day, clock]
            return
    parts = _calendar_columns(columns)
    if len(parts) > 1 and not any(map(_is_time_axis, values.values())):
        fields = pd.DataFrame({part: _in_range(values[name], part) for part, name in parts.items()})
        fields = fields.dropna().assign(**({} if "day" in parts else {"day": 1}))
        dates = pd.to_datetime(fields, errors="coerce").astype(DATETIME)
        sources = list(parts.values())
        yield "Date", dates.reindex(values[parts["year"]].index), sources, sources


def _from_the_start(values: Values) -> Derived:
    """For steps too fine for a plot of dates, or for floats at that size, to keep apart."""
    for name, column in list(values.items()):
        if column.dtype.kind == "M":
            steps = column.iloc[:1000].drop_duplicates().sort_values().diff()
            if steps.median() < pd.Timedelta(milliseconds=1):
                seconds = (column - column.min()).dt.total_seconds()
                yield f"{name}, in seconds from its start", seconds, [name], [name]
        elif column.dtype.kind == "i" and column.max() > 2**53 and not ID.search(name):
            yield f"{name} from its start", column - column.min(), [name], [name]


def _days_between(values: Values) -> Derived:
    """Where there are no numbers for y."""
    if not any(_filled(values, "if")) and len(dated := list(_filled(values, "M"))) > 1:
        start, end = dated[:2]
        days = (values[end] - values[start]).dt.total_seconds() / 86_400
        yield f"Days from {start} to {end}", days, [start, end], [end]


def number_rows_if_alone(frame: pd.DataFrame, places: pd.Index, report: Report) -> pd.DataFrame:
    """Give a lone column of numbers its places to be plotted against, so that gaps stay gaps."""
    typed = list(islice(_filled(frame, "ifM"), 2))
    if len(typed) != 1 or len(frame) < 3 or frame[typed[0]].dtype.kind == "M":
        return frame
    rows = pd.Series(places + 1, name=unique_names([*frame.columns, "Row"])[-1])
    empty = "".join(f" {quote(name)} is empty." for name in frame.columns[frame.count() == 0][:3])
    report.notes.append(
        f"Only {quote(typed[0])} holds numbers, and no column holds dates, "
        f"so the rows were numbered in {quote(rows.name)}.{empty}"
    )
    return pd.concat([rows, frame], axis=1)


def _filled(values: Values | pd.DataFrame, kinds: str) -> Iterator[str]:
    return (str(name) for name, one in values.items() if one.dtype.kind in kinds and one.count())


def _calendar_columns(columns: dict[str, Column]) -> dict[str, str]:
    """The column for each part, from the year down to the first part that has none."""
    # The names of months show what they are, and that the column before them holds years.
    shown = {(a, "year") for a, b in pairwise(columns) if columns[b].part == "month"}
    shown |= {(name, column.part) for name, column in columns.items() if column.part}
    free = {name: one.values for name, one in columns.items() if one.values.dtype.kind in "if"}
    found: dict[str, str] = {}
    for part, (spellings, _, _) in PARTS.items():
        for name, values in free.items():
            fits = (name, part) in shown or re.fullmatch(spellings, name.lower())
            if fits and _in_range(values, part).count() > 0.9 * values.count():
                found.setdefault(part, name)
        if part not in found:
            break
        del free[found[part]]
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
