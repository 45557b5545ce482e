"""From a table's text to cells, a block at a time, to spare memory and other threads."""

import io
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from smoothers._pauses import pause
from smoothers.data.reading.aligned import realign
from smoothers.data.reading.cells import LONG_INTEGER, MARKERS
from smoothers.data.reading.dates import ISO, to_dates
from smoothers.data.reading.header import unique_names
from smoothers.data.reading.layout import Layout, find_layout
from smoothers.data.reading.numbers import NUMBER, evident_mark, to_numbers
from smoothers.data.reading.records import SAMPLE_LINES, first_lines
from smoothers.data.reading.report import Report, count
from smoothers.data.reading.rows import rows_of_data
from smoothers.data.reading.text import decode
from smoothers.data.table import check_shape
from smoothers.errors import InputError

CELLS_PER_BLOCK = 300_000
SPARE_COLUMNS = 4  # A row that reaches into these is too long.
PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?")

# It gives named columns, typed or not. Their index skips the rows left out.
Reader = Callable[[Report], pd.DataFrame]
Converter = Callable[[pd.Series], pd.Series]


def read_text(raw: bytes, report: Report) -> pd.DataFrame:
    text, encoding = decode(raw, report.asked.encoding)
    report.settle(encoding=encoding)
    layout = find_layout(first_lines(text), report)
    lines, width = text.count(b"\n") + (not text.endswith(b"\n")), len(layout.names)
    check_shape(lines - layout.data_line - SAMPLE_LINES, width)
    if (lines - SAMPLE_LINES) * width > 2 * len(text) + 1_000_000:
        raise InputError(f"Most lines of this file have far fewer cells than its {width} columns.")
    above = re.match(rb"(?:.*\n){%d}" % (layout.data_line - 1), text)
    body = memoryview(text)[above.end() if above else 0 :]
    cells = _parse(realign(bytes(body), layout.spans) if layout.spans else body, layout, report)
    if (joined := lines - layout.data_line + 1 - len(cells)) > 0:
        report.notes.append(f"Kept {count(joined, 'line break')} inside quoted cells.")
    return rows_of_data(cells, layout, report)


def _parse(body: bytes | memoryview, layout: Layout, report: Report) -> pd.DataFrame:
    """Numbered columns. pandas types those whose first rows are plain, and the rest stay text."""
    options, separator, as_written = report.found, str(report.found.separator), report.as_written
    # With no mark known, one that never occurs leaves 1.234 as text, to be judged in full later.
    decimal = options.decimal or ("." if separator == "," else "\x01")
    plain = re.compile(rf"(?!{LONG_INTEGER.pattern})[-+]?\d*[{decimal}]?\d*([eE][-+]?\d+)?")
    columns, typed = range(len(layout.names) + SPARE_COLUMNS), dict(options.types)
    numbers = set(columns[len(layout.names) :])
    converters: dict[int, Converter] = {}
    for column, name in enumerate(() if as_written else unique_names(layout.names)):
        cells = {cell for row in layout.sample for cell in row.cells[column : column + 1]} - MARKERS
        if typed.get(name) != "text" and all(map(plain.fullmatch, cells)):
            numbers.add(column)
        elif name not in typed and (converter := _converter(cells, decimal)):
            converters[column] = converter
    own = [""] if as_written else ["", *(m for m in options.missing if isinstance(m, str))]
    usual, texts = [*own, *MARKERS], set(columns) - numbers - set(converters)
    # One list for all columns is far quicker to set up in a wide table.
    markers: Any = {c: own if c in texts else usual for c in columns} if texts else usual
    # A heading of full width, since pandas takes the width from the first line.
    heading = separator.join(map(str, columns)).encode() + b"\n"
    source = io.BytesIO(heading + body)
    try:
        reader = pd.read_csv(
            source,
            sep=r"\s+" if separator == " " else separator,
            decimal=decimal,
            header=0,
            names=columns,
            usecols=columns,
            dtype={column: object for column in columns if column not in numbers},
            na_values=markers,
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=CELLS_PER_BLOCK // len(columns) + 1,
        )
        blocks = [_compact(block, converters) for block in reader]
    except pd.errors.ParserError as error:
        raise InputError(
            'A cell opens with a quotation mark (") that is never closed. Remove or close it.'
        ) from error
    source.close()  # Frees that copy of the file before the blocks are copied in turn.
    whole = pd.concat(blocks, ignore_index=True)
    # A copy joins the columns of one type in one array, so later steps need not visit each.
    return whole.copy() if len(columns) > len(whole) else whole


def _converter(cells: set[str], decimal: str) -> Converter | None:
    """For ISO dates, and for numbers such as 1.234,5 whose own cells leave no doubt of the mark."""
    if all(map(PLAIN_ISO.fullmatch, cells)):
        return partial(to_dates, spelling=ISO)
    is_sure = evident_mark(cells) == decimal and all(map(NUMBER[decimal].fullmatch, cells))
    is_exact = not any(map(LONG_INTEGER.match, cells))
    return partial(to_numbers, mark=decimal) if is_sure and is_exact else None


def _compact(block: pd.DataFrame, converters: dict[int, Converter]) -> pd.DataFrame:
    """Values as text and empty spare columns are large, so they go block by block."""
    pause()
    for column, convert in converters.items():
        if (values := convert(block[column])).count() == block[column].count():
            block[column] = values
    spare = block.columns[-SPARE_COLUMNS:]
    return block.drop(columns=[column for column in spare if not block[column].count()])
