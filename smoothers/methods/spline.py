"""The cubic smoothing spline."""

from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Literal, Self

import numpy as np

from smoothers._engines.spline.basis import Basis, Problem, default_knot_count, knot_candidates
from smoothers._engines.spline.engine import SplineEngine
from smoothers._scale import Scale, width_for_df
from smoothers.errors import InputError
from smoothers.sample import Sample
from smoothers.smoother import Smoother

_SPAR_LIMITS = (-4, 8)
_LOG_PENALTY_PER_SPAR = 3 * np.log(256)
_KNOTS_PER_DF = 2.5  # With fewer, the knots and not the penalty shape the curve.
_UNDERSMOOTHING = 8  # Dividing λ by this cuts the bias as much, and adds 30% to the width.
_FEWEST_TO_BEND = 1.5  # As `scale` counts df, which leaves out about one.


@dataclass(frozen=True)
class SmoothingSpline(Smoother):
    """Minimise (1/n) Σ wᵢ (yᵢ − f(xᵢ))² + λ ∫ f″². The curve is straight beyond the data.

    A larger spar is smoother: λ grows as 256^(3 spar), as in R's `smooth.spline`. `knots` is a
    count, "all", or None for R's rule, which `select` and `with_df` raise when the data need more.
    """

    spar: float | None = None
    knots: int | Literal["all"] | None = None

    title = "Smoothing spline"
    parameter = "spar"
    label = "Smoothing spar"
    formula = r"\min_f\ \frac1n\sum_i \big(y_i-f(x_i)\big)^2+\lambda\int f''(t)^2\,dt"

    def __post_init__(self) -> None:
        lowest, highest = _SPAR_LIMITS
        spar, knots = self.spar, self.knots
        if spar is not None and not (isinstance(spar, Real) and lowest <= spar <= highest):
            raise InputError(f"spar is {spar!r}. It must lie between {lowest} and {highest}.")
        if knots not in (None, "all") and not (isinstance(knots, Integral) and int(knots) >= 2):
            raise InputError(f'knots is {knots!r}. Use a whole number from 2 up, or "all".')

    def engine(self, sample: Sample) -> SplineEngine:
        return SplineEngine(self._problem(sample), sample.weight, self._penalty(sample))

    def less_biased(self, sample: Sample) -> SplineEngine:
        # Any fraction of a huge λ still gives a straight line, which would show no bias at all.
        bent = self.with_value(self.scale(sample, _FEWEST_TO_BEND).rough)
        penalty = min(self._penalty(sample), bent._penalty(sample)) / _UNDERSMOOTHING
        return SplineEngine(self._problem(sample), sample.weight, penalty)

    def scale(self, sample: Sample, df: float) -> Scale:
        problem = self._problem(sample)
        # The spline acts like a kernel of width (λ / density)^¼ and height 1/√8.
        weights = problem.basis.summary(sample.weight).sum(axis=(1, 2))
        lengths = np.diff(problem.basis.knots) ** 0.75 * np.maximum(weights, 1e-9) ** 0.25 / 8**0.5

        def spar_for(spent: float) -> float:
            log_penalty = 4 * np.log(width_for_df(lengths, 1, spent)) - np.log(problem.ratio)
            return float(np.clip(log_penalty / _LOG_PENALTY_PER_SPAR + 1 / 3, *_SPAR_LIMITS))

        doubling = 4 * np.log(2) / _LOG_PENALTY_PER_SPAR
        rough = spar_for(min(df, 1.5 * len(lengths)))
        return Scale(rough, spar_for(0.4), logarithmic=False, doubling=doubling)

    def with_room(self, sample: Sample, df: float) -> Self:
        count, available = self._knot_count(sample), len(_candidates(sample))
        if self.knots is not None or count >= min(_KNOTS_PER_DF * df, available):
            return self
        # Doubling keeps the bases few, so that a search can reuse them.
        count <<= int(np.ceil(np.log2(_KNOTS_PER_DF * df / count)))
        return replace(self, knots=min(count, available))

    def in_r(self, sample: Sample) -> str:
        spar, knots = self._chosen(), self._knot_count(sample)
        # R pools x within a millionth of the interquartile range, which must not be zero.
        return (
            f"model <- smooth.spline(x, y, w, spar = {spar}, nknots = {knots},\n"
            "                       tol = max(1e-6 * IQR(x), 1e-12 * diff(range(x))))\n"
            "fit <- predict(model, at)$y"
        )

    def details(self, sample: Sample) -> dict[str, float]:
        return {"λ": self.lam(sample), "knots": self._knot_count(sample)}

    def lam(self, sample: Sample) -> float:
        """λ in the objective above, in x's units. R reports this times n / range(x)³."""
        return self._penalty(sample) * sample.design.range**3 / sample.n

    def _penalty(self, sample: Sample) -> float:
        return self._problem(sample).ratio * 256.0 ** (3 * self._chosen() - 1)

    def _knot_count(self, sample: Sample) -> int:
        available = len(_candidates(sample))
        if self.knots is None:
            return default_knot_count(available)
        return available if self.knots == "all" else min(int(self.knots), available)

    def _problem(self, sample: Sample) -> Problem:
        count, design = self._knot_count(sample), sample.design
        basis = design.remember(("basis", count), lambda: Basis(design, _candidates(sample), count))
        basis.summarise([sample.weight, sample.response])
        return sample.remember(basis, lambda: Problem(basis, sample.weight))


def _candidates(sample: Sample) -> np.ndarray:
    return sample.design.remember("knot candidates", lambda: knot_candidates(sample.design))
