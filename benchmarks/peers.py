"""The library beside its peers, on the same data in the same run.

Warm: the Sample is built and the smoothing is new. Cold: from raw unsorted arrays.
"""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import fastloess
import fastlowess
import numpy as np
from scipy.interpolate import make_smoothing_spline

from benchmarks.timing import data, milliseconds, print_table
from smoothers import Fit, LocalPolynomial, Loess, Sample, SmoothingSpline, score_curve, select

AT = np.linspace(0, 1, 401)
Work = Callable[[Sample, float], object]


@cache
def in_r(case: str, n: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        np.concatenate(data(n)).tofile(path := Path(folder) / "data")
        script = Path(__file__).with_suffix(".R")
        return float(subprocess.check_output(["Rscript", script, case, path]))


def _in_python(fit: Callable[..., object], n: int) -> float:
    x, y = data(n)
    return milliseconds(lambda _: fit(x, y), 5)


def _scipy_spline(x: np.ndarray, y: np.ndarray) -> object:
    order = np.argsort(x)
    return make_smoothing_spline(x[order], y[order])(AT)


def _summary(fit: Fit) -> object:
    return fit.predict(AT), fit.standard_error(AT, textbook=True), fit.df, fit.loocv, fit.gcv


def _cases() -> Iterator[tuple[str, int, Work, str, float]]:
    """The work, its rows, our way to do it, the peer and the peer's time."""
    n = 10**6
    for kernel, h in (("gaussian", 0.0375), ("epanechnikov", 0.071)):

        def curve(sample: Sample, factor: float, kernel: str = kernel, h: float = h) -> object:
            return LocalPolynomial(h * factor, 1, kernel).fit(sample).predict(AT)

        yield (
            f"Local linear curve, {kernel.capitalize()}",
            n,
            curve,
            "`locpoly`, binned",
            in_r("locpoly", n),
        )
    yield (
        "Curve, se, df and scores",
        n,
        lambda s, f: _summary(LocalPolynomial(0.071 * f).fit(s)),
        "`locfit`",
        in_r("locfit", n),
    )
    lowess = fastlowess.Lowess(0.3, iterations=0).fit
    yield (
        "Loess curve, degree 1",
        n,
        lambda s, f: Loess(0.3 * f, 1).fit(s).predict(AT),
        "fastlowess",
        _in_python(lowess, n),
    )
    loess = fastloess.Loess(0.3, iterations=0, degree="quadratic").fit
    yield (
        "Loess curve, degree 2",
        10**5,
        lambda s, f: Loess(0.3 * f).fit(s).predict(AT),
        "fastloess",
        _in_python(loess, 10**5),
    )
    widths = np.geomspace(0.01, 0.5, 30)
    yield (
        "LOOCV and GCV at 30 bandwidths",
        10**5,
        lambda s, f: score_curve(LocalPolynomial(), s, widths * f).gcv,
        "locfit's `gcv`",
        in_r("gcv", 10**5),
    )
    yield (
        "Automatic bandwidth and curve",
        n,
        lambda s, f: LocalPolynomial(kernel="gaussian").fit(s).predict(AT),
        "`dpill`, `locpoly`",
        in_r("dpill", n),
    )

    def chosen_spline(sample: Sample, factor: float) -> object:
        return select(SmoothingSpline(), sample, "gcv").fit(sample).predict(AT)

    yield (
        "Spline chosen by GCV",
        n,
        chosen_spline,
        "`smooth.spline`",
        in_r("spline_gcv", n),
    )
    yield (
        "Spline chosen by GCV",
        1000,
        chosen_spline,
        "SciPy, all knots",
        _in_python(_scipy_spline, 1000),
    )
    yield (
        "Spline at a new spar",
        n,
        lambda s, f: SmoothingSpline(0.9 * f).fit(s).predict(AT),
        "`smooth.spline`",
        in_r("spline_spar", n),
    )
    for case, peer in (("loess", "`loess`, exact"), ("loess_default", "`loess`, interpolated")):
        yield (
            "Loess with standard errors",
            1000,
            lambda s, f: _summary(Loess(0.3 * f).fit(s)),
            peer,
            in_r(case, 1000),
        )


def _row(name: str, n: int, work: Work, peer: str, theirs: float) -> list[object]:
    x, y = data(n)
    cold = milliseconds(lambda factor: work(Sample(x, y), factor), 5)
    warm: list[object] = ["", ""]
    if "chosen" not in name and "Automatic" not in name:  # A repeated choice is only a look-up.
        work(sample := Sample(x, y), 1)
        ours = milliseconds(lambda factor: work(sample, factor), 15)
        warm = [ours, theirs / ours]
    return [name, f"{n:,}", peer, theirs, cold, theirs / cold, *warm]


def main() -> None:
    header = ["Work", "Rows", "Peer", "Peer ms", "Cold ms", "Cold ×", "Warm ms", "Warm ×"]
    print_table(header, (_row(*case) for case in _cases()))
