"""From a table's text to cells, a block at a time, to spare memory and other threads."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from smoothers._pauses import pause
from smoothers.data.reading.aligned import realign
from smoothers.data.reading.cells import MARKERS
from smoothers.data.reading.dates import ISO, to_dates
from smoothers.data.reading.layout import Layout
from smoothers.data.reading.numbers import NUMBER, to_numbers
from smoothers.data.reading.records import Record, split
from smoothers.errors import InputError

BLOCK_BYTES = 2_000_000
TAIL_BYTES = 2_000
PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?")

Converters = dict[int, Callable[[pd.Series], pd.Series]]


def parse(text: bytes, layout: Layout, markers: set[str]) -> pd.DataFrame:
    """Numbered columns, typed where no cell needs judging and otherwise text.

    One spare column at the end is filled in the rows that are too long.
    """
    # A footer would spoil a column only in the last block, after all the others were parsed.
    tail = (
        text[-TAIL_BYTES:].decode(errors="ignore").split("\n")[1:]
        if len(text) > BLOCK_BYTES
        else []
    )
    texts, converters = _plan(layout, layout.sample + split(tail, layout.separator))
    blocks = list(_blocks(text, partial(_parse_block, layout, markers, texts, converters), layout))
    # Text may first turn up deep in a column of values.
    spoiled = {
        column
        for block in blocks
        for column, dtype in enumerate(block.dtypes.iloc[:-1])
        if dtype.kind not in "ifM" and column not in texts
    }
    if spoiled:
        blocks.clear()
        converters = {column: converters[column] for column in converters.keys() - spoiled}
        read = partial(_parse_block, layout, markers, texts | spoiled, converters)
        blocks = list(_blocks(text, read, layout))
    return pd.concat(blocks, ignore_index=True)


def _decimal(layout: Layout) -> str:
    # With no mark known, one that never occurs leaves 1.234 as text, to be judged in full later.
    return layout.decimal or ("." if layout.separator == "," else "\x01")


def _plan(layout: Layout, sample: list[Record]) -> tuple[set[int], Converters]:
    """The columns to leave as text, and those to convert. pandas types the rest by itself."""
    plain = re.compile(rf"[-+]?\d*[{_decimal(layout)}]?\d*([eE][-+]?\d+)?")
    texts: set[int] = set()
    converters: Converters = {}
    for column in range(len(layout.names)):
        cells = {cell for row in sample for cell in row.cells[column : column + 1]} - MARKERS
        if all(map(plain.fullmatch, cells)):
            continue
        if all(map(PLAIN_ISO.fullmatch, cells)):
            converters[column] = partial(to_dates, spelling=ISO)
        elif layout.decimal and all(map(NUMBER[layout.decimal].fullmatch, cells)):
            converters[column] = partial(to_numbers, mark=layout.decimal)
        else:
            texts.add(column)
    return texts, converters


def _blocks(
    text: bytes, read: Callable[[bytes], pd.DataFrame], layout: Layout
) -> Iterator[pd.DataFrame]:
    start, size = 0, BLOCK_BYTES
    for _ in range(layout.data_line - 1):
        start = text.index(b"\n", start) + 1
    while start < len(text):
        pause()
        end = text.find(b"\n", start + size) + 1 or len(text)
        try:
            yield read(text[start:end])
            start, size = end, BLOCK_BYTES
        except (pd.errors.ParserError, csv.Error) as error:
            if end == len(text):
                raise InputError(
                    'A cell opens with a quotation mark (") that is never closed. '
                    "Remove or close it."
                ) from error
            size *= 2  # the block ended inside a quoted cell


def _parse_block(
    layout: Layout, markers: set[str], texts: set[int], converters: Converters, block: bytes
) -> pd.DataFrame:
    spare = len(layout.names)
    columns = range(spare + 1)
    heading = (layout.separator.join(map(str, columns)) + "\n").encode()
    own, usual = [*markers, ""], [*markers, *MARKERS]

    def read(lines: bytes) -> pd.DataFrame:
        return pd.read_csv(
            io.BytesIO(heading + lines),
            sep=r"\s+" if layout.separator == " " else layout.separator,
            decimal=_decimal(layout),
            header=0,
            names=columns,
            usecols=columns,
            dtype=dict.fromkeys([*texts, *converters], object),
            na_values={c: [""] if c == spare else own if c in texts else usual for c in columns},  # type: ignore[misc]
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )

    cells = read(block)
    if layout.spans and (cells[spare].notna().any() or cells[spare - 1].isna().any()):
        cells = read(realign(block, layout.spans))
    if _may_hide_cells(block, layout, len(cells)):
        rows = csv.reader(
            io.StringIO(block.decode()), delimiter=layout.separator, skipinitialspace=True
        )
        extra = pd.Series([" ".join(row[spare:]).strip() or None for row in rows])
        if extra.notna().any():
            cells[spare] = extra
    for column, convert in converters.items():
        values = convert(cells[column])
        if cells[column][values.isna()].isna().all():
            cells[column] = values
    return cells


def _may_hide_cells(block: bytes, layout: Layout, rows: int) -> bool:
    """Whether a row could go on past an empty spare cell, where pandas does not look."""
    if layout.separator == " ":
        return False
    mark = layout.separator.encode()
    outline = block.translate(None, bytes(range(256)).translate(None, mark + b"\n"))
    has_broken_rows = outline.count(b"\n") + (not block.endswith(b"\n")) > rows
    is_wide = has_broken_rows or mark * (len(layout.names) + 1) in outline
    return is_wide and mark * 2 in block.translate(None, b' "')
