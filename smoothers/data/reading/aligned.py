"""Space-aligned text, where a word's position says which column it is in."""

import re
from itertools import zip_longest
from statistics import multimode

Span = tuple[int, int]


def column_spans(lines: list[str]) -> list[Span]:
    """Where each column starts and ends, or nothing if the lines are not aligned."""
    places = zip_longest(*(line.expandtabs() for line in lines), fillvalue=" ")
    ink = "".join(" " if set(characters) == {" "} else "x" for characters in places)
    spans = [found.span() for found in re.finditer("x+", ink)]
    is_padded = any("  " in line for line in lines)
    usual = min(multimode(len(line.split()) for line in lines), default=0)
    return spans if is_padded and len(spans) >= usual else []


def cells_by_position(line: str, spans: list[Span]) -> list[str]:
    """Give each word to the column it overlaps most, or is nearest to."""
    cells: list[list[str]] = [[] for _ in spans]
    for word in re.finditer(r'"[^"]*"|\S+', line.expandtabs()):
        overlaps = [min(word.end(), end) - max(word.start(), start) for start, end in spans]
        cells[overlaps.index(max(overlaps))].append(word[0].replace('"', ""))
    return [" ".join(words) for words in cells]


def realign(body: bytes, spans: list[Span]) -> bytes:
    """Quote the cells of lines with a blank cell or a cell of several words, so none shifts."""

    def mend(line: bytes) -> bytes:
        if len(line.split()) in (0, len(spans)):
            return line
        return " ".join(f'"{cell}"' for cell in cells_by_position(line.decode(), spans)).encode()

    return b"\n".join(map(mend, body.split(b"\n")))
