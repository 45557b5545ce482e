"""Nadaraya–Watson and local polynomials, in a window of fixed width."""

import datetime
from dataclasses import dataclass

import numpy as np

from smoothers._arrays import DAY, Floats
from smoothers._engines.local.engine import DEGREES, LocalEngine
from smoothers._engines.local.widened import widened
from smoothers._engines.local.windows import FixedWidth
from smoothers._scale import Scale, width_for_df
from smoothers.inference.bands import of_higher_order
from smoothers.kernels import KERNELS, peak
from smoothers.sample import Sample
from smoothers.selection.plug_in import plug_in_bandwidth
from smoothers.smoother import Smoother, check_choice, check_positive

_KSMOOTH = {"uniform": ("box", 0.5), "gaussian": ("normal", 0.3706506)}


@dataclass(frozen=True)
class LocalPolynomial(Smoother):
    """At each x₀, minimise Σ wᵢ K((xᵢ − x₀) / h) (yᵢ − p(xᵢ))² over polynomials p.

    A larger bandwidth h is smoother. It is the radius of a compact kernel and the standard
    deviation of the Gaussian, in x's units; for dates, a number of days or a timedelta.
    Degree 0 is Nadaraya–Watson, which flattens slopes at the edges and where x is uneven.

    With `widen`, the window grows where x is sparse, so the curve has no gaps or spikes. Left as
    None, it is on if the bandwidth is chosen by the automatic rule, and off otherwise.
    """

    bandwidth: float | None = None
    degree: int = 1
    kernel: str = "epanechnikov"
    widen: bool | None = None

    title = "Local polynomial"
    parameter = "bandwidth"
    label = "Bandwidth h"
    in_x_units = True
    formula = (
        r"\min_\beta \sum_i K\Big(\frac{x_i-x_0}{h}\Big)"
        r"\Big(y_i-\sum_{j=0}^{p}\beta_j(x_i-x_0)^j\Big)^2,\quad \hat f(x_0)=\beta_0"
    )

    def __post_init__(self) -> None:
        if isinstance(self.bandwidth, datetime.timedelta | np.timedelta64):
            object.__setattr__(self, "bandwidth", float(np.timedelta64(self.bandwidth) / DAY))
        check_positive("bandwidth", self.bandwidth)
        check_choice("degree", self.degree, DEGREES)
        check_choice("kernel", self.kernel, KERNELS)

    def engine(self, sample: Sample) -> LocalEngine:
        rule, degree = FixedWidth(KERNELS[self.kernel], self._chosen()), int(self.degree)
        return LocalEngine(
            sample, widened(rule, degree, sample.design) if self.widen else rule, degree
        )

    def less_biased(self, sample: Sample) -> LocalEngine:
        # From a mean or a line to a quadratic, a flat kernel's band would grow by half.
        wider = 1.15 if self.degree < 2 and KERNELS[self.kernel].compact else 1
        return of_higher_order(self.with_value(wider * self._chosen()).engine(sample))

    def scale(self, sample: Sample, df: float) -> Scale:
        gaps, counts = sample.remember("gap sizes", lambda: _gap_sizes(sample))
        height = peak(KERNELS[self.kernel], self.degree)
        left, right = sample.design.bulk
        rough = height * width_for_df(gaps, counts, min(df, len(sample.design) - 1))
        return Scale(min(rough, (right - left) / 2), 2 * (right - left))

    @property
    def name(self) -> str:
        return ("Nadaraya–Watson", "Local linear", "Local quadratic", "Local cubic")[self.degree]

    @property
    def has_plug_in(self) -> bool:
        return self.degree == 1

    def in_r(self, sample: Sample) -> str | None:
        if sample.weighted:
            return None
        h = self._chosen()
        if self.degree == 0 and self.kernel in _KSMOOTH:
            kernel, ratio = _KSMOOTH[self.kernel]
            return (
                f"# ksmooth's bandwidth is h / {ratio}.\n"
                f'fit <- ksmooth(x, y, "{kernel}", bandwidth = {h} / {ratio}, x.points = at)$y'
            )
        if self.kernel == "gaussian":
            return (
                "# locpoly bins x and cuts the kernel short, so it agrees to about three figures.\n"
                f"binned <- KernSmooth::locpoly(x, y, degree = {self.degree}, bandwidth = {h},\n"
                "                              gridsize = 20001, truncate = FALSE)\n"
                "fit <- approx(binned, xout = at, rule = 2)$y"
            )
        return None

    def plug_in(self, sample: Sample) -> float:
        if not self.has_plug_in:
            return super().plug_in(sample)
        return plug_in_bandwidth(sample, KERNELS[self.kernel])


def _gap_sizes(sample: Sample) -> tuple[Floats, Floats]:
    """The gaps in x, grouped by order of magnitude: each group's mean and count."""
    gaps = np.diff(sample.design.x)
    group = np.frexp(gaps / (0.7 * sample.design.usual_gap))[1] + 64
    counts = np.bincount(group)
    return np.bincount(group, gaps)[counts > 0] / counts[counts > 0], counts[counts > 0] * 1.0
