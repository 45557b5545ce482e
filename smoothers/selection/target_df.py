"""The smoothing that spends a given number of degrees of freedom."""

from typing import TypeVar

import numpy as np
from scipy.optimize import brentq

from smoothers._base.method import Method
from smoothers._engines.indexed import IndexedSample
from smoothers.errors import InputError
from smoothers.sample import Sample, indexed
from smoothers.selection.scores import scores

S = TypeVar("S", bound=Method)


def with_df(smoother: S, sample: Sample, df: float) -> S:
    """The smoother with this df, or the nearest where its smoothing moves in whole steps.

    Parameters
    ----------
    smoother : Smoother
        The method. Any smoothing that it has is replaced.
    sample : Sample
        The rows.
    df : float
        The trace of the smoother matrix. One that the method cannot reach raises `InputError`.

    Examples
    --------
    >>> from smoothers import KNearest
    >>> with_df(KNearest(), Sample(np.arange(60) ** 2, np.zeros(60)), 4)
    KNearest(k=15)
    """
    rows = indexed(sample)
    if not 0 < df <= len(rows.design):
        raise InputError(
            f"df is {df:g}. It must be above 0 and at most {len(rows.design):,}, "
            "the number of distinct x."
        )
    nearest, reached = search_for_df(smoother, rows, df)
    if not reached and abs((limit := scores(rows, nearest).df) - df) > 0.01:
        side = "least" if limit > df else "most"
        raise InputError(f"df is {df:g}, but this smoother spends at {side} {limit:.4g} here.")
    return nearest


def search_for_df(method: S, sample: IndexedSample, df: float) -> tuple[S, bool]:
    """The smoothing whose df is nearest, and whether the target lies within its range."""
    method = method._with_room(sample, df)
    scale = method._scale(sample, np.inf)
    beyond = 0 if scale.step else 4 * scale.doubling
    roughest, smoothest = scale.to_axis(scale.rough) - beyond, scale.to_axis(scale.smooth) + beyond
    tried: dict[float, float] = {}

    def surplus(axis: float) -> float:
        value = scale.from_axis(axis)
        return tried.setdefault(value, np.log(scores(sample, method.with_value(value)).df / df))

    here = scale.to_axis(method._scale(sample, df).rough)
    step = np.copysign(scale.doubling, surplus(here))
    while (there := float(np.clip(here + step, roughest, smoothest))) != here:
        if surplus(there) * step <= 0:
            brentq(surplus, here, there, xtol=0.1 / sample.n if scale.step else 1e-8, disp=False)
            break
        here = there
    return method.with_value(min(tried, key=lambda value: abs(tried[value]))), there != here
