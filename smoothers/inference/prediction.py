"""Limits for a new row of average weight, on y's own scale. They follow the skew of the noise.

Each function takes the curve and its variance on the link's scale, and Student's t for the level.
`python -m benchmarks.centiles` checks the constants.
"""

import numpy as np
from scipy.special import ndtri

from smoothers._arrays import Floats
from smoothers._cache import cached
from smoothers._engines.indexed import IndexedSample
from smoothers.families import GAUSSIAN, POISSON, are_whole
from smoothers.inference.linear_fit import LinearFit
from smoothers.inference.rows import curve_at_rows, extent_of, points_needed
from smoothers.inference.spread import Residuals, Spread

# These bound the work of a slider move. A rough curve must be evaluated at each row inspected.
_MOST_ROWS, _MOST_POINTS = 10_000, 2000
_DOUBT_FADES_IN = 25.0  # Residual df. With few, the limits stay near those of normal noise.


def textbook_limits(
    fit: LinearFit, curve: Floats, variance: Floats, times: Floats, level: float
) -> Floats:
    """For normal noise whose variance is constant, or is the family's times a constant."""
    mean = fit.on_y_scale(curve)
    reach = times * np.sqrt(sum(_on_y_scale(fit, mean, fit.sigma**2, variance)))
    return _possible(fit, mean, np.array([mean - reach, mean + reach]), level)


def prediction_limits(
    fit: LinearFit, at: Floats, curve: Floats, variance: Floats, times: Floats, level: float
) -> Floats:
    mean = fit.on_y_scale(curve)
    # A new row's error includes the fit's bias, and so do the residuals that measure it.
    noise, doubt = _on_y_scale(fit, mean, fit.noise.variance(at), np.maximum(variance, 0))
    reach = np.array([times * np.sqrt(noise + doubt)] * 2)
    if np.isfinite(fit.sigma) and not fit.sample.dispersion_known:
        observed = _observed_reach(fit, at, mean, level)
        # Doubt about the curve and the noise widens the normal limits by this much.
        widening = reach / (ndtri((1 + level) / 2) * np.sqrt(noise) + 1e-300)
        # It counts for less on the short side of skewed noise, whose edge the rows mark clearly.
        shortness = (observed + 1e-300) / (observed.max(axis=0) + 1e-300)
        trust = -np.expm1(-fit.sums.residual_df * fit.noise.dependence.worth / _DOUBT_FADES_IN)
        reach += trust * (observed * widening ** (shortness**2) - reach)
    extent = extent_of(_real_rows(fit))
    limits = np.clip([mean - reach[0], mean + reach[1]], extent.lowest, extent.highest)
    return _possible(fit, mean, limits, level)


def _on_y_scale(
    fit: LinearFit, mean: Floats, noise: Floats | float, variance: Floats
) -> tuple[Floats | float, Floats]:
    """The variances of one row and of the curve, from those on the link's scale."""
    if fit.family is GAUSSIAN:
        return noise, variance
    slope = fit.family.variance(mean)
    return noise * fit.sample.mean_weight * slope, variance * slope**2


def _possible(fit: LinearFit, mean: Floats, limits: Floats, level: float) -> Floats:
    """Limits that y can reach, and that hold the curve."""
    if fit.sample.dispersion_known:  # Of 0 and 1, only one too rare to matter is left out.
        limits = np.array([mean > level, mean >= 1 - level], dtype=float)
    elif fit.family is POISSON and _is_whole(_real_rows(fit)):
        limits = limits.round()
    lower, upper = limits.clip(fit.family.lowest, fit.family.highest)
    return np.array([np.minimum(lower, mean), np.maximum(upper, mean)])


@cached()
def _is_whole(sample: IndexedSample) -> bool:
    return are_whole(sample.y)


def _real_rows(fit: LinearFit) -> IndexedSample:
    """A robust or a likelihood fit's own sample is reweighted."""
    return getattr(fit, "original", fit.sample)


def _observed_reach(fit: LinearFit, at: Floats, mean: Floats, level: float) -> Floats:
    """How far the residuals' quantiles lie below and above the curve."""
    spread, tails = _spread(fit), np.array([1 - level, 1 + level]) / 2
    drift = spread.drift(at, mean)
    reach = np.maximum((spread.quantiles(at, mean, tails) - drift) * [[-1], [1]], 0)
    # Where a stiff curve misses the rows, the band stays about the curve and widens to hold them.
    return np.minimum(np.hypot(reach, ndtri(tails[1]) * drift), reach + np.abs(drift))


@cached()
def _spread(fit: LinearFit) -> Spread:
    real = _real_rows(fit)
    most = _MOST_ROWS if 2 * points_needed(fit) <= _MOST_POINTS else _MOST_POINTS
    rows = np.linspace(0, real.n - 1, min(real.n, most)).round().astype(np.intp)
    x, y = real.design.row_x[rows], real.centred_y[rows] + real.centre
    curve, spare = curve_at_rows(fit, x)
    # A curve follows correlated noise, which leaves the residuals smaller than a new row's error.
    hidden = max(1, fit.noise.variance(x).mean() / (fit.sigma**2 + 1e-290))
    errors = (y - curve) * np.sqrt(hidden * real.weights[rows] / spare)
    worth = np.full(len(rows), fit.noise.dependence.worth)
    return Spread(real.design, Residuals(x, y, curve, errors, worth), extent_of(real))
