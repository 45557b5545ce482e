"""A score curve for drawing, which passes through each local minimum."""

import numpy as np

from smoothers.sample import Sample
from smoothers.scores import ScoreCurve, score_curve
from smoothers.selection import Choice

DRAWN_SCORES = ("loocv", "gcv")


def curve_through_minima(choice: Choice, sample: Sample) -> ScoreCurve:
    """The grid that was searched, the value chosen, and the vertex of a parabola at each dip."""
    scale, smoother = choice.scale, choice.smoother
    curve = score_curve(smoother, sample, scale.grid())
    values = {*curve.values, *filter(None, [smoother.value])}
    places = np.array([scale.to_axis(value) for value in curve.values])
    for score in DRAWN_SCORES:
        for dip in curve.minima(score):
            heights = getattr(curve, score)[max(dip - 1, 0) : dip + 2]
            if len(heights) == 3 and np.isfinite(heights).all():
                bend, tilt, _ = np.polyfit(places[dip - 1 : dip + 2] - places[dip], heights, 2)
                if bend > 0:
                    step = np.clip(-tilt / bend / 2, *(places[[dip - 1, dip + 1]] - places[dip]))
                    values.add(scale.from_axis(places[dip] + step))
    return score_curve(smoother, sample, sorted(values))
