"""Checks on a fit: its residuals, its peaks, and which of them the data support."""

from typing import NamedTuple

import numpy as np
from scipy.signal import find_peaks

from smoothers._arrays import Floats, Ints, ranges
from smoothers.fit import Fit
from smoothers.inference.bands import slope_band

_RUNS, _RUN_LENGTH = 200, 100
_FEWEST_ROWS = 5  # In a window, for its slope to be tested.
FALLING, FLAT, RISING = -1, 0, 1


def rows_to_inspect(count: int) -> Ints:
    """Every row, or in a large sample, evenly spread runs of neighbouring rows."""
    if count <= _RUNS * _RUN_LENGTH:
        return np.arange(count)
    starts = np.linspace(0, count - _RUN_LENGTH, _RUNS).astype(np.intp)
    return ranges(starts, starts + _RUN_LENGTH)


def residuals(fit: Fit, y: Floats, rows: Ints) -> Floats:
    """At these sorted rows, given their y."""
    if fit.sums.engine is fit.engine:
        return y - fit.sample.centre - fit.sums.fitted(rows)
    return y - fit.predict(fit.sample.design.row_x[rows] + fit.sample.design.origin)


def autocorrelation(values: Floats, rows: Ints, lags: int) -> Floats:
    """At lags from 1 up, over the pairs whose rows are that far apart."""
    values = values - values.mean()
    correlations = np.zeros(lags)
    for lag in range(1, lags + 1):
        paired = rows[lag:] - rows[:-lag] == lag
        correlations[lag - 1] = (values[lag:] * paired) @ values[:-lag] / max(paired.mean(), 1e-9)
    return correlations / max(values @ values, 1e-300)


class Turn(NamedTuple):
    x: float
    peak: bool  # Otherwise a valley.
    significant: bool
    prominence: float  # How far it stands out, from its neighbours and from the usual level.


def turns(fit: Fit, x: Floats, level: float) -> list[Turn]:
    """The curve's peaks and valleys among these sorted points, the most prominent first.

    A peak is significant if the slope's band is above zero somewhere on the way up from its foot,
    and below zero on the way down. So ripples on a tall peak do not make it doubtful.
    """
    curve, (lower, upper) = fit.predict(x), fit.slope_band(x, level)
    known = np.isfinite(curve)
    x, curve, lower, upper = x[known], curve[known], lower[known], upper[known]
    if len(x) < 3:
        return []
    rises, falls = (np.append(0, np.cumsum(clear)) for clear in (lower > 0, upper < 0))
    found: list[Turn] = []
    for sign, before, after in [(1, rises, falls), (-1, falls, rises)]:
        heights = sign * (curve - np.median(curve))
        tops, shape = find_peaks(heights, prominence=1e-9 * fit.sample.variance**0.5)
        approached = before[tops + 1] > before[shape["left_bases"]]
        left = after[shape["right_bases"] + 1] > after[tops]
        # The valleys between a spectrum's peaks are deep, but only return to the baseline.
        sizes = np.minimum(shape["prominences"], np.abs(heights[tops]))
        places = [_vertex(x[top - 1 : top + 2], heights[top - 1 : top + 2]) for top in tops]
        found += map(Turn, places, [sign > 0] * len(tops), approached & left, sizes)
    return sorted(found, key=lambda turn: -turn.prominence)


def _vertex(x: Floats, y: Floats) -> float:
    """The top of the parabola through three points, whose slope is each chord's at its middle."""
    return float(np.interp(0, -np.diff(y) / np.diff(x), (x[1:] + x[:-1]) / 2))


def slope_signs(fit: Fit, x: Floats, level: float) -> Floats:
    """A row of a significance map (SiZer), tested at all x at once; NaN where rows are few."""
    at = x - fit.sample.design.origin
    lower, upper = slope_band(fit, at, level, path=np.pi * fit.df)
    effective_rows = 1 / fit.engine.evaluate(at, [], [fit.sample.weight]).squares[0]
    signs = np.select([lower > 0, upper < 0], [RISING, FALLING], FLAT)
    return np.where((effective_rows >= _FEWEST_ROWS) & np.isfinite(lower), signs, np.nan)
