"""Giving each column its type: numbers, dates or text."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from numbers import Real

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from smoothers.data.reading import dates, numbers
from smoothers.data.reading.batches import as_text, per_distinct, spread
from smoothers.data.reading.cells import BOUND, LONG_INTEGER, LONGEST_VALUE, is_missing
from smoothers.data.reading.coded_dates import decode_dates
from smoothers.data.reading.report import count, quote
from smoothers.data.table import ReadOptions
from smoothers.errors import InputError

OTHER_ORDER = {"dmy": "mdy", "mdy": "dmy"}
NAMED_PERIODS = {
    dates.split_year: ("years such as 2009/10 were read as their first year", None),
    dates.month_number: ("months were read as 1 to 12", "month"),
}
HOURS = "times were read as hours, so 1:30 is 1.5"
READ_AS = {Real: "number", datetime: "date", timedelta: None}


@dataclass(frozen=True)
class Column:
    """A typed column. `choice` is the decimal mark or date order it was read with, if it needed
    one, and `doubt` is a cell that the other choice would read just as well, but differently."""

    values: pd.Series
    notes: list[str] = field(default_factory=list)
    choice: str = ""
    doubt: str | None = None
    part: str | None = None  # "clock" or "month", if it is that part of a date
    in_utc: bool = False
    could_be_dates: bool = False


def type_column(
    name: str, cells: pd.Series, found: ReadOptions, asked: str | None = None
) -> Column:
    """A known decimal mark or date order settles doubts, but yields to cells that need another."""
    column = _labels(cells, repeats=True) if asked == "text" else _from_cells(cells, found, asked)
    is_numbers = column.values.dtype.kind in "if" and asked != "number"
    if is_numbers and (coded := decode_dates(name, column.values, asked == "date")):
        if coded.is_sure:
            note, in_utc = f"read as dates written as {coded.code}", "UTC" in coded.code
            column = Column(coded.dates, [note], in_utc=in_utc)
        else:
            column = replace(column, could_be_dates=True)
    kinds = {"number": "if", "date": "M"}.get(asked or "")
    if kinds and not (column.values.dtype.kind in kinds and column.values.count()):
        raise InputError(f"No cell of {quote(name)} can be read as a {asked}.")
    notes = (
        column.notes if column.values is cells else column.notes + _unreadable(cells, column.values)
    )
    return replace(column, notes=[f"{quote(name)}: {note}." for note in notes])


def _from_cells(cells: pd.Series, found: ReadOptions, asked: str | None) -> Column:
    """Cells that have a type keep it, if most share one. Any text among them is read to match."""
    if cells.dtype in (np.dtype(float), np.dtype(int), np.dtype(dates.DATETIME)):
        return Column(cells)
    if cells.dtype.kind in "iufb":
        return Column(cells.astype(float if cells.hasnans or cells.dtype.kind == "f" else int))
    if cells.dtype.kind == "M":
        times = pd.to_datetime(cells, utc=True).dt.tz_localize(None).astype(dates.DATETIME)
        return Column(times, in_utc=cells.dt.tz is not None)
    if cells.dtype.kind == "m":
        return Column(cells.dt.total_seconds() / 3600, [HOURS], part="clock")
    cells = cells.astype(object)
    sample = spread(cells).tolist()
    # Spelt as text beside 2,5, a typed 1.234 would be taken for thousands, so even a few stay.
    has_fractions = any(isinstance(cell, float) and cell % 1 for cell in sample)
    has_long_integers = any(LONG_INTEGER.match(str(cell)) for cell in sample)
    for kind, read_as in READ_AS.items():
        alike = [isinstance(cell, kind) for cell in sample]
        if kind is Real and has_fractions and not has_long_integers:
            alike = [isinstance(cell, Real) or numbers.is_number(str(cell)) for cell in sample]
        if sum(alike) > len(sample) / 2:
            fits = np.fromiter((isinstance(cell, kind) for cell in cells), bool, len(cells))
            column = _from_cells(pd.Series(cells[fits].tolist(), cells.index[fits]), found, asked)
            rest = _from_text(cells[~fits].dropna().astype(str), found, read_as)
            matches = rest.values.dtype.kind in ("M" if kind is datetime else "if")
            if len(rest.values) and matches and rest.part in (None, column.part):
                values, notes = pd.concat([column.values, rest.values]), column.notes or rest.notes
                column = replace(rest, values=values, notes=notes, part=column.part)
            return replace(column, values=column.values.reindex(cells.index))
    if infer_dtype(cells) != "string":
        cells = cells.map(as_text, na_action="ignore").astype(object)
    return _from_text(cells, found, asked)


def _from_text(cells: pd.Series, found: ReadOptions, asked: str | None) -> Column:
    mark, separator, whole = found.decimal, found.separator or ",", spread(cells)
    sample = [cell[: LONGEST_VALUE + 1] for cell in whole if not is_missing(cell)]
    sample = [cell for cell in sample if not BOUND.fullmatch(cell)] or sample
    unit = numbers.common_unit(sample)

    def most(matches: Iterable[object]) -> bool:
        return sum(map(bool, matches)) > len(sample) / 2

    if most(map(LONG_INTEGER.match, sample)):
        exact = pd.to_numeric(cells, errors="coerce")
        if exact.dtype == int or asked is None:
            return Column(exact) if exact.dtype == int else _labels(cells, repeats=True)
    # One letter throughout may be a unit, such as K for kelvins.
    times = {
        numbers.MULTIPLES.get(c[-1], 1) for c in sample if numbers.with_multiples(c, mark or ".")
    }
    if len(times) > 1 and most(numbers.with_multiples(c, mark or ".") for c in sample):
        values = per_distinct(lambda c: numbers.with_multiples(c, mark or "."), cells, "float64")
        return Column(values, ["K, M and B were read as thousands, millions and billions"])
    # 13.05.11 may be a time or a date, but no day or month is 00.
    if most(map(dates.DOTTED_CLOCK.fullmatch, sample)) and any("00" in c[:5] for c in sample):
        return _from_text(cells.str.replace(".", ":"), found, asked)
    for as_number, (note, part) in NAMED_PERIODS.items():
        if sample and all(map(as_number, sample)):
            return Column(per_distinct(as_number, cells, "float64"), [note], part=part)
    if most(map(dates.is_clock, sample)):
        hours = per_distinct(dates.parse_lone_clock, cells, dates.SPAN).dt.total_seconds() / 3600
        return Column(hours, [HOURS], part="clock")
    if not sample or asked == "number" or most(numbers.is_number(cell, unit) for cell in sample):
        dropped = ", ".join(map(quote, numbers.decorations(sample, unit)))
        if found.separator == "," and not dropped and "," not in "".join(sample):
            mark = mark or "."  # as it is read when no word is among the numbers
        column = _numbers(cells, unit, mark, separator)
        return replace(column, notes=[f"read as numbers, without {dropped}"] if dropped else [])
    if (asked or most(map(dates.is_date, sample))) and (spelling := dates.spelling_of(sample)):
        if spelling in dates.ORDERS.values():
            is_american = "/" in sample[0] and mark != "," and separator != ";"
            column = _days_and_months(cells, found.date_order, "mdy" if is_american else "dmy")
        else:
            column = Column(dates.to_dates(cells, spelling))
        if column.values.notna().any():
            in_utc = any(map(dates.has_zone, sample))
            return replace(column, notes=_date_notes(sample, spelling, in_utc), in_utc=in_utc)
    return _labels(cells, repeats=whole.nunique() <= 0.9 * len(whole))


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


def _date_notes(sample: list[str], spelling: str, in_utc: bool) -> list[str]:
    notes = ["times with a zone were converted to UTC"] if in_utc else []
    if any(dates.has_short_year(cell, spelling) for cell in sample):
        first = dates.CENTURY_STARTS
        notes.append(f"two-digit years were read as {first} to {first + 99}")
    return notes


def _labels(cells: pd.Series, repeats: bool) -> Column:
    def tidy(cell: str) -> str | None:
        return unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip() or None

    if not repeats:
        return Column(per_distinct(tidy, cells, "str"))
    groups = per_distinct(tidy, cells, "category")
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
