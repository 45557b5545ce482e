"""Small pieces of the reader's sentences."""

from collections.abc import Iterator
from contextlib import contextmanager

from smoothers.errors import InputError


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quote(text: object) -> str:
    text = " ".join(str(text).split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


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
