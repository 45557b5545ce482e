"""Array types, and the conversion of what callers pass into floats."""

import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smoothers.errors import InputError

# The names say what is held. NumPy's stubs lose the exact dtype in ordinary arithmetic.
Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[np.bool_]

DAY = np.timedelta64(1, "D")
EPOCH = np.datetime64(0, "us")
LARGEST = 1e60  # Fourth powers of values, summed over rows, must not overflow.


def holds_dates(values: Any) -> bool:
    kind = getattr(getattr(values, "dtype", None), "kind", "O")
    if kind != "O":
        return kind == "M"
    cells = (cell for cell in np.asarray(values, dtype=object).flat if cell is not None)
    return isinstance(next(cells, None), datetime.date | np.datetime64)


def as_floats(values: Any, name: str) -> Floats:
    """A float copy of the values. Dates become days since 1970, in UTC; missing values, NaN."""
    try:
        if holds_dates(values):
            return np.asarray((np.asarray(values, dtype="datetime64[us]") - EPOCH) / DAY)
        if np.asarray(values).dtype.kind == "m":
            return np.asarray(np.asarray(values) / DAY)
        floats: Floats = np.ma.filled(np.ma.array(values, dtype=float, copy=True), np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers or dates: {error}.") from None
    if np.fmax.reduce(np.abs(floats), axis=None, initial=0) > LARGEST:
        raise InputError(
            f"{name} holds {floats[np.abs(floats) > LARGEST][0]:g}. Values must be finite and "
            f"under {LARGEST:g} in size; mark a missing one as NaN."
        )
    return floats


def as_dates(days: Any) -> NDArray[np.datetime64]:
    """Dates, from the days since 1970 in which a sample counts them.

    Parameters
    ----------
    days : array_like
        They are rounded to the millisecond.
    """
    return EPOCH + np.round(np.multiply(days, 86_400_000)).astype("timedelta64[ms]")


def ranges(starts: Ints, stops: Ints) -> Ints:
    """range(start, stop) for each pair, end to end."""
    lengths = stops - starts
    return np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())


def lowest_of_parabola(x: Floats, y: Floats) -> float:
    """The x of the bottom of the parabola through three points, of which the middle is lowest."""
    # A parabola's slope is linear, and equals each chord's at that chord's middle.
    return float(np.interp(0, np.diff(y) / np.diff(x), (x[1:] + x[:-1]) / 2))
