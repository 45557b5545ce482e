"""How rows spread about a curve: the quantiles of its residuals, along x.

Residuals are divided by their local size, so that rows at any x say something about the shape of
the noise (He, 1997). That shape may then vary along x as far as the data ask, by smoothing the
distribution function and inverting it (Yu and Jones, 1998). So quantiles never cross, and none
depends on which others are asked for. `python -m benchmarks.centiles` checks the constants.
"""

from typing import NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.special import ndtr, ndtri, softmax

from smoothers._arrays import Floats, Ints
from smoothers._cache import cached
from smoothers._engines.adaptive.penalties import quantiles
from smoothers._engines.design import Design
from smoothers._pauses import pause
from smoothers.inference.rows import Extent

_STRIPS = 48  # Of x, with about as many rows in each. All smoothing is done on their sums.
_WIDTHS = np.array([0.015, 0.03, 0.06, 0.12, 0.25, 0.5, np.inf])  # In shares of the rows.
_LEAST_WIDTH = 2.0  # In rows; and in a tail, in twice the rows that lie beyond the level.
# Noise often grows as a power of the curve's height above the least y (Taylor, 1961), or of its
# depth below the greatest. These pairs of powers are tried.
_POWERS = np.array([[0, 0], [0.5, 0], [1, 0], [0, 0.5], [0, 1]])
_THRESHOLDS = ndtr(np.linspace(-4, 4, 161))  # The levels at which the distribution is tabulated.
_SIZE_PENALTY = 4.0  # For each df. Akaike's 2 leaves wiggles, and predicts no better.
_SHAPE_TEMPERATURE = 2.0  # Above 1, more widths share in the average.
_LEVEL_WIDTH = 1.0  # In normal scores. Levels this close share their evidence on the width.
_LEAST_SHARE, _LEAST_HEIGHT = 0.02, 0.1  # Of the mean size and height, which are divided by.
_GROSS = 6.0  # Times the usual size. A residual counts towards the size only up to this.
_SD_PER_SIZE = (np.pi / 2) ** 0.5  # For normal noise, whose size is its mean absolute value.
_BLUR = np.linspace(-1.5, 1.5, 7)  # In standard deviations, for averaging nearby quantiles.


class Residuals(NamedTuple):
    """Rows in order of x."""

    x: Floats
    y: Floats
    curve: Floats
    errors: Floats  # y less the curve, scaled to be what a new row's would be.
    worth: Floats  # How many independent rows each one counts as.


