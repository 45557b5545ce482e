"""Ways to estimate prediction error, beside the true risk that they aim at."""

from typing import NamedTuple

import numpy as np

from layouts.panels import layers
from layouts.panels.panel import Chart, Readout, panel
from layouts.panels.smoothing_plot import heights, on_axis, score_axis, smoothing_plot
from layouts.plotting.elements import notes, table
from layouts.plotting.layer import Colour
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers.analysis import (
    Experiment,
    Floats,
    HeldOut,
    cached,
    fit_scores,
    held_out_curve,
    risk_curve,
)

_FORMULA = r"""$$\mathbb E\,\frac{\text{RSS}}{n}=\overline{\text{bias}^2}+\sigma^2
+\frac{\sigma^2}{n}\big(\operatorname{tr}S^\top S-2\operatorname{tr}S\big)$$

$$\text{risk}=\overline{\text{bias}^2}+\sigma^2+\frac{\sigma^2}{n}\operatorname{tr}S^\top S$$

So training error is too low by $2\sigma^2\,\text{df}/n$ on average."""
# By layer: the colour, the dash, and the symbol at its lowest point.
_LOOKS: dict[str, tuple[Colour, str, str]] = {
    "training": ("muted", "solid", "x"),
    "expected": ("muted", "dot", "cross"),
    "loocv": ("loocv", "solid", "circle"),
    "gcv": ("gcv", "dash", "diamond"),
    "held-out": ("test", "dashdot", "square"),
    "risk": ("ink", "solid", "star"),
}


class _Estimate(NamedTuple):
    layer: str
    name: str
    along: Floats
    now: float

    @property
    def lowest(self) -> int:
        return int(np.argmin(np.nan_to_num(self.along, nan=np.inf)))


def _tests_on_fresh_rows(scene: Scene) -> bool:
    return bool(scene.source.simulated and scene.truth)


@cached()
def _held_out(experiment: Experiment, fresh: bool) -> HeldOut:
    return HeldOut.fresh(experiment) if fresh else HeldOut.split(experiment.sample)


@cached()
def _estimates(scene: Scene) -> list[_Estimate]:
    curve, scores = scene.curve, fit_scores(scene.fit)
    exact, now = risk_curve(scene.experiment, curve), scene.experiment.averaged(scene.smoother)
    held_out = _held_out(scene.experiment, _tests_on_fresh_rows(scene))
    tested = held_out_curve(held_out, curve)
    return [
        _Estimate("training", "Training error", curve.training, scores.training),
        _Estimate("expected", "Its expectation", exact.expected_training, now.expected_training),
        _Estimate("loocv", "LOOCV", curve.loocv, scores.loocv),
        _Estimate("gcv", "GCV", curve.gcv, scores.gcv),
        _Estimate("held-out", "Held-out error", tested, held_out.error(scene.smoother)),
        _Estimate("risk", "True risk" if scene.truth else "Risk (pilot)", exact.risk, now.risk),
    ]


@panel("scored-fit")
def scored_fit(scene: Scene) -> Chart:
    plot, x = layers.data_plot(scene), layers.fine_grid(scene)
    layers.draw_points(scene, plot, opacity=0.4)
    layers.draw_truth(scene, plot, x)
    layers.draw_curve(plot, scene.fit, x)
    return Chart(scene.smoother.name, "The fit being scored.", plot)


@panel("estimates")
def curves(scene: Scene) -> Chart:
    estimates = _estimates(scene)
    marked = np.nan_to_num([one.along[one.lowest] for one in estimates], posinf=0)
    y = score_axis("Mean squared error", [one.along for one in estimates[2:]], marked)
    floor = max(heights(y, marked).min(), y.low - 2) if y.kind == "log" else 0
    y = y.showing((floor, y.high)).padded(0.03, 0)  # Down to where the training error ends.
    plot, x = smoothing_plot(scene, y), on_axis(scene, scene.curve.values)
    for one in estimates:
        (colour, dash, symbol), values, at = _LOOKS[one.layer], heights(y, one.along), [one.lowest]
        layer = plot.layer(one.layer)
        layer.line(x, values, colour, one.name, 3 if one.layer == "risk" else 2, dash)
        layer.markers(x[at], values[at], colour, size=11, symbol=symbol)
        plot.snap_to(x[at])
    caption = (
        "Training error always rewards a rougher fit. The others turn back up. Click to choose."
    )
    return Chart("Estimates of prediction error", caption, plot, _FORMULA)


@panel("estimates-figures")
def figures(scene: Scene) -> Readout:
    fresh = _tests_on_fresh_rows(scene)
    rows = [
        [one.name, scene.score_text(one.now), *_lowest(scene, one)] for one in _estimates(scene)
    ]
    count = len(_held_out(scene.experiment, fresh).x)
    source = "fresh rows" if fresh else "rows kept back from a separate fit"
    sentences = [
        f"The held-out error is on {count:,} {source}.",
        layers.truth_note(scene),
        layers.linear_note(scene),
    ]
    header = ["Error", "Now", "Lowest", f"at {scene.template.parameter}", "df"]
    return [table(header, rows), notes(sentences)]


def _lowest(scene: Scene, estimate: _Estimate) -> list[str]:
    """On the curve, which is known only at some values, or here if that is lower."""
    at, curve = estimate.lowest, scene.curve
    score, value, df = estimate.along[at], curve.values[at], curve.df[at]
    if estimate.now < score:
        score, value, df = estimate.now, scene.smoother.value, scene.fit.df
    return [scene.score_text(score), scene.value_text(value, 3), figure(df)]
