"""The sheets of an xlsx, xls or ods workbook. Their cells keep the types that they have."""

import io
import re
import zipfile
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import Any
from xml.etree import ElementTree

import pandas as pd
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from smoothers.data.reading.batches import as_text
from smoothers.data.reading.layout import find_layout
from smoothers.data.reading.parsing import Reader
from smoothers.data.reading.records import SAMPLE_LINES
from smoothers.data.reading.report import Report, reporting_damage
from smoothers.data.reading.rows import rows_of_data
from smoothers.data.table import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES
from smoothers.errors import InputError

FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]{0,200}(?<!/)>""")
SHARED_TEXT = re.compile(rb"""\st=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,12})<""")
STALE = (
    "This workbook's formulas may not have been calculated, and then read as empty or 0. "
    "Open it in a spreadsheet and save it again."
)
LONGEST_LABEL = 100


def workbook_sheets(raw: bytes, archive: zipfile.ZipFile | None) -> dict[str, Reader]:
    """The worksheets, hidden ones last."""
    _check_unpacked(sum(member.file_size for member in archive.infolist()) if archive else 0)
    with reporting_damage("workbook"):
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return {sheet.name: partial(_read_sheet, book, archive, sheet.name) for sheet in sheets}


def _read_sheet(
    book: CalamineWorkbook, archive: zipfile.ZipFile | None, name: str, report: Report
) -> pd.DataFrame:
    with reporting_damage("workbook"):
        is_ods = bool(archive and "content.xml" in archive.namelist())
        report.notes += _scan(archive, name) if archive and not is_ods else []
        sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        _check_cells(sheet.total_height, sheet.total_width)
        cells = pd.DataFrame(sheet.to_python(False, empty_as_none=True), dtype=object)
    # A cell merged over several rows, such as a group's name, belongs to each of them.
    for (top, left), (bottom, _) in () if is_ods else sheet.merged_cell_ranges:
        label: Any = cells.iat[top, left] if top < len(cells) and left in cells else None
        if label is not None and len(str(label)) <= LONGEST_LABEL:
            cells.iloc[top : bottom + 1, left] = label
    cells = cells.iloc[:, sheet.start[1] if sheet.start else 0 :]
    lines = ["\t".join(map(_spelt, row)) for row in cells.head(SAMPLE_LINES).to_numpy()]
    report.settle(separator="\t")
    try:
        layout = find_layout(lines, report)
    except InputError as error:
        raise InputError(f"{error} {STALE}" if STALE in report.notes else str(error)) from None
    # The decimal point of a stored number says nothing of the numbers that are stored as text.
    report.settle(separator=None, encoding=None, decimal=report.asked.decimal)
    body = cells.set_axis(range(cells.shape[1]), axis=1).iloc[layout.data_line - 1 :]
    frame = rows_of_data(body.reset_index(drop=True), layout, report)
    return frame if report.as_written else frame.map(_tidied)


def _tidied(cell: object) -> object:
    """A time of day is a length of time. Past midnight it is stored as a day early in 1900."""
    if isinstance(cell, time):
        return datetime.combine(date.min, cell) - datetime.min
    if isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        elapsed = moment - datetime(1899, 12, 31)
        return elapsed if timedelta(0) < elapsed < timedelta(days=3) else moment
    return cell


def _spelt(cell: object) -> str:
    """Only for finding the header, and for the names in it."""
    text = "" if cell is None else " ".join(as_text(cell).split())
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def _scan(archive: zipfile.ZipFile, name: str) -> list[str]:
    """Check one sheet's size: calamine holds its whole rectangle, with each shared text copied."""
    book = archive.read("xl/workbook.xml")
    sheet = next(one for one in ElementTree.fromstring(book).iter() if one.get("name") == name)
    key = next(value for attribute, value in sheet.items() if attribute.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    has_shared = "xl/sharedStrings.xml" in archive.namelist()
    shared = archive.read("xl/sharedStrings.xml") if has_shared else b""
    lengths = dict(enumerate(map(len, re.split(rb"</(?:\w+:)?si>|<si/>", shared))))
    xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    _check_unpacked(sum(lengths.get(int(found[1]), 0) for found in SHARED_TEXT.finditer(xml)))
    rows, letters = 0, (0, b"")
    for found in FILLED_CELL.finditer(xml):
        rows, letters = max(rows, int(found[2])), max(letters, (len(found[1]), found[1].upper()))
    _check_cells(rows, sum((code - 64) * 26**i for i, code in enumerate(reversed(letters[1]))))
    # Libraries that write formulas leave them to be calculated when the file is opened.
    return [STALE] if b"</f>" in xml and b'fullCalcOnLoad="1"' in book else []


def _check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"This workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
            "Save the sheet as CSV."
        )


def _check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            f"It spans {rows:,} rows by {columns:,} columns, and the limit is "
            f"{MAX_SHEET_CELLS:,} cells. Clear any stray cells, or save the sheet as CSV."
        )
