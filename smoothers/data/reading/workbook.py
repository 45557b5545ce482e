"""From an xlsx workbook to CSV text, so that sheets take the same steps as any other file."""

import csv
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from smoothers.data.table import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
from smoothers.errors import InputError

FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]{0,200}(?<!/)>""")
SHARED_TEXT = re.compile(rb"""\st=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,12})<""")
STALE = (
    "This workbook's formulas may not have been calculated, and then read as empty or 0. "
    "Open it in a spreadsheet and save it again."
)
LONGEST_LABEL = 100
DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, OSError, OverflowError, RuntimeError, ValueError),
)


def is_zip(raw: bytes) -> bool:
    return raw.startswith(b"PK\x03\x04")


def open_workbook(raw: bytes) -> tuple[CalamineWorkbook, list[str]]:
    with _reporting_damage():
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            # Libraries that write formulas leave them to be calculated when the file is opened.
            is_stale = _scan(archive) and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        return CalamineWorkbook.from_filelike(io.BytesIO(raw)), [STALE] if is_stale else []


def sheet_names(book: CalamineWorkbook) -> tuple[str, ...]:
    """The worksheets, hidden ones last."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return tuple(sheet.name for sheet in sheets)


def sheet_as_csv(book: CalamineWorkbook, name: str, decimal: str) -> bytes:
    """One line for each row from the sheet's first, so that line numbers are row numbers."""
    text = io.StringIO()
    with _reporting_damage():
        rows = _filled_down(book.get_sheet_by_name(name, load_merged_cells=True))
        csv.writer(text, lineterminator="\n").writerows(
            [_spell(cell, decimal) for cell in row] for row in rows
        )
    return text.getvalue().encode()


def _filled_down(sheet: CalamineSheet) -> Iterator[list]:
    """A cell merged over several rows, such as a group's name, belongs to each of them."""
    last_rows = {start: end[0] for start, end in sheet.merged_cell_ranges or ()}
    merged: dict[int, tuple[int, object]] = {}
    for number, row in enumerate(sheet.iter_rows() if sheet.start else ()):
        offset = sheet.end[1] + 1 - len(row) if sheet.end else 0
        for place, cell in enumerate(row if last_rows else ()):
            if (number, place + offset) in last_rows and len(str(cell)) <= LONGEST_LABEL:
                merged[place] = last_rows[number, place + offset], cell
            elif place in merged and number <= merged[place][0]:
                row[place] = merged[place][1]  # type: ignore[call-overload]
        yield row


def _spell(cell: object, decimal: str) -> str:
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    if isinstance(cell, float):
        # A fourth decimal keeps 1.234 from looking like a thousand.
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(cell)).removesuffix(".0").replace(".", decimal)
    return " ".join(str(cell).split())


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError("This workbook is damaged. Save it again, as xlsx or CSV.") from error


def _scan(archive: zipfile.ZipFile) -> bool:
    """Check the size, and tell whether there are formulas.

    calamine holds a sheet's whole rectangle in memory, with a copy of each shared text.
    """
    names = archive.namelist()
    if "xl/workbook.xml" not in names:
        raise InputError(
            "This file is a zip archive or a document, not an xlsx workbook. "
            "Unpack it, or save the table as xlsx or CSV."
        )
    unpacked = sum(member.file_size for member in archive.infolist())
    _check_unpacked(unpacked)
    shared = archive.read("xl/sharedStrings.xml") if "xl/sharedStrings.xml" in names else b""
    lengths = dict(enumerate(map(len, re.split(rb"</(?:\w+:)?si>|<si/>", shared))))
    has_formulas = False
    for member in archive.infolist():
        rows = columns = 0
        with archive.open(member) as stream:
            xml = b""
            while piece := stream.read(1 << 20):
                xml = xml[-300:] + piece  # a tag may straddle two pieces
                cells = FILLED_CELL.findall(xml)
                rows = max([rows, *(int(row) for _, row in cells)])
                columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
                unpacked += sum(lengths.get(int(key), 0) for key in SHARED_TEXT.findall(xml))
                _check_unpacked(unpacked)
                _check_cells(rows, columns)
                has_formulas |= b"</f>" in xml
    return has_formulas


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"This workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
            "Save the sheet as CSV."
        )


def _check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet spans at least {rows:,} rows by {columns:,} columns, and the limit is "
            f"{MAX_SHEET_CELLS:,} cells. Clear any stray cells, or save the sheet as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(reversed(letters.upper())))
