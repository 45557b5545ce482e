"""From a file's bytes to UTF-8 text with plain line ends."""

import io
import re
from collections.abc import Iterator

from charset_normalizer import from_bytes

from smoothers.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
WHAT_WORKS = "Use a CSV, TSV, space-aligned text or xlsx file."
OTHER_FORMATS = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd": "a compressed archive",
    rb"\xd0\xcf\x11\xe0": "an old-style (.xls) or password-protected Office file",
    rb"PAR1\x15": "a Parquet file",
    rb"SQLite format 3": "an SQLite database",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*[\[{]|\{\s*")': "JSON",
}


def decode(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, which is what pandas parses, and the encoding it came in."""
    for signature, kind in OTHER_FORMATS.items():
        if re.match(signature, raw[:1000]):
            raise InputError(f"This file is {kind}, not a table. {WHAT_WORKS}")
    if encoding is None and raw.isascii():  # nothing to convert
        return _plain_lines(raw), "utf-8"
    encoding = encoding or _detect_encoding(raw)
    try:
        return _plain_lines(raw.decode(encoding).removeprefix("\ufeff").encode()), encoding
    except UnicodeError as error:
        raise InputError(f"This file is not {encoding} text. Choose another encoding.") from error


def _detect_encoding(raw: bytes) -> str:
    # Its ranking judges prose, and takes a table's digits and signs for noise, so it is not used.
    matches = from_bytes(raw, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
    if not matches:
        raise _not_text()
    return min((match.encoding for match in matches), key=ENCODINGS.index).replace("_", "-")


def _plain_lines(text: bytes) -> bytes:
    start = text[:4096]
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", start)) > 0.05 * len(start):
        raise _not_text()
    if b"\r" in text:
        text = b"".join(_with_newlines(io.BytesIO(text)))
    return text.replace(b"\0", b"") if b"\0" in text else text


def _with_newlines(stream: io.BytesIO) -> Iterator[bytes]:
    """In pieces, since one call on a whole file would stall other threads."""
    while piece := stream.read(1 << 20) + stream.readline():
        yield piece.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _not_text() -> InputError:
    return InputError(
        "This file is not text in UTF-8, UTF-16 or Windows-1252. "
        "If it is a table, save it again as “CSV UTF-8” or xlsx."
    )
