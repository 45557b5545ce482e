"""What rows say about a new one: the values that it can take, and how far a curve misses it."""

from typing import NamedTuple

import numpy as np

from smoothers._arrays import Floats, Ints
from smoothers._cache import cached
from smoothers._engines.indexed import IndexedSample
from smoothers.inference.linear_fit import LinearFit

_HEAP_ROWS, _HEAP_SHARE = 3, 0.02  # The least or greatest y is a bound if so many rows have it.
_SIGNED_ROWS = 39  # A new row is below all of so many with a chance of 2.5%.
_POINTS_PER_DF, _FEWEST_POINTS = 8, 200  # For interpolating a curve at the rows.
_LEAST_SPARE = 0.1  # Of 1 − Sᵢᵢ, which divides a residual.


class Extent(NamedTuple):
    """The least and greatest y that were seen, and that are possible to judge by the sample."""

    least: float
    greatest: float
    lowest: float
    highest: float

    def heaped(self, y: Floats) -> Ints:
        """−1 at the lower bound, 1 at the upper, and otherwise 0."""
        return (y >= self.highest).astype(int) - (y <= self.lowest)


@cached()
def extent_of(sample: IndexedSample) -> Extent:
    """Rows heap up at a bound, as at zero hours worked.

    And where many rows all have one sign, a new one is taken to come at most halfway to zero.
    """
    y, heap = sample.y, max(_HEAP_ROWS, _HEAP_SHARE * sample.n)

    def floor(values: Floats) -> float:
        least = values.min()
        at_least = values == least
        # Rows that tie at one x alone may be copies, or the rounded end of a slope.
        if at_least.sum() >= heap and np.ptp(sample.design.row_x[at_least]):
            return float(least)
        return least / 2 if least >= 0 and sample.n >= _SIGNED_ROWS else -np.inf

    return Extent(y.min(), y.max(), floor(y), -floor(-y))


def curve_at_rows(fit: LinearFit, x: Floats) -> tuple[Floats, Floats]:
    """For rows at these sorted x: the curve on y's scale, and 1 − Sᵢᵢ."""
    sample, design = fit.sample, fit.sample.design
    points, count = np.unique(x), points_needed(fit)
    if len(points) > 2 * count:
        evenly = design.nearest(np.linspace(x[0], x[-1], count))
        points = np.union1d(x[:: len(x) // count], evenly)
    found = fit.engine.evaluate(points, [sample.response])
    curve = fit.on_y_scale(np.interp(x, points, fit.curve(points, found.sums[0])))
    places = np.searchsorted(design.x[:-1], points)
    leverage = found.own * sample.weight.values[places] / sample.count.values[places]
    return curve, np.maximum(1 - np.interp(x, points, leverage), _LEAST_SPARE)


def points_needed(fit: LinearFit) -> int:
    return int(max(_FEWEST_POINTS, _POINTS_PER_DF * fit.sums.df))
