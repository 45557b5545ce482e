"""A check on a score's choice, against the adaptive spline's curve.

A score looks only at the rows, and takes them all to be equally noisy. So a few noisy rows in a
sparse tail can decide it, and it cannot see a curve swing across a gap. benchmarks/constants.md
measures the constants.
"""

import numpy as np

from smoothers._arrays import Floats
from smoothers._base.method import Method
from smoothers._base.scale import Scale
from smoothers._cache import cached
from smoothers._engines.engine import Engine
from smoothers._engines.indexed import IndexedSample
from smoothers.inference.dependence import dependence
from smoothers.inference.outliers import without_spikes
from smoothers.selection.learning import favoured_engine, learn

_POINTS = 100
_BETWEEN_ROWS = 0.05  # What evenly spaced points count for, beside points that follow the rows.
_OVERSHOOT_ALLOWED = 0.15  # As a share of the range of y.
_MOST_FOR_A_SWING = 0.15  # Of the variance of y: no swing is worth ruining the rest of the fit.
_STRETCHES, _ROWS_IN_PLENTY = 50, 30  # With so many rows in every stretch, nowhere is sparse.
_FAR_CLOSER = 2.0
_HOPELESS = 4.0  # Once a curve is this many times further off, smoother ones are not tried.
_FEW_ROWS = 15  # With fewer, a score is mostly chance, and tends to pick a straight line.


class _Misfit:
    """How far a curve is from the adaptive spline's, and from the range of y, in units of y²."""

    def __init__(self, sample: IndexedSample) -> None:
        self.sample, design = sample, sample.design
        rows = design.row_x[((np.arange(_POINTS) + 0.5) * sample.n / _POINTS).astype(np.intp)]
        bulk = np.linspace(*design.bulk, _POINTS)
        whole = np.linspace(design.x[0], design.x[-1], _POINTS)
        self._at, back = np.unique(np.r_[rows, bulk, whole], return_inverse=True)
        self._weights = np.bincount(back, np.repeat([1, _BETWEEN_ROWS, 0], _POINTS))
        self._most_for_a_swing = _MOST_FOR_A_SWING * sample.variance
        low, high = sample.centred_y.min(), sample.centred_y.max()
        self._limits = np.array([low, high]) + _OVERSHOOT_ALLOWED * (high - low) * np.array([-1, 1])
        blend, complete = learn(sample)
        self.has_reference = complete and not dependence(sample).correlation
        self._reference = self._curve(favoured_engine(sample, blend))

    def _curve(self, engine: Engine) -> Floats:
        return engine.evaluate(self._at, [self.sample.response]).sums[0]

    def __call__(self, smoother: Method) -> float:
        curve = self._curve(smoother._engine(self.sample))
        curve = np.where(np.isnan(curve), self._reference, curve)  # Gaps were asked for.
        overshoot = np.abs(curve - curve.clip(*self._limits)).max()
        distance = np.average((curve - self._reference) ** 2, weights=self._weights)
        return float(distance + min(overshoot**2, self._most_for_a_swing))


@cached()
def _misfit(sample: IndexedSample) -> _Misfit:
    return _Misfit(sample)


def second_opinion(chosen: Method, sample: IndexedSample, scale: Scale) -> float | None:
    """A value whose curve is far closer to the adaptive spline's, if there is one.

    It is smoother than the one chosen, unless the rows are few.
    """
    edges = np.linspace(sample.design.x[0], sample.design.x[-1], _STRETCHES + 1)
    if np.diff(np.searchsorted(sample.design.row_x, edges)).min() >= _ROWS_IN_PLENTY:
        return None
    tamed, _ = without_spikes(sample)
    misfit = _misfit(tamed)
    if not misfit.has_reference or (own := misfit(chosen)) <= 1e-9 * tamed.variance:
        return None
    few = sample.n / dependence(tamed).repeats < _FEW_ROWS
    best, least = None, own / _FAR_CLOSER
    for value in scale.grid():
        if few or scale.to_axis(value) > scale.to_axis(chosen._chosen()):
            if (found := misfit(chosen.with_value(value))) < least:
                best, least = value, found
            elif found > _HOPELESS * own and not few:
                break
    return best
