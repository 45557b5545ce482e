"""Windows that widen where x is sparse, so that the curve has no gaps and no spikes.

Each least radius here changes continuously with x₀, or the curve would jump.
benchmarks/constants.md measures the constants.
"""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from smoothers._arrays import Bools, Floats, Ints
from smoothers._engines.design import Design, distance_to_nth
from smoothers._engines.engine import Smoothness
from smoothers._engines.local.windows import (
    FixedWidth,
    Span,
    Window,
    WindowRule,
    rows_within,
    window_of,
)

_SPARSE = 0.4  # Of what a window usually holds: just under what is left of one at an edge.
_MOST_DISTINCT = 10
_ROWS_ALWAYS_ALLOWED = 5  # A window need never hold more than this or √n, whichever is larger.
_BEYOND = 1.2  # A kernel gives nothing at its rim, so a window reaches past what it must hold.
_SPREAD = 0.7  # Of the radius: again, a little under what a window spans at an edge.
_BRIDGING = 12.0  # How much faster a window grows than x₀ moves into a gap.
_PAST_THE_GAP = 1.6  # Times the distance to its far side.
_RADIUS_PER_SD = 2.2  # Epanechnikov's radius that smooths like a Gaussian (Marron and Nolan, 1988).


@dataclass(frozen=True)
class Widened(WindowRule):
    rule: FixedWidth | Span
    degree: int
    rows: int = 1  # The fewest that a window may hold.
    distinct: int = 1  # The same, in distinct x.

    @property
    def smoothness(self) -> Smoothness:
        return self.rule.smoothness

    def at(self, design: Design, x0: Floats, nearest: Floats) -> Window:
        window = self.rule.at(design, x0, nearest)
        unit, others = _radius_per_bandwidth(self.rule), max(self.degree, 1)
        radius = unit * window.radius
        gap, across = _distances_to_neighbours(design.x, x0)
        depth = np.maximum(gap - design.usual_gap / 2, 0)
        # A little way into the gap, the window takes in the other side and bridges the two.
        least = np.minimum(_BRIDGING * others**2 * depth, _PAST_THE_GAP * across)
        # Fitted on one clump of x, it would be thrown far off by the time it got to x₀.
        apart = _SPREAD * radius / others
        sparse = ~self._has_enough(design, x0, (radius - gap) / _BEYOND, apart)
        if sparse.any():
            needed = self._distance_to_enough(design, x0[sparse], apart[sparse])
            least[sparse] = np.maximum(least[sparse], _BEYOND * needed + gap[sparse])
        return window_of(design, x0, window.kernel, np.maximum(window.radius, least / unit))

    def _has_enough(self, design: Design, x0: Floats, distance: Floats, apart: Floats) -> Bools:
        start, stop = design.within(x0, distance)
        has_rows = design.starts[stop] - design.starts[start] >= self.rows
        is_spread = self._end_of_spread(design.x, start, apart) <= x0 + distance
        return has_rows & (stop - start >= self.distinct) & is_spread

    def _distance_to_enough(self, design: Design, x0: Floats, apart: Floats) -> Floats:
        x, last = design.x, len(design) - 1
        # Bisect for the last spread whose middle is not beyond x₀. It or the next is the nearest.
        start = np.zeros(len(x0), np.intp)
        for bit in reversed(range(last.bit_length())):
            trial = np.minimum(start + (1 << bit), last)
            start = np.where(
                x[trial] + self._end_of_spread(x, trial, apart) <= 2 * x0, trial, start
            )
        to_spread = np.maximum(x0 - x[0], x[-1] - x0)
        for first in (start, np.minimum(start + 1, last)):
            end = self._end_of_spread(x, first, apart)
            to_spread = np.minimum(to_spread, np.maximum(x0 - x[first], end - x0))
        to_rows = distance_to_nth(design.row_x, x0, self.rows)
        return np.max([to_spread, to_rows, distance_to_nth(x, x0, self.distinct)], axis=0)

    def _end_of_spread(self, x: Floats, place: Ints, apart: Floats) -> Floats:
        """Going up from a place in steps at least this long, the x that fixes the polynomial."""
        for _ in range(max(self.degree, 1)):
            place = np.maximum(x.searchsorted(x.take(place, mode="clip") + apart, "right"), place)
        return np.where(place < len(x), x.take(place, mode="clip"), np.inf)

    def for_loocv(self, design: Design) -> "Widened":
        return replace(self, rule=cast(FixedWidth | Span, self.rule.for_loocv(design)))

    def for_degree(self, degree: int) -> "Widened":
        return replace(self, degree=degree)


def widened(rule: FixedWidth | Span, degree: int, design: Design) -> Widened:
    """Sparse means sparse for this rule, so evenly spaced x can still be fitted finely."""
    n = len(design.row_x)
    if isinstance(rule, Span):  # It has its rows, but one crowded x may hold them all.
        distinct = np.clip(_SPARSE * rule.count * len(design) / n, 1, _MOST_DISTINCT)
        return Widened(rule, degree, distinct=int(distinct))
    radius = np.array(rule.bandwidth * _radius_per_bandwidth(rule))
    usual = np.median(rows_within(design, design.row_x[:: 1 + n // 100], radius))
    return Widened(
        rule, degree, rows=max(int(min(_SPARSE * usual, max(_ROWS_ALWAYS_ALLOWED, n**0.5))), 1)
    )


def _radius_per_bandwidth(rule: FixedWidth | Span) -> float:
    return 1 if rule.kernel.compact else _RADIUS_PER_SD


def _distances_to_neighbours(x: Floats, x0: Floats) -> Floats:
    """To the nearer and to the further of the sorted x on each side; beyond them, to the last."""
    after = np.searchsorted(x, x0)
    return np.sort(np.abs(x.take([after - 1, after], mode="clip") - x0), axis=0)
