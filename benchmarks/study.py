"""The accuracy of the default smoothing and bands, as Markdown: python -m benchmarks.study"""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.trials import METHODS, NINE, Batch, Outcome, Setting, trial

OTHERS = [
    *(Setting(curve) for curve in ("line", "Doppler", "step")),
    *(Setting("bumps", spread=spread) for spread in ("random", "skewed", "gap")),
    *(Setting("wave", noise, "random") for noise in ("growing", "correlated")),
    *(
        Setting("wave", noise, n=n)
        for noise in ("constant", "correlated")
        for n in (50, 1000, 5000)
    ),
]
LINEAR, LOESS, SPLINE, ADAPTIVE = "Gaussian, degree 1", "Loess", "Spline", "Adaptive spline"
Columns = dict[str, str]


def run_r(batches: list[Batch]) -> tuple[float, float, float]:
    """The median errors of loess and smooth.spline, and the coverage of loess's band."""
    if not shutil.which("Rscript"):
        return np.nan, np.nan, np.nan
    samples = np.array([[batch.x, y, batch.truth] for batch in batches for y in batch.y])
    with tempfile.TemporaryDirectory() as folder:
        given, answer = Path(folder, "in"), Path(folder, "out")
        samples.tofile(given)
        arguments = [
            Path(__file__).with_suffix(".R"),
            samples.shape[2],
            len(samples),
            given,
            answer,
        ]
        subprocess.run(["Rscript", *map(str, arguments)], check=True)
        loess, spline, covered = np.fromfile(answer).reshape(-1, 3).T
    return np.median(loess), np.median(spline), covered.mean()


class Study:
    def __init__(self, seed: int, effort: int) -> None:
        self.seed, self.effort = seed, effort
        self.outcome = cache(self._outcome)
        self.in_r = cache(lambda setting: run_r(self._batches(setting)))

    def _batches(self, setting: Setting) -> list[Batch]:
        count = 5 if setting in NINE else 2 if setting.n <= 200 else 1
        return setting.batches(self.effort * count, self.seed)

    def _outcome(self, setting: Setting, method: str, textbook: bool = False) -> Outcome:
        return trial(METHODS[method], self._batches(setting), textbook)

    def errors(self, setting: Setting) -> Columns:
        loess, spline, _ = self.in_r(setting)
        return {
            "GCV ÷ best": f"{self.outcome(setting, LINEAR, True).ratio:.2f}",
            "Auto ÷ best": f"{self.outcome(setting, LINEAR).ratio:.2f}",
            "Local linear": f"{self.outcome(setting, LINEAR).error:.3f}",
            "Loess": f"{self.outcome(setting, LOESS).error:.3f}",
            "R `loess`": f"{loess:.3f}",
            "Spline": f"{self.outcome(setting, SPLINE).error:.3f}",
            "R `smooth.spline`": f"{spline:.3f}",
            "Adaptive": f"{self.outcome(setting, ADAPTIVE).error:.3f}",
        }

    def bands(self, setting: Setting) -> Columns:
        ours = self.outcome(setting, LINEAR)
        return {
            "Textbook": _coverage(self.outcome(setting, LINEAR, True).quarters),
            "Corrected": _coverage(ours.quarters),
            "Width": f"{ours.width:.2f}",
            "Simultaneous": f"{100 * ours.whole:.0f}",
            "Prediction": _coverage(ours.predicted),
            "Loess": _coverage(self.outcome(setting, LOESS).quarters),
            "R `loess`": f"{100 * self.in_r(setting)[2]:.0f}",
            "Spline": _coverage(self.outcome(setting, SPLINE).quarters),
            "Adaptive": _coverage(self.outcome(setting, ADAPTIVE).quarters),
        }

    def methods(self) -> Iterator[Columns]:
        for noise in dict.fromkeys(setting.noise for setting in NINE):
            for method in METHODS:
                three = [self.outcome(each, method) for each in NINE if each.noise == noise]
                yield {
                    "Noise": noise,
                    "Method": method,
                    "Auto ÷ best": " / ".join(f"{each.ratio:.2f}" for each in three),
                    "Coverage": " / ".join(f"{100 * each.quarters.mean():.1f}" for each in three),
                    "Worst quarter": f"{100 * min(each.quarters.min() for each in three):.0f}",
                    "Most width": f"{max(each.width for each in three):.2f}",
                    "Least simultaneous": f"{100 * min(each.whole for each in three):.0f}",
                }


def _coverage(quarters: np.ndarray) -> str:
    return f"{100 * quarters.mean():.0f} ({100 * quarters.min():.0f})"


def _by_setting(columns: Callable[[Setting], Columns]) -> Iterator[Columns]:
    for setting in NINE + OTHERS:
        names = dict(zip(("Curve", "Noise", "x", "n"), map(str, setting), strict=True))
        yield names | columns(setting)


def print_table(title: str, rows: Iterator[Columns]) -> None:
    print(f"### {title}\n")
    for place, row in enumerate(rows):
        if not place:
            print("|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
        print("|", " | ".join(row.values()), "|", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--effort", type=int, default=1, help="multiplies the number of samples")
    study = Study(**vars(parser.parse_args()))
    print_table("Error", _by_setting(study.errors))
    print_table("Coverage", _by_setting(study.bands))
    print_table("Every method", study.methods())


if __name__ == "__main__":
    main()
