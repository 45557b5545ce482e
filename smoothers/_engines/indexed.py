"""A sample as the engines see it: sorted, centred, and summed at each distinct x."""

from typing import NamedTuple

import numpy as np

from smoothers._arrays import LARGEST, Floats, Ints
from smoothers._cache import cached_property, state_without_caches
from smoothers._engines.design import Design
from smoothers._engines.tree import Summand
from smoothers.families import recognised


class Powers(NamedTuple):
    """Σ v, Σ v·y and Σ v·y² for some row weight v: enough to sum any squared residual."""

    total: Summand
    times_y: Summand
    times_y_squared: Summand


class IndexedSample:
    """y and the weights are in the order of the design's rows. y is measured from `centre`."""

    # What a family fixes about the noise variance of a row of weight one.
    least_variance = 0.0
    counts_trials = False  # The rows' variances are in proportion to the binomial's.
    dispersion_known = False  # Each is one trial, so the variance is that least one.
    most_df = np.inf  # That the rows can support.

    def __init__(
        self, design: Design, y: Floats, weights: Floats | None, subjects: Ints | None = None
    ) -> None:
        self.design, self.n = design, len(y)
        self.subjects = subjects  # Each row's, numbered from 0 with none skipped.
        self.centre = float(np.median(y[:: 1 + self.n // 1000]))
        self.centred_y = y - self.centre
        self.weighted = weights is not None and bool(np.ptp(weights) > 0)
        self.weights: Floats = np.broadcast_to(1.0, self.n)
        self.mean_weight = 1.0 if weights is None else float(weights.mean())  # As they were given.
        if weights is not None and self.weighted:
            self.weights = np.maximum(weights / self.mean_weight, 1 / LARGEST)

    __getstate__ = state_without_caches

    def with_y(self, y: Floats, weights: Floats | None = None) -> "IndexedSample":
        """The same x with other y, and perhaps other weights. It shares the sums that it can."""
        other = IndexedSample(
            self.design, y, self.weights if weights is None else weights, self.subjects
        )
        if weights is None:
            other.weight, other.weight_squared = self.weight, self.weight_squared
        other.count = self.count
        return other

    @property
    def y(self) -> Floats:
        return self.centred_y + self.centre

    @property
    def given_weights(self) -> Floats:
        return self.mean_weight * self.weights

    @cached_property
    def family(self) -> str:
        return recognised(self.y, self.given_weights)

    @property
    def uneven_ties(self) -> bool:
        """Whether rows at one x may differ in weight."""
        return self.weighted and self.design.tied

    def summand(self, per_row: Floats) -> Summand:
        """Σ w · value at each distinct x: what an engine needs in order to smooth the values."""
        return Summand(self.design.pooled(per_row * self.weights if self.weighted else per_row))

    @cached_property
    def count(self) -> Summand:
        return Summand(self.design.pooled(np.broadcast_to(1.0, self.n)))

    @cached_property
    def weight(self) -> Summand:
        return Summand(self.design.pooled(self.weights)) if self.weighted else self.count

    @cached_property
    def weight_squared(self) -> Summand:
        return self.summand(self.weights) if self.weighted else self.count

    @cached_property
    def response(self) -> Summand:
        return self.summand(self.centred_y)

    @cached_property
    def powers(self) -> Powers:
        return Powers(self.weight, self.response, self.summand(self.centred_y**2))

    @cached_property
    def powers_weighted_twice(self) -> Powers:
        if not self.weighted:
            return self.powers
        once = self.weights * self.centred_y
        return Powers(self.weight_squared, self.summand(once), self.summand(once * self.centred_y))

    @cached_property
    def means(self) -> Floats:
        pooled = self.design.tied or self.weighted
        return self.response.values / self.weight.values if pooled else self.centred_y

    @cached_property
    def spread_within(self) -> Floats:
        """Σ w (y − the mean at its x)², at each distinct x."""
        if not self.design.tied:
            return np.broadcast_to(0.0, self.n)
        return self.summand((self.centred_y - self.design.per_row(self.means)) ** 2).values

    @cached_property
    def heaviest_weight(self) -> float:
        return float(self.weights.max()) if self.weighted else 1.0

    @cached_property
    def centred_mean(self) -> float:
        return float(self.response.values.sum() / self.n)

    @cached_property
    def variance(self) -> float:
        return float(self.summand((self.centred_y - self.centred_mean) ** 2).values.sum() / self.n)
