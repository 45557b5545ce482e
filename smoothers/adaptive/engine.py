"""A blend of splines at one stiffness: one small matrix from sums over rows to coefficients."""

from collections.abc import Sequence

import numpy as np

from smoothers.adaptive.basis import QuantileBasis
from smoothers.adaptive.blend import Blend
from smoothers.adaptive.modes import Design
from smoothers.arrays import Bools, Floats, Ints
from smoothers.engine import Reading
from smoothers.sites import distance_to_nth
from smoothers.spline.banded import WIDTH
from smoothers.spline.engine import SplineSmoothing
from smoothers.tree import Load

_POINTS_PER_PASS = 1 << 14


class VaryingPenalty(SplineSmoothing):
    """With no single λ to give Silverman's kernel its width, the fit's own leverage does."""

    basis: QuantileBasis

    def unsupported(self, at: Floats) -> Bools:
        return self.basis.unsupported(at)

    def _silverman(self, x0: float) -> tuple[float, float]:
        sites = self.basis.sites
        at = np.clip([x0], sites.x[0], sites.x[-1])
        peak = max(float(self.shape(at, at)[0, 0]), 1 / len(sites.row_x))
        # The kernel's height is 1 / √8, so this many rows lie within one bandwidth.
        rows = max(round(2 / 8**0.5 / peak), 1)
        reach = max(distance_to_nth(sites.row_x, at, rows)[0], sites.usual_gap / 2)
        return float(reach), peak


class BlendEngine(VaryingPenalty):
    def __init__(self, design: Design, blend: Blend, stiffness: float) -> None:
        self.design, self.basis = design, design.basis
        self.matrix = np.zeros((self.basis.size, self.basis.size))
        for prior, spent, shares in blend.parts:
            modes = design.modes(prior.penalty)
            kept = np.array(shares) @ modes.kept(prior.order, np.array(spent) / stiffness)
            self.matrix += modes.vectors * kept @ modes.vectors.T

    def read(
        self, at: Floats, sums: Sequence[Load], squares: Sequence[Load] = (), derivative: int = 0
    ) -> Reading:
        splines = [self.matrix @ self.design.projection(load) for load in sums]
        forms = [self.matrix @ self.design.squares(load) @ self.matrix for load in squares]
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
        own = rows[-1] * self.design.precision(at)
        return Reading(rows[: len(sums)], rows[len(sums) : -1], own, np.zeros(len(at), bool))

    def shape(self, x0: Floats, x: Floats) -> Floats:
        first, values = self.basis.at(x0)
        kernels = np.vecmat(values, self.matrix[first[:, None] + np.arange(WIDTH)])
        return self.basis.spline(x, kernels) * self.design.precision(x)

    def left_out(self, sites: Ints, load: Load) -> Floats:
        reading = self.read(self.basis.sites.x[sites], [load])
        spare = 1 - self.design.weight.values[sites] * reading.own
        others = reading.sums[0] - reading.own * load.values[sites]
        return others / np.where(spare > 1e-9, spare, np.nan)
