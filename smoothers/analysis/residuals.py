"""Whether what a fit leaves over looks like noise."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from smoothers._arrays import Bools, Floats, Ints, ranges
from smoothers.fit import Fit
from smoothers.inference.likelihood import LikelihoodFit
from smoothers.sample import indexed

_RUNS, _RUN_LENGTH = 200, 100
_MOST_LAGS = 20


class ResidualChecks(NamedTuple):
    """What `check_residuals` found.

    Attributes
    ----------
    rows : ndarray
        The places in `sample.x` that were looked at.
    x, residuals : ndarray
        Their x, and their y less the fit. For 0/1 outcomes and counts, that is divided by the
        standard deviation that the family gives it (Pearson's residual).
    spread : ndarray
        The noise's standard deviation at each of those x.
    scaled : ndarray
        Residuals over their own standard deviation, without the rows that were asked for as
        `also`.
    autocorrelation : ndarray
        Of the scaled residuals in order of x, at lags from 1 up.
    chance : float
        The size that 95% of those correlations stay under if the noise is independent.
    """

    rows: Ints
    x: Floats
    residuals: Floats
    spread: Floats
    scaled: Floats
    autocorrelation: Floats
    chance: float


def check_residuals(fit: Fit, also: ArrayLike = ()) -> ResidualChecks:
    """The residuals, scaled by the local noise, and their autocorrelation.

    Above 20,000 rows it takes that many, in runs of neighbours spread along x.

    Parameters
    ----------
    fit : Fit
        The curve.
    also : array of int
        More places in `fit.sample.x`, such as outliers. They count in no statistic.
    """
    sample, linear = indexed(fit.sample), fit._linear
    inspected = _rows_to_inspect(sample.n)
    rows = np.union1d(inspected, np.asarray(also, np.intp))
    x, y = sample.design.row_x[rows], sample.centred_y[rows] + sample.centre
    weights = sample.weights[rows]
    if isinstance(linear, LikelihoodFit):
        residuals, weights = linear.pearson_residuals(rows), np.ones(len(rows))
    elif linear.sums.engine is linear.engine:
        residuals = y - linear.sample.centre - linear.sums.fitted(rows)
    else:  # A robust fit's sums are those of its pseudo-values.
        residuals = y - fit.predict(x + sample.design.origin)
    variance = linear.noise.variance(x) * linear.noise_unit**2
    own = np.sqrt(variance / weights)
    scaled = np.divide(residuals, own, out=np.zeros(len(rows)), where=own > 0)
    scaled = scaled[np.isin(rows, inspected)]
    return ResidualChecks(
        rows,
        x + sample.design.origin,
        residuals,
        np.sqrt(variance),
        scaled,
        autocorrelation(scaled, inspected, min(_MOST_LAGS, sample.n // 2)),
        1.96 / len(scaled) ** 0.5,
    )


def _rows_to_inspect(count: int) -> Ints:
    if count <= _RUNS * _RUN_LENGTH:
        return np.arange(count)
    starts = np.linspace(0, count - _RUN_LENGTH, _RUNS).astype(np.intp)
    return ranges(starts, starts + _RUN_LENGTH)


def autocorrelation(values: Floats, rows: Ints, lags: int) -> Floats:
    """At lags from 1 up, over the pairs whose rows are that far apart."""
    values = values - values.mean()
    correlations = np.zeros(lags)
    for lag in range(1, lags + 1):
        paired: Bools = rows[lag:] - rows[:-lag] == lag
        products = np.where(paired, values[lag:], 0) @ values[:-lag]
        correlations[lag - 1] = products / max(paired.mean(), 1e-9)
    return correlations / max(values @ values, 1e-300)


def noise_sd(fit: Fit, at: ArrayLike) -> Floats:
    """σ̂(x): the root of the squared residuals, smoothed over the ranks of x.

    Parameters
    ----------
    fit : Fit
        The curve.
    at : array_like
        The points.
    """
    return np.sqrt(fit.sample._along(at, fit._linear.noise.variance)) * fit._linear.noise_unit


def normal_quantiles(values: Floats, most: int = 200) -> tuple[Floats, Floats]:
    """The points of a normal Q–Q plot: the quantiles expected, and those seen.

    Parameters
    ----------
    values : ndarray
        Such as scaled residuals.
    most : int
        With more values, those kept are evenly spaced along the axis, so the tails keep them all.
    """
    count = len(values)
    expected, kept = ndtri((np.arange(count) + 0.5) / count), np.arange(count)
    if count > most:
        kept = np.unique(np.searchsorted(expected, np.linspace(expected[0], expected[-1], most)))
    return expected[kept], np.sort(values)[kept]


def share_explained(fit: Fit) -> float:
    """1 − σ̂² / var(y): R², adjusted for the df spent. It is NaN if either is undefined.

    Parameters
    ----------
    fit : Fit
        The curve. A robust one is judged on its pseudo-values. For 0/1 outcomes and counts,
        the deviance takes the place of squares.
    """
    if isinstance(fit._linear, LikelihoodFit):
        return fit._linear.share_explained
    sample = fit._linear.sums.sample
    if not sample.variance:
        return np.nan
    return 1 - fit.sigma**2 / (sample.variance * sample.n / (sample.n - 1))
