"""Giving each column its type: numbers, dates or text."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from smoothers.data.reading import dates, numbers
from smoothers.data.reading.batches import per_distinct, spread, to_groups
from smoothers.data.reading.cells import BOUND, LONGEST_VALUE, is_missing, is_typed
from smoothers.data.reading.coded_dates import decode_dates
from smoothers.data.reading.words import count, quote

OTHER_ORDER = {"dmy": "mdy", "mdy": "dmy"}
NAMED_PERIODS = {
    dates.split_year: "years such as 2009/10 were read as their first year",
    dates.month_number: "months were read as 1 to 12",
}


@dataclass(frozen=True)
class Column:
    """A typed column. `choice` is the decimal mark or date order it was read with, if it needed
    one, and `doubt` is a cell that the other choice would read just as well, but differently."""

    values: pd.Series
    notes: list[str] = field(default_factory=list)
    choice: str | None = None
    doubt: str | None = None
    is_clock: bool = False


def type_column(
    name: str, cells: pd.Series, mark: str | None, order: str | None, separator: str
) -> Column:
    """A known `mark` or `order` settles doubts, but yields to cells that only read another way."""
    column = Column(cells) if is_typed(cells) else _from_text(cells, mark, order, separator)
    if is_numeric_dtype(column.values) and (coded := decode_dates(name, column.values)):
        column = Column(coded[0], [f"read as dates written as {coded[1]}"])
    notes = column.notes + _unreadable(cells, column.values)
    return replace(column, notes=[f"{quote(name)}: {note}." for note in notes])


def _from_text(cells: pd.Series, mark: str | None, order: str | None, separator: str) -> Column:
    sample = [cell[: LONGEST_VALUE + 1] for cell in spread(cells) if not is_missing(cell)]
    sample = [cell for cell in sample if not BOUND.fullmatch(cell)] or sample
    unit = numbers.common_unit(sample)

    def most(matches: Iterable[bool]) -> bool:
        return sum(matches) > len(sample) / 2

    if not sample or most(numbers.is_number(cell, unit) for cell in sample):
        column = _numbers(cells, unit, mark, separator)
        dropped = ", ".join(map(quote, numbers.decorations(sample, unit)))
        return replace(column, notes=[f"read as numbers, without {dropped}"] if dropped else [])
    for as_number, note in NAMED_PERIODS.items():
        if all(map(as_number, sample)):
            return Column(per_distinct(as_number, cells, "float64"), [note])
    if most(map(dates.is_clock, sample)):
        hours = per_distinct(dates.parse_lone_clock, cells, dates.SPAN).dt.total_seconds() / 3600
        return Column(hours, ["times were read as hours, so 1:30 is 1.5"], is_clock=True)
    if most(map(dates.is_date, sample)) and (spelling := dates.spelling_of(sample)):
        if spelling in dates.ORDERS.values():
            is_american = "/" in sample[0] and mark != "," and separator != ";"
            column = _days_and_months(cells, order, usual="mdy" if is_american else "dmy")
        else:
            column = Column(dates.to_dates(cells, spelling))
        if column.values.notna().any():
            return replace(column, notes=_date_notes(sample, spelling))
    return _labels(cells, repeats=len(set(sample)) <= 0.9 * len(sample))


def _numbers(cells: pd.Series, unit: str, known: str | None, separator: str) -> Column:
    mark = known or "."
    values = numbers.to_numbers(cells, mark, unit)
    unread = cells[values.isna()].dropna()
    if known and numbers.to_numbers(unread, numbers.OTHER_MARK[mark], unit).isna().all():
        return Column(values)
    readings = {mark: values}
    readings[numbers.OTHER_MARK[mark]] = numbers.to_numbers(cells, numbers.OTHER_MARK[mark], unit)
    return _choose(cells, readings, known, _likely_mark(cells, readings, separator))


def _likely_mark(cells: pd.Series, readings: dict[str, pd.Series], separator: str) -> str:
    """Beside a bare 950, the mark in 1.234 groups thousands. Otherwise go by the separator."""
    point, comma = readings["."], readings[","]
    has_commas = (point.abs() > comma.abs()).any()
    if 100 <= point[point == comma].abs().max() < 1000:
        return "." if has_commas else ","
    return "," if has_commas and separator == ";" else "."


def _days_and_months(cells: pd.Series, known: str | None, usual: str) -> Column:
    days, times = dates.split_times(cells)
    readings = {order: dates.to_days(days, form) for order, form in dates.ORDERS.items()}
    # Monthly dates read the wrong way round bunch up in January, so prefer even steps.
    likely = min((usual, OTHER_ORDER[usual]), key=lambda order: _unevenness(readings[order]))
    column = _choose(cells, readings, known, likely)
    if not known and not _is_sorted(column.values):
        year_first = dates.to_days(days, "y_m_d")
        if year_first.count() >= column.values.count() and _is_sorted(year_first):
            column = Column(year_first, choice="ymd", doubt=cells[year_first.first_valid_index()])
    return replace(column, values=column.values + times)


def _is_sorted(days: pd.Series) -> bool:
    days = days.dropna()
    return days.is_monotonic_increasing or days.is_monotonic_decreasing


def _unevenness(days: pd.Series) -> int:
    steps = days.drop_duplicates().sort_values().diff().dropna()
    return round(np.log(steps.max() / steps.min())) if len(steps) else 0


def _choose(
    cells: pd.Series, readings: dict[str, pd.Series], known: str | None, likely: str
) -> Column:
    """Of two readings, the one that reads more cells."""
    first, second = readings.values()
    if first.count() != second.count():
        choice = max(readings, key=lambda choice: readings[choice].count())
        return Column(readings[choice], choice=choice)
    differing = cells[first.notna() & (first != second)]
    if differing.empty:
        return Column(first)
    choice = known or likely
    return Column(readings[choice], choice=choice, doubt=None if known else differing.iloc[0])


def _date_notes(sample: list[str], spelling: str) -> list[str]:
    notes = []
    if any(map(dates.has_zone, sample)):
        notes.append("times with a zone were converted to UTC")
    if any(dates.has_short_year(cell, spelling) for cell in sample):
        first = dates.CENTURY_STARTS
        notes.append(f"two-digit years were read as {first} to {first + 99}")
    return notes


def _labels(cells: pd.Series, repeats: bool) -> Column:
    def tidy(cell: str) -> str | None:
        return unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip() or None

    if not repeats:
        return Column(per_distinct(tidy, cells, "str"))
    groups = to_groups(tidy, cells)
    seen: dict[str, str] = {}
    for label in groups.cat.categories[:1000]:
        twin = seen.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip("."), label)
        if twin != label:
            return Column(groups, [f"{quote(twin)} and {quote(label)} were kept as two labels"])
    return Column(groups)


def _unreadable(cells: pd.Series, values: pd.Series) -> list[str]:
    lost = cells[values.isna()].dropna().astype(str)
    lost = lost[~per_distinct(is_missing, lost, "bool")]
    if lost.empty:
        return []
    return [
        f"{count(len(lost), 'unreadable cell')} taken as missing, such as {quote(lost.iloc[0])}"
    ]
