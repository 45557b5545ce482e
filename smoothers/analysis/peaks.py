"""A curve's peaks and valleys, and which of them the data support."""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from smoothers._arrays import Floats, as_floats, lowest_of_parabola
from smoothers.analysis.fits import linear_stand_in
from smoothers.fit import Fit
from smoothers.inference.bands import slope_band
from smoothers.inference.linear_fit import LinearFit
from smoothers.sample import Sample, indexed
from smoothers.smoother import Smoother

_FEWEST_ROWS = 5  # In a window, for its slope to be tested (Chaudhuri and Marron, 1999).


class Turn(NamedTuple):
    """A peak or a valley.

    Attributes
    ----------
    x : float
        Where it lies.
    peak : bool
        False for a valley.
    significant : bool
        Whether the slope is clearly on each side of zero, on the two sides of it.
    prominence : float
        How far it stands out, from its neighbours and from the curve's usual level.
    """

    x: float
    peak: bool
    significant: bool
    prominence: float


def turns(fit: Fit, at: ArrayLike, level: float = 0.95) -> list[Turn]:
    """The curve's peaks and valleys, the most prominent first.

    A peak is significant if the slope's band is above zero somewhere on the way up from its foot,
    and below zero on the way down. So ripples on a tall peak do not make it doubtful.

    Parameters
    ----------
    fit : Fit
        The curve.
    at : array_like
        The points to look at. A turn narrower than their spacing is missed.
    level : float
        Of the slope's band.

    Examples
    --------
    >>> from smoothers import smooth
    >>> x = np.linspace(0, 3, 200)
    >>> fit = smooth(x, np.sin(x) + np.random.default_rng(0).normal(0, 0.05, 200))
    >>> [(round(turn.x, 1), turn.peak, turn.significant) for turn in turns(fit, x)]
    [(1.6, True, True)]
    """
    x = np.unique(as_floats(at, "at"))
    curve, (lower, upper) = fit.predict(x), fit.slope_band(x, level)
    known = np.isfinite(curve)
    x, curve, lower, upper = x[known], curve[known], lower[known], upper[known]
    if len(x) < 3:
        return []
    rises, falls = (np.append(0, np.cumsum(clear)) for clear in (lower > 0, upper < 0))
    rounding = 1e-9 * indexed(fit.sample).variance ** 0.5
    found = []
    for sign, before, after in [(1, rises, falls), (-1, falls, rises)]:
        heights = sign * (curve - np.median(curve))
        tops, shape = scipy.signal.find_peaks(heights, prominence=rounding)
        approached = before[tops + 1] > before[shape["left_bases"]]
        left = after[shape["right_bases"] + 1] > after[tops]
        # The valleys between a spectrum's peaks are deep, but only return to the baseline.
        sizes = np.minimum(shape["prominences"], np.abs(heights[tops]))
        for top, significant, size in zip(tops, approached & left, sizes, strict=True):
            around = slice(top - 1, top + 2)
            place = lowest_of_parabola(x[around], -heights[around])
            found.append(Turn(place, sign > 0, bool(significant), float(size)))
    return sorted(found, key=lambda turn: -turn.prominence)


def could_be_level(fit: Fit, at: ArrayLike, level: float = 0.95) -> bool:
    """Whether some horizontal line stays inside the confidence band.

    Parameters
    ----------
    fit : Fit
        The curve.
    at : array_like
        The points at which to hold the line against the band.
    level : float
        Of the band.
    """
    lower, upper = fit.band(at, level)
    return not lower.max() > upper.min()


def significance_map(
    smoother: Smoother, sample: Sample, values: ArrayLike, at: ArrayLike, level: float = 0.95
) -> Floats:
    """Where the slope is clearly not zero, at each smoothing: SiZer (Chaudhuri and Marron, 1999).

    Parameters
    ----------
    smoother : Smoother
        The method.
    sample : Sample
        The rows.
    values : array_like
        The amounts of smoothing.
    at : array_like
        The points.
    level : float
        It holds for all x at once, at each smoothing.

    Returns
    -------
    ndarray
        A row for each value and a column for each point: 1 where the curve rises, −1 where it
        falls, 0 where that is unclear, and NaN where the window holds too few rows to tell.
    """

    def signs(value: float) -> Floats:
        linear = linear_stand_in(sample, smoother.with_value(value))._linear
        return sample._along(at, lambda x: _slope_signs(linear, x, level))

    return np.array([signs(value) for value in as_floats(values, "values").ravel().tolist()])


def _slope_signs(fit: LinearFit, at: Floats, level: float) -> Floats:
    lower, upper = slope_band(fit, at, level, path=np.pi * fit.sums.df)
    effective_rows = 1 / fit.engine.evaluate(at, [], [fit.sample.weight]).squares[0]
    signs = np.select([lower > 0, upper < 0], [1, -1], 0)
    return np.where((effective_rows >= _FEWEST_ROWS) & np.isfinite(lower), signs, np.nan)
