"""Coverage and error when rows belong to subjects: the tables in docs/subjects.md.

Run it as `python -m benchmarks.subjects`, which takes --help.
"""

import argparse
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from smoothers import FAMILIES, METHODS, Sample, Smoother
from smoothers.analysis import Floats, Ints

VISITS = 10
AT = np.linspace(0.05, 0.95, 19)
Times = Callable[[Generator, int], tuple[Floats, Ints]]
Noise = Callable[[Generator, Floats, Ints], Floats]


def truth(x: Floats) -> Floats:
    return 2 * x + np.sin(2 * np.pi * x)


def _owners(count: int) -> Ints:
    return np.repeat(np.arange(count), VISITS)


def shared_times(random: Generator, count: int) -> tuple[Floats, Ints]:
    return np.tile(np.linspace(0, 1, VISITS), count), _owners(count)


def random_times(random: Generator, count: int) -> tuple[Floats, Ints]:
    return np.sort(random.random((count, VISITS))).ravel(), _owners(count)


def unequal_rows(random: Generator, count: int) -> tuple[Floats, Ints]:
    subject = np.repeat(np.arange(count), random.geometric(1 / VISITS, count))
    return random.random(len(subject)), subject


def dropout(random: Generator, count: int) -> tuple[Floats, Ints]:
    """Half of the subjects are gone by the last visit."""
    x, subject = shared_times(random, count)
    seen = x <= random.permutation(np.linspace(0.2, 1.8, count))[subject]
    return x[seen], subject[seen]


def staggered(random: Generator, count: int) -> tuple[Floats, Ints]:
    """Each subject is followed over 40% of the range."""
    x, subject = random_times(random, count)
    return 0.4 * x + random.permutation(np.linspace(0, 0.6, count))[subject], subject


def one_x_each(random: Generator, count: int) -> tuple[Floats, Ints]:
    return np.repeat((np.arange(count) + random.random(count)) / count, VISITS), _owners(count)


def _each(random: Generator, subject: Ints) -> Floats:
    return random.normal(size=subject.max() + 1)[subject]


def independent(random: Generator, x: Floats, subject: Ints) -> Floats:
    return random.normal(0, 0.3, len(x))


def levels(random: Generator, x: Floats, subject: Ints) -> Floats:
    return 0.6 * _each(random, subject) + independent(random, x, subject)


def slopes(random: Generator, x: Floats, subject: Ints) -> Floats:
    return 1.5 * (x - 0.5) * _each(random, subject) + levels(random, x, subject)


def fanning(random: Generator, x: Floats, subject: Ints) -> Floats:
    return (0.05 + x**2) * (_each(random, subject) + independent(random, x, subject))


def autoregressive(random: Generator, x: Floats, subject: Ints) -> Floats:
    """A subject's rows correlate at 0.7 when they are a tenth of the range apart."""
    carried = np.where(np.diff(subject) == 0, 0.7 ** (10 * np.abs(np.diff(x))), 0)
    noise = random.normal(size=len(x))
    for row, share in enumerate(carried, 1):
        noise[row] = share * noise[row - 1] + (1 - share**2) ** 0.5 * noise[row]
    return 0.6 * noise


DESIGNS: dict[str, tuple[Times, Noise]] = {
    "shared-levels": (shared_times, levels),
    "random-levels": (random_times, levels),
    "shared-slopes": (shared_times, slopes),
    "random-slopes": (random_times, slopes),
    "shared-fanning": (shared_times, fanning),
    "random-fanning": (random_times, fanning),
    "shared-ar1": (shared_times, autoregressive),
    "random-ar1": (random_times, autoregressive),
    "unequal": (unequal_rows, levels),
    "dropout": (dropout, slopes),
    "staggered": (staggered, levels),
    "one-x-each": (one_x_each, levels),
    "no-effect": (random_times, independent),
}


# Outcomes with a family: levels on the link's scale, and the mean over subjects as the truth.
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(20)
OUTCOMES = {"binomial": (1.5, -1.0), "poisson": (0.6, 0.0)}  # The levels' sd, and their mean.


def true_mean(x: Floats, family: str) -> Floats:
    if family == "gaussian":
        return truth(x)
    spread, level = OUTCOMES[family]
    means = FAMILIES[family].mean(truth(x)[:, None] + level + spread * _NODES)
    return np.average(means, axis=1, weights=_NODE_WEIGHTS)


def draw(
    design: str, count: int, seed: int, family: str = "gaussian"
) -> tuple[Floats, Floats, Ints]:
    random = np.random.default_rng([list(DESIGNS).index(design), count, seed])
    times, noise = DESIGNS[design]
    x, subject = times(random, count)
    if family == "gaussian":
        return x, truth(x) + noise(random, x, subject), subject
    spread, level = OUTCOMES[family]
    mean = FAMILIES[family].mean(truth(x) + level + spread * _each(random, subject))
    return x, random.binomial(1, mean) if family == "binomial" else random.poisson(mean), subject


class Result(NamedTuple):
    coverage: float  # Of the 95% confidence band, over `AT`.
    whole: float  # Of the simultaneous band.
    slope: float  # Of the slope's band, for the slope of the truth as smoothed.
    error: float  # The curve's mean squared error.
    shape_error: float  # The same, apart from its level.
    width: float


def study(smoother: Smoother, design: str, count: int, runs: int, named: bool = True) -> Result:
    """The means over the runs. Unless the subjects are `named`, the fit is not told of them."""
    found, family = [], smoother.family or "gaussian"
    for seed in range(runs):
        x, y, subject = draw(design, count, seed, family)
        fit = smoother.fit(Sample(x, y, subject=subject if named else None))
        band, true = fit.band(AT), true_mean(AT, family)
        smoothed_slope = fit.smoother.fit(x, true_mean(x, family)).slope(AT)
        found.append(
            Result(
                _share_held(band, true),
                _share_held(fit.band(AT, kind="simultaneous"), true) == 1,
                _share_held(fit.slope_band(AT), smoothed_slope),
                float(np.mean((fit.predict(AT) - true) ** 2)),
                float(np.var(fit.predict(AT) - true)),
                float(np.mean(band[1] - band[0])),
            )
        )
    return Result(*np.mean(found, axis=0))


def _share_held(band: tuple[Floats, Floats], values: Floats) -> float:
    return float(np.mean((band[0] <= values) & (values <= band[1])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("designs", nargs="*", default=list(DESIGNS))
    parser.add_argument("--method", choices=METHODS, default="adaptive")
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--subjects", type=int, nargs="+", default=[10, 20, 50])
    parser.add_argument("--family", choices=FAMILIES, default="gaussian")
    parser.add_argument("--ignored", action="store_true", help="do not name the subjects")
    options = parser.parse_args()
    smoother = METHODS[options.method](family=options.family)
    print(f"{'design':15}subjects", *(f"{name:>11}" for name in Result._fields))
    for design in options.designs:
        for count in options.subjects:
            found = study(smoother, design, count, options.runs, not options.ignored)
            print(f"{design:15}{count:8}", *(f"{figure:11.4f}" for figure in found), flush=True)


if __name__ == "__main__":
    main()
