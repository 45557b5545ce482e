"""Nadaraya–Watson and local polynomials, in a window of fixed width."""

import datetime
from dataclasses import dataclass

import numpy as np

from smoothers._arrays import DAY, Floats
from smoothers._base.scale import Scale
from smoothers._cache import cached
from smoothers._engines.design import Design
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.local.engine import LocalEngine
from smoothers._engines.local.windows import FixedWidth
from smoothers._engines.widths import width_for_df
from smoothers.errors import check_positive
from smoothers.kernels import KERNELS, peak
from smoothers.methods._windowed import (
    DEGREE,
    KERNEL,
    WIDEN,
    kernel_formula,
    local_engine,
    with_widening_note,
)
from smoothers.sample import Sample, indexed
from smoothers.selection.plug_in import plug_in_bandwidth
from smoothers.smoother import Smoother

# R's name for the kernel, and h per unit of its bandwidth, which puts the quartiles at ± ¼.
_KSMOOTH = {"uniform": ("box", 0.5), "gaussian": ("normal", 0.3706506)}
# From a mean or a line to a quadratic in the same window, a flat kernel's band would grow by half.
# benchmarks/constants.md measures it.
_BAND_WINDOW = 1.15


@dataclass(frozen=True)
class LocalPolynomial(Smoother):
    """At each x₀, minimise Σ wᵢ K((xᵢ − x₀) / h) (yᵢ − p(xᵢ))² over polynomials p.

    The estimate is p(x₀) (Fan and Gijbels, 1996).

    Parameters
    ----------
    bandwidth : float or timedelta, optional
        h, in x's units; for dates, days. Larger is smoother. It is the radius of a compact
        kernel, and the standard deviation of the Gaussian. None chooses it from the data.
    degree : {0, 1, 2, 3}
        Of p. Degree 0 is the estimator of Nadaraya (1964) and Watson (1964), which flattens
        slopes at the edges and where x is uneven.
    kernel : str
        K, as a key of `KERNELS`.
    widen : bool, optional
        Let the window grow where x is sparse, so that the curve has no gaps or spikes. None
        means on if the default rule chooses the bandwidth, and off otherwise.
    family : str, optional
        As for `Smoother`.

    Examples
    --------
    A local line follows a straight line right to the edge, and a local mean does not.

    >>> x = np.linspace(0, 1, 101)
    >>> [round(float(LocalPolynomial(0.2, p).fit(x, x).predict(1)), 3) for p in (0, 1)]
    [0.928, 1.0]
    """

    bandwidth: float | None = None
    degree: int = 1
    kernel: str = "epanechnikov"
    widen: bool | None = None

    title = "Local polynomial"
    parameter = "bandwidth"
    label = "Bandwidth h"
    in_x_units = True
    _is_local = True
    settings = (KERNEL, DEGREE, WIDEN)
    formula = (
        r"\min_\beta \sum_i K\Big(\frac{x_i-x_0}{h}\Big)"
        r"\Big(y_i-\sum_{j=0}^{p}\beta_j(x_i-x_0)^j\Big)^2,\quad \hat f(x_0)=\beta_0"
    )

    def __post_init__(self) -> None:
        if isinstance(self.bandwidth, datetime.timedelta | np.timedelta64):
            object.__setattr__(self, "bandwidth", float(np.timedelta64(self.bandwidth) / DAY))
        check_positive("bandwidth", self.bandwidth)
        super().__post_init__()

    @property
    def name(self) -> str:
        names = ("Nadaraya–Watson", "Local linear", "Local quadratic", "Local cubic")
        return names[int(self.degree)]

    @property
    def formulas(self) -> tuple[str, ...]:
        return self.formula, kernel_formula(self.kernel)

    @property
    def has_plug_in(self) -> bool:
        return self.degree == 1 and self.family not in ("binomial", "poisson")

    def _in_r(self, sample: Sample) -> str | None:
        if indexed(sample).weighted:
            return None
        h = self._chosen()
        if self.degree == 0 and self.kernel in _KSMOOTH:
            kernel, ratio = _KSMOOTH[self.kernel]
            code = (
                f"# ksmooth's bandwidth is h / {ratio}.\n"
                f'fit <- ksmooth(x, y, "{kernel}", bandwidth = {h} / {ratio}, x.points = at)$y'
            )
        elif self.kernel == "gaussian":
            code = (
                "# locpoly bins x and cuts the kernel short, so it agrees to about three figures.\n"
                f"binned <- KernSmooth::locpoly(x, y, degree = {self.degree}, bandwidth = {h},\n"
                "                              gridsize = 20001, truncate = FALSE)\n"
                "fit <- approx(binned, xout = at, rule = 2)$y"
            )
        else:
            return None
        return with_widening_note(code, self.widen)

    @property
    def _is_guarded(self) -> bool:
        return bool(self.widen)

    def _engine(self, sample: IndexedSample) -> LocalEngine:
        rule = FixedWidth(KERNELS[self.kernel], self._chosen())
        return local_engine(sample, rule, self.degree, self.widen)

    def _less_biased(self, sample: IndexedSample) -> LocalEngine:
        wider = _BAND_WINDOW if self.degree < 2 and KERNELS[self.kernel].compact else 1
        return self.with_value(wider * self._chosen())._engine(sample).of_higher_order()

    def _scale(self, sample: IndexedSample, df: float) -> Scale:
        gaps, counts = _gap_sizes(sample.design)
        height = peak(KERNELS[self.kernel], self.degree)
        left, right = sample.design.bulk
        rough = height * width_for_df(gaps, counts, min(df, len(sample.design) - 1))
        return Scale(min(rough, (right - left) / 2), 2 * (right - left))

    def _plug_in(self, sample: IndexedSample) -> float:
        if not self.has_plug_in:
            return super()._plug_in(sample)
        return plug_in_bandwidth(sample, KERNELS[self.kernel])


@cached()
def _gap_sizes(design: Design) -> tuple[Floats, Floats]:
    """The gaps in x, grouped by their power of two: each group's mean and count."""
    gaps = np.diff(design.x)
    # The usual gap falls mid-group, so that rounding cannot split evenly spaced x in two.
    _, power = np.frexp(gaps / (0.7 * design.usual_gap))
    group = power - power.min()
    counts = np.bincount(group).astype(float)
    return np.bincount(group, gaps)[counts > 0] / counts[counts > 0], counts[counts > 0]
