"""The smoothing spline at one λ: a banded factor, and no further look at the rows."""

from collections.abc import Sequence

import numpy as np

from smoothers.arrays import Bools, Floats, Ints
from smoothers.engine import Grain, Reading
from smoothers.spline.banded import WIDTH, Factor, band_of, blocks_of
from smoothers.spline.basis import Problem
from smoothers.tree import Load

_POINTS_PER_PASS = 1 << 14


class SplineEngine:
    def __init__(self, problem: Problem, weight: Load, penalty: float) -> None:
        self.basis, self.weight, self.penalty = problem.basis, weight, penalty
        rows = np.hstack(
            [min(penalty, problem.stiffest) ** 0.5 * self.basis.penalty_rows, problem.data_rows]
        )
        self.factor = Factor(rows)

    @property
    def grain(self) -> Grain:
        return Grain(np.inf, len(self.basis.sites.row_x) / min(self.basis.size, 32))

    @property
    def for_loocv(self) -> "SplineEngine":
        return self

    def read(
        self, at: Floats, sums: Sequence[Load], squares: Sequence[Load] = (), derivative: int = 0
    ) -> Reading:
        coefficients = [self.factor.solve(self.basis.projection(load)) for load in sums]
        forms = [self.factor.sandwich(band_of(self.basis.summary(load))) for load in squares]
        rows = np.empty((len(sums) + len(squares) + 1, len(at)))
        for start in range(0, len(at), _POINTS_PER_PASS):
            part = slice(start, start + _POINTS_PER_PASS)
            first, values = self.basis.at(at[part], slope=derivative > 0)
            rows[:, part] = [
                *(_combine(first, values, spline) for spline in coefficients),
                *(_quadratic(first, values, band) for band in [*forms, self.factor.inverse]),
            ]
        return Reading(rows[: len(sums)], rows[len(sums) : -1], rows[-1], np.zeros(len(at), bool))

    def shape(self, x0: Floats, x: Floats) -> Floats:
        first, values = self.basis.at(x0)
        probes = np.zeros((len(x0), self.basis.size))
        np.put_along_axis(probes, first[:, None] + np.arange(WIDTH), values, axis=1)
        along = self.basis.at(x)
        return np.array([_combine(*along, spline) for spline in self.factor.solve(probes.T).T])

    def left_out(self, sites: Ints, load: Load) -> Floats:
        estimates = np.empty(len(sites))
        for place, site in enumerate(sites):
            weight, rest = Load(self.weight.values.copy()), Load(load.values.copy())
            weight.values[site] = rest.values[site] = 0
            engine = SplineEngine(Problem(self.basis, weight), weight, self.penalty)
            estimates[place] = engine.read(self.basis.sites.x[[site]], [rest]).sums[0, 0]
        return estimates

    def reach(self, at: Floats) -> Floats:
        return np.full(len(at), np.inf)

    def unsupported(self, at: Floats) -> Bools:
        return np.zeros(len(at), bool)


def _combine(first: Ints, values: Floats, coefficients: Floats) -> Floats:
    return np.einsum("pi,pi->p", values, coefficients[first[:, None] + np.arange(WIDTH)])


def _quadratic(first: Ints, values: Floats, band: Floats) -> Floats:
    return np.einsum("pi,pi->p", np.einsum("pij,pj->pi", blocks_of(band, first), values), values)
