"""A method's weights on one sample, with the sums and the noise that follow from them."""

from typing import Any, NamedTuple

import numpy as np

from smoothers._arrays import Floats
from smoothers._base.method import Method
from smoothers._cache import cached_property
from smoothers._engines.engine import Engine, Evaluation
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.reweighting import mean_at
from smoothers._engines.sums.all_rows import RowSums, sum_over_rows
from smoothers._engines.tree import Summand
from smoothers.families import GAUSSIAN, Family
from smoothers.inference.noise import LocalNoise
from smoothers.inference.residual_df import t_degrees


class Scores(NamedTuple):
    """One smoothing's scores, as the choice and the score curves use them.

    Attributes
    ----------
    df : float
        tr S.
    training : float
        RSS / n, or the deviance / n.
    loocv : float
        As `Fit.loocv`, but without any lone row far from the rest, which would decide it.
    gcv : float
        As `Fit.gcv`.
    """

    df: float
    training: float
    loocv: float
    gcv: float


def scores_from(sums: RowSums) -> Scores:
    return Scores(sums.df, sums.rss / sums.sample.n, sums.loocv, sums.gcv)


class LinearFit:
    """What lies behind a `Fit`. It takes sorted points, measured from the design's origin."""

    family: Family = GAUSSIAN  # The curve, the sample and the noise are on the scale of its link.
    noise_unit = 1.0  # What `sigma` is multiplied by, for a user to read.
    robustness_weights: Floats | None = None
    notes: tuple[str, ...] = ()  # On how it was made.

    def __init__(self, method: Method, sample: IndexedSample) -> None:
        self.method, self.sample = method, sample
        self.engine: Engine = method._engine(sample)

    def __reduce__(self) -> tuple[Any, ...]:
        return LinearFit, (self.method, self.sample)

    def curve(self, at: Floats, centred: Floats | None = None) -> Floats:
        """`centred` is the engine's sum of the response there, for a caller who has it."""
        if centred is None:
            centred = self.engine.evaluate(at, [self.sample.response]).sums[0]
        return centred + self.sample.centre

    def on_y_scale(self, curve: Floats) -> Floats:
        return curve if self.family is GAUSSIAN else mean_at(self.family, curve)

    def local_polynomial(self, x0: float, x: Floats) -> Floats | None:
        centred = self.engine.local_polynomial(x0, x)
        return None if centred is None else centred + self.sample.centre

    def slope(self, at: Floats) -> Floats:
        return self.engine.evaluate(at, [self.sample.response], derivative=1).sums[0]

    @cached_property
    def at_every_x(self) -> Evaluation:
        return self.engine.evaluate(self.sample.design.x, [self.sample.response])

    @property
    def curve_at_every_x(self) -> Floats:
        return self.at_every_x.sums[0] + self.sample.centre

    @property
    def scores(self) -> Scores:
        return scores_from(self.sums)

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

    def refined(self, limits: Floats, at: Floats, curve: Floats, times: Floats) -> Floats:
        """A band's limits, from those that normal noise would give with this multiplier."""
        return limits

    @cached_property
    def less_biased(self) -> Engine:
        return self.method._less_biased(self.sample)
