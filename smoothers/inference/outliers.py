"""Lone gross outliers, which would otherwise decide the automatic smoothing.

Tied rows are judged by their x alone, so the order of the rows never matters.
benchmarks/constants.md measures the constants.
"""

import numpy as np

from smoothers._arrays import Floats, Ints, ranges
from smoothers._cache import cached
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.working import WorkingSample
from smoothers.inference.dependence import MEDIAN_SQUARE

_GROSS = 6.0  # In standard deviations of the noise nearby.
_FEWEST_ROWS = 15
_SUSPECTS = 64  # Only the x with the largest steps are looked at.
_NEARBY = 21  # Distinct x, over which the noise nearby is judged.
_CROWD = 6  # More rows than this at one x vouch for their own level.
_FEW, _FEW_AS_A_SHARE = 3, 1 / 50  # Outliers are few if at this many distinct x, or this share.
_TELLING = 0.01  # An outlier with less than this share of all the noise cannot move the choice.


def without_spikes(sample: IndexedSample) -> tuple[IndexedSample, int]:
    """The sample with its few gross outliers moved to the level beside them, and how many."""
    tamed, rows = _tamed(sample)
    return tamed or sample, len(rows)


def spike_rows(sample: IndexedSample) -> Ints:
    """The places of those outliers among the sorted rows."""
    return _tamed(sample)[1]


@cached()
def _tamed(sample: IndexedSample) -> tuple[IndexedSample | None, Ints]:
    # A rare event looks just like an outlier.
    if isinstance(sample, WorkingSample) or sample.n < _FEWEST_ROWS or len(sample.design) < 4:
        return None, np.zeros(0, np.intp)
    starts, noise = sample.design.starts, _noise_by_x(sample)
    noisiest = np.argpartition(noise, -min(_SUSPECTS, len(noise)))[-_SUSPECTS:]
    suspects = np.union1d(noisiest, np.maximum(noisiest - 1, 0))
    counts = starts[suspects + 1] - starts[suspects]
    rows = ranges(starts[suspects], starts[suspects + 1])
    usual = np.median(noise[:: 1 + len(noise) // 10_000]) / MEDIAN_SQUARE
    width = min(_NEARBY, len(noise))
    around = np.clip(suspects - width // 2, 0, len(noise) - width)[:, None] + np.arange(width)
    nearby = np.median(noise[around], axis=1) / MEDIAN_SQUARE
    limit = np.maximum(_GROSS**2 * np.maximum(nearby, usual), _TELLING * sample.n * usual)
    lowest, highest = np.repeat(_levels(sample, suspects), counts, axis=1)
    y = sample.centred_y[rows]
    level = np.clip(y, lowest, highest)
    gross = sample.weights[rows] * (y - level) ** 2 > np.repeat(limit, counts)
    if not _are_few(sample, rows[gross]):
        # Many "outliers" are simply the shape of the noise, but one with no crowd to hide in
        # would still draw the curve to itself.
        gross &= np.repeat(counts, counts) <= _CROWD
    if not usual or not gross.any() or not _are_few(sample, rows[gross]):
        return None, np.zeros(0, np.intp)
    tamed = sample.y
    tamed[rows[gross]] = level[gross] + sample.centre
    return sample.with_y(tamed), rows[gross]


def _are_few(sample: IndexedSample, rows: Ints) -> bool:
    return len(np.unique(sample.design.row_x[rows])) <= max(
        _FEW, _FEW_AS_A_SHARE * len(sample.design)
    )


def _noise_by_x(sample: IndexedSample) -> Floats:
    """A rough noise variance at each x, from its own rows and the step from the x before."""
    steps = np.diff(sample.means, prepend=sample.means[1]) ** 2
    if not (sample.design.tied or sample.weighted):
        return steps / 2
    spread = 1 / sample.weight.values
    steps /= spread + np.r_[spread[1], spread[:-1]]
    return (steps + sample.spread_within) / sample.count.values


def _levels(sample: IndexedSample, places: Ints) -> Floats:
    """The least and greatest level that the curve might have: a jump lies between the two."""
    x, means = sample.design.x, sample.means
    around = means.take(places[:, None] + np.arange(-4, 5), mode="clip")
    around[places == 0, :4] = _extended(x[:3], means[:3])
    around[places == len(x) - 1, 5:] = _extended(x[:-4:-1], means[:-4:-1])
    sides = [np.median(around[:, :5], axis=1), np.median(around[:, 4:], axis=1)]
    own, starts = sides[0].copy(), sample.design.starts
    for place in np.flatnonzero(sample.count.values[places] > _CROWD):
        own[place] = np.median(sample.centred_y[starts[places[place]] : starts[places[place] + 1]])
    return np.sort([*sides, own], axis=0)[::2]


def _extended(x: Floats, y: Floats) -> float:
    """Where the second and third points put the first, so that a steep end is no outlier."""
    return y[1] + (y[1] - y[2]) * min((x[1] - x[0]) / (x[2] - x[1]), 3)
