"""The noise along x, from a fit's residuals."""

import numpy as np

from smoothers._arrays import Floats
from smoothers._cache import cached
from smoothers._engines.engine import Engine
from smoothers._engines.sums.all_rows import RowSums
from smoothers._engines.working import WorkingSample
from smoothers.inference.dependence import Dependence, dependence
from smoothers.inference.outliers import without_spikes
from smoothers.inference.sandwich import Sandwich
from smoothers.inference.subjects import subjects_of

NORMAL = 1e9  # Degrees of freedom at which t is the normal.
_BINS = 48
_CENTRES = (np.arange(_BINS) + 0.5) / _BINS
# benchmarks/constants.md measures these. Widths are shares of the rows.
_WIDTH = 0.55  # Times n^(−1/3).
_LEAST_WIDTH = 0.03
_LEAST_SPARE = 1 / 3  # Of the residual df that the correlation leaves, by a cruder count.
# Doubt beyond this comes from a curve that mimics correlation, which widens the band already.
_MOST_DOUBT = 0.25
_LONGEST_PATH_MEASURED = 64  # The sandwich has too few points to follow a longer one.


class LocalNoise:
    """Squared residuals, smoothed over the ranks of x so that sparse stretches borrow more."""

    def __init__(self, sums: RowSums) -> None:
        self.sample, self._engine = sums.sample, sums.engine
        self.dependence = dependence(without_spikes(self.sample)[0])
        rss, spare = _binned(sums, self.dependence)
        worth = self.dependence.worth
        width = max(_LEAST_WIDTH, _WIDTH * (spare.sum() * worth) ** (-1 / 3))
        kernel = np.exp(-0.5 * ((_CENTRES[:, None] - _CENTRES) / width) ** 2)
        first = kernel @ rss / (kernel @ spare) + 1e-300
        # Smoothing what the first pass left over, as a ratio, restores peaks and slopes.
        self._variance = first * (kernel @ (rss / first)) / (kernel @ spare)
        # The variance of a log variance is 2 / degrees, and these add (Satterthwaite, 1946).
        doubt = 2 / worth * (kernel**2 @ spare) / (kernel @ spare) ** 2
        self._degrees = np.maximum(2 / (doubt + min(self.dependence.doubt, _MOST_DOUBT)), 1)
        if self.sample.dispersion_known:
            self._variance[:], self._degrees[:] = self.sample.least_variance, NORMAL
        self._variance = np.maximum(self._variance, self.sample.least_variance)

    def variance(self, at: Floats) -> Floats:
        """The variance of one new row."""
        return np.interp(self.sample.design.rank(at), _CENTRES, self._variance)

    def degrees(self, at: Floats) -> Floats:
        """The degrees of freedom on which an estimate's variance rests."""
        if sandwich := self._sandwich(self._engine, 0):
            return sandwich.degrees(at)
        return np.interp(self.sample.design.rank(at), _CENTRES, self._degrees)

    def path(self, engine: Engine, if_independent: float) -> float:
        """For a simultaneous band. Subjects make the estimates move together, which shortens it."""
        sandwich = self._sandwich(engine, 0)
        if sandwich is None or if_independent > _LONGEST_PATH_MEASURED:
            return if_independent
        return min(sandwich.path, if_independent) + 1e-9

    def of_estimate(
        self,
        at: Floats,
        squared_norm: Floats,
        window_rows: Floats,
        engine: Engine | None = None,
        derivative: int = 0,
    ) -> Floats:
        """The variance of Σ lᵢ yᵢ, for weights spread over about this many rows.

        With subjects it matters whose rows those are, so say if l is not the fit's own estimate's.
        """
        if sandwich := self._sandwich(engine or self._engine, derivative):
            return sandwich.variance(at) * squared_norm
        window = window_rows * len(self.sample.design) / self.sample.n
        return self.variance(at) * squared_norm * self.dependence.inflation(window)

    @cached()
    def _sandwich(self, engine: Engine, derivative: int) -> Sandwich | None:
        # A working sample is new for each fit, but its W·r is the real rows' w·r.
        rows = self.sample.source if isinstance(self.sample, WorkingSample) else self.sample
        if (subjects := subjects_of(rows)) is None:
            return None
        return Sandwich(subjects, engine, derivative, self.variance, rows is not self.sample)


def _binned(sums: RowSums, noise: Dependence) -> tuple[Floats, Floats]:
    """By rank of x: the squared residuals, and what they would sum to at unit noise variance."""
    sample, partial = sums.sample, sums.partial
    distinct = len(sample.design)
    spent = 2 * partial.df * noise.inflation(distinct / sums.df)
    spent -= partial.norm * noise.inflation(distinct / sums.norm)
    # Where correlation is strong that difference is too inexact to be let near zero.
    least = (1 - noise.correlation) / noise.repeats * (partial.rows - 2 * partial.df + partial.norm)
    spare = np.maximum(partial.rows - spent, _LEAST_SPARE * least)
    if spare.sum() < 1e-3:
        # A curve through every row leaves no residuals, so go by differences of y.
        even = np.full(_BINS, (sample.n - 2 or np.nan) / 2 / _BINS)
        return even * noise.variance, even
    ranks = (sample.design.starts[partial.first_place] + partial.rows / 2) / sample.n
    bins = (ranks * _BINS).astype(np.intp)
    return np.bincount(bins, partial.rss, _BINS).clip(0), np.bincount(bins, spare, _BINS).clip(1e-9)
