"""From a file to a typed table. Each step is a module of smoothers/data/reading."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd

from smoothers.data.columns import yes_no_columns
from smoothers.data.reading.derived import add_derived, number_rows_if_alone
from smoothers.data.reading.formats import Reader, sheets_of
from smoothers.data.reading.frame import type_frame
from smoothers.data.reading.guess import guess_xy
from smoothers.data.reading.missing import blank_missing
from smoothers.data.reading.report import Report, quote
from smoothers.data.reading.wide import turn_if_wide
from smoothers.data.table import MAX_BYTES, ReadOptions, Table
from smoothers.errors import InputError

DETECT = ReadOptions()


def read_table(path: str | Path, options: ReadOptions = DETECT, as_written: bool = False) -> Table:
    """Read a table from text, a workbook or a statistics program's file, going by content alone.

    Whatever was skipped or left out is counted in the table's `notes`, and whatever could be read
    another way is among its `offers`. A file that holds no usable table raises `InputError`.

    Parameters
    ----------
    path : str or Path
        The file.
    options : ReadOptions
        Whatever should not be detected.
    as_written : bool
        Give the same rows and columns, but with each cell as the file has it.
    """
    sheets = sheets_of(_load(Path(path)))
    if "" in sheets:
        return _read(sheets[""], options, as_written, may_number=True)
    if options.sheet is not None and options.sheet not in sheets:
        known = ", ".join(map(quote, sheets))
        raise InputError(f"There is no sheet {quote(options.sheet)}. The sheets are {known}.")
    failures = {}
    # A list of contents has one column of numbers too, so a sheet with two comes first.
    for may_number, name in product((False, True), [options.sheet] if options.sheet else sheets):
        try:
            table = _read(sheets[name], options, as_written, may_number)
        except InputError as error:
            failures[name] = f"Sheet {quote(name)}: {error}"
        else:
            return replace(table, options=replace(table.options, sheet=name), sheets=tuple(sheets))
    raise InputError(" ".join(list(failures.values())[:3]) or "This file holds no table.")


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


def _read(reader: Reader, options: ReadOptions, as_written: bool, may_number: bool) -> Table:
    report = Report(options)
    cells = reader(report)
    columns = type_frame(cells.reset_index(drop=True), dict(options.types), report)
    frame, successors = add_derived(columns, report)
    frame = blank_missing(turn_if_wide(frame, report), report)
    is_wide, width = report.found.wide, frame.shape[1]
    if may_number:
        frame = number_rows_if_alone(frame, frame.index if is_wide else cells.index, report)
    x, y = guess_xy(frame, successors)
    if frame.shape[1] > width:  # A yes or no makes a better partner than the row numbers.
        x, y = next(((y, name) for name in yes_no_columns(frame, plain=True)), (x, y))
    if as_written and not is_wide:
        written = reader(Report(options, as_written=True)).loc[cells.index].reset_index(drop=True)
        frame = pd.DataFrame({name: written.get(name, frame[name]) for name in frame})
    report.settle(sheet=None, decimal=report.found.decimal or ".")
    notes, offers = tuple(report.notes), tuple(report.offers)
    in_utc = tuple(name for name, column in columns.items() if column.in_utc)
    in_file = () if is_wide else tuple(columns)
    return Table(frame, report.found, (), x, y, notes, offers, in_utc, in_file)
