"""Leaving out the lines of a table that are not data, and counting them."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from smoothers.data.reading.batches import as_text, in_batches, per_distinct
from smoothers.data.reading.cells import is_typed
from smoothers.data.reading.header import unique_names
from smoothers.data.reading.layout import Layout
from smoothers.data.reading.numbers import FLAG
from smoothers.data.reading.records import COMMENT, Record
from smoothers.data.reading.report import Report, count, starting
from smoothers.data.table import check_shape

LONGEST_FOOTER = 200
GAPS_CHECKED = 100
SUMMARY = re.compile(
    r"(?i)((grand |sub)?totals?\b.{0,20}|sum|summe|(ins)?gesamt|mean|average|avg|mittelwert|median"
    r"|sd|st(d|andard)?\.? ?dev(iation)?|std|min(imum)?|max(imum)?|count)[.:]?"
)


def rows_of_data(cells: pd.DataFrame, layout: Layout, report: Report) -> pd.DataFrame:
    """From numbered columns to named ones. The index skips the rows that were left out."""
    for noun, detail, find in () if report.as_written else NOT_DATA:
        if len(rows := find(cells, layout)):
            example = starting(_record(cells.loc[rows[0]]).cells)
            report.notes.append(f"Left out {count(len(rows), noun)}{detail}{example}.")
            cells = cells.drop(index=rows)
    check_shape(len(cells), len(layout.names))
    named = cells.iloc[:, : len(layout.names)].set_axis(unique_names(layout.names), axis=1)
    is_used = [bool(name) or cells[i].notna().any() for i, name in enumerate(layout.names)]
    return named.loc[:, is_used]


def _record(row: pd.Series) -> Record:
    return Record(0, ["" if pd.isna(cell) else as_text(cell).strip() for cell in row])


def _empty(cells: pd.DataFrame, layout: Layout) -> pd.Index:
    blank = cells.index[cells[0].isna()]
    return blank[cells.loc[blank].isna().all(axis=1)] if len(blank) else blank


def _comments(cells: pd.DataFrame, layout: Layout) -> pd.Index:
    """A first cell such as "#1" is a label, not a comment, if it is in a column of labels."""
    if is_typed(cells[0]):
        return cells.index[:0]
    rows = cells[in_batches(lambda batch: pd.Series(batch.to_numpy("U1") == "#"), cells[0]).values]
    if 0 not in layout.value_columns:
        rows = rows[rows.filter(layout.value_columns).isna().all(axis=1)]
    return rows.index[per_distinct(lambda c: bool(COMMENT.match(c)), rows[0], "bool")]


def _repeated_headers(cells: pd.DataFrame, layout: Layout) -> pd.Index:
    named = [column for column, name in enumerate(layout.names) if name]
    if not named or any(is_typed(cells[column]) for column in named):
        return cells.index[:0]
    for column in named:
        cells = cells[cells[column] == layout.names[column]]
    return cells.index


def _later_tables(cells: pd.DataFrame, layout: Layout) -> pd.Index:
    """Everything from a gap that is followed by another header, or by a new title and no data."""
    first, last = layout.value_columns[0], layout.value_columns[-1]
    titles = {_letters(title) for title in layout.titles} | {"page", "seite"}
    for gap in np.flatnonzero(np.diff(cells.index) > 1)[:GAPS_CHECKED] + 1:
        rows = [_record(row) for _, row in cells.iloc[gap:-1].head(3).iterrows()]
        is_new = len(rows) > 1 and rows[0].is_title and _letters(*rows[0].cells) not in titles
        if is_new and not rows[1].count("value", [first]) and rows[1].width > 1:
            return cells.index[gap:]
        for row in takewhile(lambda row: "value" not in row.kinds, rows):
            is_header = row.count("text", [last]) and len(row.names()) >= len(layout.names) - 1
            if is_header and row.cells[: len(layout.names)] != layout.names:
                return cells.index[gap:]
    return cells.index[:0]


def _letters(*texts: str) -> str:
    return "".join(filter(str.isalpha, "".join(texts))).lower()


def _footer(cells: pd.DataFrame, layout: Layout) -> pd.Index:
    start = len(cells)
    while start > max(len(cells) - LONGEST_FOOTER, 1):
        row = _record(cells.iloc[start - 1])
        values, texts = (row.count(kind, layout.value_columns) for kind in ("value", "text"))
        label = next(filter(None, row.cells), "")
        # "Total" may also be one of the groups, and then it is on other rows too.
        is_summary = SUMMARY.fullmatch(label) and (cells[row.cells.index(label)] == label).sum() < 2
        is_note = row.count("text", layout.value_columns[:1]) and row.kinds[0] == "text"
        if not (is_summary or is_note or texts > values or (not values and row.width == 1)):
            break
        start -= 1
    return cells.index[start:]


def _too_long(cells: pd.DataFrame, layout: Layout) -> pd.Index:
    """A word such as "Provisional" after a row's last value is only a flag."""
    extra = cells.iloc[:, len(layout.names) :].dropna(how="all")
    first = extra.reindex(columns=[len(layout.names)]).iloc[:, 0]
    return extra.index[[not FLAG.search(f"0 {cell}") for cell in first]]


NOT_DATA = (
    ("empty row", "", _empty),
    ("comment line", "", _comments),
    ("line", " of further tables", _later_tables),
    ("repeat", " of the header", _repeated_headers),
    ("line", " of totals or notes below the table", _footer),
    ("row", " with more cells than the table has columns", _too_long),
)
