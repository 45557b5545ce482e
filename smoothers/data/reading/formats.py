"""Telling what kind of file this is, and unpacking it."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from functools import partial
from typing import IO, Any

from smoothers.data.reading.parsing import Reader, read_text
from smoothers.data.reading.report import quote, reporting_damage
from smoothers.data.reading.typed_files import FORMATS, frame_sheets
from smoothers.data.reading.workbook import workbook_sheets
from smoothers.data.table import MAX_BYTES
from smoothers.errors import InputError

COMPRESSED: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
NOT_TABLES = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\x1f\x8b|PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "an archive to be unpacked first",
    rb"SQLite format 3": "an SQLite database",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "a web page or XML",
}


def sheets_of(raw: bytes, layers: int = 2) -> dict[str, Reader]:
    """A reader for each table, by its name; or under "" for a file that holds only one."""
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        return workbook_sheets(raw, None)
    if raw.startswith(b"PK\x03\x04"):
        with reporting_damage("workbook or zip archive"):
            archive = zipfile.ZipFile(io.BytesIO(raw))
            if {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
                return workbook_sheets(raw, archive)
            if layers:
                return sheets_of(_unpacked(archive.open(_only_file(archive))), layers - 1)
    for signature, unpack in COMPRESSED.items():
        if layers and re.match(signature, raw):
            with reporting_damage("compressed file"):
                return sheets_of(_unpacked(unpack(io.BytesIO(raw))), layers - 1)
    for signature, (kind, read) in FORMATS.items():
        if re.match(signature, raw[:1000]):
            with reporting_damage(kind):
                return frame_sheets(read(raw))
    for signature, kind in NOT_TABLES.items():
        if re.match(signature, raw[:1000]):
            raise InputError(f"This file is {kind}, not a table. Save the table as CSV or xlsx.")
    return {"": partial(read_text, raw)}


def _only_file(archive: zipfile.ZipFile) -> str:
    """Apart from folders, a Mac's hidden files, and notes that come with the data."""
    extra = re.compile(r"(?i)/$|(^|/)(\.|__MACOSX|read ?me|licen[cs]e)|\.(pdf|md|html?|docx?)$")
    names = [name for name in archive.namelist() if not extra.search(name)]
    if len(names) != 1:
        raise InputError(
            f"This zip archive or document holds {len(names)} files, such as "
            f"{quote(', '.join(names))}. Unpack it, and open the one table that you want."
        )
    return names[0]


def _unpacked(stream: IO[bytes]) -> bytes:
    if len(raw := stream.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise InputError(f"This file unpacks to more than the limit of {MAX_BYTES // 10**6} MB.")
    return raw
