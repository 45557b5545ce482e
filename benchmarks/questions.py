"""The size and power of `Fit.test`, and the coverage of a difference, as Markdown.

python -m benchmarks.questions size
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats
from scipy.signal import lfilter
from scipy.special import expit

from smoothers import AdaptiveSpline, LocalPolynomial, Loess, Sample, Smoother, difference
from smoothers.analysis import Floats
from smoothers.inference import wild_bootstrap

Curve = Callable[[Floats], Floats]
NULLS: dict[str, Curve] = {"flat": np.zeros_like, "straight": lambda x: 1.5 * x - 0.75}
DEPARTURES: dict[str, tuple[str, Curve]] = {
    "A slope": ("flat", lambda x: x),
    "A narrow bump": ("flat", lambda x: 2 * np.exp(-(((x - 0.4) / 0.04) ** 2))),
    "A parabola": ("straight", lambda x: 4 * (x - 0.5) ** 2),
    "Two waves": ("straight", lambda x: 0.6 * np.sin(4 * np.pi * x)),
    "Eight waves": ("straight", lambda x: 0.8 * np.sin(16 * np.pi * x)),
}


@dataclass(frozen=True)
class Setting:
    """How rows are drawn. With `subjects`, n counts those, and each has 3 to 11 rows."""

    spread: str = "even"
    growing: bool = False
    skewed: bool = False
    weighted: bool = False
    correlation: float = 0
    subjects: bool = False
    family: str = "gaussian"

    def draw(self, random: np.random.Generator, n: int, curve: Curve) -> Sample:
        subject = np.repeat(np.arange(n), random.integers(3, 12, n)) if self.subjects else None
        rows = n if subject is None else len(subject)
        x = np.sort(self._x(random, rows)) if self.correlation else self._x(random, rows)
        noise = random.exponential(size=rows) - 1 if self.skewed else random.normal(size=rows)
        noise[1:] *= (1 - self.correlation**2) ** 0.5
        noise = lfilter([1], [1, -self.correlation], noise)
        if subject is not None:
            level, slope = random.normal(size=(2, n))[:, subject]
            noise = level + slope * x + noise / 2
        weights = random.lognormal(size=rows) if self.weighted else np.ones(rows)
        y = curve(x) + noise * (0.2 + 1.6 * x if self.growing else 1) / weights**0.5
        if self.family == "binomial":
            y = 1.0 * (random.random(rows) < expit(2 * curve(x)))
        elif self.family == "poisson":
            y = random.poisson(np.exp(1 + curve(x)) * random.gamma(2, 0.5, rows))
        return Sample(x, y, weights, subject)

    def _x(self, random: np.random.Generator, rows: int) -> Floats:
        if self.spread == "tied":
            return random.integers(0, 5, rows) / 4
        return random.lognormal(size=rows) / 6 if self.spread == "skewed" else random.random(rows)

    def p_values(self, n: int, hypothesis: str, curve: Curve, trials: int) -> Floats:
        random = np.random.default_rng(n)
        method = LocalPolynomial(100.0, degree=0, family=self.family)  # Any gives the same answer.
        fits = (method.fit(self.draw(random, n, curve)) for _ in range(trials))
        return np.array([fit.test(hypothesis).p_value for fit in fits])


SIZES = {
    "Even noise": (Setting(), 30, 100),
    "Noise growing ninefold": (Setting(growing=True), 30, 100),
    "The same, at five values of x": (Setting("tied", growing=True), 30, 100),
    "The same, with lognormal x": (Setting("skewed", growing=True), 30, 100),
    "Exponential noise, with weights": (Setting(skewed=True, weighted=True), 30, 100),
    "Exponential noise, growing": (Setting(skewed=True, growing=True), 30, 100),
    "0/1": (Setting(family="binomial"), 30, 100),
    "Overdispersed counts": (Setting(family="poisson"), 30, 100),
    "Subjects": (Setting(subjects=True), 10, 50),
    "AR(1) noise, ρ = 0.7": (Setting(correlation=0.7), 150, 400),
}
COVERAGES: dict[str, tuple[Setting, int, Smoother]] = {
    "Adaptive spline": (Setting(), 100, AdaptiveSpline()),
    "Loess, growing noise": (Setting(growing=True), 100, Loess()),
    "Adaptive spline, 0/1": (Setting(family="binomial"), 200, AdaptiveSpline(family="binomial")),
    "Adaptive spline, counts": (Setting(family="poisson"), 100, AdaptiveSpline(family="poisson")),
}


def percent(hits: Any) -> str:
    return f"{100 * np.mean(hits):.1f}"


def sizes(trials: int, only: str) -> Iterator[list[str]]:
    yield ["Rows", "n", "Flat", "Straight", "n", "Flat", "Straight"]
    for name, (setting, *counts) in SIZES.items():
        if only in name:
            row = [name]
            for n in counts:
                rates = (setting.p_values(n, *null, trials) <= 0.05 for null in NULLS.items())
                row += [str(n), *map(percent, rates)]
            yield row


def f_test(sample: Sample, terms: int, degree: int) -> float:
    """The classical test of a line against a polynomial, which assumes even noise."""
    null, full = (
        np.sum((sample.y - np.polynomial.Chebyshev.fit(sample.x, sample.y, power)(sample.x)) ** 2)
        for power in (terms - 1, degree)
    )
    extra, spare = degree + 1 - terms, sample.n - degree - 1
    return float(stats.f.sf((null - full) / extra / (full / spare), extra, spare))


def powers(trials: int, only: str) -> Iterator[list[str]]:
    yield ["Truth", "Hypothesis", "`test`", "F, one more term", "F, degree 10"]
    for name, (hypothesis, curve) in DEPARTURES.items():
        if only in name:
            random, terms = np.random.default_rng(1), 1 + (hypothesis == "straight")
            samples = [Setting().draw(random, 100, curve) for _ in range(trials)]
            found = [
                [Loess(0.5).fit(one).test(hypothesis).p_value for one in samples],
                *([f_test(one, terms, degree) for one in samples] for degree in (terms, 10)),
            ]
            yield [name, hypothesis, *(percent(np.array(p) <= 0.05) for p in found)]


def coverage(setting: Setting, n: int, smoother: Smoother, trials: int) -> tuple[float, float]:
    """Pointwise and simultaneous, for a wave of n less a slope of 2n."""
    random = np.random.default_rng(1)
    curves: list[Curve] = [lambda x: 0.7 * np.sin(6 * x), lambda x: x - 0.5]
    means: dict[str, Curve] = {
        "binomial": lambda f: expit(2 * f),
        "poisson": lambda f: np.exp(1 + f),
    }
    mean, pointwise, whole = means.get(setting.family, np.asarray), [], []
    for _ in range(trials):
        a, b = (smoother.fit(setting.draw(random, k * n, curves[k - 1])) for k in (1, 2))
        between = difference(a, b)
        x = np.linspace(*between.ends, 101)
        truth = mean(curves[0](x)) - mean(curves[1](x))
        lower, upper = between.band(x)
        pointwise.append(np.mean((lower <= truth) & (truth <= upper)))
        lower, upper = between.band(x, kind="simultaneous")
        whole.append(np.all((lower <= truth) & (truth <= upper)))
    return float(np.mean(pointwise)), float(np.mean(whole))


def coverages(trials: int, only: str) -> Iterator[list[str]]:
    yield ["Fit and rows", "n", "Confidence", "Simultaneous"]
    for name, (setting, n, smoother) in COVERAGES.items():
        if only in name:
            yield [name, str(n), *map(percent, coverage(setting, n, smoother, trials))]


def main() -> None:
    tables = {"size": sizes, "power": powers, "coverage": coverages}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--only", default="", help="Part of the names of the rows to run.")
    parser.add_argument("--draws", type=int, default=wild_bootstrap._DRAWS, help="Of signs.")
    asked = parser.parse_args()
    wild_bootstrap._DRAWS = asked.draws
    for place, row in enumerate(tables[asked.table](asked.trials, asked.only)):
        print(f"| {' | '.join(row)} |" + ("" if place else f"\n{'|---' * len(row)}|"), flush=True)


if __name__ == "__main__":
    main()
