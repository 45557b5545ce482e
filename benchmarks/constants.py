"""What each constant behind the defaults buys: python -m benchmarks.constants > constants.md

Each is set to two thirds and to three halves of its value, with the others as they stand.
"""

import importlib
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import cycle, product
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

from benchmarks.real_curves.cases import LARGE, SIZES, pairs, rows_of
from benchmarks.timing import print_table
from benchmarks.trials import CURVES, Setting
from smoothers import (
    AdaptiveSpline,
    KNearest,
    LocalPolynomial,
    Loess,
    Smoother,
    SmoothingSpline,
    smooth,
)
from smoothers._engines.adaptive.penalties import PRIORS
from smoothers.analysis import Floats
from smoothers.data import NOISES

# The modules whose constants decide a default, each with the method that it is measured on.
MODULES: dict[str, Smoother] = {
    "inference.serial": SmoothingSpline(),
    "inference.dependence": SmoothingSpline(),
    "inference.outliers": SmoothingSpline(),
    "inference.noise": SmoothingSpline(),
    "inference.bands": LocalPolynomial(),
    "selection.scores": SmoothingSpline(),
    "selection.search": SmoothingSpline(),
    "selection.second_opinion": SmoothingSpline(),
    "selection.learning": AdaptiveSpline(),
    "selection.blending": AdaptiveSpline(),
    "methods.adaptive": AdaptiveSpline(),
    "methods.spline": SmoothingSpline(),
    "methods.polynomial": LocalPolynomial(),
    "methods.nearest": KNearest(),
    "methods._robust": Loess(robust=True),
    "_engines.adaptive.penalties": AdaptiveSpline(),
    "_engines.adaptive.basis": AdaptiveSpline(),
    "_engines.adaptive.fine": AdaptiveSpline(),
    "_engines.local.widened": LocalPolynomial(),
}
# These have a source, or set only a precision or a bound on the work.
NOT_TUNED = {
    *("_REWEIGHTINGS", "_MEDIANS_TO_CUTOFF", "_LOG_PENALTY_PER_SPAR", "_RADIUS_PER_SD"),
    *("_EXACT_UP_TO", "_REJECTED", "_NEGLIGIBLE", "_BINS", "_USUAL_REACH", "_SEARCHED_IN_FULL"),
    "_FEW_ENOUGH_TO_TRY_ALL",
}
INTRODUCTION = """# What each constant buys

The constants behind the defaults were tuned by trial. This table shows how much each one matters:
`python -m benchmarks.constants` wrote it. Each is set to two thirds and to three halves of its
value, and each cell gives the two results in that order.

The {count} samples are of two kinds. Real ones have 80 or 240 rows, from the large tuning sets of
the real-curves benchmark, and are judged by the whole set's adaptive spline. Simulated ones have
12 to 2,000 rows, with uneven and correlated noise, uneven x, outliers and repeated rows. Since the
constants were tuned on such data, this shows sensitivity and not accuracy.

Error is the geometric mean of the squared errors, and width is that of the 95% confidence band,
each as a change in per cent. Coverage is a change in points. For `_PATH_PER_DF` they are those of
the simultaneous band, and coverage means the whole curve. A constant that changes no sample
guards a case that these do not hold.
"""


class Case(NamedTuple):
    x: Floats
    y: Floats
    at: Floats
    truth: Floats


def _real() -> Iterator[Case]:
    large = (rows for pair in pairs("tuning") if len((rows := rows_of(*pair))[0]) >= LARGE)
    for (all_x, all_y), size in zip(large, cycle(SIZES)):
        x, y, at = all_x[:size], all_y[:size], all_x[-200:]
        at = at[(x.min() <= at) & (at <= x.max())]
        if len(np.unique(x)) >= 10 and np.ptp(y):
            yield Case(x, y, at, smooth(all_x, all_y).predict(at))


