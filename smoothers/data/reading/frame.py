"""From rows of cells to a typed frame, with an offer wherever a column reads two ways."""

from dataclasses import replace

import pandas as pd

from smoothers.data.reading.columns import OTHER_ORDER, Column, type_column
from smoothers.data.reading.date_parts import join_date_parts
from smoothers.data.reading.header import unique_names
from smoothers.data.reading.layout import Layout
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
    cells: pd.DataFrame, layout: Layout, options: ReadOptions
) -> tuple[pd.DataFrame, ReadOptions, Remarks]:
    """The frame, and the options with the decimal mark and date order filled in."""
    texts = {
        name: cells[place]
        for place, name in enumerate(unique_names(layout.names))
        if layout.names[place] or cells[place].notna().any()
    }
    mark, order = layout.decimal, options.date_order
    columns = {
        name: type_column(name, texts[name], mark, order, layout.separator) for name in texts
    }
    # A column that reads only one way speaks for the doubtful ones.
    sure = [column for column in columns.values() if not column.doubt]
    mark, order = mark or _choice(sure, OTHER_MARK), order or _choice(sure, OTHER_ORDER)
    for name, column in columns.items():
        if column.doubt and (mark if column.choice in OTHER_MARK else order):
            columns[name] = type_column(name, texts[name], mark, order, layout.separator)
    resolved = replace(
        options,
        decimal=mark or _choice(list(columns.values()), OTHER_MARK) or ".",
        date_order=order or _choice(list(columns.values()), OTHER_ORDER),
    )
    remarks: Remarks = [note for column in columns.values() for note in column.notes]
    remarks += [
        offer_other_reading(name, column, options)
        for name, column in columns.items()
        if column.doubt
    ]
    frame = pd.DataFrame({name: column.values for name, column in columns.items()}, copy=False)
    frame, joined = join_date_parts(frame, [name for name in columns if columns[name].is_clock])
    return frame, resolved, remarks + joined


def _choice(columns: list[Column], among: dict[str, str]) -> str | None:
    return next((column.choice for column in columns if column.choice in among), None)


def offer_other_reading(name: str, column: Column, options: ReadOptions) -> Offer:
    choice = str(column.choice)
    other = (OTHER_MARK | OTHER_ORDER | {"ymd": "dmy"})[choice]
    option, how, _ = CHOICES[choice]
    message = f"{quote(name)}: {quote(column.doubt)} can be read two ways. It was read {how}."
    change: dict = {option: other}
    return Offer(message, CHOICES[other][2], replace(options, **change), name)
