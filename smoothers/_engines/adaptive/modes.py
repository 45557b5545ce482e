"""A spline's modes (Demmler and Reinsch, 1975): curves from smooth to rough, shrunk one by one."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.special import expit

from smoothers._arrays import Floats
from smoothers._cache import cached
from smoothers._engines.adaptive.basis import QuantileBasis
from smoothers._engines.adaptive.penalties import Penalty
from smoothers._engines.design import Design
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.spline.banded import WIDTH
from smoothers._engines.tree import Summand

FREE = 2  # The level and the slope are never shrunk.
_LAMBDAS_TRIED = 60


class Profile(NamedTuple):
    """What varies along x, each given at evenly spaced ranks."""

    precision: tuple[float, ...] = (1.0, 1.0)  # Multiplies the rows' weights.
    firmness: tuple[float, ...] = (1.0, 1.0)  # Multiplies the penalty.


class Modes:
    """Each column of `vectors` holds a mode's coefficients. They are orthonormal over the rows."""

    def __init__(self, gram: Floats, bends: Floats, line: Floats) -> None:
        self.bends = bends
        penalty, held = bends.T @ bends, np.diag(gram) > 0
        penalty *= np.exp(np.median(np.log(np.diag(gram)[held] / np.diag(penalty)[held])))
        # The rows alone may not fix every coefficient, so diagonalise against the sum of the two.
        unit = np.diag(gram + penalty) ** -0.5
        scaling = np.outer(unit, unit)
        both = (gram + penalty) * scaling + 1e-13 * np.eye(len(gram))
        shares, vectors = eigh(penalty * scaling, both)
        seen = shares < 1 - 1e-8
        shares = shares[seen].clip(1e-16)
        rough = (unit[:, None] * vectors[:, seen] / np.sqrt(1 - shares))[:, FREE:]
        # Where x spans many powers of ten, rounding spoils the free modes. They are known exactly.
        free = _orthonormal_line(gram, line)
        self.vectors = np.hstack([free, rough - free @ (free.T @ gram @ rough)])
        self._log_costs = np.log(shares / (1 - shares))[FREE:]

    def log_odds(self, order: float) -> Floats:
        """Of keeping each penalised mode, with one row for each λ from stiff to slack."""
        costs = self._log_costs + (order - 4) * np.log(np.arange(len(self._log_costs)) + 1.5)
        return np.linspace(costs.min() - 7, costs.max() + 12, _LAMBDAS_TRIED)[:, None] - costs

    def kept(self, order: float, spent: Floats) -> Floats:
        """The share kept of each mode, with one row for each df spent on the penalised ones."""
        kept = np.ones((len(spent), self.vectors.shape[1]))
        if len(self._log_costs):
            odds = self.log_odds(order)
            along = np.log(expit(odds).sum(axis=1))
            shifts = np.interp(np.log(spent), along, odds[:, 0] - odds[0, 0])
            kept[:, FREE:] = expit(odds[0] + shifts[:, None])
        return kept


def _orthonormal_line(gram: Floats, line: Floats) -> Floats:
    weights = gram.sum(axis=1)
    slope = line - np.average(line, weights=weights)
    level = np.full(len(line), weights.sum() ** -0.5)
    return np.column_stack([level, slope / np.sqrt(slope @ gram @ slope)])


class WeightedBasis:
    """A basis with weights and a profile. Its sums run over the tree's proxies, not over rows."""

    def __init__(self, basis: QuantileBasis, weight: Summand, profile: Profile) -> None:
        self.basis, self.weight, design = basis, weight, basis.design
        self._precision, self._firmness = (
            np.interp(basis.ranks, np.linspace(0, 1, len(values)), values) for values in profile
        )
        self._slots = design.tree.cut_at(basis.knots * design.range)
        first, self._values = basis.unbridged(design.tree.x[self._slots].ravel())
        self._columns = first[:, None] + np.arange(WIDTH)
        self._at_proxies = np.vecdot(self._values, self._precision[self._columns])
        self._gram = self._products(self.amounts(weight))

    def precision(self, x: Floats) -> Floats:
        return self.basis.spline(np.clip(x, *self.basis.design.x[[0, -1]]), self._precision)

    def amounts(self, summand: Summand) -> Floats:
        """Precision · summand, at each proxy."""
        return self.basis.design.tree.tables([summand])[0][self._slots].ravel() * self._at_proxies

    def projection(self, summand: Summand) -> Floats:
        """Σ precision · summand · b."""
        terms = self._values * self.amounts(summand)[:, None]
        return np.bincount(self._columns.ravel(), terms.ravel(), self.basis.size)

    def squares(self, summand: Summand) -> Floats:
        """Σ precision² · summand · b bᵀ."""
        if self not in summand.summaries:
            summand.summaries[self] = self._products(self.amounts(summand) * self._at_proxies)
        return summand.summaries[self]

    def _products(self, amounts: Floats) -> Floats:
        size = self.basis.size
        cells = size * self._columns[:, :, None] + self._columns[:, None]
        terms = (self._values * amounts[:, None])[:, :, None] * self._values[:, None]
        return np.bincount(cells.ravel(), terms.ravel(), size * size).reshape(size, size)

    @cached()
    def modes(self, penalty: Penalty) -> Modes:
        # Where the noise is larger, so are the curve's own bends, though less so.
        costs = (self._firmness * np.sqrt(self._precision))[1:-1]
        bends = self.basis.bends(penalty) * np.sqrt(costs)[:, None]
        return Modes(self._gram, bends, self.basis.line(penalty))


@cached()
def _basis(design: Design, knots: int) -> QuantileBasis:
    return QuantileBasis(design, knots)


@cached(size=8)
def weighted_basis(sample: IndexedSample, knots: int, profile: Profile) -> WeightedBasis:
    return WeightedBasis(_basis(sample.design, knots), sample.weight, profile)
