"""What kind of thing y is: a measurement, a yes or no, or a count (Nelder and Wedderburn, 1972)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, kl_div, logit

from smoothers._arrays import Floats


@dataclass(frozen=True)
class Family:
    """A kind of outcome. Its curve is fitted as η = link(mean), which may take any value.

    Attributes
    ----------
    title : str
        Its name in a menu.
    scale : str
        What η is called.
    link, mean : callable
        From the mean to η, and back. Each link is the canonical one.
    variance : callable
        Of one row, from its mean. It is also the slope of the mean against η.
    deviance : callable
        Of y from a mean. It takes the place of the squared error.
    lowest, highest : float
        What is possible for y.
    """

    title: str
    scale: str
    link: Callable[[Floats], Floats]
    mean: Callable[[Floats], Floats]
    variance: Callable[[Floats], Floats]
    deviance: Callable[[Floats, Floats], Floats]
    lowest: float = -np.inf
    highest: float = np.inf


def _same(values: Floats) -> Floats:
    return values


def _squared_error(y: Floats, mean: Floats) -> Floats:
    return (y - mean) ** 2


def _binomial_variance(mean: Floats) -> Floats:
    return mean * (1 - mean)


def _binomial_deviance(y: Floats, mean: Floats) -> Floats:
    return 2 * (kl_div(y, mean) + kl_div(1 - y, 1 - mean))


def _poisson_deviance(y: Floats, mean: Floats) -> Floats:
    return 2 * kl_div(y, mean)


GAUSSIAN = Family("Measurement", "y", _same, _same, np.ones_like, _squared_error)
BINOMIAL = Family(
    "Yes/no or share", "log odds", logit, expit, _binomial_variance, _binomial_deviance, 0, 1
)
POISSON = Family("Count", "log mean", np.log, np.exp, _same, _poisson_deviance, 0)
FAMILIES = {"gaussian": GAUSSIAN, "binomial": BINOMIAL, "poisson": POISSON}

_FEWEST_COUNTS = 20  # Fewer whole numbers are more often an exercise than a count.
_SMALL_COUNT = 3


def are_whole(values: Floats) -> bool:
    """To within the rounding of a share in a file. A tiny measurement is no zero."""
    return all(
        (np.abs(part - part.round()) <= 1e-5 * np.minimum(np.abs(part), 10)).all()
        for part in (values[:100], values)  # The first few usually settle it.
    )


def are_totals(weights: Floats) -> bool:
    return weights.max() > 1 and are_whole(weights)


def recognised(y: Floats, weights: Floats) -> str:
    """Counts are told from other whole numbers, such as ages or wages, by their zeros and ones."""
    lowest, highest = y.min(), y.max()
    if lowest < 0 or lowest == highest:
        return "gaussian"
    if highest <= 1:
        is_binomial = are_whole(y) or (are_totals(weights) and are_whole(y * weights))
        return "binomial" if is_binomial else "gaussian"
    may_count = lowest == 0 and len(y) >= _FEWEST_COUNTS and are_whole(y)
    if not may_count or y[y > 0].min() > _SMALL_COUNT:
        return "gaussian"
    repeats = len(np.unique(y[:1000])) < len(y[:1000])  # Unlike row numbers.
    return "poisson" if repeats else "gaussian"
