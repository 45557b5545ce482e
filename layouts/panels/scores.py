"""LOOCV and GCV against the smoothing, with every local minimum marked."""

import numpy as np

from layouts.panels.panel import Panel
from layouts.panels.smoothing_plot import heights, on_axis, score_axis, smoothing_plot
from layouts.scene import Scene
from smoothers.analysis.smoothing import DRAWN_SCORES
from smoothers.selection.rules import RULES

_FORMULA = r"""$$\text{LOOCV}=\frac1n\sum_i\Big(\frac{y_i-\hat f(x_i)}{1-S_{ii}}\Big)^2$$

$$\text{GCV}=\frac{\text{RSS}/n}{(1-\text{df}/n)^2},\qquad \text{df}=\sum_i S_{ii}$$

$S_{ii}=l_i(x_i)$ is the weight of a point in its own estimate."""


def score_panel(scene: Scene) -> Panel:
    curve, x = scene.curve, on_axis(scene, scene.curve.values)
    looks = {"loocv": ("loocv", "solid", "circle"), "gcv": ("gcv", "dash", "diamond")}
    if scene.rule == "aicc" or (scene.rule == "auto" and _automatic_differs(scene)):
        looks[scene.rule] = ("fit", "dot", "square")
    minima = scene.remember(
        ("minima", *looks), lambda: {score: curve.minima(score) for score in looks}
    )
    marked = np.concatenate(
        [getattr(curve, s)[at[(at > 0) & (at < len(x) - 1)]] for s, at in minima.items()]
    )
    y = score_axis("Prediction error", [getattr(curve, score) for score in looks], marked)
    plot = smoothing_plot(scene, y)
    for score, (colour, dash, symbol) in looks.items():
        values = heights(y, getattr(curve, score))
        plot.line(x, values, colour, "Corrected GCV" if score == "auto" else RULES[score], 2, dash)
        plot.markers(x[minima[score]], values[minima[score]], colour, symbol=symbol)
    return Panel("Cross-validation", "Lower is better. Click to choose.", plot, _FORMULA)


def _automatic_differs(scene: Scene) -> bool:
    curve = scene.curve
    plain = [curve.df[np.argmin(getattr(curve, score))] for score in DRAWN_SCORES]
    return not min(plain) / 1.5 <= curve.df[np.argmin(curve.auto)] <= max(plain) * 1.5
