"""Loess: a local polynomial whose window holds a fixed share of the rows."""

from dataclasses import dataclass, replace

from smoothers._engines.local.engine import DEGREES, LocalEngine
from smoothers._engines.local.widened import widened
from smoothers._engines.local.windows import Span, rows_in_span
from smoothers._scale import Scale
from smoothers.errors import InputError
from smoothers.fit import Fit
from smoothers.inference.bands import of_higher_order
from smoothers.kernels import KERNELS, peak
from smoothers.methods._robust import RobustFit, pseudo_values
from smoothers.sample import Sample
from smoothers.smoother import Smoother, check_choice, check_positive


@dataclass(frozen=True)
class Loess(Smoother):
    """A local polynomial whose bandwidth at x₀ reaches the nearest `span` of the rows.

    A larger span is smoother. This is R's `loess(surface="direct")`. With `robust`, rows with
    large residuals are down-weighted, as by R's `family="symmetric"`. The fit then follows the
    bulk of the rows and not their mean, so it runs low on skewed counts.

    With `widen`, the window grows across gaps and between clumps, where the curve would swing.
    Left as None, it is on if the span is chosen by the automatic rule, and off otherwise. It also
    starts the robust rounds without any gross outlier, which could get a whole window rejected.
    """

    span: float | None = None
    degree: int = 2
    kernel: str = "tricube"
    robust: bool = False
    widen: bool | None = None

    title = "Loess"
    parameter = "span"
    label = "Span"
    formula = (
        r"\min_\beta \sum_i K\Big(\frac{x_i-x_0}{h(x_0)}\Big)"
        r"\Big(y_i-\sum_{j=0}^{p}\beta_j(x_i-x_0)^j\Big)^2,\quad "
        r"h(x_0)=|x_{(\lfloor n\cdot\text{span}\rfloor)}-x_0|"
    )

    def __post_init__(self) -> None:
        check_positive("span", self.span)
        check_choice("degree", self.degree, DEGREES)
        check_choice("kernel", self.kernel, KERNELS)

    def engine(self, sample: Sample) -> LocalEngine:
        span = self._chosen()
        if not (count := rows_in_span(span, sample.n)):
            raise InputError(
                f"A span of {span:g} holds none of the {sample.n:,} rows. "
                f"Use at least 1/{sample.n}."
            )
        rule, degree = Span(KERNELS[self.kernel], span, count), int(self.degree)
        return LocalEngine(
            sample, widened(rule, degree, sample.design) if self.widen else rule, degree
        )

    def less_biased(self, sample: Sample) -> LocalEngine:
        return of_higher_order(self.engine(sample))

    def scale(self, sample: Sample, df: float) -> Scale:
        kernel = KERNELS[self.kernel]
        fewest = self.degree + 2 if kernel.compact else 2
        rough = max(fewest / sample.n, 2 * peak(kernel, self.degree) / min(df, len(sample.design)))
        return Scale(min(rough, 1), 2, step=1 / sample.n)

    def _fit(self, sample: Sample) -> Fit:
        return RobustFit(self, sample, bool(self.widen)) if self.robust else Fit(self, sample)

    def scored(self, sample: Sample) -> Sample:
        if not self.robust:
            return sample
        linear = replace(self, span=None, robust=False)
        return sample.remember(linear, lambda: pseudo_values(linear, sample))

    def in_r(self, sample: Sample) -> str | None:
        if self.kernel != "tricube" or self.degree > 2:
            return None
        family = "symmetric" if self.robust else "gaussian"
        return (
            "# R's default surface interpolates; the direct one is the exact fit.\n"
            f"model <- loess(y ~ x, weights = w, span = {self.span}, degree = {self.degree},\n"
            f'               family = "{family}", surface = "direct")\n'
            "fit <- predict(model, data.frame(x = at))"
        )

    def details(self, sample: Sample) -> dict[str, float]:
        return {"neighbours": rows_in_span(self._chosen(), sample.n)}
