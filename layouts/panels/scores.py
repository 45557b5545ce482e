"""LOOCV and GCV against the smoothing, with every local minimum marked."""

import numpy as np

from layouts.panels.panel import Chart, panel
from layouts.panels.smoothing_plot import heights, on_axis, score_axis, smoothing_plot
from layouts.scene import Scene
from smoothers import RULES, ScoreCurve
from smoothers.analysis import cached

_FORMULA = r"""$$\text{LOOCV}=\frac1n\sum_i\Big(\frac{y_i-\hat f(x_i)}{1-S_{ii}}\Big)^2$$

$$\text{GCV}=\frac{\text{RSS}/n}{(1-\text{df}/n)^2},\qquad \text{df}=\sum_i S_{ii}$$

$S_{ii}=l_i(x_i)$ is the weight of a point in its own estimate."""


_minima = cached()(ScoreCurve.minima)


@panel("scores")
def scores(scene: Scene) -> Chart:
    curve, x = scene.curve, on_axis(scene, scene.curve.values)
    looks = {"loocv": ("loocv", "solid", "circle"), "gcv": ("gcv", "dash", "diamond")}
    if scene.rule == "aicc" or (scene.rule == "auto" and _automatic_differs(curve)):
        looks[scene.rule] = ("fit", "dot", "square")
    along = {score: getattr(curve, score) for score in looks}
    minima = {score: _minima(curve, score) for score in looks}
    inner = [along[score][at[(at > 0) & (at < len(x) - 1)]] for score, at in minima.items()]
    title = "Prediction error" if scene.family == "gaussian" else "Predicted deviance"
    y = score_axis(title, list(along.values()), np.concatenate(inner))
    plot = smoothing_plot(scene, y)
    for score, (colour, dash, symbol) in looks.items():
        values, name = (
            heights(y, along[score]),
            "Corrected GCV" if score == "auto" else RULES[score],
        )
        plot.layer(score).line(x, values, colour, name, 2, dash)
        if plot.shows(score):
            at = minima[score]
            plot.layer("minima").markers(x[at], values[at], colour, symbol=symbol)
            plot.snap_to(x[at])
    return Chart("Cross-validation", "Lower is better. Click to choose.", plot, _FORMULA)


def _automatic_differs(curve: ScoreCurve) -> bool:
    plain = curve.df[[np.argmin(curve.loocv), np.argmin(curve.gcv)]]
    return not plain.min() / 1.5 <= curve.df[np.argmin(curve.auto)] <= plain.max() * 1.5
