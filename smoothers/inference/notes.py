"""What a reader should know about a fit, in words."""

from collections.abc import Iterator

import numpy as np

from smoothers._arrays import Floats
from smoothers._cache import cached
from smoothers._engines.design import Design
from smoothers.errors import rows_in_words
from smoothers.inference.linear_fit import LinearFit


def notes_on(fit: LinearFit, dropped: int) -> Iterator[str]:
    design, partial = fit.sample.design, fit.sums.partial
    if dropped:
        yield f"Left out {rows_in_words(dropped)} with a missing value or a weight of zero."
    if lowered := partial.lowered.sum():
        yield (
            f"At {rows_in_words(lowered)} the window holds too few distinct x for this degree, "
            "so the highest degree it supports is used."
        )
    if fit.engine.unsupported(_widest_gap_middles(design)).any():
        yield "In gaps with no rows nearby, the curve is unsupported or undefined."
    if unpredicted := partial.unpredicted.sum():
        yield f"LOOCV counts a blind guess for {rows_in_words(unpredicted)} alone in the window."
    if isolated := len(design.isolated):
        skipped = rows_in_words(isolated)
        yield f"The LOOCV curve and the choice by it skip {skipped} far from all others."
    if np.isnan(fit.sigma):
        yield "The curve passes through every row, so σ̂ and the textbook band are undefined."
    yield from fit.notes


@cached()
def _widest_gap_middles(design: Design) -> Floats:
    gaps = np.diff(design.x)
    widest = np.sort(np.argpartition(gaps, -min(8, len(gaps)))[-8:])
    return design.x[widest] + gaps[widest] / 2
