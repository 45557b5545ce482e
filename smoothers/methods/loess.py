"""Loess: a local polynomial whose window holds a fixed share of the rows."""

from dataclasses import dataclass, replace
from typing import Self

from smoothers._base.scale import Scale
from smoothers._base.settings import Switch
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.local.engine import LocalEngine
from smoothers._engines.local.windows import Span, rows_in_span
from smoothers.errors import InputError, check_positive
from smoothers.inference.linear_fit import LinearFit
from smoothers.kernels import KERNELS, peak
from smoothers.methods._robust import RobustFit, pseudo_values
from smoothers.methods._windowed import (
    DEGREE,
    KERNEL,
    WIDEN,
    kernel_formula,
    local_engine,
    with_widening_note,
)
from smoothers.sample import Sample
from smoothers.smoother import Smoother


@dataclass(frozen=True)
class Loess(Smoother):
    """A local polynomial whose bandwidth at x₀ reaches the nearest `span` of the rows.

    This is Cleveland's (1979) method, as R's `loess(surface = "direct")` computes it.

    Parameters
    ----------
    span : float, optional
        The share of the rows in each window. Larger is smoother. None chooses it from the data.
    degree : {0, 1, 2, 3}
        Of the polynomial.
    kernel : str
        A key of `KERNELS`.
    robust : bool
        Down-weight rows with large residuals, as R's `family = "symmetric"` does. The fit then
        follows the bulk of the rows and not their mean, so it runs low on skewed counts.
    widen : bool, optional
        Let the window grow across gaps and between clumps, where the curve would swing. It also
        starts the robust rounds without any gross outlier, which could get a whole window
        rejected. None means on if the default rule chooses the span, and off otherwise.
    family : str, optional
        As for `Smoother`.

    Examples
    --------
    >>> x = [1, 2, 3, 4, 5, 6]
    >>> round(float(Loess(1).fit(x, [value**2 for value in x]).predict(2.5)), 6)
    6.25
    """

    span: float | None = None
    degree: int = 2
    kernel: str = "tricube"
    robust: bool = False
    widen: bool | None = None

    title = "Loess"
    parameter = "span"
    label = "Span"
    _is_local = True
    settings = (KERNEL, DEGREE, Switch("robust", "Robust to outliers"), WIDEN)
    formula = (
        r"\min_\beta \sum_i K\Big(\frac{x_i-x_0}{h(x_0)}\Big)"
        r"\Big(y_i-\sum_{j=0}^{p}\beta_j(x_i-x_0)^j\Big)^2,\quad "
        r"h(x_0)=|x_{(\lfloor n\cdot\text{span}\rfloor)}-x_0|"
    )

    def __post_init__(self) -> None:
        check_positive("span", self.span)
        super().__post_init__()
        if self.robust and self.family in ("binomial", "poisson"):
            raise InputError("A robust fit is for measurements, not for yes/no outcomes or counts.")

    @property
    def is_robust(self) -> bool:
        return self.robust

    @property
    def linear(self) -> Self:
        return replace(super().linear, robust=False)

    @property
    def formulas(self) -> tuple[str, ...]:
        return self.formula, kernel_formula(self.kernel)

    def _in_r(self, sample: Sample) -> str | None:
        if self.kernel != "tricube" or self.degree > 2:
            return None
        family = "symmetric" if self.robust else "gaussian"
        code = (
            "# R's default surface interpolates; the direct one is the exact fit.\n"
            f"model <- loess(y ~ x, weights = w, span = {self.span}, degree = {self.degree},\n"
            f'               family = "{family}", surface = "direct")\n'
            "fit <- predict(model, data.frame(x = at))"
        )
        return with_widening_note(code, self.widen)

    @property
    def _is_guarded(self) -> bool:
        return bool(self.widen)

    def _engine(self, sample: IndexedSample) -> LocalEngine:
        span = self._chosen()
        if not (count := rows_in_span(span, sample.n)):
            raise InputError(
                f"A span of {span:g} holds none of the {sample.n:,} rows. "
                f"Use at least 1/{sample.n}."
            )
        rule = Span(KERNELS[self.kernel], span, count)
        return local_engine(sample, rule, self.degree, self.widen)

    def _less_biased(self, sample: IndexedSample) -> LocalEngine:
        return self._engine(sample).of_higher_order()

    def _scale(self, sample: IndexedSample, df: float) -> Scale:
        kernel = KERNELS[self.kernel]
        fewest = self.degree + 2 if kernel.compact else 2
        rough = max(fewest / sample.n, 2 * peak(kernel, self.degree) / min(df, len(sample.design)))
        return Scale(min(rough, 1), 2, step=1 / sample.n)

    def _solve(self, sample: IndexedSample) -> LinearFit:
        if self.robust:
            return RobustFit(self, sample, warm_start=bool(self.widen))
        return super()._solve(sample)

    def _scored(self, sample: IndexedSample) -> IndexedSample:
        if not self.robust:
            return sample
        return pseudo_values(sample, replace(self, span=None, robust=False, family="gaussian"))

    def _details(self, sample: IndexedSample) -> dict[str, float]:
        return {"neighbours": rows_in_span(self._chosen(), sample.n)}
