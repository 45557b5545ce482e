"""Likelihood by rounds of weighted least squares (Nelder and Wedderburn, 1972).

Splines and local fits share these rounds, and differ only in the least squares inside them.
"""

from collections.abc import Callable

import numpy as np

from smoothers._arrays import Floats
from smoothers._pauses import pause
from smoothers.families import Family

_MOST_ROUNDS = 40
_LONGEST_STEP = 2.0  # In η. Further off, a full step can overshoot and never come back.
_SETTLED = 1e-4  # Each round squares the error, so the next would move η by about 1e-8.
_WIDEST = 30.0  # Beyond this η, a mean is 0 or 1 to within rounding.


def mean_at(family: Family, eta: Floats) -> Floats:
    return family.mean(np.clip(eta, -_WIDEST, _WIDEST))


def working_sums(
    family: Family, weight: Floats, total: Floats, eta: Floats
) -> tuple[Floats, Floats]:
    """From Σ w and Σ w·y, the same sums for the working weights and the working response."""
    mean = mean_at(family, eta)
    working = weight * family.variance(mean)
    return working, working * eta + total - weight * mean


def maximise(
    family: Family,
    weight: Floats,
    total: Floats,
    least_squares: Callable[[Floats, Floats], Floats],
    eta: Floats,
) -> Floats:
    """η at the points, from a first guess. Each row of a table of points is a fit of its own.

    `weight` and `total` are Σ w and Σ w·y at each point. `least_squares` takes the
    `working_sums`, and gives its fit at the points.
    """
    share = np.abs(weight) / (np.abs(weight).sum(axis=-1, keepdims=True) + 1e-300)
    for _ in range(_MOST_ROUNDS):
        pause()
        step = least_squares(*working_sums(family, weight, total, eta)) - eta
        size = np.sqrt(np.vecdot(share, step * step))[..., None]
        eta = eta + step * (_LONGEST_STEP / np.maximum(size, _LONGEST_STEP))
        if size.max() < _SETTLED:
            break
    return eta
