"""A method's weights on one sample, with the sums and the noise that follow from them."""

from typing import Any

import numpy as np

from smoothers._arrays import Floats
from smoothers._base.method import Method
from smoothers._cache import cached_property
from smoothers._engines.engine import Engine, Evaluation
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.sums.all_rows import RowSums, sum_over_rows
from smoothers._engines.tree import Summand
from smoothers.families import GAUSSIAN, Family
from smoothers.inference.noise import LocalNoise
from smoothers.inference.residual_df import t_degrees


class LinearFit:
    """What lies behind a `Fit`. It takes sorted points, measured from the design's origin."""

    family: Family = GAUSSIAN  # The curve, the sample and the noise are on the scale of its link.
    robustness_weights: Floats | None = None
    notes: tuple[str, ...] = ()  # On how it was made.

    def __init__(self, method: Method, sample: IndexedSample) -> None:
        self.method, self.sample = method, sample
        self.engine: Engine = method._engine(sample)

    def __reduce__(self) -> tuple[Any, ...]:
        return LinearFit, (self.method, self.sample)

    def curve(self, at: Floats) -> Floats:
        return self.engine.evaluate(at, [self.sample.response]).sums[0] + self.sample.centre

    def slope(self, at: Floats) -> Floats:
        return self.engine.evaluate(at, [self.sample.response], derivative=1).sums[0]

    @cached_property
    def at_every_x(self) -> Evaluation:
        return self.engine.evaluate(self.sample.design.x, [self.sample.response])

    @cached_property
    def sums(self) -> RowSums:
        return sum_over_rows(self.engine, self.sample)

    @property
    def sigma(self) -> float:
        spare = self.sums.residual_df
        return (self.sums.rss / spare) ** 0.5 if spare > 1e-7 else np.nan

    @cached_property
    def t_degrees(self) -> float:
        """δ₁² / δ₂, the degrees of freedom of the textbook band."""
        return t_degrees(self.sums)

    @cached_property
    def noise(self) -> LocalNoise:
        return LocalNoise(self.sums)

    @property
    def noise_summand(self) -> Summand:
        """Summed against the squared shape, this gives an estimate's variance per unit of noise."""
        return self.sample.weight

    @cached_property
    def less_biased(self) -> Engine:
        return self.method._less_biased(self.sample)
