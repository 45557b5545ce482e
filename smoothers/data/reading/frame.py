"""From rows of cells to a typed frame, with an offer wherever a column reads two ways."""

from dataclasses import replace

import pandas as pd

from smoothers.data.reading.columns import OTHER_ORDER, Column, type_column
from smoothers.data.reading.numbers import OTHER_MARK
from smoothers.data.reading.words import quote
from smoothers.data.table import Offer, ReadOptions, Remarks

CHOICES = {
    ".": ("decimal", "with a decimal point, and commas between thousands", "Use a decimal point"),
    ",": ("decimal", "with a decimal comma, and points between thousands", "Use a decimal comma"),
    "dmy": ("date_order", "with the day first", "Read the day first"),
    "mdy": ("date_order", "with the month first", "Read the month first"),
    "ymd": ("date_order", "with the year first", ""),
}


def type_frame(
    cells: pd.DataFrame, found: ReadOptions, options: ReadOptions
) -> tuple[dict[str, Column], ReadOptions, Remarks]:
    """The typed columns, and what was `found` with the decimal mark and date order filled in."""
    asked = dict(options.types)
    columns = {
        name: type_column(name, cells[name], found, asked.get(name)) for name in cells.columns
    }
    # A column that reads only one way speaks for the doubtful ones.
    found = _settled(found, [column for column in columns.values() if not column.doubt])
    remarks: Remarks = []
    for name, column in columns.items():
        if column.doubt and (found.decimal if column.choice in OTHER_MARK else found.date_order):
            column = columns[name] = type_column(name, cells[name], found, asked.get(name))
        remarks += column.notes
        if column.doubt:
            remarks.append(offer_other_reading(name, column, options))
        if column.could_be_dates:
            as_dates = replace(options, types=(*options.types[-99:], (name, "date")))
            remarks.append(
                Offer(f"{quote(name)} could hold dates.", "Read as dates", as_dates, name)
            )
    found = _settled(found, list(columns.values()))
    return columns, replace(found, decimal=found.decimal or "."), remarks


def _settled(found: ReadOptions, columns: list[Column]) -> ReadOptions:
    mark, order = _choice(columns, OTHER_MARK), _choice(columns, OTHER_ORDER)
    return replace(found, decimal=found.decimal or mark, date_order=found.date_order or order)


def _choice(columns: list[Column], among: dict[str, str]) -> str | None:
    return next((column.choice for column in columns if column.choice in among), None)


def offer_other_reading(name: str, column: Column, options: ReadOptions) -> Offer:
    choice = str(column.choice)
    other = (OTHER_MARK | OTHER_ORDER | {"ymd": "dmy"})[choice]
    option, how, _ = CHOICES[choice]
    message = f"{quote(name)}: {quote(column.doubt)} can be read two ways. It was read {how}."
    change: dict = {option: other}
    return Offer(message, CHOICES[other][2], replace(options, **change), name)
