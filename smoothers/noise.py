"""The noise along x, from a fit's residuals."""

import numpy as np

from smoothers.arrays import Floats
from smoothers.dependence import dependence
from smoothers.outliers import without_spikes
from smoothers.survey import Survey

_BINS = 48
_DOUBT = 0.1
_CENTRES = (np.arange(_BINS) + 0.5) / _BINS


class LocalNoise:
    """Squared residuals, smoothed over the ranks of x so that sparse stretches borrow more."""

    def __init__(self, survey: Survey) -> None:
        sample, pieces = survey.sample, survey.pieces
        self.sample, self.dependence = sample, dependence(without_spikes(sample)[0])
        distinct = len(sample.sites)
        spent = 2 * pieces.df * self.dependence.inflation(distinct / survey.df)
        spent -= pieces.norm * self.dependence.inflation(distinct / survey.norm)
        spare = np.maximum(pieces.rows - spent, 0.02 * (pieces.rows - 2 * pieces.df + pieces.norm))
        ranks = (sample.sites.starts[pieces.first_site] + pieces.rows / 2) / sample.n
        bins = (ranks * _BINS).astype(np.intp)
        rss = np.maximum(np.bincount(bins, pieces.rss, _BINS), 0)
        spare = np.maximum(np.bincount(bins, spare, _BINS), 0)
        rho = self.dependence.correlation
        worth = (1 - rho**2) / (1 + rho**2) / self.dependence.repeats  # Of one squared residual.
        if spare.sum() < 0.5:
            # A curve through every row leaves no residuals, so go by differences of y.
            spare = np.full(_BINS, (sample.n - 2 or np.nan) / 2 / _BINS)
            rss = spare * self.dependence.variance
        width = max(0.03, 0.55 * (spare.sum() * worth) ** (-1 / 3))
        kernel = np.exp(-0.5 * ((_CENTRES[:, None] - _CENTRES) / width) ** 2)
        first = kernel @ rss / (kernel @ spare) + 1e-300
        # Smoothing what the first pass left over, as a ratio, restores peaks and slopes.
        self._variance = first * (kernel @ (rss / first)) / (kernel @ spare)
        self._degrees = worth * (kernel @ spare) ** 2 / (kernel**2 @ spare)

    def variance(self, at: Floats) -> Floats:
        """The variance of one new row."""
        return np.interp(self._rank(at), _CENTRES, self._variance)

    def degrees(self, at: Floats) -> Floats:
        """The degrees of freedom on which that variance rests."""
        local = np.interp(self._rank(at), _CENTRES, self._degrees)
        return np.maximum(1 / (1 / local + _DOUBT * self.dependence.doubt), 1)

    def of_estimate(self, at: Floats, squared_norm: Floats, window_rows: Floats) -> Floats:
        """The variance of Σ lᵢ yᵢ, for weights spread over about this many rows."""
        window = window_rows * len(self.sample.sites) / self.sample.n
        return self.variance(at) * squared_norm * self.dependence.inflation(window)

    def _rank(self, at: Floats) -> Floats:
        sites = self.sample.sites
        below, above = (sites.starts[np.searchsorted(sites.x, at, s)] for s in ("left", "right"))
        return (below + above) / (2 * self.sample.n)