@cached()
def _rank_curve(design: Design) -> PchipInterpolator:
    """The share of the rows below x, smoothed so that a chance clump puts no kink in a curve."""
    knots = quantiles(design, int(np.clip(len(design.row_x) // 25, 4, 24)))
    return PchipInterpolator(knots, design.rank(knots))


class _Strips:
    """Rows pooled by their rank in x, and the kernels that smooth their sums."""

    def __init__(self, ranks: Floats, worth: Floats) -> None:
        self.row_ranks, self._worth = ranks, worth
        steps = np.diff((ranks * _STRIPS).astype(np.intp), prepend=-1) > 0
        self.of_row = np.cumsum(steps) - 1
        self.counts = self.sums(1)
        self.rows = float(self.counts.sum())
        self.ranks = self.sums(ranks) / self.counts
        self.widths = _WIDTHS[_WIDTHS * self.rows >= _LEAST_WIDTH]
        distances = (self.ranks[:, None] - self.ranks) / self.widths[:, None, None]
        kernels = np.exp(-0.5 * distances**2)
        # For each width, the matrix that turns sums into local means.
        self.kernels = kernels / (kernels @ self.counts)[..., None]

    def sums(self, per_row: Floats | float) -> Floats:
        return np.bincount(self.of_row, self._worth * per_row)

    def table(self, cell: Ints, cells: int) -> Floats:
        """The rows of each strip that fall in each cell."""
        places = self.of_row * cells + cell
        return np.bincount(places, self._worth, len(self.counts) * cells).reshape(-1, cells)

    def at_rows(self, by_strip: Floats) -> Floats:
        return np.interp(self.row_ranks, self.ranks, by_strip)


class Spread:
    """The distribution of a curve's errors at any x. What it keeps does not grow with the rows."""

    def __init__(self, design: Design, rows: Residuals, extent: Extent) -> None:
        self._design, self._extent = design, extent
        self._curve_ends, self._curve_mean = (rows.curve.min(), rows.curve.max()), rows.curve.mean()
        strips, log_heights = _Strips(self._rank(rows.x), rows.worth), self._log_heights(rows.curve)
        self._ranks, self._blur = strips.ranks, _BLUR * strips.rows ** (-1 / 3)
        self._powers, self._size = _local_size(strips, np.abs(rows.errors), log_heights)
        scaled = rows.errors / (strips.at_rows(self._size) * np.exp(self._powers @ log_heights))
        # A row at a bound would have gone further if it could, so it counts among the furthest.
        heaped = extent.heaped(rows.y)
        censored = np.select([heaped < 0, heaped > 0], [scaled.min(), scaled.max()], scaled)
        self._edges = np.unique(np.sort(censored)[(_THRESHOLDS * len(scaled)).astype(np.intp)])
        # The last cell holds what lies above every edge.
        table = strips.table(np.searchsorted(self._edges, censored), len(self._edges) + 1)[:, :-1]
        shares, kernel = _local_shares(strips, table)
        # A new row falls below the i-th of n with a chance of i / (n + 1).
        self._scores = ndtri(np.maximum(shares * len(scaled) / (len(scaled) + 1), 1e-12))
        self._furthest = -ndtri(max(1 / (len(scaled) + 1), _THRESHOLDS[0]))
        self._drift = _drift(strips, kernel, scaled.clip(-_GROSS, _GROSS))

    def quantiles(self, at: Floats, curve: Floats, levels: Floats) -> Floats:
        """One row for each level, given the curve at the points."""
        # The mean of nearby quantiles is steadier than one (Sheather and Marron, 1990).
        wanted = ndtri(levels)[:, None] + self._blur
        # Past the furthest residuals, the tails go on as a normal's would.
        beyond = _SD_PER_SIZE * (wanted - wanted.clip(-self._furthest, self._furthest))
        scaled = np.array([np.interp(wanted, scores, self._edges) for scores in self._scores])
        blurred = (scaled + beyond) @ softmax(-(_BLUR**2) / 2)
        return self._unscaled(at, curve, blurred.T)

    def drift(self, at: Floats, curve: Floats) -> Floats:
        """The local mean of the errors where it is beyond chance: what a stiff curve misses."""
        return self._unscaled(at, curve, self._drift[None])[0]

    def _unscaled(self, at: Floats, curve: Floats, by_strip: Floats) -> Floats:
        ranks, growth = self._rank(at), np.exp(self._powers @ self._log_heights(curve))
        return growth * [np.interp(ranks, self._ranks, self._size * one) for one in by_strip]

    def _rank(self, x: Floats) -> Floats:
        return _rank_curve(self._design)(np.clip(x, *self._design.x[[0, -1]]))

    def _log_heights(self, curve: Floats) -> Floats:
        """Above the least y and below the greatest, each over its mean."""
        ends = np.array([[self._extent.least], [self._extent.greatest]])
        usual = ends - self._curve_mean
        ratios = (ends - np.clip(curve, *self._curve_ends)) / np.where(usual == 0, 1, usual)
        return np.log(np.maximum(ratios, 0) + _LEAST_HEIGHT)


def _local_size(strips: _Strips, sizes: Floats, log_heights: Floats) -> tuple[Floats, Floats]:
    """The mean absolute error, as powers of the heights times a factor for each strip.

    It is an average over powers and widths, which count by their gamma quasi-likelihood.
    """
    kernels, counts = strips.kernels, strips.counts
    hats = kernels * counts
    df = np.trace(2 * hats - hats @ hats, axis1=1, axis2=2) + (_POWERS > 0).sum(axis=1)[:, None]
    growths = np.exp(_POWERS @ log_heights)
    log_growth = _POWERS @ [strips.sums(one).sum() for one in log_heights]
    usual, dispersion = np.quantile(sizes, 0.9) or sizes.max(), _GROSS
    for _ in range(2):  # The second round knows what is gross nearby, and how much sizes vary.
        pause()
        capped = np.minimum(sizes, _GROSS * usual) + 1e-150
        relative = capped / growths
        relative += _LEAST_SHARE * np.minimum(relative.mean(axis=1)[:, None], np.mean(capped))
        totals = np.array([strips.sums(one) for one in relative])[:, None]
        first = np.matvec(kernels, totals)
        # Smoothing what the first pass left over, as a ratio, restores peaks and slopes.
        fits = first * np.matvec(kernels, totals / first)
        misfit = (totals / fits + counts * np.log(fits)).sum(axis=2) + log_growth[:, None]
        shares = softmax(-misfit / dispersion - _SIZE_PENALTY * df / 2)
        powers, size = shares.sum(axis=1) @ _POWERS, np.exp(np.tensordot(shares, np.log(fits)))
        usual = strips.at_rows(size) * np.exp(powers @ log_heights)
        dispersion = max(np.var(np.minimum(capped / usual, _GROSS)), _SD_PER_SIZE**2 - 1)
    return powers, size


def _local_shares(strips: _Strips, table: Floats) -> tuple[Floats, Floats]:
    """Each strip's share of rows up to each edge, and the kernel that was used for the middle.

    Widths count by Mallows's Cp at nearby edges, so a tail can be smoothed more than the middle.
    Edges are weighted as by Anderson and Darling (1952).
    """
    kernels, counts, below = strips.kernels, strips.counts, table.cumsum(axis=1)
    local, overall = kernels @ below, below.sum(axis=0) / strips.rows
    own = np.diagonal(kernels, axis1=1, axis2=2) * counts
    errors = below * (1 - 2 * local) + counts[:, None] * local**2
    scores = (errors + 2 * own[..., None] * local * (1 - local)).sum(axis=1)
    scores /= overall * (1 - overall) + 1 / strips.rows
    places = ndtri(overall.clip(_THRESHOLDS[0], _THRESHOLDS[-1]))
    near = np.exp(-0.5 * ((places[:, None] - places) / _LEVEL_WIDTH) ** 2) * table.sum(axis=0)
    scores = scores @ near.T / near.sum(axis=1)
    beyond = strips.rows * ndtr(-np.abs(places))
    scores[2 * np.outer(strips.widths, beyond) < _LEAST_WIDTH] = np.inf
    shares = softmax(-scores / (2 * _SHAPE_TEMPERATURE), axis=0)
    middle = np.tensordot(shares[:, np.abs(places).argmin()], kernels, 1)
    # Sorting puts any that cross in order (Chernozhukov, Fernández-Val and Galichon, 2010).
    return np.sort((shares[:, None] * local).sum(axis=0), axis=1), middle


def _drift(strips: _Strips, kernel: Floats, scaled: Floats) -> Floats:
    totals = strips.sums(scaled)
    drift = kernel @ totals - totals.sum() / strips.rows
    chance = 2**2 * scaled.var() * (kernel**2 @ strips.counts)  # Two standard errors, squared.
    return np.sign(drift) * np.sqrt(np.maximum(drift**2 - chance, 0))
