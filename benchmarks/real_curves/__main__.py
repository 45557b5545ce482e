"""Automatic fits beside mgcv's on real data, as Markdown: python -m benchmarks.real_curves"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.real_curves.cases import Case, case_of, pairs
from benchmarks.study import print_table
from smoothers import METHODS, Sample, Smoother, smooth
from smoothers.analysis import Floats

LEAST_RATIO = 0.5  # A set that one side happens to fit perfectly must not decide the mean.


def against_the_whole(smoother: Smoother, case: Case, truth: Floats) -> dict[str, float]:
    """Small samples of a large set, judged by the curve of all its rows."""
    rows = []
    for part in case.parts:
        fit, points = smoother.fit(Sample(part.x, part.y)), case.whole.test_x
        true = truth[(part.x.min() <= points) & (points <= part.x.max())]
        lower, upper = fit.band(part.test_x)
        error = np.mean((fit.predict(part.test_x) - true) ** 2) / np.mean((part.mgcv - true) ** 2)
        covered = np.mean((lower <= true) & (true <= upper))
        by_mgcv = np.mean(np.abs(part.mgcv - true) <= 1.96 * part.mgcv_error)
        width = np.median(upper - lower) / np.median(2 * 1.96 * part.mgcv_error)
        rows.append([np.log(error), covered, by_mgcv, width])
    logs, covered, by_mgcv, widths = np.transpose(rows)
    return {
        "error": np.exp(logs.mean()),
        "coverage": covered.mean(),
        "mgcv": by_mgcv.mean(),
        "width": np.median(widths),
    }


def on_a_small_set(smoother: Smoother, case: Case) -> dict[str, float]:
    """The faults in its picture, and its error on held-out rows."""
    x, y = case.whole.x, case.whole.y
    fit, at = smoother.fit(Sample(x, y)), np.linspace(x.min(), x.max(), 401)
    curve, (lower, upper) = fit.predict(at), fit.band(at)
    ours = theirs = 0.0
    for fold in case.parts:
        ours += np.sum(
            (smoother.fit(Sample(fold.x, fold.y)).predict(fold.test_x) - fold.test_y) ** 2
        )
        theirs += np.sum((fold.mgcv - fold.test_y) ** 2)
    # Where y is a function of x, both errors are rounding and their ratio means nothing.
    is_noisy = theirs > 1e-3 * len(y) * y.var()
    return {
        "worse": ours > 1.2 * theirs if is_noisy else np.nan,
        "holes": float(np.isnan(curve).any()),
        "wild": float(np.nanmax(np.abs(curve - curve.clip(y.min(), y.max()))) > np.ptp(y) / 4),
        "off band": float(((curve < lower) | (upper < curve)).any()),
    }


def scores(methods: list[str], pair: tuple[str, str, str]) -> list[dict[str, object]]:
    case = case_of(*pair)
    judge = partial(on_a_small_set, case=case)
    if case.large:
        whole = case.whole
        truth = (whole.mgcv + smooth(whole.x, whole.y).predict(whole.test_x)) / 2
        judge = partial(against_the_whole, case=case, truth=truth)
    return [{"method": METHODS[key].title, **judge(METHODS[key]())} for key in methods]


def summary(results: pd.DataFrame) -> Iterator[dict[str, str]]:
    for method, rows in results.groupby("method", sort=False):
        faults = {"Held-out over 1.2": "worse", "Holes": "holes", "Wild": "wild"}
        yield {
            "Method": str(method),
            "Error": f"{np.exp(np.log(rows.error.clip(lower=LEAST_RATIO)).mean()):.2f}",
            "Coverage": f"{rows.coverage.mean():.0%}",
            "Width": f"{rows.width.median():.2f}",
            **{name: f"{rows[key].astype(float).mean():.0%}" for name, key in faults.items()},
            "Off band": f"{rows['off band'].mean():.0%}",
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pairs", nargs="+", default=["tuning", "check"], choices=["tuning", "check"]
    )
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=METHODS)
    options = parser.parse_args()
    for group in options.pairs:
        with ProcessPoolExecutor() as pool:
            found = list(pool.map(partial(scores, options.methods), pairs(group)))
        results = pd.DataFrame([row for rows in found for row in rows])
        large = sum("error" in rows[0] for rows in found)
        title = f"The {group} pairs: {large} large and {len(found) - large} small"
        print_table(f"{title}; mgcv covers {results.mgcv.mean():.0%}", summary(results))


if __name__ == "__main__":
    main()
