"""Parsers that bound a key's value. Each raises a ValueError that says what would work."""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

Parser = Callable[[Any], Any]


class Key(NamedTuple):
    default: Any
    parse: Parser
    repeats: bool = False  # It may be given many times, and holds a tuple.


def one_of(choices: Iterable[str]) -> Parser:
    def parse(given: str) -> str:
        if given not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return given

    return parse


def number(low: float = -1e100, high: float = 1e100, whole: bool = False) -> Parser:
    def parse(given: str) -> float:
        try:
            value = float(given)
        except ValueError:
            value = math.nan
        if not low <= value <= high or (whole and value % 1):
            kind = "a whole number" if whole else "a number"
            raise ValueError(f"{kind} from {low:,} to {high:,}" if high < 1e100 else kind)
        return int(value) if whole else value

    return parse


def numbers(*counts: int) -> Parser:
    def parse(given: str) -> tuple[float, ...]:
        if len(parts := given.split(",")) not in counts:
            raise ValueError(f"{' or '.join(map(str, counts))} numbers with commas between")
        return tuple(map(number(), parts))

    return parse


def span(given: str) -> tuple[float, ...]:
    low, high = numbers(2)(given)
    if not high - low > 1e-13 * (abs(low) + abs(high)) + 1e-100:
        raise ValueError("a lower and a higher number")
    return low, high


def flag(given: str) -> bool:
    return one_of(("0", "1"))(given) == "1"


def text(given: str) -> str:
    if len(given) > 500 or re.search("[\ud800-\udfff]", given):
        raise ValueError("text of at most 500 characters")
    return given
