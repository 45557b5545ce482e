"""Sums over sites at which the fit was read directly."""

import numpy as np

from smoothers.arrays import Floats, Ints, ranges
from smoothers.engine import Engine
from smoothers.pieces import Pieces, Values
from smoothers.sample import Sample

_SHORTCUT_FAILS = 1e-4  # With 1 − Sᵢᵢ below this, rᵢ / (1 − Sᵢᵢ) is mostly rounding error.


def site_pieces(engine: Engine, sample: Sample, sites: Ints, values: Values) -> Pieces:
    rows, weight = sample.count.values[sites], sample.weight.values[sites]
    mean, within = sample.site_means[sites], sample.site_spread[sites]
    rss = within + weight * (mean - values.fit) ** 2
    spare = 1 - weight / rows * values.cv_leverage
    if sample.weighted and sample.sites.tied:
        press = _press_by_row(sample, sites, values)
    else:
        press = (within + weight * (mean - values.cv_fit) ** 2) / np.maximum(spare, 1e-12) ** 2
    refit = (spare < _SHORTCUT_FAILS) & (rows == 1)
    if len(sample.sites.isolated):
        isolated = np.isin(sites, sample.sites.isolated)
        press[isolated], refit[isolated] = 0, False
    unpredicted = np.zeros(len(sites))
    if refit.any():
        press[refit], unpredicted[refit] = refitted_press(engine, sample, sites[refit])
    df, lowered = weight * values.leverage, rows * values.lowered
    return Pieces(sites, rows, df, rows * values.norm, rss, press, lowered, unpredicted)


def _press_by_row(sample: Sample, sites: Ints, values: Values) -> Floats:
    """Tied rows of unequal weight differ in leverage, so cannot be pooled."""
    start, stop = sample.sites.starts[sites], sample.sites.starts[sites + 1]
    rows, site = ranges(start, stop), np.repeat(np.arange(len(sites)), stop - start)
    weights = sample.weights[rows]
    spare = np.maximum(1 - weights * values.cv_leverage[site], 1e-12)
    errors = (sample.centred_y[rows] - values.cv_fit[site]) / spare
    return np.bincount(site, weights * errors**2)


def refitted_press(engine: Engine, sample: Sample, sites: Ints) -> tuple[Floats, Floats]:
    """The weighted squared error of a refit without each lone row, and whether it found nothing.

    A row that nothing predicts costs what guessing another row's y would, so that no bandwidth
    wins by leaving rows unpredicted.
    """
    y = sample.site_means[sites]
    errors = (y - engine.for_loocv.left_out(sites, sample.response)) ** 2
    unpredicted = np.isnan(errors)
    errors[unpredicted] = (y[unpredicted] - sample.centred_mean) ** 2 + sample.variance
    return sample.weight.values[sites] * errors, unpredicted * 1.0
