"""A score curve for drawing, which passes through each local minimum."""

import numpy as np

from smoothers.arrays import Floats
from smoothers.sample import Sample
from smoothers.scale import Scale
from smoothers.scores import ScoreCurve, score_curve
from smoothers.selection import Choice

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
