"""The one error that users can fix, and the checks and wording that its messages share."""

from collections.abc import Iterable
from numbers import Real
from typing import Any


class InputError(ValueError):
    """Something that the caller can put right.

    The message gives the cause, the value and what would work.
    """


def check_positive(name: str, value: Any) -> None:
    if value is not None and not (isinstance(value, Real) and 0 < float(value) < float("inf")):
        raise InputError(f"{name} is {value!r}. It must be a number above zero.")


def check_choice(name: str, value: Any, choices: Iterable[Any]) -> None:
    if value not in list(choices):
        raise InputError(f"{name} is {value!r}. Use one of: {', '.join(map(str, choices))}.")


def rows_in_words(count: float) -> str:
    return "1 row" if round(count) == 1 else f"{round(count):,} rows"
