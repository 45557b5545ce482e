"""What the reader has to say about a file, and small pieces of its sentences."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from smoothers.data.table import Offer, ReadOptions
from smoothers.errors import InputError


class Report:
    """Each step adds to it. `found` is what was `asked`, with what has been detected so far."""

    def __init__(self, asked: ReadOptions, as_written: bool = False) -> None:
        self.asked = self.found = asked
        self.as_written = as_written  # whether to keep every row, and each cell as the file has it
        self.notes: list[str] = []
        self.offers: list[Offer] = []

    def settle(self, **found: Any) -> None:
        self.found = replace(self.found, **found)

    def offer(self, message: str, label: str, column: str | None = None, **changes: Any) -> None:
        self.offers.append(Offer(message, label, replace(self.asked, **changes), column))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quote(text: object) -> str:
    text = " ".join(str(text).split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def starting(texts: list[str]) -> str:
    return f", starting {quote(' '.join(texts))}" if "".join(texts).strip() else ""


def figure(value: float) -> str:
    return f"{value:.10g}".replace("-", "−")


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    """Each library fails in ways of its own. calamine even panics, which is no `Exception`."""
    try:
        yield
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:
        cause = quote(error or type(error).__name__)
        raise InputError(
            f"This {kind} is damaged or locked: {cause}. Save it again, or as CSV."
        ) from error
