"""The shape of a table, worked out from the first lines of its text."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import multimode

from smoothers.data.reading.aligned import Span, cells_by_position, column_spans
from smoothers.data.reading.dates import is_clock
from smoothers.data.reading.header import find_header, first_data_row, join_tiers, value_columns
from smoothers.data.reading.numbers import evident_mark
from smoothers.data.reading.records import (
    SAMPLE_LINES,
    Record,
    evenly,
    find_separator,
    lone_numbers,
    split,
)
from smoothers.data.reading.report import Report, count, quote, starting
from smoothers.data.table import check_shape
from smoothers.errors import InputError

ROW_NAMES = "Row name"
JUDGED_ROWS = 100


@dataclass(frozen=True)
class Layout:
    data_line: int
    names: list[str]  # as written, so possibly empty or repeated
    value_columns: list[int]
    sample: list[Record]  # some rows of data
    spans: list[Span]  # only for space-aligned text
    titles: list[str]  # the lines above the table


def find_layout(lines: list[str], report: Report) -> Layout:
    """The separator, the header's line and any evident decimal mark go into the report."""
    options = report.found
    separator = options.separator or find_separator(lines)
    records = split(lines, separator)
    rows = [row for row in records if not row.is_comment and row.line > (options.header_row or 0)]
    rows = _first_table(rows)
    sample = [row for row in evenly(rows, JUDGED_ROWS) if "value" in row.kinds]
    check_shape(0, max((record.width for record in records), default=0))
    columns = value_columns(sample)
    if not columns:
        raise InputError(_no_values(lines, options.header_row))
    width = _usual_width(sample)
    start = min(first_data_row(rows, columns, width), len(rows) - 1)
    if options.header_row == 0 and start and "text" not in rows[start - 1].kinds:
        start -= 1  # it only looked like a header of years
    data_line = rows[start].line
    above = [record for record in records if record.line < data_line]
    header = _choose_header(above, width, options.header_row)
    header_line = header.line if header else 0
    _note_skipped(lines, header_line, data_line, report)
    sample = [row for row in sample if row.line >= data_line and row.count("value", columns)]
    spans = column_spans([row.text for row in sample]) if separator == " " else []
    names = _names(header, sample, len(spans) or width, spans, report)
    decimal = options.decimal or evident_mark(cell for row in sample for cell in row.cells[:50])
    report.settle(separator=separator, header_row=header_line, decimal=decimal)
    if not options.separator and (width == 1 or not header):
        _offer_one_column_or_two(lines, separator, report)
    return Layout(data_line, names, columns, sample, spans, lines[: data_line - 1])


def _first_table(rows: list[Record]) -> list[Record]:
    """Up to a gap and a title, once a few full rows have shown that a table has begun."""
    for place, (above, row) in enumerate(pairwise(rows), 1):
        full = (one.kinds.count("value") > 1 for one in rows[max(place - 5, 0) : place])
        if row.line > above.line + 1 and row.is_title and sum(full) == 5:
            return rows[:place]
    return rows


def _offer_one_column_or_two(lines: list[str], separator: str, report: Report) -> None:
    split_ones = [number for number in lone_numbers(lines) if "," in number]
    if split_ones and all(number.count(",") == 1 for number in split_ones):
        other, label = ("\t", "Read one column") if separator == "," else (",", "Read two columns")
        message = f"A line such as {quote(split_ones[0])} may be one number or two."
        report.offer(message, label, separator=other)


def _no_values(lines: list[str], header_row: int | None) -> str:
    if not any(map(str.strip, lines)):
        return "There is nothing to read: it is empty."
    where = f"below line {header_row}" if header_row else "in this file"
    return (
        f"No rows of numbers or dates were found {where}, which starts {quote(' '.join(lines))}. "
        f"A table needs a column of numbers that starts within {SAMPLE_LINES:,} lines."
    )


def _usual_width(sample: list[Record]) -> int:
    """The usual number of cells, without any that a separator at the end of each line adds."""
    usual = max(multimode(len(row.cells) for row in sample[len(sample) // 4 :]))
    return max(row.width for row in sample if len(row.cells) == usual)


def _choose_header(above: list[Record], width: int, asked: int | None) -> Record | None:
    header = next((record for record in above if record.line == asked), None)
    if asked is None:
        header = find_header(above, width)
    elif asked and not header:
        raise InputError(f"Line {asked} is empty, so it cannot be the header. Choose another.")
    return header and join_tiers(header, above)


def _names(
    header: Record | None, sample: list[Record], width: int, spans: list[Span], report: Report
) -> list[str]:
    if header is None:
        report.notes.append("No header was read, so the columns are numbered.")
        return [""] * max([width, *(row.width for row in sample)])
    names = header.cells[: max(header.width, width)]
    if len(names) != width and spans:
        return cells_by_position(header.text.replace("#", " ", 1), spans)
    if len(names) >= width or not sample:
        return names
    first = sample[0]
    if len(names) == width - 1 and len(first.cells) > 1 and is_clock(first.cells[1]):
        return [names[0], "Time", *names[1:]]  # a space split a date from its time
    note = f"The header has {count(len(names), 'name')} for {width} columns, so "
    if len(names) == width - 1 and _has_row_names(sample):
        report.notes.append(note + "the first column was read as row names.")
        return [ROW_NAMES, *names]
    report.notes.append(note + "the names were matched from the left.")
    return names + [""] * (width - len(names))


def _has_row_names(sample: list[Record]) -> bool:
    """R writes row names without a heading. They are distinct, and quoted, words or a count."""
    first = sample[0]
    is_distinct = len({row.cells[0] for row in sample}) == len(sample)
    is_quoted = first.text.startswith('"')
    is_count = any(
        all(row.cells[0] == str(row.line - first.line + start) for row in sample)
        for start in (0, 1)
    )
    return is_distinct and (is_quoted or is_count or first.kinds[0] == "text")


def _note_skipped(lines: list[str], header_line: int, data_line: int, report: Report) -> None:
    above = lines[: (header_line or data_line) - 1]
    below = lines[header_line : data_line - 1] if header_line else []
    for skipped, place in ((above, "above the table"), (below, "between the header and the data")):
        if skipped:
            report.notes.append(
                f"Skipped {count(len(skipped), 'line')} {place}{starting(skipped)}."
            )
