"""How a sample's noise departs from independence, judged before any smoothing is chosen."""

from typing import NamedTuple

import numpy as np
from scipy.fft import dct, prev_fast_len

from smoothers.arrays import Floats
from smoothers.sample import Sample

_FEWEST_SITES = 30
_COST_OF_A_FREE_BAND = 3.5  # These are in units of deviance.
_COST_OF_CORRELATION = 9.0
_CORRELATIONS = np.r_[0, np.tanh(np.linspace(0.1, 2.65, 90))]
_LAGS = np.arange(1, 600)


class Dependence(NamedTuple):
    repeats: float  # Rows at one x act like this many copies of each other.
    correlation: float  # The AR(1) coefficient between neighbouring x.
    variance: float  # The noise variance of one row under this account.
    independent_variance: float  # The same, if rows are taken to be independent.

    def inflation(self, window: Floats | float) -> Floats:
        """How much dependence multiplies the variance of a mean over `window` distinct x."""
        if not self.correlation:
            return np.full(np.shape(window), self.repeats)
        lags = _LAGS[self.correlation**_LAGS > 1e-3]
        overlap = np.exp(-np.pi * (lags / np.maximum(window, 1e-3)[..., None]) ** 2)
        return self.repeats * (1 + 2 * overlap @ self.correlation**lags)


def dependence(sample: Sample) -> Dependence:
    return sample.remember("dependence", lambda: _measure(sample))


def pseudo_residuals(x: Floats, y: Floats, weight: Floats | None = None) -> Floats:
    """Each inner y less the line through its two neighbours, scaled to the noise's variance."""
    right = (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
    left = 1 - right
    if weight is None:
        spread = 1 + left * left + right * right
    else:
        spread = 1 / weight[1:-1] + left * left / weight[:-2] + right * right / weight[2:]
    return (y[1:-1] - left * y[:-2] - right * y[2:]) / np.sqrt(spread)


def _measure(sample: Sample) -> Dependence:
    sites, means = sample.sites, sample.site_means
    weight = sample.weight.values if sites.tied or sample.weighted else None
    between = pseudo_residuals(sites.x, means, weight)
    between_sum, within_sum = float(between @ between), float(sample.site_spread.sum())
    independent = (between_sum + within_sum) / max(sample.n - 2, 1)
    repeats = float(_copies(sample))
    if len(sites) < _FEWEST_SITES:
        return Dependence(repeats, 0.0, independent, independent)
    if sites.tied and _tied_rows_agree(
        sample, within_sum / (sample.n / repeats - len(sites) + 1e-9)
    ):
        repeats = max(repeats, between_sum / len(between) / max(independent, 1e-300))
    # Uneven steps along a steep curve look like a random walk, until x is taken into account.
    if between_sum < 0.8 * _roughness(means, weight, order=2) * len(between):
        return Dependence(repeats, 0.0, independent, independent)
    correlation = _serial_correlation(means)
    # The variance of AR(1) noise, over that of its second differences.
    between_sum *= 3 / ((1 - correlation) * (3 - correlation))
    return Dependence(repeats, correlation, (between_sum + within_sum) / sample.n, independent)


def _copies(sample: Sample) -> int:
    """How many times every row was entered."""
    if not sample.sites.tied or np.gcd.reduce(np.diff(sample.sites.starts)) == 1:
        return 1
    rows = sample.sites.row_x + 1j * sample.centred_y
    return int(np.gcd.reduce(np.unique(rows, return_counts=True)[1]))


def _roughness(means: Floats, weight: Floats | None, order: int) -> float:
    """The noise variance from differences of this order, taking x to be evenly spaced."""
    pattern = np.diff(np.eye(order + 1), order)[:, 0] ** 2
    spread = pattern.sum() if weight is None else np.convolve(1 / weight, pattern, "valid")
    return float(np.mean(np.diff(means, order) ** 2 / spread))


def _tied_rows_agree(sample: Sample, within: float) -> bool:
    """Whether rows at one x are clearly more alike than the means at neighbouring x suggest."""
    distinct = len(sample.sites)
    chance = 3 * np.sqrt(5 / distinct + 2 / (sample.n - distinct))
    return _roughness(sample.site_means, sample.weight.values, order=4) > within * np.exp(chance)


def _serial_correlation(series: Floats) -> float:
    """Whittle's fit of AR(1) noise to the upper part of the spectrum.

    Frequencies below a cut-off belong to the curve, and get a free level in each band. The
    cut-off is fitted too, so a seasonal cycle or a sharp peak is not taken for correlation.
    """
    size = prev_fast_len(len(series), real=True) if len(series) > 10_000 else len(series)
    power = dct(series[:size], norm="ortho") ** 2
    if power[size // 2 :].mean() <= 1e-24 * power.mean():
        return 0.0
    edges = [1]
    while edges[-1] < size:
        edges.append(min(size, edges[-1] + max(2, min(edges[-1] // 3, size // 32))))
    counts = np.diff(edges)
    level = np.add.reduceat(power, edges[:-1]) / counts + 1e-24 * power.mean()
    frequency = np.pi * (edges[:-1] + (counts - 1) / 2) / size
    # Correlation that reaches across a tenth of the rows cannot be told from the curve.
    rho = _CORRELATIONS[size / 10 >= (1 + _CORRELATIONS) / (1 - _CORRELATIONS), None]
    spectrum = 1 / (1 + rho**2 - 2 * rho * np.cos(frequency))

    def above(terms: Floats) -> Floats:
        return np.cumsum(terms[..., ::-1], axis=-1)[..., ::-1]

    free = counts * np.log(level) + _COST_OF_A_FREE_BAND
    deviance = (
        above(counts) * np.log(above(counts * level / spectrum) / above(counts))
        + above(counts * np.log(spectrum))
        - above(free)
        + _COST_OF_CORRELATION * (rho > 0)
    )
    return float(rho[deviance[:, frequency < 0.75 * np.pi].min(axis=1).argmin(), 0])
