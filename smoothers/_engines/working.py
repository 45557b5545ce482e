"""The sample that one round of reweighting fits: each y moved to the link's scale, and reweighted.

It is made from the sums at each distinct x, so a round costs nothing for each row.
"""

import numpy as np

from smoothers._arrays import Floats
from smoothers._cache import cached, cached_property
from smoothers._engines.design import Design
from smoothers._engines.indexed import IndexedSample, Powers
from smoothers._engines.tree import Summand

_POOLED_ABOVE = 20_000  # Distinct x.
_STRIPS = 2000  # Of equal count, cut again by as many of equal width.


def in_strips(sample: IndexedSample) -> IndexedSample:
    """The same rows, but where x is too varied, each x is moved to the mean of a narrow strip."""
    return sample if len(sample.design) <= _POOLED_ABOVE else _in_strips(sample)


@cached()
def _in_strips(sample: IndexedSample) -> IndexedSample:
    design, x = sample.design, sample.design.x
    by_count = np.searchsorted(design.starts, np.linspace(0, sample.n, _STRIPS + 1))
    by_width = np.searchsorted(x, np.linspace(x[0], x[-1], _STRIPS + 1))
    # The two ends are strips of their own, so that the range of x stays as it is.
    starts = design.starts[np.unique(np.r_[by_count, by_width, 1, len(x) - 1])]
    means = np.add.reduceat(design.row_x, starts[:-1]) / np.diff(starts)
    strips = Design(np.repeat(means, np.diff(starts)), design.order, origin=0.0)
    strips.origin = design.origin
    return IndexedSample(strips, sample.y, sample.given_weights, sample.subjects)


class WorkingSample(IndexedSample):
    """`weight` and `total` are the sums at each distinct x, of W and of W·z.

    Rows at one x keep their differences in y, divided by the slope of the mean there.
    """

    def __init__(self, source: IndexedSample, weight: Floats, total: Floats) -> None:
        self.source, self.design, self.n = source, source.design, source.n
        self.subjects, self.weighted = source.subjects, True
        self.mean_weight = float(weight.sum() / self.n)
        self.centre = float(total.sum() / weight.sum())
        self._slope, self._sums = weight / source.weight.values, (weight, total)

    @property
    def uneven_ties(self) -> bool:
        return self.source.uneven_ties

    @cached_property
    def centred_y(self) -> Floats:
        per_row, source = self.design.per_row, self.source
        apart = source.centred_y - per_row(source.means)
        return per_row(self.means) + apart / per_row(self._slope)

    @cached_property
    def weights(self) -> Floats:
        return self.source.weights * self.design.per_row(self._slope / self.mean_weight)

    @cached_property
    def count(self) -> Summand:
        return self.source.count

    @cached_property
    def weight(self) -> Summand:
        return Summand(self._sums[0] / self.mean_weight)

    @cached_property
    def weight_squared(self) -> Summand:
        return Summand(self.source.weight_squared.values * (self._slope / self.mean_weight) ** 2)

    @cached_property
    def response(self) -> Summand:
        weight, total = self._sums
        return Summand((total - self.centre * weight) / self.mean_weight)

    @cached_property
    def spread_within(self) -> Floats:
        if not self.design.tied:
            return self.source.spread_within
        return self.source.spread_within / (self._slope * self.mean_weight)

    @cached_property
    def powers(self) -> Powers:
        squares = self.response.values * self.means + self.spread_within
        return Powers(self.weight, self.response, Summand(squares))

    @cached_property
    def powers_weighted_twice(self) -> Powers:
        if self.uneven_ties:
            return super().powers_weighted_twice
        each = self.weight.values / self.count.values
        return Powers(self.weight_squared, *(Summand(each * p.values) for p in self.powers[1:]))

    @cached_property
    def heaviest_weight(self) -> float:
        return self.source.heaviest_weight * float(self._slope.max()) / self.mean_weight

    @cached_property
    def variance(self) -> float:
        return float(self.powers.times_y_squared.values.sum() / self.n)
