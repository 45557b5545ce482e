"""What each degree does at an edge, and what it pays for it."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from dash import html

from layouts.panels import layers
from layouts.panels.panel import Panel, Picture, View, keyed, notes, table
from layouts.plotting.axis import Axis, doubled_to_hold
from layouts.plotting.plot import Colour
from layouts.plotting.style import dash_of
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import Fit
from smoothers._arrays import Floats
from smoothers._engines.local.engine import DEGREES
from smoothers.analysis.kernel import Probe
from smoothers.analysis.truth import BiasVariance
from smoothers.smoother import Smoother

_SHARE_SHOWN = 0.55
_BIAS_FORMULA = r"""$$\text{bias}(x_0)=\sum_i l_i\,f(x_i)-f(x_0)
\approx f'(x_0)\sum_i l_i\,(x_i-x_0)+\tfrac12f''(x_0)\sum_i l_i\,(x_i-x_0)^2$$

Degree 1 makes the first sum zero, and degree 2 the second too."""
_SPREAD_FORMULA = r"$$\text{sd}\,\hat f(x_0)=\sigma\sqrt{\textstyle\sum_i l_i(x_0)^2}$$"
_MORALS = (
    "Degree 0 flattens the curve at an edge, and wherever x is uneven.",
    "Degree 1 fixes that, but trims hills and fills valleys.",
    "Higher degrees follow the bends, and pay in variance at the edge.",
)


class Entry(NamedTuple):
    name: str
    smoother: Smoother
    colour: Colour
    dash: str


def _entries(scene: Scene) -> list[Entry]:
    """The four degrees in this method's window; or the method, beside them at a matching df."""
    smoother: Any = scene.smoother
    own = []
    if not smoother.has("degree"):
        own = [Entry(smoother.name, smoother, "ink", "solid")]
        smoother = scene.but(method="local", degree=1, kernel=None).at_df(scene.fit.df)
    degrees = DEGREES[:2] if own else DEGREES
    return own + [Entry(f"Degree {p}", replace(smoother, degree=p), p, dash_of(p)) for p in degrees]


def draw(scene: Scene) -> Picture:
    (left, right), entries = scene.sample.ends, _entries(scene)
    on_left, width = scene.state.edge == "left", _SHARE_SHOWN * (right - left)
    near = scene.x_axis.showing((left, left + width) if on_left else (right - width, right))
    near = near.padded(0.02, 0.02).showing(scene.state.xrange)
    x = np.union1d(scene.grid(201, scene.x_axis.showing((left, right))), scene.grid(61, near))
    x = np.union1d(x, [scene.x0])
    errors = [scene.experiment.pointwise(entry.smoother, x) for entry in entries]
    probes = [Probe(Fit(entry.smoother, scene.sample), scene.x0) for entry in entries]
    panels = [
        _curves(scene, near, x, entries, errors, probes),
        _kernels(scene, near, entries, probes),
        *_errors(scene, x, entries, errors),
    ]
    zones = [_edge_zone(probes[0].fit, left, 1), _edge_zone(probes[0].fit, right, -1)]
    for panel in panels:
        for zone in zones:
            panel.plot.zone(*zone, "data", 0.14)
        panel.plot.rule("probe", x=scene.x0)
    grid = '"a c" 5fr "a d" 1fr "b d" 4fr "r r" auto / 6fr 5fr'
    return Picture(
        panels, _readout(scene, int(np.searchsorted(x, scene.x0)), entries, errors), grid
    )


def _edge_zone(fit: Fit, edge: float, inwards: int) -> tuple[float, float]:
    """Where the window runs over this end of the data."""
    depth = Probe(fit, edge).reach
    for _ in range(3):  # A window of neighbours narrows as it moves in.
        depth = (depth + Probe(fit, edge + inwards * depth).reach) / 2
    ends = np.clip(sorted([edge, edge + inwards * depth]), *fit.sample.ends)
    return ends[0], ends[1]


