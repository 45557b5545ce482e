"""A blend of splines at one stiffness: one small matrix from sums over rows to coefficients."""

from collections.abc import Sequence

import numpy as np

from smoothers._arrays import Bools, Floats, Ints
from smoothers._engines.adaptive.basis import QuantileBasis
from smoothers._engines.adaptive.modes import WeightedBasis
from smoothers._engines.design import distance_to_nth
from smoothers._engines.engine import Evaluation
from smoothers._engines.spline.banded import WIDTH
from smoothers._engines.spline.engine import SplineSmoothing
from smoothers._engines.tree import Summand
from smoothers.selection.blending import Blend

_POINTS_PER_PASS = 1 << 14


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
        self.weighted, self.basis = weighted, weighted.basis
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
        rows = np.empty((len(sums) + len(squares) + 1, len(at)))
        for start in range(0, len(at), _POINTS_PER_PASS):
            part = slice(start, start + _POINTS_PER_PASS)
            first, values = self.basis.at(at[part], slope=derivative > 0)
            columns = first[:, None] + np.arange(WIDTH)
            blocks = [form[columns[:, :, None], columns[:, None]] for form in [*forms, self.matrix]]
            rows[:, part] = [
                *(np.vecdot(values, spline[columns]) for spline in splines),
                *(np.vecdot(np.matvec(block, values), values) for block in blocks),
            ]
        own = rows[-1] * self.weighted.precision(at)
        return Evaluation(rows[: len(sums)], rows[len(sums) : -1], own, np.zeros(len(at), bool))

    def shape(self, x0: Floats, x: Floats) -> Floats:
        first, values = self.basis.at(x0)
        kernels = np.vecmat(values, self.matrix[first[:, None] + np.arange(WIDTH)])
        return self.basis.spline(x, kernels) * self.weighted.precision(x)

    def left_out(self, places: Ints, summand: Summand) -> Floats:
        found = self.evaluate(self.basis.design.x[places], [summand])
        spare = 1 - self.weighted.weight.values[places] * found.own
        others = found.sums[0] - found.own * summand.values[places]
        return others / np.where(spare > 1e-9, spare, np.nan)
