"""A window rule and a degree: kernel smoothers, local polynomials, loess and k nearest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from smoothers._arrays import Bools, Floats, Ints
from smoothers._cache import cached
from smoothers._engines.engine import Evaluation, Neighbourhood, Smoothness
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.local.cover import cover
from smoothers._engines.local.running import running_mean
from smoothers._engines.local.solve import Frame, Tables, polynomial, solve
from smoothers._engines.local.windows import Window, WindowRule
from smoothers._engines.tree import Summand

POINTS_PER_PASS = 2048
_GAUSSIAN_VISIBLE = 3  # In bandwidths.


@dataclass(frozen=True)
class LocalEngine:
    sample: IndexedSample
    rule: WindowRule
    degree: int

    @property
    def smoothness(self) -> Smoothness:
        return self.rule.smoothness

    @property
    def for_loocv(self) -> "LocalEngine":
        rule = self.rule.for_loocv(self.sample.design)
        return self if rule == self.rule else replace(self, rule=rule)

    def evaluate(
        self,
        at: Floats,
        sums: Sequence[Summand],
        squares: Sequence[Summand] = (),
        derivative: int = 0,
    ) -> Evaluation:
        # Running totals would lose light rows beside heavy ones, so serve equal weights only.
        if self.smoothness.steps and self.degree == derivative == 0 and not self.sample.weighted:
            return running_mean(self.sample, at, self.frame(at).window, sums, squares)
        return self._solve(at, sums, squares, derivative=derivative)[0]

    def left_out(self, places: Ints, summand: Summand) -> Floats:
        return self._solve(self.sample.design.x[places], [summand], without_own=True)[0].sums[0]

    def shape(self, x0: Floats, x: Floats, derivative: int = 0) -> Floats:
        frame = self.frame(x0)
        return _shape(frame, self._solve(x0, [], derivative=derivative)[1], frame.measure(x))

    def reach(self, at: Floats) -> Floats:
        window = self.frame(at).window
        return window.reach if window.kernel.compact else np.full(len(at), np.inf)

    def unsupported(self, at: Floats) -> Bools:
        frame = self.frame(at)
        return np.abs(frame.x0) * frame.window.radius > _visible_reach(frame.window)

    def neighbourhood(self, x0: float) -> Neighbourhood:
        window = self.frame(np.array([x0])).window
        return Neighbourhood(float(_visible_reach(window)[0]), "Raw kernel")

    def raw_kernel(self, x0: float, x: Floats) -> Floats:
        """The weights that a local mean would give in the same window."""
        return replace(self, degree=0).shape(np.array([x0]), x)[0]

    def local_polynomial(self, x0: float, x: Floats) -> Floats:
        found, _ = self._solve(np.full(len(x), x0), [self.sample.response], evaluate_at=x)
        return found.sums[0]

    def of_higher_order(self) -> "LocalEngine":
        """The next even degree, which is the first with less bias away from the edges.

        A cubic's window is often so wide as to be all edge, so it goes one further.
        """
        degree = (2, 2, 4, 5)[self.degree]
        return replace(self, rule=self.rule.for_degree(degree), degree=degree)

    def frame(self, x0: Floats, without_own: bool = False) -> Frame:
        if len(x0) > POINTS_PER_PASS:
            return self._new_frame(x0, without_own)
        return self._recent_frame(x0.astype(float, copy=False).tobytes(), without_own)

    @cached(size=3)
    def _recent_frame(self, x0: bytes, without_own: bool) -> Frame:
        """One picture asks for the windows at the same points many times over."""
        return self._new_frame(np.frombuffer(x0), without_own)

    def _new_frame(self, x0: Floats, without_own: bool) -> Frame:
        design = self.sample.design
        anchor = design.nearest(x0, other=without_own)
        window = self.rule.at(design, x0, anchor)
        return Frame(window, anchor, (x0 - anchor) / window.radius)

    def _solve(
        self,
        at: Floats,
        sums: Sequence[Summand],
        squares: Sequence[Summand] = (),
        derivative: int = 0,
        without_own: bool = False,
        evaluate_at: Floats | None = None,
    ) -> tuple[Evaluation, Floats]:
        """The evaluation, and the coefficients of the polynomial that turns K into the weights."""
        if derivative and self.degree == 0:
            # A local mean has no slope of its own, so a local line in the same window gives it.
            return replace(self, degree=1)._solve(at, sums, squares, derivative)
        design, size = self.sample.design, self.degree + 1
        weight, *summands = design.tree.tables([self.sample.weight, *sums, *squares])
        tables = Tables(design.tree.x, weight, summands[: len(sums)], summands[len(sums) :])
        totals, coefficients = np.empty((len(summands), len(at))), np.empty((size, len(at)))
        own, rank = np.empty(len(at)), np.empty(len(at), np.intp)
        for start in range(0, len(at), POINTS_PER_PASS):
            batch = slice(start, start + POINTS_PER_PASS)
            frame = self.frame(at[batch], without_own)
            slots = cover(design, at[batch], frame.window, self.degree, without_own)
            v = frame.x0 if evaluate_at is None else frame.measure(evaluate_at[batch, None])[:, 0]
            target, without = frame.target(v, size, derivative), at[batch] if without_own else None
            found = solve(frame, slots, tables, target, without)
            totals[:, batch], coefficients[:, batch], rank[batch] = found
            own[batch] = _shape(frame, found.coefficients, frame.x0[:, None])[:, 0]
        empty = rank <= derivative
        totals[:, empty] = own[empty] = coefficients[:, empty] = np.nan
        lowered = (rank < size) & ~empty
        return Evaluation(totals[: len(sums)], totals[len(sums) :], own, lowered), coefficients


def _shape(frame: Frame, coefficients: Floats, v: Floats) -> Floats:
    return frame.kernel(v) * polynomial(coefficients, v)


def _visible_reach(window: Window) -> Floats:
    return window.reach if window.kernel.compact else _GAUSSIAN_VISIBLE * window.radius
