"""Centiles and prediction bands on held-out rows, as Markdown: python -m benchmarks.centiles"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.real_curves.cases import LARGE, Split, answers_of, pairs, rows_of, within_range
from benchmarks.study import print_table
from smoothers import METHODS, quantile_curves
from smoothers.analysis import Floats

LEVELS = np.array([0.1, 0.5, 0.9])
SPLINES = (4, 6, 10)  # As rq.R has them.
_SMALL, _MOST_FITTED, _FEWEST_ROWS = 100, 2000, 60
_LEAST_RATIO = 0.5  # A set that one side happens to fit perfectly must not decide the mean.


def splits_of(x: Floats, y: Floats) -> Iterator[tuple[str, Split]]:
    """A large set is fitted at two sizes. A small one has a third of its rows held out."""
    sizes = {"Two thirds of a small set": 2 * len(x) // 3}
    if len(x) >= LARGE:
        sizes = {f"{size:,} of a large set": size for size in (_SMALL, _MOST_FITTED)}
    for name, size in sizes.items():
        if len(x) >= _FEWEST_ROWS and len(np.unique(x[:size])) >= 10 and np.ptp(y[:size]):
            yield name, within_range(x[:size], y[:size], x[size:], y[size:])


def pinball(y: Floats, curves: Floats) -> Floats:
    """Summed over the rows and the levels, which are the last two axes."""
    above, levels = y - curves, LEVELS[:, None]
    return np.maximum(levels * above, (levels - 1) * above).sum(axis=(-2, -1))


def judged(split: Split, by_rq: Floats, method: str) -> dict[str, float]:
    x, y, at, new = split[:4]
    ours = pinball(new, quantile_curves(x, y, LEVELS).predict(at))
    theirs = pinball(new, by_rq.reshape(len(SPLINES), len(LEVELS), -1))
    ratios = np.maximum((ours + 1e-300) / (np.append(theirs, theirs.min()) + 1e-300), _LEAST_RATIO)
    names = [*(f"rq, {count} splines" for count in SPLINES), "Best of the three"]
    found = dict(zip(names, np.log(ratios), strict=True))
    fit = METHODS[method]().fit(x, y)
    for prefix, textbook in (("", False), ("Textbook ", True)):
        lower, upper = fit.band(at, kind="prediction", textbook=textbook)
        found |= {f"{prefix}below": np.mean(new < lower), f"{prefix}above": np.mean(new > upper)}
    return found


def summary(results: pd.DataFrame) -> Iterator[dict[str, str]]:
    for size, rows in results.groupby(level=0):
        means = rows.mean()
        yield {
            "Rows fitted": str(size),
            "Pairs": str(len(rows)),
            **{str(name): f"{np.exp(mean):.3f}" for name, mean in means.iloc[:-4].items()},
            **{str(name).capitalize(): f"{mean:.1%}" for name, mean in means.iloc[-4:].items()},
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", default="check", choices=["tuning", "check"])
    parser.add_argument("--method", default="adaptive", choices=METHODS, help="for the band")
    options = parser.parse_args()
    named = [one for pair in pairs(options.pairs) for one in splits_of(*rows_of(*pair))]
    splits = [split for _, split in named]
    by_rq = answers_of(Path(__file__).with_name("rq.R"), splits, len(SPLINES) * len(LEVELS))
    found = [judged(*both, options.method) for both in zip(splits, by_rq, strict=True)]
    results = pd.DataFrame(found, [name for name, _ in named])
    print_table(f"The {options.pairs} pairs", summary(results))


if __name__ == "__main__":
    main()
