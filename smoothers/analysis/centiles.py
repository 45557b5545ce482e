"""Quantile curves, such as a growth chart's."""

import numpy as np
from numpy.typing import ArrayLike

from smoothers._arrays import Floats, Ints, as_floats
from smoothers._cache import cached
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.working import in_strips
from smoothers.errors import InputError
from smoothers.inference.dependence import dependence
from smoothers.inference.linear_fit import LinearFit
from smoothers.inference.rows import curve_at_rows, extent_of
from smoothers.inference.spread import Residuals, Spread
from smoothers.methods import AdaptiveSpline
from smoothers.sample import Sample, indexed
from smoothers.smoother import _as_sample

_RUN = 16  # Neighbouring rows, whose quartiles say which of them are far out.
_FAR_OUT = 3.0  # Interquartile ranges beyond the quartiles (Tukey, 1977).
_HEAVY_TAILS = 0.05  # The share of rows that are far out. Of Cauchy noise, about 9% are.


class QuantileCurves:
    """Curves below which given shares of the rows lie, as `quantile_curves` returns them.

    Attributes
    ----------
    levels : ndarray
        The shares, in the order given.
    sample : Sample
        The rows.
    """

    def __init__(self, sample: Sample, levels: Floats) -> None:
        self.sample, self.levels = sample, levels
        self._centre, self._spread = _centre_and_spread(sample)

    def __repr__(self) -> str:
        levels = ", ".join(f"{level:g}" for level in self.levels)
        return f"<QuantileCurves: {levels}; {self.sample.n:,} rows>"

    def predict(self, at: ArrayLike) -> Floats:
        """The curves, with one row for each level.

        Parameters
        ----------
        at : array_like
            The points, in any order and shape: numbers or, if x holds dates, dates.
        """
        return self.sample._along(at, self._curves)

    def _curves(self, at: Floats) -> Floats:
        centre, extent = self._centre.curve(at), extent_of(indexed(self.sample))
        curves = centre + self._spread.quantiles(at, centre, self.levels)
        return curves.clip(extent.lowest, extent.highest)


def quantile_curves(
    x: ArrayLike | Sample,
    y: ArrayLike | None = None,
    levels: ArrayLike = (0.1, 0.5, 0.9),
    weights: ArrayLike | None = None,
    subject: ArrayLike | None = None,
) -> QuantileCurves:
    """Smooth curves below which given shares of the rows lie, at each x. They never cross.

    Each is an adaptive spline through the middle of the rows, plus a quantile of the residuals
    nearby. All smoothing is chosen from the data. A curve is the same whichever others are asked
    for. One with only a few rows beyond it is little better than a guess.

    Parameters
    ----------
    x : array_like or Sample
        The predictor; or a whole `Sample`, which keeps the work for other levels.
    y : array_like
        As for `Sample`. Leave it out when x is one.
    levels : array_like
        Shares between 0 and 1, in any order: 0.5 gives the median.
    weights : array_like, optional
        How much each row counts towards the shares, as in quantreg's `rq`.
    subject : array_like, optional
        As for `Sample`.

    Returns
    -------
    QuantileCurves
        Its `predict(at)` has one row for each level.

    Examples
    --------
    >>> random = np.random.default_rng(0)
    >>> x = random.uniform(0, 10, 5000)
    >>> curves = quantile_curves(x, x + random.exponential(1, 5000), [0.1, 0.5, 0.9])
    >>> curves.predict([2, 8]).round(1)
    array([[ 2.1,  8.1],
           [ 2.7,  8.7],
           [ 4.3, 10.3]])
    """
    shares = np.atleast_1d(as_floats(levels, "levels"))
    if shares.ndim != 1 or not shares.size:
        raise InputError(f"levels has shape {shares.shape}. Give a list, such as [0.1, 0.5, 0.9].")
    if len(outside := shares[~((shares > 0) & (shares < 1))]):
        raise InputError(f"A level is {outside[0]:g}. It must lie between 0 and 1, as 0.9 does.")
    return QuantileCurves(_as_sample(x, y, weights, subject), shares)


@cached()
def _centre_and_spread(sample: Sample) -> tuple[LinearFit, Spread]:
    rows = indexed(sample)
    y, x, fenced = rows.y, rows.design.row_x, _within_fences(rows)
    centre, spread, curve = _fitted_to(sample, fenced)
    if np.mean(fenced != y) > _HEAVY_TAILS:
        # The middle half of the rows then gives a steadier curve: one step of Huber's (1964).
        low, high = curve + spread.quantiles(x, curve, np.array([0.25, 0.75]))
        centre, spread, _ = _fitted_to(sample, 2 * y.clip(low, high) - (low + high) / 2)
    return centre, spread


def _fitted_to(sample: Sample, tamed_y: Floats) -> tuple[LinearFit, Spread, Floats]:
    """A curve through these stand-ins for y, the real rows' spread about it, and its values."""
    rows = indexed(sample)
    y, x, tamed = rows.y, rows.design.row_x, in_strips(rows.with_y(tamed_y))
    centre = AdaptiveSpline(family="gaussian").fit(sample._holding(tamed))._linear
    curve, spare = curve_at_rows(centre, x)
    # Each row's error had it been left out, which is what a new row's would be.
    errors = (tamed_y - curve) / spare + (y - tamed_y)
    # Unequal weights are worth fewer rows (Kish, 1965).
    worth = rows.weights / np.mean(rows.weights**2) * dependence(tamed).worth
    spread = Spread(rows.design, Residuals(x, y, curve, errors, worth), extent_of(rows))
    return centre, spread, curve


def _within_fences(sample: IndexedSample) -> Floats:
    """y, with rows that are far out among their neighbours drawn in: quantiles ignore how far."""
    x, y, starts = sample.design.row_x, sample.y, sample.design.starts
    if sample.n < _RUN:
        return y
    # Runs hold whole ties, so that the order of the rows never matters.
    even = np.linspace(0, sample.n, sample.n // _RUN + 1)
    cuts = np.unique(starts[np.searchsorted(starts, even)])
    run = np.repeat(np.arange(len(cuts) - 1), np.diff(cuts))
    low, high = _quartiles(np.sort(run + 1j * y).imag, cuts)
    left, right = _quartiles(x, cuts)
    # On a steep curve, a row that is far out in x may rightly be far out in y.
    reach = np.maximum(right - left, sample.design.usual_gap)
    far_in_x = np.maximum(np.abs(x - (left + right)[run] / 2) / reach[run], 1)
    # A few rows can have close quartiles by chance, or by rounding.
    width = np.maximum(high - low, np.median(high - low) or np.mean(high - low))
    margin = _FAR_OUT * width[run] * far_in_x**2
    return y.clip(low[run] - margin, high[run] + margin)


def _quartiles(values: Floats, cuts: Ints) -> tuple[Floats, Floats]:
    """Of each run of values, which are sorted within it."""
    quarter = np.diff(cuts) // 4
    return values[cuts[:-1] + quarter], values[cuts[1:] - 1 - quarter]
