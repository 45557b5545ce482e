"""Checks on a fit: its residuals, its peaks, and which of them the data support."""

from typing import NamedTuple

import numpy as np

from smoothers.arrays import Floats, Ints, ranges
from smoothers.bands import slope_band
from smoothers.fit import Fit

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
    if fit.survey.engine is fit.engine:
        return y - fit.sample.centre - fit.survey.fitted(rows)
    return y - fit.predict(fit.sample.sites.row_x[rows] + fit.sample.sites.origin)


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


def turns(x: Floats, slope: Floats, lower: Floats, upper: Floats) -> list[Turn]:
    """Where the slope changes sign. A turn is significant if the band clears zero on each side."""
    changes = np.flatnonzero(slope[:-1] * slope[1:] < 0)
    clear = np.logical_or.reduceat((lower > 0) | (upper < 0), np.append(0, changes + 1))
    places = x[changes] - slope[changes] * np.diff(x)[changes] / np.diff(slope)[changes]
    return list(map(Turn, places, slope[changes] > 0, clear[:-1] & clear[1:]))


def slope_signs(fit: Fit, x: Floats, level: float) -> Floats:
    """A row of a significance map (SiZer), tested at all x at once; NaN where rows are few."""
    at = x - fit.sample.sites.origin
    lower, upper = slope_band(fit, at, level, path=np.pi * fit.df)
    effective_rows = 1 / fit.engine.read(at, [], [fit.sample.weight]).squares[0]
    signs = np.select([lower > 0, upper < 0], [RISING, FALLING], FLAT)
    return np.where((effective_rows >= _FEWEST_ROWS) & np.isfinite(lower), signs, np.nan)
