"""From rows of cells to a typed frame, with an offer wherever a column reads two ways."""

import pandas as pd

from smoothers.data.reading.columns import Column, type_column
from smoothers.data.reading.report import Report, quote

CHOICES = {  # each choice's option, the other choice, and the words for it and for the other
    ".": ("decimal", ",", "a decimal point, and commas between thousands", "Use a decimal comma"),
    ",": ("decimal", ".", "a decimal comma, and points between thousands", "Use a decimal point"),
    "dmy": ("date_order", "mdy", "the day first", "Read the month first"),
    "mdy": ("date_order", "dmy", "the month first", "Read the day first"),
    "ymd": ("date_order", "dmy", "the year first", "Read the day first"),
}


def type_frame(cells: pd.DataFrame, types: dict[str, str], report: Report) -> dict[str, Column]:
    """The typed columns. Their decimal mark and date order go into the report."""

    def typed(name: str) -> Column:
        return type_column(name, cells[name], report.found, types.get(name))

    columns = {name: typed(name) for name in cells.columns}
    # A column that reads only one way speaks for the doubtful ones.
    _settle(report, [column for column in columns.values() if not column.doubt])
    for name, column in columns.items():
        if column.doubt and getattr(report.found, CHOICES[column.choice][0]):
            column = columns[name] = typed(name)
        report.notes += column.notes
        if column.doubt:
            option, other, how, label = CHOICES[column.choice]
            problem = f"{quote(name)}: {quote(column.doubt)} can be read two ways."
            report.offer(f"{problem} It was read with {how}.", label, name, **{option: other})
        if column.could_be_dates:
            as_dates = (*report.asked.types[-99:], (name, "date"))
            report.offer(f"{quote(name)} could hold dates.", "Read as dates", name, types=as_dates)
    _settle(report, list(columns.values()))
    return columns


def _settle(report: Report, columns: list[Column]) -> None:
    for choice in (column.choice for column in columns if column.choice not in ("", "ymd")):
        if not getattr(report.found, option := CHOICES[choice][0]):
            report.settle(**{option: choice})
