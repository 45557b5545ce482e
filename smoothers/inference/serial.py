"""Serial correlation in the noise, told apart from the curve by the shape of the spectrum.

AR(1) noise tilts the whole spectrum, all along x. A curve only adds power: at low frequencies, in
a few peaks, or in one stretch of x. So the noise is fitted to the spectrum's floor, by the
likelihood of Whittle (1953). benchmarks/constants.md measures the constants.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from scipy.fft import dct

from smoothers._arrays import Bools, Floats

_CORRELATIONS = np.r_[0, np.tanh(np.linspace(0.1, 2.65, 52))]  # Those tried: 0 to 0.99.
_LEVELS = np.exp(np.linspace(-0.9, 0.6, 31))  # The variances tried, over a first guess.

_FEWEST = 30
_LONGEST = 65_536  # A stretch this long pins the correlation down as well as the model allows.
_LONGEST_MEMORY = 0.2  # Correlation across more than this share of the rows looks like curve.
_FULLEST_BAND = 40  # No band counts for more terms, since real noise is never exactly AR(1).
_FLOOR_FROM = 0.6  # The first guess at the variance uses frequencies above this share of π.

# In units of deviance: the evidence needed, and what it costs to call power part of the curve.
_CLEAR = 8.0
_CLEAR_IN_PART = 3.5
_COST_OF_A_PEAK = 8.0
_COST_OF_A_LOW_BAND = 0.5
_COST_OF_A_HIGH_BAND = 3.5
_LOW_TERMS = 1.25  # A band is low if it is among the first this many times √n terms.
_HALF_COST_TERM = 20.0  # A peak this far up the spectrum costs half as much as a high one.
_SHRINKAGE = 3.0

# A difference of high order removes any smooth curve, and leaves the noise.
_NOISE_ORDER = 6
_NOISELESS_ORDER = 12
_NOISELESS = 1e-4  # Of the variance of y.
_SMOOTH_MARGIN = 0.25  # On the correlation of second differences, and in standard errors:
_SMOOTH_ERRORS = 3.0
_TAPER_DECADES = 3.0  # From no taper to a whole one, in powers of ten of curve over noise.
_LEAST_TAPER = 0.1


class Serial(NamedTuple):
    correlation: float = 0.0  # Between neighbours.
    doubt: float = 0.0  # The variance of the log of the variance that this implies for a mean.


class _Whittle(NamedTuple):
    """Tables by correlation (the first being zero), then by noise variance, then by band."""

    correlation: Floats
    variance: Floats
    term: Floats
    misfit: Floats
    excess: Bools  # The band holds more power than this noise would give it.


def serial(y: Floats) -> Serial:
    """AR(1) noise in a series; none unless it is clear, even without either end's third."""
    y = y[max(len(y) - _LONGEST, 0) // 2 :][:_LONGEST]
    third = len(y) // 3
    tests = [(y, _CLEAR), (y[third:], _CLEAR_IN_PART), (y[:-third], _CLEAR_IN_PART)]
    if len(y) < _FEWEST or any(_evidence(part) < needed for part, needed in tests):
        return Serial()
    if _too_smooth_for_noise(y):
        return Serial()
    fit = _whittle(y)
    as_curve = _COST_OF_A_PEAK * fit.term / (fit.term + _HALF_COST_TERM)
    deviance = np.where(fit.excess, np.minimum(fit.misfit, as_curve), fit.misfit).sum(axis=2)
    log_inflation = 2 * np.arctanh(fit.correlation)
    # Short series hardly tell high correlations apart, so average them and lean to the lower.
    belief = np.exp((deviance.min() - deviance - _SHRINKAGE * log_inflation) / 2)
    belief /= belief.sum()
    long_run = np.log(fit.variance) + log_inflation
    return Serial(
        float(np.tanh(np.sum(belief * log_inflation) / 2)),
        float(np.cov(long_run.ravel(), aweights=belief.ravel(), bias=True)),
    )


def _too_smooth_for_noise(y: Floats) -> bool:
    """Under AR(1), each second difference tends to undo the last: they correlate at −½ or less.

    In a cycle that is sampled finely they do not, however irregular it is.
    """
    bends = np.diff(y, 2)
    signs = np.sign(bends - np.median(bends))
    correlation = np.sin(np.pi / 2 * np.mean(signs[1:] * signs[:-1]))  # Sheppard, 1899.
    return bool(correlation > -0.5 + max(_SMOOTH_MARGIN, _SMOOTH_ERRORS / len(y) ** 0.5))


def _evidence(y: Floats) -> float:
    """How much better than white noise AR(1) fits, if the curve may own all below a cut-off."""
    if np.mean(np.diff(y, _NOISELESS_ORDER) ** 2) <= _NOISELESS * y.var():
        return 0.0  # There is no noise to speak of.
    fit = _whittle(y)
    above = np.where(fit.excess, np.minimum(fit.misfit, _COST_OF_A_PEAK), fit.misfit)
    is_low = fit.term < _LOW_TERMS * len(y) ** 0.5
    cost = np.where(is_low, _COST_OF_A_LOW_BAND, _COST_OF_A_HIGH_BAND)
    below = cost + np.where(fit.excess, 0, fit.misfit)
    deviance = above.sum(axis=2) - np.cumsum(above - below, axis=2).max(axis=2, initial=0)
    return float(deviance[0].min() - deviance.min())


def _whittle(y: Floats) -> _Whittle:
    term, counts, power = _banded_spectrum(_levelled(y))
    frequency = np.pi * term / len(y)
    memory = (1 + _CORRELATIONS) / (1 - _CORRELATIONS)
    rho = _CORRELATIONS[memory <= _LONGEST_MEMORY * len(y), None]
    whitened = power * (1 + rho**2 - 2 * rho * np.cos(frequency)) / (1 - rho**2)
    variance = np.median(whitened[:, frequency > _FLOOR_FROM * np.pi], axis=1)[:, None] * _LEVELS
    ratio = whitened[:, None] / variance[..., None]
    misfit = np.minimum(counts, _FULLEST_BAND) * (ratio - 1 - np.log(ratio))
    return _Whittle(rho, variance, term, misfit, ratio > 1)


def _levelled(y: Floats) -> Floats:
    """Without jumps or sloping ends, both of which leak power upwards just as correlation does."""
    steps = np.diff(y)
    steps -= np.median(steps)
    # The largest of n normal steps is about √(2 log n) sd, and the 95% point is about 2 sd.
    steps[np.abs(steps) > np.log(len(y)) ** 0.5 * np.quantile(np.abs(steps), 0.95)] = 0
    steps -= steps.mean()
    # Tapering costs precision, so go only as far in as the curve's height over the noise needs.
    differences = np.diff(steps, _NOISE_ORDER - 1)
    # The k-th difference of white noise has (2k choose k) times its variance.
    noise = np.mean(differences**2) / comb(2 * _NOISE_ORDER, _NOISE_ORDER)
    height = np.cumsum(steps).var() / (noise + 1e-290)
    depth = np.clip(np.log10(height + 1) / _TAPER_DECADES - 0.5, _LEAST_TAPER, 1)
    inward = (1 - np.abs(np.linspace(-1, 1, len(steps)))) / depth
    return np.cumsum(np.r_[0, steps * np.sin(np.pi / 2 * np.minimum(inward, 1)) ** 2])


def _banded_spectrum(y: Floats) -> tuple[Floats, Floats, Floats]:
    """Each band's middle term, count of terms and mean power. Low bands are the narrowest."""
    edges = [1]
    while edges[-1] < len(y):
        edges.append(min(len(y), edges[-1] + max(2, min(edges[-1] // 3, len(y) // 32))))
    counts = np.diff(edges)
    power = np.add.reduceat(dct(y, norm="ortho") ** 2, edges[:-1]) / counts
    return edges[:-1] + (counts - 1) / 2, counts, power + 1e-20 * power.max() + 1e-290
