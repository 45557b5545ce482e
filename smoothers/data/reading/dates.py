"""Dates and times as people write them. Times with a zone become UTC; none keeps a zone."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Final

import pandas as pd

from smoothers.data.reading.batches import batches_of, in_batches, per_distinct

DATETIME: Final = "datetime64[us]"
SPAN: Final = "timedelta64[us]"
CENTURY_STARTS = 1940  # for years of two digits
MONTH_NAMES = (  # English, German, French and Spanish
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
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
ZONE_HOURS |= {"pdt": -7}
PARTS = {
    "Y": r"(?P<year>\d{4})",
    "y": r"(?P<year>\d{4}|\d\d)",
    "m": r"(?P<month>\d\d?)",
    "b": rf"(?P<month>{'|'.join(MONTHS)})",
    "d": r"(?P<day>\d\d?)(?:st|nd|rd|th)?",
    "q": r"q(?P<quarter>[1-4])",
    "w": r"w(?P<week>\d\d)",
    "a": r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?",
    "_": r"[-/., ]{1,2}",
    "~": r"[-/., ]{0,2}",
    "M": "[-/m]m?",
}
SPELLINGS = {
    name: re.compile("".join(PARTS[letter] for letter in name))
    for name in "Y_m_d ad_m_y am_d_y ad~b~y ab~d_y Y~b~d YMm m_Y b~y Y~b Y~q q~Y Y~w".split()  # noqa: SIM905
}
ISO = "Y_m_d"
ORDERS = {"dmy": "ad_m_y", "mdy": "am_d_y"}
CLOCK = re.compile(
    r"(?:^|,? +|t)(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:[.,]\d+)?))?"
    rf" ?(?P<half>[ap]\.?m\.?)? ?(?P<zone>{'|'.join(ZONE_HOURS)})?"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?= |$)",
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


def split_times(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each cell's day as text, and its time. Days repeat, so trying two spellings is cheap."""
    batches = [_split_batch(batch) for batch in batches_of(cells.fillna(""))]
    days, times = zip(*batches, strict=True)
    return pd.concat(days), pd.concat(times)


def _split_batch(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    # Cells are mostly a day, a space and a time. Cut there, both halves repeat and parse once.
    halves = pd.DataFrame(
        [cell.partition(" ") for cell in cells.tolist()], cells.index, range(3), object
    )
    times = per_distinct(
        lambda rest: parse_clock(rest) if is_clock(rest) else None, halves[2], SPAN
    )
    whole = times.isna()
    times = times.fillna(per_distinct(parse_clock, cells[whole], SPAN)).fillna(pd.Timedelta(0))
    days = halves[0].mask(whole, cells)
    return per_distinct(lambda day: day_part(day).rstrip(","), days, "object"), times


def to_days(days: pd.Series, spelling: str) -> pd.Series:
    return per_distinct(lambda day: parse_day(day, spelling), days, DATETIME)


def to_dates(cells: pd.Series, spelling: str) -> pd.Series:
    def by_parts(batch: pd.Series) -> pd.Series:
        days, times = split_times(batch)
        return to_days(days, spelling) + times

    def iso_first(batch: pd.Series) -> pd.Series:
        dates = pd.to_datetime(batch, format="ISO8601", utc=True, errors="coerce", cache=False)
        dates = dates.dt.tz_localize(None).astype(DATETIME)
        redo = dates.isna() | batch.isin(["now", "today"])  # pandas would read the clock
        return dates.mask(redo, by_parts(batch[redo])) if redo.any() else dates

    return in_batches(iso_first if spelling == ISO else by_parts, cells)
