"""Dates and times as people write them. Times with a zone become UTC; none keeps a zone."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Final

import pandas as pd
from pandas.api.types import union_categoricals

from smoothers.data.reading.batches import batches_of, in_batches, per_distinct

DATETIME: Final = "datetime64[us]"
SPAN: Final = "timedelta64[us]"
CENTURY_STARTS = 1940  # for years of two digits
MONTH_NAMES = (  # English, German, French, Spanish, Italian, Portuguese and Dutch
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
MONTHS = {
    name[:length]: number
    for number, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "mez": 1, "mesz": 2}
ZONE_HOURS |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8}
ZONE_HOURS |= {"pdt": -7, "eet": 2, "eest": 3, "jst": 9, "aest": 10, "aedt": 11}
PARTS = {
    "Y": r"(?P<year>\d{4})",
    "y": r"(?P<year>\d{4}|\d\d)",
    "m": r"(?P<month>\d\d?)",
    "b": rf"(?P<month>{'|'.join(MONTHS)})",
    "d": r"(?P<day>\d\d?)(?:st|nd|rd|th|日)?",
    "q": r"q(?P<quarter>[1-4])",
    "w": r"w(?P<week>\d\d)",
    "a": r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?",
    "_": r"[-/., 年月]{1,2}",
    "~": r"[-/., ]{0,2}",
    "M": "[-/m]m?",
}
SPELLINGS = {
    name: re.compile("".join(PARTS[letter] for letter in name))
    for name in (
        *("Y_m_d", "ad_m_y", "am_d_y", "y_m_d", "ad~b~y", "ab~d_y", "Y~b~d"),
        *("YMm", "m_Y", "b~y", "Y~b", "Y~q", "q~Y", "Y~w"),
    )
}
ISO = "Y_m_d"
DOTTED_CLOCK = re.compile(r"[0-2]\d\.[0-5]\d\.[0-5]\d")
ORDERS = {"dmy": "ad_m_y", "mdy": "am_d_y"}
CLOCK = re.compile(
    r"(?:^|,? +|t|(?<=\d{4}):)(?P<hour>[01]?\d|2[0-4]|^\d{2,3})"  # alone, it may be a duration
    r":(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:[.,]\d+)?))?"
    rf" ?(?:(?P<half>[ap]\.?m\.?)|uhr)? ?(?P<zone>{'|'.join(ZONE_HOURS)})?"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?: \([a-z ]+\))?)?(?= |$)",
    re.IGNORECASE,
)


def day_part(cell: str) -> str:
    return CLOCK.sub("", cell).strip().lower()


def spelling_of(cells: list[str]) -> str | None:
    """The spelling that fits most of these cells, if any fits."""
    days = list(map(day_part, cells))
    fits = {
        name: sum(bool(form.fullmatch(day)) for day in days) for name, form in SPELLINGS.items()
    }
    # "Jan 10, Jan 11, Jan 12" are days without a year, not three Januaries.
    spaced = [day.split() for day in days if re.fullmatch(r"[^\W\d]+\.? \d\d?", day)]
    if len({month for month, _ in spaced}) < len({number for _, number in spaced}):
        return None
    return max(fits, key=fits.__getitem__) if any(fits.values()) else None


def is_date(cell: str) -> bool:
    day = day_part(cell)
    return any(form.fullmatch(day) for form in SPELLINGS.values())


def is_clock(cell: str) -> bool:
    return CLOCK.fullmatch(cell.strip()) is not None


def split_year(cell: str) -> int | None:
    """The first year of a season or a financial year, such as 2009/10."""
    found = re.fullmatch(r"(\d{4})[-/–](\d\d){1,2}", cell.strip())
    return int(found[1]) if found and (int(found[1]) + 1) % 100 == int(found[2]) else None


def month_number(cell: str) -> int | None:
    return MONTHS.get(cell.strip(" .").lower())


def has_zone(cell: str) -> bool:
    clock = CLOCK.search(cell)
    return bool(clock and (clock["zone"] or clock["sign"]))


def has_short_year(cell: str, spelling: str) -> bool:
    found = SPELLINGS[spelling].fullmatch(day_part(cell))
    return bool(found and len(found["year"]) == 2)


def parse_day(day: str, spelling: str) -> datetime | None:
    """The first moment of a day, week, month or quarter."""
    if not (found := SPELLINGS[spelling].fullmatch(day)):
        return None
    parts = found.groupdict()
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year = CENTURY_STARTS + (year - CENTURY_STARTS) % 100
    with suppress(ValueError):
        if "week" in parts:
            return datetime.fromisocalendar(year, int(parts["week"]), 1)
        if "quarter" in parts:
            return datetime(year, 3 * int(parts["quarter"]) - 2, 1)
        month = MONTHS.get(parts["month"]) or int(parts["month"])
        return datetime(year, month, int(parts.get("day", 1)))
    return None


def parse_clock(cell: str) -> timedelta | None:
    """The time since midnight UTC, if the cell holds a time."""
    if not (clock := CLOCK.search(cell)):
        return None
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"][0] in "pP")
    offset = 60 * int(clock["hours"] or 0) + int(clock["minutes"] or 0)
    return timedelta(
        hours=hour - ZONE_HOURS.get((clock["zone"] or "").lower(), 0),
        minutes=int(clock["minute"]) + (offset if clock["sign"] == "-" else -offset),
        seconds=float((clock["second"] or "0").replace(",", ".")),
    )


def parse_lone_clock(cell: str) -> timedelta | None:
    return parse_clock(cell) if CLOCK.fullmatch(cell.rstrip()) else None


def split_times(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each cell's day as a category, and its time. Days repeat, so trying spellings is cheap."""
    time_of = lru_cache(maxsize=86_400)(parse_lone_clock)

    def split(batch: pd.Series) -> tuple[pd.Series, pd.Series]:
        # Cells are mostly a day, a space and a time. Cut there, both halves repeat and parse once.
        whole = batch.to_numpy(object, na_value="")
        days = pd.Series([cell.partition(" ")[0] for cell in whole], batch.index, object)
        rests = pd.Series([cell[cell.find(" ") :] for cell in whole], batch.index, object)
        times = per_distinct(time_of, rests, SPAN)
        if (uncut := times.isna()).any():
            days = days.mask(uncut, whole)
            times = times.fillna(per_distinct(parse_clock, days[uncut], SPAN))
        days = per_distinct(lambda day: day_part(day).rstrip(","), days, "category")
        return days, times.fillna(pd.Timedelta(0))

    days, times = zip(*map(split, batches_of(cells)), strict=True)
    return pd.Series(union_categoricals(days), cells.index), pd.concat(times)


def to_days(days: pd.Series, spelling: str) -> pd.Series:
    parsed = [parse_day(day, spelling) for day in days.cat.categories]
    distinct = pd.Series(parsed, dtype=DATETIME)
    return distinct.take(days.cat.codes.to_numpy()).set_axis(days.index)


def to_dates(cells: pd.Series, spelling: str) -> pd.Series:
    def by_parts(part: pd.Series) -> pd.Series:
        days, times = split_times(part)
        return to_days(days, spelling) + times

    def iso_first(batch: pd.Series) -> pd.Series:
        dates = pd.to_datetime(batch, format="ISO8601", utc=True, errors="coerce", cache=False)
        dates = dates.dt.tz_localize(None).astype(DATETIME)
        redo = dates.isna() | batch.isin(["now", "today"])  # pandas would read the clock
        return dates.mask(redo, by_parts(batch[redo])) if redo.any() else dates

    return in_batches(iso_first, cells) if spelling == ISO else by_parts(cells)
