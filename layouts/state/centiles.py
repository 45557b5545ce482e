"""The centiles that a link or a person asks for."""

import re

from layouts.state.parsers import number

MOST_CENTILES = 9


def percentages(given: str) -> tuple[float, ...]:
    """Such as "10,50,90", "3rd 97th" or "2,5%; 97,5%". They come back in order."""
    listed = given.replace(",", ".") if ";" in given else given
    parts = re.sub(r"[,;%]|(?<=\d)(st|nd|rd|th)\b", " ", listed).split()
    found = sorted({number(0.1, 99.9)(part) for part in parts})
    if len(found) > MOST_CENTILES:
        raise ValueError(f"at most {MOST_CENTILES} percentages")
    if found and found[-1] < 1:  # Shares were meant.
        raise ValueError("percentages, such as 10, 50, 90")
    return tuple(found)
