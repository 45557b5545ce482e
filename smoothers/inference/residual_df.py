"""The degrees of freedom of the textbook band: δ₁² / δ₂, with δₖ = tr ((I − S)(I − S)ᵀ)ᵏ.

From Cleveland (1979).
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from smoothers._arrays import Floats
from smoothers._engines.engine import Engine
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.sums.all_rows import EXACT_UP_TO, RowSums
from smoothers._pauses import pause

_HEIGHT = 128


class _Strip(NamedTuple):
    """Some rows of I − S, between their first and last columns that are not zero."""

    start: int
    stop: int
    values: Floats

    def columns(self, start: int, stop: int) -> Floats:
        return self.values[:, start - self.start : stop - self.start]


def t_degrees(sums: RowSums) -> float:
    first, sample, engine = sums.residual_df, sums.sample, sums.engine
    distinct = len(sample.design)
    if first <= 1e-7:
        return np.nan
    if distinct > EXACT_UP_TO:
        return first  # δ₂ is close to δ₁, and with so many rows t no longer depends on it.
    # Among tied rows, one direction is the mean and one follows the weights. S ignores others.
    count, weight = sample.count.values, sample.weight.values
    directions = [weight / count**0.5]
    if sample.uneven_ties:
        directions.append(np.maximum(sample.weight_squared.values - weight**2 / count, 0) ** 0.5)
    scales = np.column_stack(directions)
    strips, second = [], float(sample.n - distinct)
    for start in range(0, distinct, _HEIGHT):
        pause()
        strip = _strip(engine, sample, np.arange(start, min(start + _HEIGHT, distinct)), scales)
        strips.append(strip)
        second += 2 * np.sum(strip.values[:, 1::2] ** 2) * (len(directions) - 1)
    for upper, lower in combinations_with_replacement(strips, 2):
        if (start := max(upper.start, lower.start)) < (stop := min(upper.stop, lower.stop)):
            shared = upper.columns(start, stop) @ lower.columns(start, stop).T
            second += (1 if upper is lower else 2) * np.vdot(shared, shared)
    return float(first**2 / second)


def _strip(engine: Engine, sample: IndexedSample, rows: np.ndarray, scales: Floats) -> _Strip:
    x = sample.design.x
    reach = engine.reach(x[rows])
    start = int(np.searchsorted(x, (x[rows] - reach).min()))
    stop = int(np.searchsorted(x, (x[rows] + reach).max(), side="right"))
    shape = engine.shape(x[rows], x[start:stop]) * -(sample.count.values[rows, None] ** 0.5)
    values = shape[:, :, None] * scales[start:stop]
    values[np.arange(len(rows)), rows - start, 0] += 1
    size = scales.shape[1]
    return _Strip(start * size, stop * size, values.reshape(len(rows), -1))
