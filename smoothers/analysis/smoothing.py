"""Evaluation between the values of a score curve: its minima, and where it spends a given df."""

from collections.abc import Callable

import numpy as np
from scipy.interpolate import PchipInterpolator

from smoothers._arrays import Floats
from smoothers._engines.sums.all_rows import EXACT_UP_TO
from smoothers._scale import Scale
from smoothers.sample import Sample
from smoothers.selection.rules import Choice
from smoothers.selection.scores import ScoreCurve, score_curve
from smoothers.smoother import Smoother

DRAWN_SCORES = ("loocv", "gcv")


def curve_through_minima(choice: Choice, sample: Sample) -> ScoreCurve:
    """The grid that was searched, the value chosen, and the vertex of a parabola at each dip."""
    scale, smoother = choice.scale, choice.smoother
    curve = score_curve(smoother, sample, scale.grid())
    values = {*curve.values, *filter(None, [smoother.value])}
    for score in DRAWN_SCORES:
        heights = getattr(curve, score)
        values |= {vertex(scale, curve.values, heights, dip) for dip in curve.minima(score)}
    return score_curve(smoother, sample, sorted(values))


def vertex(scale: Scale, values: Floats, heights: Floats, dip: int) -> float:
    """The lowest point of the parabola through a dip and its two neighbours."""
    around = slice(max(dip - 1, 0), dip + 2)
    places = np.array([scale.to_axis(value) for value in values[around]])
    if len(places) < 3 or not np.isfinite(heights[around]).all() or not np.diff(places).all():
        return float(values[dip])
    before, after = np.diff(heights[around]) / np.diff(places)
    if not before < 0 < after:
        return float(values[dip])
    # A parabola's slope is linear, and equals each chord's at that chord's middle.
    return scale.from_axis(np.interp(0, [before, after], (places[1:] + places[:-1]) / 2))


def near_df(
    curve: ScoreCurve, scale: Scale, df: float, df_of: Callable[[Smoother], float]
) -> Smoother | None:
    """Read off the curve, and corrected once if need be; None if the curve falls well short."""
    spent, first = np.unique(curve.df.round(6), return_index=True)
    if len(spent) < 2 or df > spent[-1] * (1 if len(curve.sample.design) <= EXACT_UP_TO else 2):
        return None
    places = np.array([scale.to_axis(value) for value in curve.values[first]])

    def reading(wanted: float) -> Smoother:
        place = PchipInterpolator(np.log(spent), places)(np.log(np.clip(wanted, *spent[[0, -1]])))
        beyond = scale.doubling * max(
            np.log2(wanted / spent[-1]), 0
        )  # There, df goes as 1 / width.
        return curve.smoother.with_value(scale.from_axis(float(place) - beyond))

    guess = reading(df)
    if df < spent[0] or abs((miss := df / df_of(guess)) - 1) < 0.003:
        return guess
    return min(guess, reading(df * miss), key=lambda one: abs(df_of(one) - df))
