"""Sums over the distinct x at which the fit was evaluated directly."""

import numpy as np

from smoothers._arrays import Floats, Ints, ranges
from smoothers._engines.engine import Engine
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.sums.partial import PartialSums, Values

_SHORTCUT_FAILS = 1e-4  # With 1 − Sᵢᵢ below this, rᵢ / (1 − Sᵢᵢ) is mostly rounding error.


def exact_sums(engine: Engine, sample: IndexedSample, places: Ints, values: Values) -> PartialSums:
    rows, weight = sample.count.values[places], sample.weight.values[places]
    mean, within = sample.means[places], sample.spread_within[places]
    rss = within + weight * (mean - values.fit) ** 2
    spare = 1 - weight / rows * values.cv_leverage
    if sample.uneven_ties:
        press = _press_by_row(sample, places, values)
    else:
        press = (within + weight * (mean - values.cv_fit) ** 2) / np.maximum(spare, 1e-12) ** 2
    refit = (spare < _SHORTCUT_FAILS) & (rows == 1)
    if len(sample.design.isolated):
        isolated = np.isin(places, sample.design.isolated)
        press[isolated], refit[isolated] = 0, False
    unpredicted = np.zeros(len(places))
    if refit.any():
        press[refit], unpredicted[refit] = refitted_press(engine, sample, places[refit])
    df, lowered = weight * values.leverage, rows * values.lowered
    return PartialSums(places, rows, df, rows * values.norm, rss, press, lowered, unpredicted)


def _press_by_row(sample: IndexedSample, places: Ints, values: Values) -> Floats:
    """Tied rows of unequal weight differ in leverage, so cannot be pooled."""
    start, stop = sample.design.starts[places], sample.design.starts[places + 1]
    rows, owner = ranges(start, stop), np.repeat(np.arange(len(places)), stop - start)
    weights = sample.weights[rows]
    spare = np.maximum(1 - weights * values.cv_leverage[owner], 1e-12)
    errors = (sample.centred_y[rows] - values.cv_fit[owner]) / spare
    return np.bincount(owner, weights * errors**2)


def refitted_press(engine: Engine, sample: IndexedSample, places: Ints) -> tuple[Floats, Floats]:
    """The weighted squared error of a refit without each lone row, and whether it found nothing.

    A row that nothing predicts costs what guessing another row's y would, so that no bandwidth
    wins by leaving rows unpredicted.
    """
    y = sample.means[places]
    errors = (y - engine.for_loocv.left_out(places, sample.response)) ** 2
    unpredicted = np.isnan(errors)
    errors[unpredicted] = (y[unpredicted] - sample.centred_mean) ** 2 + sample.variance
    return sample.weight.values[places] * errors, unpredicted.astype(float)
