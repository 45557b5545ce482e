"""From a file to a typed table. Each step is a module of smoothers/data/reading."""

from dataclasses import replace
from itertools import product
from pathlib import Path

from smoothers.data.reading.frame import type_frame
from smoothers.data.reading.guess import guess_xy, number_rows_if_alone
from smoothers.data.reading.layout import find_layout
from smoothers.data.reading.missing import blank_missing
from smoothers.data.reading.rows import read_rows
from smoothers.data.reading.text import decode
from smoothers.data.reading.wide import turn_if_wide
from smoothers.data.reading.words import quote
from smoothers.data.reading.workbook import is_zip, open_workbook, sheet_as_csv, sheet_names
from smoothers.data.table import MAX_BYTES, Offer, ReadOptions, Table
from smoothers.errors import InputError

DETECT = ReadOptions()


def read_table(path: str | Path, options: ReadOptions = DETECT) -> Table:
    """Read delimited text, space-aligned text or an xlsx workbook, going by content alone.

    Whatever was skipped or left out is counted in the table's `notes`, and whatever could be read
    another way is among its `offers`. A file that holds no usable table raises `InputError`.

    Parameters
    ----------
    path : str or Path
        The file.
    options : ReadOptions
        Whatever should not be detected.
    """
    raw = _load(Path(path))
    if is_zip(raw):
        return _read_workbook(raw, options)
    raw, encoding = decode(raw, options.encoding)
    table = _read_text(raw, options, options.separator)
    return replace(table, options=replace(table.options, sheet=None, encoding=encoding))


def _load(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if size > MAX_BYTES:
            raise InputError(
                f"This file has {size / 1e6:,.1f} MB, and the limit is {MAX_BYTES // 10**6} MB. "
                "Use fewer rows or columns."
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot open {quote(path.name)}: {error.strerror}.") from error


def _read_workbook(raw: bytes, options: ReadOptions) -> Table:
    book, notes = open_workbook(raw)
    sheets = sheet_names(book)
    if options.sheet is not None and options.sheet not in sheets:
        known = ", ".join(map(quote, sheets))
        raise InputError(f"There is no sheet {quote(options.sheet)}. The sheets are {known}.")
    failures = {}
    # A list of contents has one column of numbers too, so a sheet with two comes first.
    for may_number, sheet in product((False, True), [options.sheet] if options.sheet else sheets):
        text = sheet_as_csv(book, sheet, options.decimal or ".")
        if not text:
            continue
        try:
            table = _read_text(text, options, ",", may_number)
        except InputError as error:
            failures[sheet] = f"Sheet {quote(sheet)}: {error}"
        else:
            resolved = replace(table.options, sheet=sheet, separator=None, encoding=None)
            return replace(table, options=resolved, sheets=sheets, notes=(*notes, *table.notes))
    causes = [*notes, *list(failures.values())[:3]]
    raise InputError(" ".join(causes) or "No cell in the sheet has anything in it.")


def _read_text(
    text: bytes, options: ReadOptions, separator: str | None, may_number: bool = True
) -> Table:
    layout, on_layout = find_layout(text, replace(options, separator=separator))
    cells, on_rows = read_rows(text, layout, options)
    frame, resolved, on_types = type_frame(cells.reset_index(drop=True), layout, options)
    frame, is_wide, on_shape = turn_if_wide(frame, options, has_header=layout.header_line > 0)
    frame, on_missing = blank_missing(frame, options)
    places = frame.index if is_wide else cells.index
    frame, on_numbering = number_rows_if_alone(frame, places) if may_number else (frame, [])
    x, y = guess_xy(frame)
    remarks = on_layout + on_rows + on_types + on_shape + on_missing + on_numbering
    notes = tuple(remark for remark in remarks if isinstance(remark, str))
    converted = [note for note in notes if "UTC" in note]
    return Table(
        frame=frame,
        options=replace(
            resolved, separator=layout.separator, header_row=layout.header_line, wide=is_wide
        ),
        sheets=(),
        x=x,
        y=y,
        notes=notes,
        in_utc=tuple(name for name in frame.columns if any(quote(name) in n for n in converted)),
        offers=tuple(remark for remark in remarks if isinstance(remark, Offer)),
    )
