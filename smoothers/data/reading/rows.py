"""Leaving out the lines of a table that are not data, and counting them."""

import re

import numpy as np
import pandas as pd

from smoothers.data.reading.batches import in_batches, per_distinct
from smoothers.data.reading.cells import is_typed
from smoothers.data.reading.layout import Layout
from smoothers.data.reading.parsing import parse
from smoothers.data.reading.records import COMMENT, SAMPLE_LINES, Record
from smoothers.data.reading.words import count, quote
from smoothers.data.table import MAX_ROWS, ReadOptions, Remarks
from smoothers.errors import InputError

LONGEST_FOOTER = 200
GAPS_CHECKED = 100
SUMMARY = re.compile(
    r"(?i)((grand |sub)?totals?\b.{0,20}|sum|summe|(ins)?gesamt|mean|average|avg|mittelwert|median"
    r"|sd|st(d|andard)?\.? ?dev(iation)?|std|min(imum)?|max(imum)?|count)[.:]?"
)


def read_rows(text: bytes, layout: Layout, options: ReadOptions) -> tuple[pd.DataFrame, Remarks]:
    """The rows of data, with numbered columns. The index skips the rows that were left out."""
    width = len(layout.names)
    lines = text.count(b"\n") + (not text.endswith(b"\n")) - layout.data_line + 1
    _check_size(lines - SAMPLE_LINES, width, len(text))
    cells = parse(text, layout, {marker for marker in options.missing if isinstance(marker, str)})
    remarks: Remarks = []
    if lines > len(cells):
        remarks.append(f"Kept {count(lines - len(cells), 'line break')} inside quoted cells.")
    for noun, detail, find in NOT_DATA:
        if len(rows := find(cells, layout)):
            example = " ".join(_record(cells.loc[rows[0]]).cells)
            such_as = f", starting {quote(example)}" if example.strip() else ""
            remarks.append(f"Left out {count(len(rows), noun)}{detail}{such_as}.")
            cells = cells.drop(index=rows)
    _check_size(len(cells), width, len(text))
    return cells.drop(columns=width), remarks


def _check_size(rows: int, width: int, size: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"This table has more than {MAX_ROWS:,} rows, the limit. Use part of it.")
    if rows * width > 2 * size + 1_000_000:
        raise InputError(f"Most lines of this file have far fewer cells than its {width} columns.")


def _record(row: pd.Series) -> Record:
    return Record(0, ["" if pd.isna(cell) else _text(cell) for cell in row])


def _text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()


def _empty(cells: pd.DataFrame, layout: Layout) -> pd.Index:
    for column in sorted(cells.columns, key=lambda column: cells.dtypes[column].kind == "O"):
        cells = cells[cells[column].isna()]
    return cells.index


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
    """Everything from a gap that is followed by another header, perhaps under a title."""
    last = layout.value_columns[-1]
    for gap in np.flatnonzero(np.diff(cells.index) > 1)[:GAPS_CHECKED] + 1:
        for _, row in cells.iloc[gap:-1].head(3).iterrows():
            record = _record(row)
            if "value" in record.kinds:
                break
            if record.count("text", [last]) and len(record.names()) >= len(layout.names) - 1:
                return cells.index[gap:]
    return cells.index[:0]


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
    return cells.index[cells[len(layout.names)].notna()]


NOT_DATA = (
    ("empty row", "", _empty),
    ("comment line", "", _comments),
    ("repeat", " of the header", _repeated_headers),
    ("line", " of further tables", _later_tables),
    ("line", " of totals or notes below the table", _footer),
    ("row", " with more cells than the table has columns", _too_long),
)
