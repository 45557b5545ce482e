"""A smoother applied to a sample: everything that follows from the weights l(x₀)."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from smoothers._arrays import Bools, Floats, as_floats, holds_dates
from smoothers._engines.engine import Engine, Evaluation
from smoothers._engines.sums.all_rows import RowSums, sum_over_rows
from smoothers._engines.sums.exact import refitted_press
from smoothers._engines.tree import Summand
from smoothers.errors import InputError
from smoothers.inference import bands
from smoothers.inference.noise import LocalNoise
from smoothers.inference.notes import notes_on
from smoothers.inference.residual_df import t_degrees
from smoothers.sample import Sample

if TYPE_CHECKING:
    from smoothers.smoother import Smoother


class Fit:
    """Results are computed when first asked for. Points may be given in any order and shape."""

    def __init__(self, smoother: "Smoother", sample: Sample) -> None:
        self.smoother, self.sample = smoother, sample
        self.engine: Engine = smoother.engine(sample)

    def predict(self, at: ArrayLike) -> Floats:
        """The estimate; NaN where a compact kernel's window holds no rows."""
        response = [self.sample.response]
        return self.along(
            at, lambda x: self.engine.evaluate(x, response).sums[0] + self.sample.centre
        )

    def slope(self, at: ArrayLike) -> Floats:
        """A local polynomial's β₁ (a local line's, for local means), or a spline's derivative."""
        return self.along(
            at, lambda x: self.engine.evaluate(x, [self.sample.response], derivative=1).sums[0]
        )

    def standard_error(self, at: ArrayLike, textbook: bool = True) -> Floats:
        """σ̂ ‖l(x₀)‖; or if not `textbook`, allowing for uneven and correlated noise."""

        def variance(x: Floats) -> Floats:
            norm = self.engine.evaluate(x, [], [self.noise_summand]).squares[0]
            return self.sigma**2 * norm if textbook else self.noise.of_estimate(x, norm, 1 / norm)

        return np.sqrt(self.along(at, variance))

    def band(
        self, at: ArrayLike, level: float = 0.95, kind: str = "confidence", textbook: bool = False
    ) -> tuple[Floats, Floats]:
        """A "confidence", "prediction" or "simultaneous" band.

        The default allows for bias, for noise that varies along x and for serial correlation.
        The textbook band, estimate ± t · σ̂ ‖l‖, allows for none of them.
        """
        lower, upper = self.along(at, lambda x: bands.band(self, x, level, kind, textbook))
        return lower, upper

    def slope_band(self, at: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """A pointwise band for the slope of the curve as smoothed, so with no bias correction."""
        lower, upper = self.along(at, lambda x: bands.slope_band(self, x, level))
        return lower, upper

    def equivalent_kernel(self, x0: Any) -> Floats:
        """Each row's weight lᵢ in the estimate at x₀; zero for rows that were left out."""
        point, design = self._positions(x0).reshape(-1), self.sample.design
        if point.size != 1 or np.isnan(point[0]):
            raise InputError(f"x0 is {x0!r}. It must be one value.")
        weights = design.per_row(self.engine.shape(point, design.x)[0]) * self.sample.weights
        return self.sample.in_row_order(weights, missing=0)

    def extrapolated(self, at: ArrayLike) -> Bools:
        x = self._positions(at)
        return (x < self.sample.design.x[0]) | (x > self.sample.design.x[-1])

    def unsupported(self, at: ArrayLike) -> Bools:
        """Where no row is near enough for the estimate to mean much."""
        return self.along(at, lambda x: self.engine.unsupported(x) * 1.0) > 0

    @cached_property
    def fitted(self) -> Floats:
        per_row = self.sample.design.per_row(self._at_sites.sums[0])
        return self.sample.in_row_order(per_row + self.sample.centre)

    @cached_property
    def leverage(self) -> Floats:
        per_row = self.sample.design.per_row(self._at_sites.own)
        return self.sample.in_row_order(per_row * self.sample.weights)

    @property
    def df(self) -> float:
        return self.sums.df

    @property
    def sigma(self) -> float:
        spare = self.sums.residual_df
        return (self.sums.rss / spare) ** 0.5 if spare > 1e-7 else np.nan

    @property
    def gcv(self) -> float:
        return self.sums.gcv

    @cached_property
    def loocv(self) -> float:
        """What refitting without each row would give. Choosing leaves isolated rows out of it."""
        isolated, rows = self.sample.design.isolated, self.sample.n
        extra = refitted_press(self.engine, self.sample, isolated)[0].sum()
        return float(self.sums.loocv * (rows - len(isolated)) + extra) / rows

    @property
    def details(self) -> dict[str, float]:
        """What the settings come to on this sample, such as a spline's λ and knot count."""
        return self.smoother.details(self.sample)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        return tuple(notes_on(self))

    @cached_property
    def t_degrees(self) -> float:
        """δ₁² / δ₂, the degrees of freedom of the textbook band."""
        return t_degrees(self.sums)

    @cached_property
    def sums(self) -> RowSums:
        return sum_over_rows(self.engine, self.sample)

    @cached_property
    def noise(self) -> LocalNoise:
        return LocalNoise(self.sums)

    @property
    def noise_summand(self) -> Summand:
        """Summed against the squared shape, this gives an estimate's variance per unit of noise."""
        return self.sample.weight

    @cached_property
    def less_biased(self) -> Engine:
        return self.smoother.less_biased(self.sample)

    @cached_property
    def _at_sites(self) -> Evaluation:
        return self.engine.evaluate(self.sample.design.x, [self.sample.response])

    def along(self, at: ArrayLike, compute: Callable[[Floats], Floats]) -> Floats:
        """Run `compute` on the points as engines take them; answer in the order asked."""
        x = self._positions(at)
        known = ~np.isnan(x)
        points, back = np.unique(x[known], return_inverse=True)
        answers = compute(points if len(points) else np.zeros(1))
        result = np.full(answers.shape[:-1] + x.shape, np.nan)
        result[..., known] = answers[..., back]
        return result[()]

    def _positions(self, at: ArrayLike) -> Floats:
        if holds_dates(at) and not self.sample.dated:
            raise InputError("The points are dates, but the sample's x holds numbers.")
        return np.asarray(as_floats(at, "at") - self.sample.design.origin)
