"""Finding where the data starts, which line is the header, and what the columns are called."""

import re
import unicodedata
from collections import Counter
from itertools import accumulate, pairwise, zip_longest

from smoothers.data.reading.cells import is_period
from smoothers.data.reading.records import Record

UNITS = re.compile(
    r"[(\[].*[)\]]|.{0,4}[%°€£$µ].{0,4}|\w{1,4}/\w{1,3}|deg ?\w?|units?|(yy|dd|hh).*|-"
    r"|[kcmn]?[mgsl]|[hk]?pa|[kmg]?wh?|pp[mb]|k?hz|mbar|min|sec|yr|mph|usd|eur|gbp",
    re.IGNORECASE,
)


def value_columns(rows: list[Record]) -> list[int]:
    """The columns with more values than text, judged away from titles at the top."""
    rows = [row for row in rows if "value" in row.kinds]
    tally = Counter(pair for row in rows[len(rows) // 4 :] for pair in enumerate(row.kinds))
    columns = sorted({column for column, _ in tally})
    return [column for column in columns if tally[column, "value"] > tally[column, "text"]]


def first_data_row(rows: list[Record], columns: list[int], width: int) -> int:
    """Find a row that is surely data, then take in the sparse or spoiled rows just above it."""

    above = {row.line: previous for previous, row in pairwise(rows)}

    def is_heading(row: Record) -> bool:
        is_words = row.count("text", columns) > row.count("value", columns)
        # Under a full header, values that happen to look like years are data.
        previous = above.get(row.line)
        is_headed = previous and previous.line == row.line - 1 and len(previous.names()) >= width
        heads_periods = not is_headed and _is_periods(row, columns)
        return (is_words and row.kinds[0] != "value") or heads_periods

    def may_be_data(row: Record) -> bool:
        has_values = row.count("value", columns) > 0 and len(row.cells) > width / 2
        is_sparse = len(row.cells) >= width and not row.count("text", columns)
        return (has_values or is_sparse) and not is_heading(row)

    def is_clean(row: Record) -> bool:
        is_filled = row.count("value", columns) >= min(2, len(columns))
        return is_filled and not row.count("text", columns) and may_be_data(row)

    def starts_table(start: int) -> bool:
        # A few values under a header of their own, such as a station's place, are not the table.
        headers = (row for row in rows[start + 1 : -1][:2] if len(row.names()) >= width)
        return is_clean(rows[start]) and not any(
            "value" not in row.kinds and row.cells != rows[start - 1].cells for row in headers
        )

    start = next(filter(starts_table, range(len(rows))), min(1, len(rows) - 1))
    while start and may_be_data(rows[start - 1]):
        start -= 1
    # With nothing above it, a row with a word among its values is a header such as x,1,2.
    is_top = start == 0 or rows[start - 1].width <= width / 2
    return start + (is_top and rows[start].count("text", columns) > 0)


def find_header(above: list[Record], width: int) -> Record | None:
    """The header among the records above the data, which may also hold titles and units."""
    plain = [record for record in above if not record.is_comment]
    comments = [record for record in above[-3:] if record.is_comment and record.width == width]
    for records in (plain, comments):
        block = _last_block([r for r in records if _has_words(r) and r.width >= min(width, 2)])
        if not block or _are_facts(block, width):
            continue
        exact = [r for r in block if len(r.names()) == r.width == width]
        fullest = max(
            [r for r in exact if not _is_units(r)] or exact or block,
            key=lambda record: len(record.names()),
        )
        nearest = block[-1]
        is_full = len(nearest.names()) >= min(len(fullest.names()), width)
        header = nearest if is_full and not _is_units(nearest) else fullest
        if header.width > width / 2:
            return header
    return None


def _are_facts(block: list[Record], width: int) -> bool:
    """Lines about the file, such as "Released,6 May 2021", have two cells as its rows may."""
    last = block[-1]
    is_a_pair = last.cells[0].endswith(("=", ":")) or (len(block) > 2 and "value" in last.kinds)
    return width == 2 and is_a_pair


def join_tiers(header: Record, records: list[Record]) -> Record:
    """Join headings that span columns to the names that repeat below them: "North min"."""
    for top, below in pairwise(records):
        if header.line in (top.line, below.line) and below.line == top.line + 1:
            spanning = accumulate(top.cells, _carry_over)
            pairs = zip_longest(spanning, below.cells, fillvalue="")
            names = [" ".join(dict.fromkeys(pair)).strip() for pair in pairs]
            repeats = all(len(row.names()) < len(names) - (not names[0]) for row in (top, below))
            is_tiered = len(top.names()) > 1 and len(below.names()) < sum(map(bool, below.cells))
            if repeats and is_tiered and len(set(names)) == len(names):
                return Record(header.line, names, header.text)
    return header


def _carry_over(last: str, cell: str) -> str:
    return cell or last


def unique_names(names: list[str]) -> list[str]:
    """Empty names become "Column 3", and repeated ones "Price (2)"."""
    taken: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for number, cell in enumerate(names, 1):
        name = base = " ".join(unicodedata.normalize("NFC", cell).split()) or f"Column {number}"
        while name in taken:
            uses[base] += 1
            name = f"{base} ({uses[base] + 1})"
        taken[name] = None
    return list(taken)


def _is_periods(row: Record, columns: list[int]) -> bool:
    cells = [row.cells[column] for column in columns if column < len(row.cells)]
    periods = [cell for cell in cells if is_period(cell)]
    years = [cell for cell in periods if cell.isdecimal()]
    is_ordered = years in (sorted(set(years)), sorted(set(years), reverse=True))
    is_enough = len(periods) >= (2 if "text" in row.kinds else 3)
    return is_ordered and is_enough and len(periods) >= 0.75 * len(columns)


def _has_words(record: Record) -> bool:
    return any(character.isalnum() for cell in record.cells for character in cell)


def _is_units(record: Record) -> bool:
    cells = [cell for cell in record.cells if cell]
    return sum(bool(UNITS.fullmatch(cell)) for cell in cells) >= len(cells) / 3


def _last_block(records: list[Record]) -> list[Record]:
    """The last records with no gap between them."""
    start = len(records) - 1
    while start > 0 and records[start - 1].line == records[start].line - 1:
        start -= 1
    return records[start:]
