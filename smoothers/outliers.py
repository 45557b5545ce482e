"""Lone gross outliers, which would otherwise decide the automatic smoothing."""

import numpy as np

from smoothers.sample import Sample

_GROSS = 6  # In standard deviations of the noise nearby.
_MEDIAN_STEP = 0.954  # The median of |yᵢ₊₁ − yᵢ| for unit normal noise.
_AROUND = np.arange(-10, 11)


def without_spikes(sample: Sample) -> tuple[Sample, int]:
    """The sample with its few gross outliers moved to their neighbours' median, and how many."""
    tamed, count = sample.remember("spikes", lambda: _tame(sample))
    return tamed or sample, count


def _tame(sample: Sample) -> tuple[Sample | None, int]:
    y = sample.centred_y
    if sample.n < len(_AROUND):
        return None, 0
    steps = np.abs(np.diff(y))
    usual = np.median(steps[steps > 0][:: 1 + sample.n // 10_000]) if steps.any() else 0
    jumps = np.flatnonzero(steps > (_GROSS - 2) * usual / _MEDIAN_STEP)
    suspects = np.union1d(jumps, jumps + 1)
    if len(suspects) > sample.n / 4:
        return None, 0
    middle = np.clip(suspects, 3, sample.n - 4)
    typical = np.median(y[middle[:, None] + np.arange(-3, 4)], axis=1)
    wide = np.clip(suspects, 10, sample.n - 11)[:, None] + _AROUND
    nearby = np.quantile(np.abs(np.diff(y[wide])), 0.5, axis=1)
    gross = np.abs(y[suspects] - typical) > _GROSS * np.maximum(nearby, usual) / _MEDIAN_STEP
    if not 0 < gross.sum() <= max(3, sample.n / 50):
        return None, 0  # Many "outliers" are simply the shape of the noise.
    tamed = sample.y
    tamed[suspects[gross]] = typical[gross] + sample.centre
    return sample.revalued(tamed), int(gross.sum())
