"""The cubic smoothing spline."""

from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Literal, Self

import numpy as np

from smoothers._base.scale import Scale
from smoothers._base.settings import Number
from smoothers._cache import cached
from smoothers._engines.design import Design
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.spline.basis import Basis, Problem, default_knot_count, knot_candidates
from smoothers._engines.spline.engine import SplineEngine
from smoothers._engines.widths import width_for_df
from smoothers._engines.working import WorkingSample
from smoothers.errors import InputError
from smoothers.sample import Sample, indexed
from smoothers.smoother import Smoother

_SPAR_LIMITS = (-4, 8)
_LOG_PENALTY_PER_SPAR = 3 * np.log(256)  # As in R's smooth.spline.
# benchmarks/constants.md measures these.
_KNOTS_PER_DF = 2.5  # With fewer, the knots and not the penalty shape the curve.
_UNDERSMOOTHING = 8.0  # Dividing λ by this cuts the bias as much, and adds 30% to the width.
_FEWEST_TO_BEND = 1.5  # As `_scale` counts df, which leaves out about one.


@dataclass(frozen=True)
class SmoothingSpline(Smoother):
    """Minimise (1/n) Σ wᵢ (yᵢ − f(xᵢ))² + λ ∫ f″² (Reinsch, 1967).

    The curve is a cubic spline, and is straight beyond the data. A fit's `details` give λ in x's
    units; R reports that times n / range(x)³.

    Parameters
    ----------
    spar : float, optional
        From −4 to 8. Larger is smoother: λ grows as 256^(3 spar), as in R's `smooth.spline`.
        None chooses it from the data.
    knots : int or "all", optional
        How many. None follows R's rule, which `select` and `with_df` raise if the data need more.
    family : str, optional
        As for `Smoother`.

    Examples
    --------
    A stiff spline is the least-squares line.

    >>> round(SmoothingSpline(3).fit(range(8), [0, 1, 4, 9, 16, 25, 36, 49]).df, 3)
    2.0
    """

    spar: float | None = None
    knots: int | Literal["all"] | None = None

    title = "Smoothing spline"
    parameter = "spar"
    label = "Smoothing spar"
    settings = (Number("knots", "Knots", 4, 5000, whole=True),)
    formula = r"\min_f\ \frac1n\sum_i \big(y_i-f(x_i)\big)^2+\lambda\int f''(t)^2\,dt"

    def __post_init__(self) -> None:
        lowest, highest = _SPAR_LIMITS
        spar, knots = self.spar, self.knots
        if spar is not None and not (isinstance(spar, Real) and lowest <= spar <= highest):
            raise InputError(f"spar is {spar!r}. It must lie between {lowest} and {highest}.")
        if knots not in (None, "all") and not (isinstance(knots, Integral) and int(knots) >= 2):
            raise InputError(f'knots is {knots!r}. Use a whole number from 2 up, or "all".')
        super().__post_init__()

    def _in_r(self, sample: Sample) -> str:
        spar, knots = self._chosen(), self._knot_count(indexed(sample))
        # R pools x within a millionth of the interquartile range, which must not be zero.
        return (
            f"model <- smooth.spline(x, y, w, spar = {spar}, nknots = {knots},\n"
            "                       tol = max(1e-6 * IQR(x), 1e-12 * diff(range(x))))\n"
            "fit <- predict(model, at)$y"
        )

    def _engine(self, sample: IndexedSample) -> SplineEngine:
        problem = _problem(sample, self._knot_count(sample))
        return SplineEngine(problem, sample.weight, self._penalty(sample))

    def _less_biased(self, sample: IndexedSample) -> SplineEngine:
        # Any fraction of a huge λ still gives a straight line, which would show no bias at all.
        knots = self._knot_count(sample)
        bent = self.with_value(min(self._chosen(), _spar_for(sample, knots, _FEWEST_TO_BEND)))
        penalty = bent._penalty(sample) / _UNDERSMOOTHING
        return SplineEngine(_problem(sample, knots), sample.weight, penalty)

    def _scale(self, sample: IndexedSample, df: float) -> Scale:
        knots = self._knot_count(sample)
        rough = _spar_for(sample, knots, min(df, 1.5 * (knots - 1)))
        doubling = 4 * np.log(2) / _LOG_PENALTY_PER_SPAR
        return Scale(rough, _spar_for(sample, knots, 0.4), logarithmic=False, doubling=doubling)

    def _with_room(self, sample: IndexedSample, df: float) -> Self:
        count, available = self._knot_count(sample), len(knot_candidates(sample.design))
        if self.knots is not None or count >= min(_KNOTS_PER_DF * df, available):
            return self
        doublings = int(np.ceil(np.log2(_KNOTS_PER_DF * df / count)))
        # Doubling keeps the bases few, so that a search can reuse them.
        return replace(self, knots=min(count * 2**doublings, available))

    def _details(self, sample: IndexedSample) -> dict[str, float]:
        in_x_units = self._penalty(sample) * sample.design.range**3 / sample.n
        if isinstance(sample, WorkingSample):  # Its weights were rescaled to average one.
            in_x_units *= sample.mean_weight
        return {"λ": in_x_units, "knots": self._knot_count(sample)}

    def _penalty(self, sample: IndexedSample) -> float:
        ratio = _problem(sample, self._knot_count(sample)).ratio
        return ratio * 256.0 ** (3 * self._chosen() - 1)

    def _knot_count(self, sample: IndexedSample) -> int:
        available = len(knot_candidates(sample.design))
        if self.knots is None:
            return default_knot_count(available)
        return available if self.knots == "all" else min(int(self.knots), available)


@cached()
def _basis(design: Design, knots: int) -> Basis:
    return Basis(design, knot_candidates(design), knots)


@cached()
def _problem(sample: IndexedSample, knots: int) -> Problem:
    basis = _basis(sample.design, knots)
    basis.summarise([sample.weight, sample.response])
    return Problem(basis, sample.weight)


@cached()
def _spar_for(sample: IndexedSample, knots: int, df: float) -> float:
    """A first guess at the spar that spends `df`."""
    problem = _problem(sample, knots)
    width = width_for_df(problem.basis.lengths_for_df(sample.weight), 1, df)
    log_penalty = 4 * np.log(width) - np.log(problem.ratio)
    return float(np.clip(log_penalty / _LOG_PENALTY_PER_SPAR + 1 / 3, *_SPAR_LIMITS))
