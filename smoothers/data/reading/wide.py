"""Wide tables, with years or dates across the header and one series in each row."""

import numpy as np
import pandas as pd

from smoothers.data.reading.cells import PERIOD, is_period
from smoothers.data.reading.frame import type_frame
from smoothers.data.reading.header import unique_names
from smoothers.data.reading.numbers import is_number
from smoothers.data.reading.report import Report, count
from smoothers.data.table import MAX_COLUMNS, MAX_ROWS
from smoothers.errors import InputError


def turn_if_wide(frame: pd.DataFrame, report: Report) -> pd.DataFrame:
    """The frame with x down its first column. The report says whether that took turning it."""
    wide, has_header = report.asked.wide, report.found.header_row != 0
    numeric = [str(name) for name, dtype in frame.dtypes.items() if dtype.kind in "if"]
    report.settle(wide=False)
    if wide is not False and not has_header and len(frame) <= 2 and len(numeric) >= 5:
        _announce(report, "The numbers run along the rows, so each row became a column.")
        names = unique_names(_series_names(frame))
        return pd.DataFrame(frame[numeric].to_numpy(float).T, columns=names)
    heads = [name for name in numeric if is_period(name) or (wide and is_number(name))]
    if wide and len(heads) < 2:
        raise InputError("A wide table needs years, dates or numbers across its header.")
    if not wide and (len(heads) < 3 or len(heads) <= len(numeric) / 2):
        return frame
    labels = frame.drop(columns=heads)
    # In Day,2019,2020,2021 the first column is the x, and each year is a series.
    has_own_x = labels.shape[1] and all(dtype.kind in "ifM" for dtype in labels.dtypes)
    if wide is False or (wide is None and has_own_x):
        message = "The header holds years or dates, which could serve as x."
        report.offer(message, "Use the header as x", wide=True)
        return frame
    is_few = len(frame) < MAX_COLUMNS
    outcome = "each became a column" if is_few else "they were stacked in one column"
    rows = count(len(frame), "row")
    _announce(report, f"The header was read as x. It has {rows} below, and {outcome}.")
    return (_transpose if is_few else _stack)(frame[heads], labels, _header_as_x(heads, report))


def _announce(report: Report, message: str) -> None:
    report.settle(wide=True)
    report.notes.append(message)
    report.offer(message, "Keep the rows as rows", wide=False)


def _header_as_x(heads: list[str], report: Report) -> pd.Series:
    years = [found[1] for head in heads if (found := PERIOD.fullmatch(head))]
    if len(years) == len(heads):
        return pd.Series(map(int, years), name="Year")
    name = "x" if is_number(heads[0]) else "Date"
    return type_frame(pd.DataFrame({name: heads}), {}, report)[name].values.rename(name)


def _transpose(values: pd.DataFrame, labels: pd.DataFrame, x: pd.Series) -> pd.DataFrame:
    turned = pd.DataFrame(values.to_numpy(float).T)
    names = unique_names([str(x.name), *_series_names(labels)])
    return pd.concat([x, turned], axis=1).set_axis(names, axis=1)


def _series_names(labels: pd.DataFrame) -> list[str]:
    """Join as few of the label columns as tell the rows apart."""
    names = [""] * len(labels)
    for _, column in labels.select_dtypes(exclude="number").items():
        texts = ["" if pd.isna(label) else str(label) for label in column]
        joined = [", ".join(filter(None, pair)) for pair in zip(names, texts, strict=True)]
        if len(set(joined)) > len(set(names)) or (len(names) == 1 and not names[0]):
            names = joined
    return [name or f"Series {number}" for number, name in enumerate(names, 1)]


def _stack(values: pd.DataFrame, labels: pd.DataFrame, x: pd.Series) -> pd.DataFrame:
    if values.size > MAX_ROWS:
        raise InputError(
            f"This wide table holds {values.size:,} values, and the limit is {MAX_ROWS:,}. "
            "Use part of it."
        )
    parts = (
        x.take(np.tile(np.arange(len(x)), len(values))),
        pd.Series(values.to_numpy(float).ravel()),
        labels.astype("category").take(np.arange(len(labels)).repeat(len(x))),
    )
    stacked = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    return stacked.set_axis(unique_names([str(x.name), "Value", *labels.columns]), axis=1)
