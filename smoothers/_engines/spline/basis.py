"""Cubic B-splines on R's knots, and the sums over rows that need making only once."""

from collections.abc import Sequence

import numpy as np
from scipy.interpolate import BSpline

from smoothers._arrays import Floats, Ints
from smoothers._cache import cached, cached_property
from smoothers._engines.design import Design
from smoothers._engines.spline.banded import WIDTH, band_of, square_roots
from smoothers._engines.tree import Summand
from smoothers._pauses import pause

_ROWS_PER_PASS = 1 << 12


def default_knot_count(distinct: int) -> int:
    """R's rule."""
    if distinct < 50:
        return distinct
    if distinct >= 3200:
        return int(200 + (distinct - 3200) ** 0.2)
    # At 50 and 200 the power falls just short of a whole number, giving 49 and 99, as in R.
    return int(2 ** np.interp(distinct, [50, 200, 800, 3200], np.log2([50, 100, 140, 200])))


@cached()
def knot_candidates(design: Design) -> Floats:
    """The distinct x, after pooling those within a millionth of the interquartile range."""
    rows = design.row_x
    lower, upper = np.interp(np.array([0.25, 0.75]) * (len(rows) - 1), np.arange(len(rows)), rows)
    tolerance = max(1e-6 * (upper - lower), design.resolution)
    cell = np.round((design.x - rows.mean()) / tolerance)
    candidates = design.x[np.r_[True, cell[1:] > cell[:-1]]]
    candidates[-1] = design.x[-1]
    return candidates


def combine(first: Ints, values: Floats, coefficients: Floats) -> Floats:
    """A spline's values, from its coefficients and what `Basis.at` gives."""
    return np.vecdot(values, coefficients[..., first[:, None] + np.arange(WIDTH)])


class Basis:
    def __init__(self, design: Design, candidates: Floats, count: int) -> None:
        self.design = design
        ranks = np.arange(count) * (len(candidates) - 1) // (count - 1)
        self.knots = candidates[ranks] / design.range
        self.size = count + 2
        # Splines four apart never overlap, so four sums of them hold every spline's values.
        combs = np.arange(self.size)[:, None] % WIDTH == np.arange(WIDTH)
        self._combs = BSpline(np.pad(self.knots, 3, mode="edge"), combs.astype(float), 3)

    def at(self, x: Floats, slope: bool = False) -> tuple[Ints, Floats]:
        """For sorted x, the first of the four splines alive at each, and their values there."""
        scaled = x / self.design.range
        inside = np.clip(scaled, self.knots[0], self.knots[-1])
        first = np.minimum(np.searchsorted(self.knots, inside, side="right"), self.size - 3) - 1
        if slope:
            return first, self._values(inside, first, 1) / self.design.range
        values = self._values(inside, first)
        if (beyond := scaled - inside).any():
            values += beyond[:, None] * self._values(inside, first, 1)
        return first, values

    def spline(self, x: Floats, coefficients: Floats) -> Floats:
        """Its values at x; with several rows of coefficients, one row for each."""
        return combine(*self.at(x), coefficients)

    def lengths_for_df(self, weight: Summand, costs: Floats | float = 1) -> Floats:
        """Each interval spends about this over λ^¼ df, if `costs` multiply the penalty there.

        The spline acts like a kernel of width (λ / density)^¼ and height 1/√8 (Silverman, 1984).
        """
        weights = np.maximum(self.summary(weight).sum(axis=(1, 2)), 1e-9) / costs
        return np.diff(self.knots) ** 0.75 * weights**0.25 / 8**0.5

    @cached_property
    def centres(self) -> Floats:
        """Greville's points: coefficients on a straight line against these give that line."""
        return np.convolve(np.pad(self.knots, 2, mode="edge"), np.ones(3) / 3, "valid")

    def _values(self, scaled: Floats, first: Ints, derivative: int = 0) -> Floats:
        combs = (first[:, None] + np.arange(WIDTH)) % WIDTH
        return self._combs(scaled, derivative).take(WIDTH * np.arange(len(first))[:, None] + combs)

    @cached_property
    def penalty_rows(self) -> Floats:
        """Two rows per interval whose squares sum to ∫ f″², by Gauss's rule, which is exact."""
        widths, first = np.diff(self.knots), np.arange(self.size - 3)
        points = [self.knots[:-1] + widths * (1 + side / 3**0.5) / 2 for side in (-1, 1)]
        rows = np.stack([self._values(point, first, 2) for point in points], axis=1)
        return rows * np.sqrt(widths / 2)[:, None, None]

    def summary(self, summand: Summand) -> Floats:
        """Per interval, Σ summand · b bᵀ. As Σ b = 1, its rows sum to Σ summand · b."""
        self.summarise([summand])
        return summand.summaries[self]

    def summarise(self, summands: Sequence[Summand]) -> None:
        """New summands share one pass over the rows."""
        if not (
            new := [summand for summand in dict.fromkeys(summands) if self not in summand.summaries]
        ):
            return
        blocks = np.zeros((len(new), self.size - 3, WIDTH, WIDTH))
        for start in range(0, len(self.design), _ROWS_PER_PASS):
            pause()
            rows = slice(start, start + _ROWS_PER_PASS)
            first, values = self.at(self.design.x[rows])
            starts = np.flatnonzero(np.diff(first, prepend=-1))
            splines = np.ascontiguousarray(values.T)
            for summand, sums in zip(new, blocks, strict=True):
                products = (splines * summand.values[rows])[:, None] * splines
                sums[first[starts]] += np.add.reduceat(products, starts, axis=2).T
        for summand, sums in zip(new, blocks, strict=True):
            summand.summaries[self] = sums

    def projection(self, summand: Summand) -> Floats:
        """Bᵀ · summand."""
        places = np.arange(self.size - 3)[:, None] + np.arange(WIDTH)
        return np.bincount(places.ravel(), self.summary(summand).sum(axis=2).ravel())


class Problem:
    """A basis with one sample's weights: all that a new λ needs."""

    def __init__(self, basis: Basis, weight: Summand) -> None:
        self.basis = basis
        self.data_rows = square_roots(basis.summary(weight))
        penalty = band_of(basis.penalty_rows.swapaxes(1, 2) @ basis.penalty_rows)
        # Past this penalty the fit is within 1e-7 df of a line, and only rounding would change it.
        along = (basis.design.x - basis.design.x[0]) / basis.design.range
        self.stiffest = 1e7 * max(weight.values @ (along * (1 - along)) ** 2 / 3, 1e-30)
        inner = slice(2, -3) if basis.size > 5 else slice(None)
        self.ratio = band_of(basis.summary(weight))[inner, 0].sum() / penalty[inner, 0].sum()
