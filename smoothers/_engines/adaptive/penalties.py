"""The roughness penalties that the adaptive spline averages over.

They differ in which curves they count as smooth. benchmarks/constants.md measures what each adds,
and the constants here.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d

from smoothers._arrays import Floats
from smoothers._cache import cached
from smoothers._engines.design import Design

_QUANTILES = 24
_ROWS_OVER_DISTINCT = 2.0  # How much more the rows count than the distinct x, in placing knots.
# The shares of the rows over which the spacing of x, and the axis of ranks, are smoothed.
_SPACING_WINDOW = 1 / 12
_RANKS_WINDOW = 1 / 5
# How far beyond the crowded end each log axis has its zero, in distances from there to the median.
_MILD_OFFSET = 1.0
_STRONG_OFFSET = 0.05


def quantiles(design: Design, count: int) -> Floats:
    """Distinct x, spread over the rows. Each x counts too, or a crowded one would take them all."""
    chosen = design.x
    if count < len(design):
        places = np.linspace(0, len(design) - 1, min(len(design), 50 * count)).astype(np.intp)
        below = (design.starts[places] + design.starts[places + 1]) / 2 / len(design.row_x)
        ranks = _ROWS_OVER_DISTINCT * below + places / len(design)
        nearest = np.interp(np.linspace(ranks[0], ranks[-1], count), ranks, places).round()
        chosen = design.x[np.unique(nearest).astype(np.intp)]
    gaps = np.diff(chosen)
    # Knots that all but coincide would leave the penalty to rounding error.
    apart = chosen[np.r_[True, gaps > 1e-4 * np.median(gaps)]]
    return np.append(apart[:-1], chosen[-1])


class Layout:
    """Where the rows lie along x, in units of its range, and the axes that follow from that."""

    def __init__(self, design: Design) -> None:
        self._quantiles = quantiles(design, _QUANTILES) / design.range
        self._gaps = np.diff(self._quantiles)

    def spacing(self, x: Floats) -> Floats:
        """The distance between neighbouring rows. Its geometric mean over the rows is about one."""
        places = np.interp(x, self._quantiles, np.arange(len(self._quantiles)) - 0.5)
        return np.exp(
            np.interp(places, np.arange(len(self._gaps)), self._log_spacing(_SPACING_WINDOW))
        )

    def plain(self, x: Floats) -> Floats:
        return x

    def ranks(self, x: Floats) -> Floats:
        """Smoothed, so that a chance clump of rows does not bend the curve."""
        steps = self._gaps / np.exp(self._log_spacing(_RANKS_WINDOW))
        return PchipInterpolator(self._quantiles, np.append(0, np.cumsum(steps)))(x)

    def mild_log(self, x: Floats) -> Floats:
        return self._log(x, _MILD_OFFSET)

    def strong_log(self, x: Floats) -> Floats:
        return self._log(x, _STRONG_OFFSET)

    def _log(self, x: Floats, offset: float) -> Floats:
        """The log of the distance from the crowded end. It straightens as x loses its skew."""
        first, middle, last = self._quantiles[0], np.median(self._quantiles), self._quantiles[-1]
        rate = (1 / (middle - first) - 1 / (last - middle)) / offset
        if abs(rate) < 1e-6:
            return x
        return np.log1p(rate * (x - (first if rate > 0 else last))) / rate

    def _log_spacing(self, share: float) -> Floats:
        """In each gap between quantiles, smoothed over this share of the rows."""
        logs = np.log(self._gaps) - np.log(self._gaps).mean()
        width = share * len(logs) + 0.5
        total, count = gaussian_filter1d([logs, np.ones(len(logs))], width, mode="constant")
        return total / count


@cached()
def layout_of(design: Design) -> Layout:
    return Layout(design)


class Penalty(NamedTuple):
    """∫ spacing(x)^stiffening (d²f/dt²)² dt, along the axis t(x). Lines in t cost nothing.

    A stiffening of 0 is the usual spline's, and 3 acts like a window of neighbours.
    """

    axis: Callable[[Layout, Floats], Floats]
    stiffening: float = 0


class Prior(NamedTuple):
    """A penalty, with the cost of its k-th mode multiplied by k^(order − 4).

    Order 4 is the penalty itself. A lower one allows corners, and a higher one favours waves.
    """

    penalty: Penalty
    order: float = 4


PRIORS = (
    Prior(Penalty(Layout.plain)),
    Prior(Penalty(Layout.plain, stiffening=3), order=2),
    Prior(Penalty(Layout.plain, stiffening=3), order=7),
    Prior(Penalty(Layout.ranks)),
    Prior(Penalty(Layout.strong_log)),
    Prior(Penalty(Layout.mild_log), order=2),
)
