"""The adaptive spline's basis: knots that follow the rows, and bridges across voids in x."""

from typing import NamedTuple

import numpy as np

from smoothers._arrays import Bools, Floats, Ints
from smoothers._cache import cached, cached_property
from smoothers._engines.adaptive.penalties import Penalty, layout_of, quantiles
from smoothers._engines.design import Design
from smoothers._engines.spline.basis import Basis

# benchmarks/constants.md measures these.
_LONG_INTERVALS = 6  # An interval between knots is long if fewer than this would span x.
_VOID = 1.5  # A gap is a void if it is this many times as wide as all the narrower gaps together.
_MOST_VOIDS = 12


class _Voids(NamedTuple):
    left: Floats
    right: Floats
    reach: float  # How far into one the slope at its edge may be carried.


@cached()
def _voids(design: Design) -> _Voids:
    gaps = np.diff(design.x)
    count = min(_MOST_VOIDS, len(gaps) // 2)  # If most gaps are wide, that is just the spacing.
    order = np.argpartition(-gaps, count)
    widest = order[:count][np.argsort(gaps[order[:count]])]
    narrower = np.cumsum(np.append(gaps[order[count:]].sum(), gaps[widest]))
    first = np.append(np.flatnonzero(gaps[widest] > _VOID * narrower[:-1]), count)[0]
    voids = np.sort(widest[first:])
    return _Voids(design.x[voids], design.x[voids + 1], narrower[first] / 2)


def _with_tails_split(design: Design, knots: Floats) -> Floats:
    """One cubic through the few rows of a long tail would swing between them."""
    even = np.linspace(knots[0], knots[-1], 2 * _LONG_INTERVALS + 1)[1:-1]
    extra = np.unique(design.nearest(even))
    after = np.searchsorted(knots, extra).clip(1)
    to_left, to_right = extra - knots[after - 1], knots[after] - extra
    long = to_left + to_right > design.range / _LONG_INTERVALS
    clear = np.min([to_left, to_right, np.diff(extra, prepend=-np.inf)], axis=0)
    return np.union1d(knots, extra[long & (clear > 1e-3 * (to_left + to_right))])


class QuantileBasis(Basis):
    """B-splines with about as many rows between each pair of knots.

    A cubic would carry the slope at the edge of a void right across it, far out of the range of
    y. So there each spline is drawn towards its chord. Its values at the rows are unchanged.
    """

    def __init__(self, design: Design, count: int) -> None:
        knots = _with_tails_split(design, quantiles(design, count))
        super().__init__(design, knots, len(knots))
        self.layout, self._voids = layout_of(design), _voids(design)

    def unbridged(self, x: Floats) -> tuple[Ints, Floats]:
        return super().at(x)

    def at(self, x: Floats, slope: bool = False) -> tuple[Ints, Floats]:
        first, values = super().at(x, slope)
        for left, right in zip(self._voids.left, self._voids.right, strict=True):
            if (inside := (left < x) & (x < right)).any():
                values[inside] = self._bridge(x[inside], first[inside], left, right, slope)
        return first, values

    def _bridge(self, x: Floats, first: Ints, left: float, right: float, slope: bool) -> Floats:
        def splines(at: Floats | float, derivative: int = 0) -> Floats:
            scaled = np.broadcast_to(at / self.design.range, len(x))
            return self._values(scaled, first, derivative) / self.design.range**derivative

        along, width = ((x - left) / (right - left))[:, None], right - left
        chord = (1 - along) * splines(left) + along * splines(right)
        depth = along * (1 - along) * width / self._voids.reach
        damping, bulge = 1 / (1 + depth**2), splines(x) - chord
        if not slope:
            return chord + damping * bulge
        chord_slope = (splines(right) - splines(left)) / width
        damping_slope = -2 * depth * damping**2 * (1 - 2 * along) / self._voids.reach
        return chord_slope + damping * (splines(x, 1) - chord_slope) + damping_slope * bulge

    def unsupported(self, x: Floats) -> Bools:
        left, right, reach = self._voids
        inside = (left + reach < x[:, None]) & (x[:, None] < right - reach)
        # Between a study's regular visits, the curve is as well supported as at them.
        is_long = right - left > self.design.range / _LONG_INTERVALS
        return np.count_nonzero(inside & is_long, axis=1) > 0

    @cached()
    def line(self, penalty: Penalty) -> Floats:
        """The coefficients of a curve that the penalty leaves free, besides a constant."""
        return penalty.axis(self.layout, self.centres)

    @cached()
    def bends(self, penalty: Penalty) -> Floats:
        """One row per knot, which gives the change of slope there from the coefficients.

        Their squares sum to the penalty, as in a P-spline (Eilers and Marx, 1996).
        """
        steps = np.diff(self.line(penalty))
        slopes = np.diff(np.eye(self.size), axis=0) / steps[:, None]
        lengths = (steps[:-1] + steps[1:]) / 2
        costs = self.layout.spacing(self.knots) ** penalty.stiffening / lengths
        return np.diff(slopes, axis=0) * np.sqrt(costs)[:, None]

    @cached_property
    def ranks(self) -> Floats:
        """The share of the rows below each spline's centre."""
        return self.design.rank(self.centres * self.design.range)