def _curves(
    scene: Scene,
    near: Axis,
    x: Floats,
    entries: list[Entry],
    errors: list[BiasVariance],
    probes: list[Probe],
) -> Panel:
    averaged, experiment = scene.state.part != "sample", scene.experiment

    def heights() -> Axis:
        truth = experiment.truth(scene.grid(101, near))
        room = experiment.noise_sd * (0.5 if averaged else 2)
        return scene.y_axis.showing((truth.min() - room, truth.max() + room)).padded(0.06, 0.06)

    y = scene.series.remember(("edge", near, averaged, experiment), heights)
    plot = layers.data_plot(scene, near, y.showing(scene.state.yrange))
    layers.draw_points(scene, plot, opacity=0.3)
    plot.line(x, errors[0].truth, "ink", scene.truth_name, 7, opacity=0.22)
    for entry, error, probe in zip(entries, errors, probes, strict=True):
        curve = error.expected if averaged else probe.fit.predict(x)
        plot.line(x, curve, entry.colour, entry.name, 2.2, entry.dash)
    title = "The average fit near the edge" if averaged else "This sample's fits near the edge"
    caption = "In the grey zone the window is one-sided. Degree 0 misses the slope there."
    return Panel(title, caption, plot, _BIAS_FORMULA)


def _kernels(scene: Scene, near: Axis, entries: list[Entry], probes: list[Probe]) -> Panel:
    left, right = scene.sample.ends
    x = probes[0].across(max(left, near.low), min(right, near.high))
    weights = [probe.weights(x) for probe in probes]
    plot = layers.plot_below(scene, layers.kernel_axis(*weights), near)
    plot.rule("data", y=0)
    for entry, weight in zip(entries, weights, strict=True):
        plot.line(x, weight, entry.colour, None, 2.2, entry.dash)
    return Panel(
        "Equivalent kernels at x₀", "Negative weights cancel the slope.", plot, _BIAS_FORMULA
    )


def _errors(
    scene: Scene, x: Floats, entries: list[Entry], errors: list[BiasVariance]
) -> list[Panel]:
    most_bias, most_spread = scene.remember(("limits", scene.experiment), lambda: _limits(scene, x))
    typical = np.median(
        np.nan_to_num([np.abs(errors[0].bias), np.sqrt(errors[-1].variance)]), axis=1
    )
    most_bias, most_spread = map(doubled_to_hold, (most_bias, most_spread), 1.2 * typical)
    whole = scene.x_axis.showing(scene.sample.ends).padded(0.02, 0.02)
    bias = layers.plot_below(scene, Axis("Bias", -most_bias, most_bias), whole)
    spread = layers.plot_below(scene, Axis("sd", 0, most_spread), whole)
    bias.rule("data", y=0)
    for entry, error in zip(entries, errors, strict=True):
        bias.line(x, error.bias, entry.colour, None, 2.2, entry.dash)
        spread.line(x, np.sqrt(error.variance), entry.colour, None, 2.2, entry.dash)
    return [
        Panel(
            "Bias", "Degree 1 dips at hills; degree 0 errs most at the edges.", bias, _BIAS_FORMULA
        ),
        Panel("Standard deviation", "At an edge, each degree costs more.", spread, _SPREAD_FORMULA),
    ]


def _limits(scene: Scene, x: Floats) -> tuple[float, float]:
    """From the automatic smoothing, so that they stay put while the slider moves."""
    entries = _entries(scene.but(smooth=None, df=None, degree=1))
    errors = [scene.experiment.pointwise(entry.smoother, x) for entry in entries]
    bias = max(np.nanquantile(np.abs(error.bias), 0.995) for error in errors)
    spread = max(np.nanquantile(error.variance, 0.995) for error in errors) ** 0.5
    return 1.4 * max(bias, spread / 2) or 1, 1.3 * spread or 1


def _readout(scene: Scene, at: int, entries: list[Entry], errors: list[BiasVariance]) -> list[Any]:
    noise = scene.experiment.noise_sd**2 or np.nan
    names = [
        entry.name if isinstance(entry.colour, str) else keyed(scene, entry.colour, entry.name)
        for entry in entries
    ]
    rows = [
        ["Bias", *(figure(error.bias[at], decimals=5) for error in errors)],
        [
            "Standard deviation",
            *(figure(error.variance[at] ** 0.5, decimals=5) for error in errors),
        ],
        ["Variance / σ²", *(figure(error.variance[at] / noise, decimals=5) for error in errors)],
    ]
    matched = "Degrees 0 and 1 share the bandwidth at which degree 1 has this method's df."
    sentences = [
        *_MORALS[: 2 if len(entries) < 4 else 3],
        matched * (len(entries) < 4),
        layers.truth_note(scene),
        layers.linear_note(scene),
    ]
    return [
        html.Div(
            [notes(sentences), table([f"At x₀ = {scene.x_axis.text(scene.x0)}", *names], rows)],
            className="side-by-side",
        )
    ]


VIEW = View(
    "Boundary",
    draw,
    parts={"average": "Average fit", "sample": "This sample"},
    controls=("edge", "at"),
    rest=lambda scene: scene.sample.ends[scene.state.edge == "right"],
)
