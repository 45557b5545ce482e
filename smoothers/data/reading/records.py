"""Splitting the first lines of a file into cells, and finding the separator that does it best."""

import csv
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, takewhile

from smoothers._cache import cached_property
from smoothers.data.reading.cells import LONGEST_VALUE, Kind, is_missing, kind_of
from smoothers.data.reading.numbers import is_number
from smoothers.data.table import MAX_COLUMNS
from smoothers.errors import InputError

SAMPLE_LINES = 1_000
SAMPLE_BYTES = 400_000
SEPARATORS = "\t;|, "  # in a near tie the first wins: commas and spaces also occur inside cells
COMMENT = re.compile(r"\s*(#+|%+(?= )|//)(?![#,;|\t\d]|N/A|[A-Z/0]+[!?])")
SPLIT_WRONGLY = re.compile(r"\d[\t;|, ]+(-?\d|$)")


@dataclass(frozen=True)
class Record:
    """A row of the file, which starts on `line` (from 1). A comment has lost its # sign."""

    line: int
    cells: list[str]
    text: str = ""  # its first line, as written
    is_comment: bool = False

    @cached_property
    def kinds(self) -> list[Kind]:
        return list(map(kind_of, self.cells))

    @cached_property
    def width(self) -> int:
        """The number of cells up to the last one with anything in it."""
        return max((place + 1 for place, cell in enumerate(self.cells) if cell), default=0)

    def count(self, kind: Kind, columns: list[int]) -> int:
        return sum(self.kinds[column] == kind for column in columns if column < len(self.cells))

    @property
    def is_title(self) -> bool:
        return len(self.names()) == 1 and "text" in self.kinds

    def names(self) -> set[str]:
        return set(self.cells) - {""}


def evenly(rows: list[Record], most: int) -> list[Record]:
    """Fewer still where the rows are wide, so that judging them takes a bounded time."""
    cells = sum(len(row.cells) for row in rows)
    return rows[:: min(max(len(rows) // most, cells // (100 * most)) + 1, len(rows) // 4 + 1)]


def first_lines(text: bytes) -> list[str]:
    lines = text[:SAMPLE_BYTES].decode(errors="ignore").split("\n")
    whole = lines[:-1] if len(text) > SAMPLE_BYTES else lines
    if len(whole) < 2 and len(text) > SAMPLE_BYTES:
        raise InputError(
            f"The first lines of this file are over {SAMPLE_BYTES // 1000} kB long. A table needs "
            f"one line for each row, and at most {MAX_COLUMNS:,} columns."
        )
    return whole[:SAMPLE_LINES]


def split(lines: list[str], separator: str) -> list[Record]:
    """The records that have anything in them."""
    comments = _find_comments(lines)
    bare = (
        line[comment.end() :].replace('"', "") if comment else line
        for line, comment in zip(lines, comments, strict=True)
    )
    if separator == " ":
        bare = (line.replace("\t", " ").strip(" ") for line in bare)
    reader = csv.reader((line + "\n" for line in bare), delimiter=separator, skipinitialspace=True)
    records, start = [], 0
    with suppress(csv.Error):  # an overlong cell: what came before it is still a sample
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            records.append(Record(start + 1, cells, lines[start], bool(comments[start])))
            start = reader.line_num
    return [record for record in records if record.width]


def _find_comments(lines: list[str]) -> list[re.Match | None]:
    """A lone "% fat" is a column's name, and # on every row is part of the rows' labels."""
    found = [COMMENT.match(line) for line in lines]
    marks = Counter(comment[1][0] for comment in found if comment)
    are_labels = lines and not found[0] and marks["#"] >= sum(map(bool, lines)) - 1
    is_name = marks["%"] == marks.total() == 1
    return [None] * len(lines) if are_labels or is_name else found


def find_separator(lines: list[str]) -> str:
    """The one that Excel's sep= line names, or else the one that gives most rows two values."""
    if lines and (declared := re.fullmatch(r'"?sep=([\t;|,:~^ ])"?[,;]*', lines[0])):
        return declared[1]
    if is_one_column(lines):
        return "\t"

    def score(separator: str) -> float:
        rows = evenly([row for row in split(lines, separator) if not row.is_comment], 50)
        total = sum(_row_score(row, separator) for row in rows if len(row.cells) > 1)
        return total / max(len(rows), 1)

    marks = [mark for mark in SEPARATORS if any(mark in line for line in lines)]
    scores = {mark: score(mark) if len(marks) > 1 else 1 for mark in marks}
    return next((mark for mark in scores if scores[mark] >= 0.75 * max(scores.values())), ",")


def _row_score(row: Record, separator: str) -> float:
    texts = [cell for cell, kind in zip(row.cells, row.kinds, strict=True) if kind == "text"]
    if separator == " " and any(re.search(r"\D[,;|]-?\d", cell) for cell in texts):
        return 0  # the spaces are inside a cell, such as a date in an unknown spelling
    worth = (0, 0.1, 1)[min(row.kinds.count("value"), 2)]  # a title often holds one number
    return worth / 2 if any(map(SPLIT_WRONGLY.search, texts)) else worth


def lone_numbers(lines: list[str]) -> list[str]:
    """The lines that are each one number, if all are but for titles, notes and markers."""
    filled = [line.strip() for line in lines if not is_missing(line) and not COMMENT.match(line)]
    filled = filled[:: len(filled) // 100 + 1]
    marks = [len(line) <= LONGEST_VALUE and is_number(line) for line in filled]
    numbers = list(compress(filled, marks))
    start = marks.index(True) if numbers else 0
    with_digits = sum(any(map(str.isdigit, line)) for line in filled)
    is_most = len(numbers) >= 0.75 * (len(filled) - start) and len(numbers) > with_digits / 2
    return numbers if is_most else []


def is_one_column(lines: list[str]) -> bool:
    """72,5 may be one number or two. A heading that does not split, or a bare 72, says one."""
    if not (numbers := lone_numbers(lines)):
        return False
    splits = [bool(re.search(r"\d[, ]\d|,$", number)) for number in numbers]
    if not any(splits):
        return True
    top = takewhile(lambda line: not is_number(line), map(str.strip, lines))
    above = [line for line in top if line and not COMMENT.match(line)]
    mark = "," if any("," in number for number in numbers) else r"\s"
    if above:
        return not any(re.search(mark, line) for line in above)
    return not all(splits) or any(re.search(r"[, ]0\d", number) for number in numbers)
