"""From a file's bytes to UTF-8 text with plain line ends."""

import codecs
import re

from charset_normalizer import from_bytes

from smoothers.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
NOT_TEXT = (
    "This file is not text in UTF-8, UTF-16 or Windows-1252. "
    "If it is a table, save it again as “CSV UTF-8” or xlsx."
)


def decode(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, which is what pandas parses, and the encoding it came in."""
    if encoding is None and raw.isascii():  # nothing to convert
        return _plain_lines(raw), "utf-8"
    encoding = encoding or _detect_encoding(raw)
    try:
        return _plain_lines(raw.decode(encoding).removeprefix("\ufeff").encode()), encoding
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"This file is not {encoding} text, from line {line:,}. Mend that line, or choose "
            "another encoding."
        ) from error


def _detect_encoding(raw: bytes) -> str:
    allowed = ENCODINGS[:1] if raw.startswith(codecs.BOM_UTF8) else ENCODINGS
    # Its ranking judges prose, and takes a table's digits and signs for noise, so it is not used.
    matches = from_bytes(raw, cp_isolation=allowed, threshold=100, preemptive_behaviour=False)
    if not matches and len(allowed) > 1:
        raise InputError(NOT_TEXT)
    found = (match.encoding for match in matches)
    return min(found, key=ENCODINGS.index, default="utf_8").replace("_", "-")


def _plain_lines(text: bytes) -> bytes:
    start = text[:4096]
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", start)) > 0.05 * len(start):
        raise InputError(NOT_TEXT)
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # A file with semicolons that was saved again with commas has them at the ends of its lines.
    if re.search(rb";,+\n", start):
        text = re.sub(rb"(?m),+$", b"", text)
    return text.replace(b"\0", b"")
