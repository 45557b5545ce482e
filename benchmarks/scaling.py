"""How a slider move and the memory grow with the number of rows."""

import tracemalloc

import numpy as np

from benchmarks.timing import data, milliseconds, print_table
from smoothers import (
    AdaptiveSpline,
    KNearest,
    LocalPolynomial,
    Loess,
    Sample,
    Smoother,
    SmoothingSpline,
    with_df,
)
from smoothers.analysis import smoothing_scale

AT = np.linspace(0, 1, 401)
SIZES = (100, 1000, 10**4, 10**5, 10**6)
SMOOTHERS: dict[str, Smoother] = {
    "Nadaraya–Watson": LocalPolynomial(degree=0),
    "Local linear": LocalPolynomial(),
    "Local linear, Gaussian": LocalPolynomial(kernel="gaussian"),
    "Loess": Loess(),
    "k nearest": KNearest(),
    "Spline": SmoothingSpline(),
    "Adaptive spline": AdaptiveSpline(),
}


def move(smoother: Smoother, sample: Sample) -> object:
    fit = smoother.fit(sample)
    return fit.predict(AT), fit.band(AT, textbook=True), fit.df, fit.loocv, fit.gcv


def _move_time(smoother: Smoother, sample: Sample) -> float:
    chosen, scale = with_df(smoother, sample, 12), smoothing_scale(sample, smoother, 12)
    place = scale.to_axis(chosen.value or 0)
    move(chosen, sample)
    return milliseconds(
        lambda f: move(chosen.with_value(scale.from_axis(place + (f - 1) * scale.doubling)), sample)
    )


def _peak_megabytes(n: int) -> float:
    """For a sample and an automatic fit, with its band, by every method."""
    x, y = data(n)
    tracemalloc.start()
    sample = Sample(x, y)
    fits = [smoother.fit(sample) for smoother in SMOOTHERS.values()]
    for fit in fits:
        fit.band(AT)
    peak = tracemalloc.get_traced_memory()[1] + x.nbytes + y.nbytes
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    samples = [Sample(*data(n)) for n in SIZES]
    times = {
        name: [_move_time(one, sample) for sample in samples] for name, one in SMOOTHERS.items()
    }
    header = ["Slider move at 12 df (ms)", *(f"{n:,}" for n in SIZES), "10⁶ ÷ 10⁴"]
    print_table(header, ([name, *row, row[-1] / row[-3]] for name, row in times.items()))
    print_table(
        ["Rows", "Peak MB"], ([f"{n:,}", _peak_megabytes(n)] for n in (10**5, 10**6, 10**7))
    )
