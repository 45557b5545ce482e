"""Ways to estimate prediction error, beside the true risk that they aim at."""

from typing import NamedTuple

import numpy as np

from layouts.panels import layers
from layouts.panels.panel import Panel, Picture, notes, table
from layouts.panels.smoothing_plot import heights, on_axis, score_axis, smoothing_plot
from layouts.plotting.plot import Colour
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import InputError
from smoothers._arrays import Floats
from smoothers.analysis.risk import HeldOut
from smoothers.analysis.smoothing import vertex
from smoothers.analysis.truth import Risk
from smoothers.smoother import Smoother

_FORMULA = r"""$$\mathbb E\,\frac{\text{RSS}}{n}=\overline{\text{bias}^2}+\sigma^2
+\frac{\sigma^2}{n}\big(\operatorname{tr}S^\top S-2\operatorname{tr}S\big)$$

$$\text{risk}=\overline{\text{bias}^2}+\sigma^2+\frac{\sigma^2}{n}\operatorname{tr}S^\top S$$

So training error is too low by $2\sigma^2\,\text{df}/n$ on average."""


class Estimate(NamedTuple):
    name: str
    along: Floats
    now: float
    colour: Colour
    dash: str
    symbol: str


def _each_smoother(scene: Scene) -> list[Smoother]:
    return [scene.choice.smoother.with_value(value) for value in scene.curve.values]


def risks(scene: Scene) -> Risk:
    """A `Risk` of arrays, with one entry for each value on the score curve."""

    def compute() -> Risk:
        return Risk(
            *np.transpose([scene.experiment.averaged(one) for one in _each_smoother(scene)])
        )

    return scene.remember(("risks", scene.experiment), compute)


def best(scene: Scene) -> tuple[float, Risk]:
    """The smoothing with the lowest risk."""

    def compute() -> tuple[float, Risk]:
        along = risks(scene).risk
        value = vertex(scene.scale, scene.curve.values, along, int(np.argmin(along)))
        return value, scene.experiment.averaged(scene.choice.smoother.with_value(value))

    return scene.remember(("best", scene.experiment), compute)


def _held_out(scene: Scene) -> HeldOut:
    def build() -> HeldOut:
        if not (scene.source.simulated and scene.truth):
            return HeldOut.split(scene.sample)
        return HeldOut.fresh(scene.sample, scene.experiment)

    return scene.series.remember(("held out", scene.experiment), build)


def _test_error(scene: Scene, smoother: Smoother) -> float:
    try:
        return _held_out(scene).error(smoother)
    except InputError:  # More neighbours than the rows that are left to fit.
        return np.nan


def _estimates(scene: Scene) -> list[Estimate]:
    curve, sums, exact = scene.curve, scene.fit.sums, risks(scene)
    now = scene.experiment.averaged(scene.smoother)
    tested = scene.remember(
        ("tested", scene.experiment),
        lambda: np.array([_test_error(scene, one) for one in _each_smoother(scene)]),
    )
    risk = "True risk" if scene.truth else "Risk (pilot)"
    return [
        Estimate("Training error", curve.training, sums.rss / sums.sample.n, "muted", "solid", "x"),
        Estimate(
            "Its expectation",
            exact.expected_training,
            now.expected_training,
            "muted",
            "dot",
            "cross",
        ),
        Estimate("LOOCV", curve.loocv, sums.loocv, "loocv", "solid", "circle"),
        Estimate("GCV", curve.gcv, sums.gcv, "gcv", "dash", "diamond"),
        Estimate(
            "Held-out error",
            tested,
            _test_error(scene, scene.smoother),
            "test",
            "dashdot",
            "square",
        ),
        Estimate(risk, exact.risk, now.risk, "ink", "solid", "star"),
    ]


def draw(scene: Scene) -> Picture:
    estimates, curve = _estimates(scene), scene.curve
    lowest = [int(np.argmin(np.nan_to_num(one.along, nan=np.inf))) for one in estimates]
    marked = np.nan_to_num(
        [one.along[at] for one, at in zip(estimates, lowest, strict=True)], posinf=0
    )
    y = score_axis("Mean squared error", [one.along for one in estimates[2:]], marked)
    floor = max(heights(y, marked).min(), y.low - 2) if y.kind == "log" else 0
    y = y.showing((floor, y.high)).padded(0.03, 0)  # Down to where the training error ends.
    plot, x, rows = smoothing_plot(scene, y), on_axis(scene, curve.values), []
    for one, at in zip(estimates, lowest, strict=True):
        values = heights(y, one.along)
        plot.line(x, values, one.colour, one.name, 3 if one is estimates[-1] else 2, one.dash)
        plot.markers(x[[at]], values[[at]], one.colour, size=11, symbol=one.symbol)
        where = scene.value_text(curve.values[at], 3), figure(curve.df[at])
        rows.append([one.name, figure(one.now, 4), figure(one.along[at], 4), *where])

    fit = layers.data_plot(scene)
    layers.draw_points(scene, fit, opacity=0.4)
    layers.draw_truth(scene, fit, grid := layers.fine_grid(scene))
    layers.draw_curve(fit, scene.fit, grid, "fit", "Fit")
    held_out = _held_out(scene)
    source = (
        "fresh rows" if held_out.train is scene.sample else "rows kept back from a separate fit"
    )
    readout = [
        table(["Error", "Now", "Lowest", f"at {scene.template.parameter}", "df"], rows),
        notes(
            [
                f"The held-out error is on {len(held_out.x):,} {source}.",
                layers.truth_note(scene),
                layers.linear_note(scene),
            ]
        ),
    ]
    caption = (
        "Training error always rewards a rougher fit. The others turn back up. Click to choose."
    )
    panels = [
        Panel(scene.smoother.name, "The fit being scored.", fit),
        Panel("Estimates of prediction error", caption, plot, _FORMULA),
    ]
    return Picture(panels, readout, '"b a" 1fr "b r" 1fr / 7fr 5fr', main=1)
