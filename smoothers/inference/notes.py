"""What a reader should know about a fit, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from smoothers._arrays import Floats
from smoothers._engines.design import Design

if TYPE_CHECKING:
    from smoothers.fit import Fit


def rows(count: float) -> str:
    return "1 row" if round(count) == 1 else f"{round(count):,} rows"


def notes_on(fit: "Fit") -> Iterator[str]:
    sample, partial = fit.sample, fit.sums.partial
    if sample.dropped:
        yield f"Left out {rows(sample.dropped)} with a missing value or a weight of zero."
    if lowered := partial.lowered.sum():
        yield (
            f"At {rows(lowered)} the window holds too few distinct x for this degree, "
            "so the highest degree it supports is used."
        )
    middles = sample.design.remember("gap middles", lambda: _widest_gap_middles(sample.design))
    if fit.engine.unsupported(middles).any():
        yield "In gaps with no rows nearby, the curve is unsupported or undefined."
    if unpredicted := partial.unpredicted.sum():
        yield f"LOOCV counts a blind guess for {rows(unpredicted)} alone in the window."
    if isolated := len(sample.design.isolated):
        yield f"The LOOCV curve and the choice by it skip {rows(isolated)} far from all others."
    if np.isnan(fit.sigma):
        yield "The curve passes through every row, so σ̂ and the textbook band are undefined."


def _widest_gap_middles(design: Design) -> Floats:
    gaps = np.diff(design.x)
    widest = np.sort(np.argpartition(gaps, -min(8, len(gaps)))[-8:])
    return design.x[widest] + gaps[widest] / 2
