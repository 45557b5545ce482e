"""The smoothing spline at one λ: a banded factor, and no further look at the rows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from smoothers._arrays import Bools, Floats, Ints
from smoothers._engines.engine import Evaluation, Neighbourhood, Smoothness
from smoothers._engines.spline.banded import WIDTH, Factor, band_of, blocks_of, square_roots
from smoothers._engines.spline.basis import Basis, Problem, combine
from smoothers._engines.tree import Summand
from smoothers._pauses import pause

_POINTS_PER_PASS = 1 << 14
# Where the data hold the curve this loosely, the band of A⁻¹GA⁻¹ is mostly rounding error.
_LOOSE = 100


class SplineSmoothing(ABC):
    """What all penalised splines answer alike: they have no window, and every row counts."""

    basis: Basis
    weight: Summand

    @property
    def smoothness(self) -> Smoothness:
        return Smoothness(np.inf, len(self.basis.design.row_x) / min(self.basis.size, 32))

    @property
    def for_loocv(self) -> Self:
        return self

    def reach(self, at: Floats) -> Floats:
        return np.full(len(at), np.inf)

    def unsupported(self, at: Floats) -> Bools:
        return np.zeros(len(at), bool)

    def neighbourhood(self, x0: float) -> Neighbourhood:
        # Where Silverman's kernel first crosses zero.
        return Neighbourhood(0.75 * np.pi * 2**0.5 * self._silverman(x0)[0], "Silverman's kernel")

    def raw_kernel(self, x0: float, x: Floats) -> Floats:
        bandwidth, peak = self._silverman(x0)
        u = np.abs(x - x0) / bandwidth / 2**0.5
        return peak * 2**0.5 * np.exp(-u) * np.sin(u + np.pi / 4)

    def local_polynomial(self, x0: float, x: Floats) -> None:
        return None

    def _at_points(
        self, at: Floats, derivative: int, splines: list[Floats], forms: list[Floats]
    ) -> Floats:
        """A row for each spline's values, then one for bᵀ M b with each banded matrix M."""
        rows = np.empty((len(splines) + len(forms), len(at)))
        for start in range(0, len(at), _POINTS_PER_PASS):
            pause()
            part = slice(start, start + _POINTS_PER_PASS)
            first, values = self.basis.at(at[part], slope=derivative > 0)
            rows[:, part] = [
                *(combine(first, values, spline) for spline in splines),
                *(_quadratic(first, values, band) for band in forms),
            ]
        return rows

    def left_out(self, places: Ints, summand: Summand) -> Floats:
        """By the usual shortcut; NaN where that is too near 0 / 0."""
        found = self.evaluate(self.basis.design.x[places], [summand])
        spare = 1 - self.weight.values[places] * found.own
        others = found.sums[0] - found.own * summand.values[places]
        return others / np.where(spare > 1e-9, spare, np.nan)

    @abstractmethod
    def evaluate(
        self,
        at: Floats,
        sums: Sequence[Summand],
        squares: Sequence[Summand] = (),
        derivative: int = 0,
    ) -> Evaluation: ...

    @abstractmethod
    def shape(self, x0: Floats, x: Floats, derivative: int = 0) -> Floats: ...

    @abstractmethod
    def _silverman(self, x0: float) -> tuple[float, float]:
        """The bandwidth and the peak of the kernel that the weights tend to (Silverman, 1984)."""


class SplineEngine(SplineSmoothing):
    def __init__(self, problem: Problem, weight: Summand, penalty: float) -> None:
        self.basis, self.weight, self.penalty = problem.basis, weight, penalty
        rows = np.hstack(
            [min(penalty, problem.stiffest) ** 0.5 * self.basis.penalty_rows, problem.data_rows]
        )
        self.factor = Factor(rows)

    def evaluate(
        self,
        at: Floats,
        sums: Sequence[Summand],
        squares: Sequence[Summand] = (),
        derivative: int = 0,
    ) -> Evaluation:
        self.basis.summarise([*sums, *squares])
        coefficients = [self.factor.solve(self.basis.projection(summand)) for summand in sums]
        forms = [self.factor.sandwich(band_of(self.basis.summary(summand))) for summand in squares]
        rows = self._at_points(at, derivative, coefficients, [*forms, self.factor.inverse])
        if len(loose := np.flatnonzero(rows[-1] > _LOOSE)) and not derivative:
            for row, summand in enumerate(squares, len(sums)):
                rows[row, loose] = self._squares_directly(at[loose], summand)
        return Evaluation(
            rows[: len(sums)], rows[len(sums) : -1], rows[-1], np.zeros(len(at), bool)
        )

    def _kernels(self, x0: Floats, derivative: int = 0) -> Floats:
        """The equivalent kernel at each x₀ is itself a spline: its coefficients, one row each."""
        first, values = self.basis.at(x0, slope=derivative > 0)
        probes = np.zeros((len(x0), self.basis.size))
        np.put_along_axis(probes, first[:, None] + np.arange(WIDTH), values, axis=1)
        return self.factor.solve(probes.T).T

    def _squares_directly(self, at: Floats, summand: Summand) -> Floats:
        roots, totals = square_roots(self.basis.summary(summand)), []
        for part in np.array_split(at, min(len(at), 1 + len(at) * self.basis.size // 100_000)):
            windows = sliding_window_view(self._kernels(part), WIDTH, axis=1)
            totals.append(np.sum((roots @ windows.transpose(1, 2, 0)) ** 2, axis=(0, 1)))
        return np.concatenate(totals)

    def shape(self, x0: Floats, x: Floats, derivative: int = 0) -> Floats:
        return self.basis.spline(x, self._kernels(x0, derivative))

    def left_out(self, places: Ints, summand: Summand) -> Floats:
        if not len(places) or len(self.basis.design) < 3:  # One x alone fixes no line.
            return np.full(len(places), np.nan)
        estimates = super().left_out(places, summand)
        for place in np.flatnonzero(np.isnan(estimates)):  # A refit costs a whole factor.
            left = places[place]
            weight, rest = Summand(self.weight.values.copy()), Summand(summand.values.copy())
            weight.values[left] = rest.values[left] = 0
            engine = SplineEngine(Problem(self.basis, weight), weight, self.penalty)
            estimates[place] = engine.evaluate(self.basis.design.x[[left]], [rest]).sums[0, 0]
        return estimates

    def _silverman(self, x0: float) -> tuple[float, float]:
        bandwidth = self._bandwidth(x0)
        return bandwidth, (bandwidth / self.basis.design.range) ** 3 / self.penalty / 8**0.5

    def _bandwidth(self, x0: float) -> float:
        """(λ / density)^¼, with the density of the weight within about that distance."""
        knots = self.basis.knots
        below = np.cumsum(np.append(0, self.basis.summary(self.weight).sum(axis=(1, 2))))
        centre = np.clip(x0 / self.basis.design.range, knots[0], knots[-1])
        width = (self.penalty / below[-1]) ** 0.25
        for _ in range(3):
            ends = np.clip([centre - 2 * width, centre + 2 * width], knots[0], knots[-1])
            weight = max(np.ptp(np.interp(ends, knots, below)), 1e-9)
            width = (self.penalty * np.ptp(ends) / weight) ** 0.25
        return float(width * self.basis.design.range)


def _quadratic(first: Ints, values: Floats, band: Floats) -> Floats:
    return np.einsum("pi,pi->p", np.einsum("pij,pj->pi", blocks_of(band, first), values), values)
