"""Means of y in bins along x, for plots where the rows lie on top of each other."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smoothers._arrays import Floats, Ints
from smoothers._cache import cached
from smoothers._engines.indexed import IndexedSample
from smoothers.errors import check_choice
from smoothers.families import FAMILIES, GAUSSIAN, Family
from smoothers.inference.bands import multiplier
from smoothers.sample import Sample, indexed

_FEWEST_BINS, _MOST_BINS = 4, 20
_ROWS_PER_EVENT = 5


class BinnedMeans(NamedTuple):
    """What `binned_means` found. Each has one entry for each bin.

    Attributes
    ----------
    x, y : ndarray
        The weighted means.
    lower, upper : ndarray
        The interval for the mean of y; NaN for a lone measurement.
    """

    x: Floats
    y: Floats
    lower: Floats
    upper: Floats


@cached()
def binned_means(
    sample: Sample,
    family: str = "gaussian",
    level: float = 0.95,
    within: tuple[float, float] = (-np.inf, np.inf),
) -> BinnedMeans:
    """The mean of y in bins of about equal count, with intervals that allow for any subjects.

    Parameters
    ----------
    sample : Sample
        The rows. Those at one x stay together.
    family : {"gaussian", "binomial", "poisson"}
        For the last two the intervals are score intervals (Wilson, 1927), so they stay possible.
    level : float
        Of the intervals.
    within : pair of float
        The stretch of x to bin.

    Examples
    --------
    >>> from smoothers import Sample
    >>> binned_means(Sample([1, 1, 2, 2, 2, 2], [0, 1, 1, 1, 1, 0]), "binomial").y
    array([0.5 , 0.75])
    """
    check_choice("family", family, FAMILIES)
    rows = indexed(sample)
    edges = _edges(rows, np.subtract(within, rows.design.origin))
    found = [_bin(rows, slice(*ends), FAMILIES[family], level) for ends in pairwise(edges)]
    x, *rest = np.reshape(found, (-1, 4)).T
    return BinnedMeans(x + rows.design.origin, *rest)


def _edges(sample: IndexedSample, ends: Floats) -> Ints:
    """Places among the sorted rows."""
    design = sample.design
    first, last = np.searchsorted(design.x, ends[0]), np.searchsorted(design.x, ends[1], "right")
    starts = design.starts[first : last + 1]
    y = sample.centred_y[starts[0] : starts[-1]]
    # Where nearly all the rows are alike, as with a rare event, the others set what can be seen.
    telling = min(len(y), _ROWS_PER_EVENT * int(np.count_nonzero(y)))
    count = int(np.clip(telling**0.5 / 2, _FEWEST_BINS, _MOST_BINS))
    if len(starts) <= count + 1:
        return starts
    wanted = np.linspace(starts[0], starts[-1], count + 1)
    return np.unique(starts[np.interp(wanted, starts, np.arange(len(starts))).round().astype(int)])


def _bin(sample: IndexedSample, rows: slice, family: Family, level: float) -> list[float]:
    shares = sample.weights[rows] / sample.weights[rows].sum()
    y = sample.centred_y[rows] + sample.centre
    x, mean = shares @ sample.design.row_x[rows], np.clip(shares @ y, family.lowest, family.highest)
    pulls = shares * (y - mean)
    if sample.subjects is not None:
        pulls = np.bincount(np.unique(sample.subjects[rows], return_inverse=True)[1], pulls)
    spare = len(pulls) - 1
    variance = pulls @ pulls * len(pulls) / spare if spare else np.nan
    times = multiplier(level, np.array(max(spare, 1)))
    if family is GAUSSIAN:
        return [x, mean, *(mean + np.array([-1, 1]) * times * variance**0.5)]
    # The means m for which (mean − m)² is under `scale` times the family's variance at m.
    nominal = family.variance(mean)
    scale = multiplier(level, np.array(np.inf)) ** 2 * (shares @ shares) / sample.mean_weight
    if variance > 0 and nominal > 0:
        scale = times**2 * variance / nominal
    half = np.sqrt(scale * nominal + scale**2 / 4) * np.array([-1, 1])
    return [x, mean, *np.maximum((mean + scale / 2 + half) / (1 + scale / family.highest), 0)]