def _simulated() -> Iterator[Case]:
    settings = [Setting(curve, noise) for curve, noise in product(CURVES, NOISES)]
    settings += [Setting("wave", "correlated", n=n) for n in (40, 60, 100, 150, 400, 2000)]
    settings += [Setting("sine", spread="random", n=n) for n in (12, 18, 25, 40)]
    settings += [Setting("Doppler", n=2000)]
    settings += [Setting(curve, spread=x) for curve in ("sine", "bumps") for x in ("skewed", "gap")]
    for setting in settings:
        ((x, truth, (y, other, *_), _),) = setting.batches(1, seed=0)
        yield Case(x, y, x, truth)
        if setting.noise == "correlated":
            yield Case(x, other, x, truth)
        elif setting.noise == "growing":  # Each row twice, all but alike.
            yield Case(np.tile(x, 2), np.append(y, 0.9 * y + 0.1 * other), x, truth)
        else:
            spikes = np.linspace(0, len(x) - 1, 4).astype(int)[1:3]
            yield Case(x, y + np.bincount(spikes, [2.5, -6], len(x)), x, truth)


@cache
def cases() -> list[Case]:
    return [*_real(), *_simulated()]


def outcomes(smoother: Smoother, kind: str) -> Floats:
    """The squared error, the coverage and the width, with one column for each case."""
    found = []
    for x, y, at, truth in cases():
        fit = smoother.fit(x, y)
        lower, upper = fit.band(at, kind=kind)
        held = (lower <= truth) & (truth <= upper)
        covered = held.all() if kind == "simultaneous" else held.mean()
        found.append(
            [np.nanmean((fit.predict(at) - truth) ** 2), covered, np.nanmean(upper - lower)]
        )
    return np.transpose(found)


as_they_stand = cache(outcomes)


def _effects(module: str, name: str, values: list[Any]) -> list[str]:
    smoother, kind = MODULES[module], "simultaneous" if name == "_PATH_PER_DF" else "confidence"
    before, cells = as_they_stand(smoother, kind), []
    for value in values:
        with mock.patch(f"smoothers.{module}.{name}", value):
            after = outcomes(smoother, kind)
        error, width = np.exp(np.log(after[::2] / before[::2]).mean(axis=1)) - 1
        changed = np.count_nonzero(~np.isclose(after, before, rtol=1e-3, atol=0).all(axis=0))
        shifts = error, (after[1] - before[1]).mean(), width
        cells.append([str(changed), *(f"{100 * shift:+.1f}" for shift in shifts)])
    return [", ".join(column) for column in zip(*cells, strict=True)]


def constants() -> Iterator[tuple[str, str, float]]:
    for module in MODULES:
        for name, value in vars(importlib.import_module(f"smoothers.{module}")).items():
            is_private_number = name.startswith("_") and type(value) in (int, float)
            if is_private_number and name not in NOT_TUNED:
                yield module, name, value


def _constant_row(constant: tuple[str, str, float]) -> list[str]:
    module, name, value = constant
    tried = [value * 2 / 3, value * 3 / 2]
    tried = [round(one) for one in tried] if isinstance(value, int) else tried
    return [f"`{module}`", f"`{name}`", f"{value:.5g}", *_effects(module, name, tried)]


def _prior_row(place: int) -> list[str]:
    (axis, stiffening), order = PRIORS[place]
    others = PRIORS[:place] + PRIORS[place + 1 :]
    name = f"`{axis.__name__}`, stiffening {stiffening:g}, order {order:g}"
    return [name, *_effects("selection.blending", "PRIORS", [others])]


def main() -> None:
    print(INTRODUCTION.format(count=len(cases())))
    effects = ["Samples changed", "Error", "Coverage", "Width"]
    with ProcessPoolExecutor() as pool:
        print_table(["Module", "Constant", "Value", *effects], pool.map(_constant_row, constants()))
        print_table(["Without the prior", *effects], pool.map(_prior_row, range(len(PRIORS))))


if __name__ == "__main__":
    main()
