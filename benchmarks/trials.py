"""Simulated samples with a known truth, and how near a smoother and its bands come to it."""

import zlib
from typing import NamedTuple

import numpy as np

from smoothers import (
    AdaptiveSpline,
    KNearest,
    LocalPolynomial,
    Loess,
    Sample,
    Smoother,
    SmoothingSpline,
    select,
)
from smoothers.analysis import Floats, smoothing_scale
from smoothers.data import NOISES, SPREADS, TRUTHS
from smoothers.sample import indexed

CURVES = {
    "sine": lambda x: np.sin(2 * np.pi * x),
    "bumps": TRUTHS["bumps"].curve,
    "wave": lambda x: TRUTHS["wave"].curve(x) / 3,
    "line": TRUTHS["line"].curve,
    "Doppler": TRUTHS["doppler"].curve,
    "step": TRUTHS["step"].curve,
}
METHODS: dict[str, Smoother] = {
    "Gaussian, degree 1": LocalPolynomial(kernel="gaussian"),
    "Epanechnikov, degree 1": LocalPolynomial(),
    "Epanechnikov, degree 0": LocalPolynomial(degree=0),
    "Epanechnikov, degree 2": LocalPolynomial(degree=2),
    "Epanechnikov, degree 3": LocalPolynomial(degree=3),
    "Loess": Loess(),
    "k nearest": KNearest(),
    "Spline": SmoothingSpline(),
    "Adaptive spline": AdaptiveSpline(),
}
NOISE_SD = 0.3
BATCH = 25


class Batch(NamedTuple):
    """Samples that share their x, one to a row of `y`."""

    x: Floats  # Sorted.
    truth: Floats
    y: Floats
    fresh: Floats  # Other y at the same x, for prediction bands.


class Setting(NamedTuple):
    curve: str
    noise: str = "constant"
    spread: str = "even"
    n: int = 200

    def batches(self, count: int, seed: int) -> list[Batch]:
        random = np.random.default_rng([seed, zlib.crc32(repr(tuple(self)).encode())])
        return [self._batch(random) for _ in range(count)]

    def _batch(self, random: np.random.Generator) -> Batch:
        x = np.sort(SPREADS[self.spread](random, self.n))
        truth = CURVES[self.curve](x)
        noise = NOISES[self.noise](x, random.standard_normal((2, BATCH, self.n)))
        return Batch(x, truth, *(truth + NOISE_SD * noise))


NINE = [Setting(curve, noise) for noise in NOISES for curve in ("sine", "bumps", "wave")]


class Outcome(NamedTuple):
    """Errors are medians over the samples, and the rest are means."""

    error: float  # Root mean squared error at the rows.
    ratio: float  # Mean squared error, over the least that any smoothing gives on that sample.
    quarters: Floats  # The confidence band's coverage in each quarter of the rows.
    width: float  # Over that of the textbook band around the same fit.
    whole: float  # How often the simultaneous band holds the whole curve.
    predicted: Floats  # The share of fresh y inside the prediction band, by quarter.


def by_quarter(lower: Floats, upper: Floats, values: Floats) -> Floats:
    inside = (lower <= values) & (values <= upper)
    return np.array([part.mean() for part in np.array_split(inside, 4, axis=-1)])


def least_errors(smoother: Smoother, batch: Batch) -> Floats:
    """For each sample, the error of the smoothing that one would choose knowing the truth."""
    sample = Sample(batch.x, batch.truth)
    # The engine smooths every sample in one pass, which is far quicker than fitting each.
    rows = indexed(sample)
    summands, errors = [rows.summand(y) for y in batch.y], []
    for value in smoothing_scale(sample, smoother, min(sample.n, 150)).grid(per_doubling=8):
        fits = smoother.with_value(value)._engine(rows).evaluate(rows.design.row_x, summands).sums
        errors.append(np.mean((fits - batch.truth) ** 2, axis=1))
    return np.min(errors, axis=0)


def trial(smoother: Smoother, batches: list[Batch], textbook: bool = False) -> Outcome:
    """The defaults, or with `textbook`, plain GCV and the textbook bands."""
    outcomes = [
        _one(smoother, Batch(batch.x, batch.truth, y, fresh), least, textbook)
        for batch in batches
        for y, fresh, least in zip(batch.y, batch.fresh, least_errors(smoother, batch), strict=True)
    ]
    error, ratio, *rest = zip(*outcomes, strict=True)
    return Outcome(np.median(error), np.median(ratio), *(np.mean(each, axis=0) for each in rest))


def _one(smoother: Smoother, draw: Batch, least: float, textbook: bool) -> Outcome:
    sample = Sample(draw.x, draw.y)
    fit = select(smoother, sample, "gcv" if textbook else "auto").fit(sample)
    band, whole, prediction = (
        fit.band(draw.x, kind=kind, textbook=textbook)
        for kind in ("confidence", "simultaneous", "prediction")
    )
    error, plain = np.mean((fit.fitted - draw.truth) ** 2), fit.band(draw.x, textbook=True)
    return Outcome(
        error**0.5,
        error / min(error, least),
        by_quarter(*band, draw.truth),
        np.mean(band[1] - band[0]) / np.mean(plain[1] - plain[0]),
        by_quarter(*whole, draw.truth).min() == 1,
        by_quarter(*prediction, draw.fresh),
    )
