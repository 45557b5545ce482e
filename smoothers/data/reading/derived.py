"""Columns that a curve needs and the file lacks: whole dates, lengths of time, row numbers."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np
import pandas as pd

from smoothers.data.reading.batches import spread
from smoothers.data.reading.cells import is_typed
from smoothers.data.reading.columns import Column
from smoothers.data.reading.dates import DATETIME, SPAN
from smoothers.data.reading.guess import ID
from smoothers.data.reading.header import unique_names
from smoothers.data.reading.words import quote
from smoothers.data.table import Remarks

Values = dict[str, pd.Series]
Derived = Iterator[tuple[str, pd.Series, list[str]]]  # A name, its values, and their sources.
PARTS = {  # each part's names, and its range
    "year": ("year|yr|yy|yyyy|jahr", 1000, 3000),
    "month": ("month|mon?|mm|monat", 1, 12),
    "day": ("day|dy|dd|tag", 1, 31),
    "hour": ("hour|hr|hh|stunde", 0, 24),
    "minute": ("minute|min|mn|mm", 0, 59),
}


def add_derived(columns: dict[str, Column]) -> tuple[pd.DataFrame, dict[str, str], Remarks]:
    """The frame with those columns added, what stands for each of their sources, and notes."""
    values = {name: column.values for name, column in columns.items()}
    successors: dict[str, str] = {}
    notes: Remarks = []
    for derive in (_whole_dates, _from_the_start, _days_between):
        for name, derived, sources in list(derive(values, columns)):
            if name not in values:
                values[name] = derived
                successors |= dict.fromkeys(
                    sources[-1:] if derive is _days_between else sources, name
                )
                notes.append(
                    f"Added the column {quote(name)}, made from {', '.join(map(quote, sources))}."
                )
    return pd.DataFrame(values, copy=False), successors, notes


def _whole_dates(values: Values, columns: dict[str, Column]) -> Derived:
    for day, clock in pairwise(columns):
        if values[day].dtype.kind == "M" and columns[clock].part == "clock":
            times = np.rint(values[clock].to_numpy() * 3.6e9).astype(SPAN)
            yield f"{day} and {clock}", values[day] + times, [day, clock]
            return
    parts = _calendar_columns(columns)
    if len(parts) > 1 and not any(map(_is_time_axis, values.values())):
        fields = pd.DataFrame({part: _in_range(values[name], part) for part, name in parts.items()})
        fields = fields.dropna().assign(**({} if "day" in parts else {"day": 1}))
        dates = pd.to_datetime(fields, errors="coerce").astype(DATETIME)
        yield "Date", dates.reindex(values[parts["year"]].index), list(parts.values())


def _from_the_start(values: Values, columns: dict[str, Column]) -> Derived:
    """For steps too fine for a plot of dates, or for floats at that size, to keep apart."""
    for name, column in values.items():
        if column.dtype.kind == "M":
            steps = column.iloc[:1000].drop_duplicates().sort_values().diff()
            if steps.median() < pd.Timedelta(milliseconds=1):
                yield (
                    f"{name}, in seconds from its start",
                    (column - column.min()).dt.total_seconds(),
                    [name],
                )
        elif (
            column.dtype.kind == "i"
            and column.to_numpy().max(initial=0) > 2**53
            and not ID.search(name)
        ):
            yield f"{name} from its start", column - column.min(), [name]


def _days_between(values: Values, columns: dict[str, Column]) -> Derived:
    """Where there are no numbers for y."""
    typed = [name for name in values if is_typed(values[name]) and values[name].count()]
    if len(typed) > 1 and all(values[name].dtype.kind == "M" for name in typed):
        start, end = typed[:2]
        yield (
            f"Days from {start} to {end}",
            (values[end] - values[start]).dt.total_seconds() / 86_400,
            [start, end],
        )


def number_rows_if_alone(frame: pd.DataFrame, places: pd.Index) -> tuple[pd.DataFrame, Remarks]:
    """Give a lone column of numbers its places to be plotted against, so that gaps stay gaps."""
    filled = (name for name, values in frame.items() if is_typed(values) and values.count())
    typed = list(islice(filled, 2))
    if len(typed) != 1 or len(frame) < 3 or frame[typed[0]].dtype.kind == "M":
        return frame, []
    rows = pd.Series(places + 1, name=unique_names([*frame.columns, "Row"])[-1])
    empty = "".join(f" {quote(name)} is empty." for name in frame.columns[frame.count() == 0][:3])
    note = (
        f"Only {quote(typed[0])} holds numbers, and no column holds dates, "
        f"so the rows were numbered in {quote(rows.name)}.{empty}"
    )
    return pd.concat([rows, frame], axis=1), [note]


def _calendar_columns(columns: dict[str, Column]) -> dict[str, str]:
    """The column for each part, from the year down to the first part that has none."""
    # The names of months show what they are, and that the column before them holds years.
    shown = {(a, "year") for a, b in pairwise(columns) if columns[b].part == "month"}
    shown |= {(name, column.part) for name, column in columns.items() if column.part}
    found: dict[str, str] = {}
    for part, (spellings, _, _) in PARTS.items():
        for name, column in columns.items():
            fits = (name, part) in shown or re.fullmatch(spellings, name.lower())
            is_free = name not in found.values() and column.values.dtype.kind in "if"
            if (
                fits
                and is_free
                and _in_range(column.values, part).count() > 0.9 * column.values.count()
            ):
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
