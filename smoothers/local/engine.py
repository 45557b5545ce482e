"""Weighted least squares in every window at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from smoothers.arrays import Bools, Floats, Ints
from smoothers.engine import Grain, Neighbourhood, Reading
from smoothers.local.cover import cover
from smoothers.local.running import read_mean
from smoothers.local.windows import Window, WindowRule
from smoothers.sample import Sample
from smoothers.tree import Load

DEGREES = (0, 1, 2, 3)
_POINTS_PER_PASS = 2048
_AMOUNTS_IN_CACHE = 30_000
_SINGULAR = 1e-10  # A power of x adds nothing when this little of it is new.
_GAUSSIAN_VISIBLE = 3  # In bandwidths.


class _Frame(NamedTuple):
    """Windows, with x measured in bandwidths from the row nearest to each x₀.

    Measuring from a row, not from x₀, keeps the equations well conditioned in gaps and beyond
    the data.
    """

    window: Window
    anchor: Floats
    x0: Floats  # In these units.

    def part(self, points: slice) -> "_Frame":
        arrays = {k: v[points] for k, v in vars(self.window).items() if isinstance(v, np.ndarray)}
        return _Frame(replace(self.window, **arrays), self.anchor[points], self.x0[points])  # type: ignore[arg-type]

    def measure(self, x: Floats) -> Floats:
        return (x - self.anchor[:, None]) / self.window.radius[:, None]

    def kernel(self, v: Floats) -> Floats:
        u = v - self.x0[:, None]
        return self.window.weights(np.abs(u, out=u), np.abs(self.x0))


@dataclass(frozen=True)
class LocalEngine:
    sample: Sample
    rule: WindowRule
    degree: int

    @property
    def grain(self) -> Grain:
        return self.rule.grain

    @property
    def for_loocv(self) -> "LocalEngine":
        rule = self.rule.for_loocv(self.sample.sites)
        return self if rule == self.rule else replace(self, rule=rule)

    def of_higher_order(self) -> "LocalEngine":
        """The next even degree: the first whose bias is of a higher order away from the edges."""
        return replace(self, degree=self.degree // 2 * 2 + 2)

    def read(
        self, at: Floats, sums: Sequence[Load], squares: Sequence[Load] = (), derivative: int = 0
    ) -> Reading:
        # Running totals would lose light rows beside heavy ones, so serve equal weights only.
        if self.grain.steps and self.degree == derivative == 0 and not self.sample.weighted:
            return read_mean(self.sample, at, self._frame(at).window, sums, squares)
        # A local mean has no slope of its own, so a local line in the same window gives it.
        engine = replace(self, degree=1) if derivative and self.degree == 0 else self
        return engine._solve(at, sums, squares, derivative=derivative)[0]

    def left_out(self, sites: Ints, load: Load) -> Floats:
        return self._solve(self.sample.sites.x[sites], [load], without_own=True)[0].sums[0]

    def shape(self, x0: Floats, x: Floats) -> Floats:
        frame = self._frame(x0)
        v = frame.measure(x)
        return frame.kernel(v) * _polynomial(self._solve(x0, [])[1], v)

    def reach(self, at: Floats) -> Floats:
        window = self._frame(at).window
        return window.reach if window.kernel.compact else np.full(len(at), np.inf)

    def unsupported(self, at: Floats) -> Bools:
        frame = self._frame(at)
        return np.abs(frame.x0) * frame.window.radius > _visible_reach(frame.window)

    def neighbourhood(self, x0: float) -> Neighbourhood:
        window = self._frame(np.array([x0])).window
        return Neighbourhood(float(_visible_reach(window)[0]), "Raw kernel")

    def raw_kernel(self, x0: float, x: Floats) -> Floats:
        """The weights that a local mean would give in the same window."""
        return replace(self, degree=0).shape(np.array([x0]), x)[0]

    def local_polynomial(self, x0: float, x: Floats) -> Floats:
        reading, _ = self._solve(np.full(len(x), x0), [self.sample.response], evaluate_at=x)
        return reading.sums[0]

    def _frame(self, x0: Floats, without_own: bool = False) -> _Frame:
        sites = self.sample.sites
        anchor = sites.nearest(x0, other=without_own)
        window = self.rule.at(sites, x0, anchor)
        return _Frame(window, anchor, (x0 - anchor) / window.radius)

    def _solve(
        self,
        at: Floats,
        sums: Sequence[Load],
        squares: Sequence[Load] = (),
        derivative: int = 0,
        without_own: bool = False,
        evaluate_at: Floats | None = None,
    ) -> tuple[Reading, Floats]:
        """The reading, and the coefficients of the polynomial that turns K into the weights."""
        sites, size = self.sample.sites, self.degree + 1
        weight, *tables = sites.tree.tables([self.sample.weight, *sums, *squares])
        totals, coefficients = np.empty((len(tables), len(at))), np.empty((size, len(at)))
        own, supported = np.empty(len(at)), np.empty(len(at), np.intp)
        for start in range(0, len(at), _POINTS_PER_PASS):
            batch = slice(start, start + _POINTS_PER_PASS)
            frame = self._frame(at[batch], without_own)
            slots = cover(sites, at[batch], frame.window, self.degree, without_own)
            target = _target(
                frame, size, derivative, None if evaluate_at is None else evaluate_at[batch]
            )
            step = 1 + _AMOUNTS_IN_CACHE // (slots.shape[1] * weight.shape[1])
            for first in range(0, len(slots), step):
                part = slice(first, first + step)
                blocks, local = slots[part], frame.part(part)
                blocks = blocks[:, blocks.any(axis=0).argmax() :]
                x = _gather(sites.tree.x, blocks)
                v = local.measure(x)
                kernel = local.kernel(v)
                if without_own:
                    kernel[x == at[batch][part, None]] = 0
                amounts = _gather(weight, blocks)
                solution, rank = _least_squares(kernel * amounts, v, target[:, part])
                coefficients[:, batch][:, part], supported[batch][part] = solution, rank
                shape = kernel
                shape *= _polynomial(solution, v)
                for row, table in enumerate(tables):
                    if row == len(sums):
                        shape *= shape
                    load = amounts if table is weight else _gather(table, blocks)
                    totals[row, batch][part] = np.vecdot(shape, load)
            centre = frame.x0[:, None]
            own[batch] = (frame.kernel(centre) * _polynomial(coefficients[:, batch], centre))[:, 0]
        empty = supported <= derivative
        totals[:, empty] = own[empty] = coefficients[:, empty] = np.nan
        lowered = (supported < size) & ~empty
        return Reading(totals[: len(sums)], totals[len(sums) :], own, lowered), coefficients


def _visible_reach(window: Window) -> Floats:
    return window.reach if window.kernel.compact else _GAUSSIAN_VISIBLE * window.radius


def _gather(table: Floats, blocks: Ints) -> Floats:
    return table.take(blocks, axis=0).reshape(len(blocks), -1)


def _target(frame: _Frame, size: int, derivative: int, elsewhere: Floats | None) -> Floats:
    """What each power of x contributes to the value, or the derivative, that is asked for."""
    v = frame.x0 if elsewhere is None else frame.measure(elsewhere[:, None])[:, 0]
    powers = np.vander(v, size, increasing=True).T
    for _ in range(derivative):
        powers = np.roll(powers, 1, axis=0) * np.arange(size)[:, None] / frame.window.radius
    return powers


def _polynomial(coefficients: Floats, v: Floats) -> Floats:
    """One polynomial per row of v, by Horner's rule and in place."""
    if len(coefficients) == 1:
        return coefficients[0, :, None]
    values = v * coefficients[-1, :, None]
    for coefficient in coefficients[-2:0:-1]:
        values += coefficient[:, None]
        values *= v
    values += coefficients[0, :, None]
    return values


def _least_squares(weights: Floats, v: Floats, target: Floats) -> tuple[Floats, Ints]:
    """Solve (XᵀWX) a = target per row, stopping at the first power that the rows cannot carry."""
    size = len(target)
    moments = np.empty((2 * size - 1, len(v)))
    moments[0] = weights.sum(axis=1)
    for power in range(1, len(moments)):
        moments[power] = np.vecdot(weights, v)
        if power < len(moments) - 1:
            weights *= v
    solution, rank = np.zeros_like(target), np.zeros(len(v), np.intp)
    orthogonal: list[tuple[Floats, Floats]] = []
    for power in range(size):
        products = moments[power : power + size]
        polynomial = np.zeros_like(target)
        polynomial[power] = 1
        for lower, scaled in orthogonal:
            polynomial -= lower * (products * scaled).sum(axis=0)
        norm = (products * polynomial).sum(axis=0)
        usable = (rank == power) & (norm > _SINGULAR * products[power] + 1e-130)
        rank += usable
        orthogonal.append((polynomial, polynomial / np.where(usable, norm, np.inf)))
        solution += orthogonal[-1][1] * (polynomial * target).sum(axis=0)
    return solution, rank
