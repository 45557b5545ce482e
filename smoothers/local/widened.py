"""Windows that widen where x is sparse, so that the curve has no gaps and no spikes.

Each least radius here changes continuously with x₀, or the curve would jump.
"""

from dataclasses import dataclass, replace

import numpy as np

from smoothers.arrays import Floats
from smoothers.engine import Grain
from smoothers.local.windows import FixedWidth, Span, Window, rows_within, window_of
from smoothers.sites import Sites, distance_to_nth

_SPARSE = 0.45  # Of what a window usually holds: just under what is left of one at an edge.
_BEYOND = 1.2  # A kernel gives nothing at its rim, so a window reaches past what it must hold.
_SPREAD = 0.7  # Of the radius: again, a little under what a window spans at an edge.
_BRIDGING = 12  # How much faster a window grows than x₀ moves into a gap.
_RADIUS_PER_SD = 2.2  # Epanechnikov's radius that smooths like a Gaussian (Marron and Nolan, 1988).


@dataclass(frozen=True)
class Widened:
    rule: FixedWidth | Span
    degree: int
    rows: int = 1  # The fewest that a window may hold.
    distinct: int = 1  # The same, in distinct x.

    @property
    def grain(self) -> Grain:
        return self.rule.grain

    def at(self, sites: Sites, x0: Floats, nearest: Floats) -> Window:
        window = self.rule.at(sites, x0, nearest)
        unit, others = _radius_per_bandwidth(self.rule), max(self.degree, 1)
        held = np.maximum(
            distance_to_nth(sites.row_x, x0, self.rows), distance_to_nth(sites.x, x0, self.distinct)
        )
        # A polynomial fitted on one clump of x is thrown far off by the time it gets to x₀.
        apart = _SPREAD * unit * window.radius / others
        spread = _distance_to_spread(sites.x, x0, others, apart)
        # In a gap it must rest on a stretch longer than it is carried, and more so if it bends.
        gap, across = _distances_to_neighbours(sites.x, x0)
        carried = gap + 3 * (others - 1) * np.maximum(gap - sites.usual_gap / 2, 0)
        # A little way into the gap, it takes in the other side and bridges the two.
        bridge = np.minimum(_BRIDGING * others**2 * (gap - sites.usual_gap / 2), 1.6 * across)
        least = np.maximum(_BEYOND * np.maximum(held, spread) + carried, bridge)
        return window_of(sites, x0, window.kernel, np.maximum(window.radius, least / unit))

    def for_loocv(self, sites: Sites) -> "Widened":
        return replace(self, rule=self.rule.for_loocv(sites))


def widened(rule: FixedWidth | Span, degree: int, sites: Sites) -> Widened:
    """Sparse means sparse for this rule, so evenly spaced x can still be fitted finely."""
    n = len(sites.row_x)
    if isinstance(rule, Span):  # It has its rows, but one crowded x may hold them all.
        return Widened(rule, degree, distinct=max(int(_SPARSE * rule.count * len(sites) / n), 1))
    radius = np.array(rule.bandwidth * _radius_per_bandwidth(rule))
    usual = np.median(rows_within(sites, sites.row_x[:: 1 + n // 100], radius))
    return Widened(rule, degree, rows=max(int(min(_SPARSE * usual, max(5, n**0.5))), 1))


def _radius_per_bandwidth(rule: FixedWidth | Span) -> float:
    return 1 if rule.kernel.compact else _RADIUS_PER_SD


def _distances_to_neighbours(x: Floats, x0: Floats) -> Floats:
    """To the nearer and to the further of the sorted x on each side; beyond them, to the last."""
    after = np.searchsorted(x, x0)
    return np.sort(np.abs(x.take([after - 1, after], mode="clip") - x0), axis=0)


def _distance_to_spread(x: Floats, x0: Floats, steps: int, apart: Floats) -> Floats:
    """How far from x₀ to go for steps + 1 of the sorted x that are all this far apart."""

    def end_from(start: np.ndarray) -> Floats:
        for _ in range(steps):
            beyond = np.searchsorted(x, x.take(start, mode="clip") + apart, side="right")
            start = np.maximum(beyond, start)
        return np.where(start < len(x), x.take(start, mode="clip"), np.inf)

    # Bisect for the last run whose middle is not beyond x₀. It or the next is the nearest.
    start = np.zeros(len(x0), np.intp)
    for bit in reversed(range(len(x).bit_length())):
        trial = np.minimum(start + (1 << bit), len(x) - 1)
        start = np.where(x[trial] + end_from(trial) <= 2 * x0, trial, start)
    runs = [start, np.minimum(start + 1, len(x) - 1)]
    distances = [np.maximum(x0 - x[run], end_from(run) - x0) for run in runs]
    return np.min([*distances, np.maximum(x0 - x[0], x[-1] - x0)], axis=0)
