"""A blend of splines at one stiffness: one small matrix from sums over rows to coefficients."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smoothers._arrays import Bools, Floats
from smoothers._engines.adaptive.basis import QuantileBasis
from smoothers._engines.adaptive.modes import FREE, Profile, WeightedBasis
from smoothers._engines.adaptive.penalties import Prior
from smoothers._engines.design import distance_to_nth
from smoothers._engines.engine import Evaluation
from smoothers._engines.spline.banded import WIDTH, band_from
from smoothers._engines.spline.engine import SplineSmoothing
from smoothers._engines.tree import Summand


class Part(NamedTuple):
    """One prior's splines. Each λ is given by its df, so that it means the same on any basis."""

    prior: Prior
    spent: tuple[float, ...]  # df beyond the free modes, as multiples of the blend's mean.
    shares: tuple[float, ...]


class Blend(NamedTuple):
    """All that was learnt from y. With this fixed, the spline is a linear smoother."""

    parts: tuple[Part, ...]
    profile: Profile
    knots: int
    stiffness: float  # The one that the likelihood favours.

    @property
    def df(self) -> float:
        return FREE + 1 / self.stiffness


class VaryingPenalty(SplineSmoothing):
    """With no single λ to give Silverman's kernel its width, the fit's own leverage does."""

    basis: QuantileBasis

    def unsupported(self, at: Floats) -> Bools:
        return self.basis.unsupported(at)

    def _silverman(self, x0: float) -> tuple[float, float]:
        design = self.basis.design
        at = np.clip([x0], design.x[0], design.x[-1])
        peak = max(float(self.shape(at, at)[0, 0]), 1 / len(design.row_x))
        # The kernel's height is 1 / √8, so this many rows lie within one bandwidth.
        rows = max(round(2 / 8**0.5 / peak), 1)
        reach = max(distance_to_nth(design.row_x, at, rows)[0], design.usual_gap / 2)
        return float(reach), peak


class BlendEngine(VaryingPenalty):
    def __init__(self, weighted: WeightedBasis, blend: Blend, stiffness: float) -> None:
        self.weighted, self.basis, self.weight = weighted, weighted.basis, weighted.weight
        self.matrix = np.zeros((self.basis.size, self.basis.size))
        for prior, spent, shares in blend.parts:
            modes = weighted.modes(prior.penalty)
            kept = np.array(shares) @ modes.kept(prior.order, np.array(spent) / stiffness)
            self.matrix += modes.vectors * kept @ modes.vectors.T

    def evaluate(
        self,
        at: Floats,
        sums: Sequence[Summand],
        squares: Sequence[Summand] = (),
        derivative: int = 0,
    ) -> Evaluation:
        splines = [self.matrix @ self.weighted.projection(summand) for summand in sums]
        forms = [self.matrix @ self.weighted.squares(summand) @ self.matrix for summand in squares]
        bands = [band_from(form) for form in [*forms, self.matrix]]
        rows = self._at_points(at, derivative, splines, bands)
        own = rows[-1] * self.weighted.precision(at)
        return Evaluation(rows[: len(sums)], rows[len(sums) : -1], own, np.zeros(len(at), bool))

    def shape(self, x0: Floats, x: Floats, derivative: int = 0) -> Floats:
        first, values = self.basis.at(x0, slope=derivative > 0)
        kernels = np.vecmat(values, self.matrix[first[:, None] + np.arange(WIDTH)])
        return self.basis.spline(x, kernels) * self.weighted.precision(x)
