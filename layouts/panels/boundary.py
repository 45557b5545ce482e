"""What each degree does at an edge, and what it pays for it."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from dash import html

from layouts.panels import layers
from layouts.panels.panel import Chart, Readout, panel
from layouts.plotting.axis import Axis
from layouts.plotting.elements import keyed, notes, table
from layouts.plotting.layer import Colour
from layouts.plotting.plot import Plot
from layouts.plotting.style import dash_of
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import DEGREE, Fit, Smoother
from smoothers.analysis import (
    BiasVariance,
    EquivalentKernel,
    Experiment,
    Floats,
    cached,
    edge_zones,
    points_across,
)

_SHARE_SHOWN = 0.55
_BIAS_FORMULA = r"""$$\text{bias}(x_0)=\sum_i l_i\,f(x_i)-f(x_0)
\approx f'(x_0)\sum_i l_i\,(x_i-x_0)+\tfrac12f''(x_0)\sum_i l_i\,(x_i-x_0)^2$$

Degree 1 makes the first sum zero, and degree 2 the second too."""
_SPREAD_FORMULA = r"$$\text{sd}\,\hat f(x_0)=\sigma\sqrt{\textstyle\sum_i l_i(x_0)^2}$$"


class _Curve(NamedTuple):
    layer: str
    name: str
    smoother: Smoother
    colour: Colour
    dash: str

    def draw(self, plot: Plot, x: Floats, y: Floats, named: bool = False) -> None:
        plot.layer(self.layer).line(x, y, self.colour, self.name if named else None, 2.2, self.dash)


class _Edge(NamedTuple):
    """What the panels share."""

    near: Axis
    x: Floats
    curves: list[_Curve]
    fits: list[Fit]
    errors: list[BiasVariance]
    zones: list[tuple[float, float]]


def _curves(scene: Scene) -> list[_Curve]:
    """The four degrees in this method's window; or the method, beside two at a matching df."""
    smoother, own, degrees = scene.smoother, [], range(4)
    if DEGREE not in smoother.settings:
        own, degrees = [_Curve("fit", smoother.name, smoother, "ink", "solid")], range(2)
        smoother = scene.but(method="local", degree=1, kernel=None).at_df(scene.fit.df)
    return own + [
        _Curve(f"degree-{p}", f"Degree {p}", _of_degree(smoother, p), p, dash_of(p))
        for p in degrees
    ]


def _of_degree(smoother: Smoother, degree: int) -> Smoother:
    change: dict[str, Any] = {DEGREE.field: degree}
    return replace(smoother, **change)


@cached()
def _edge(scene: Scene) -> _Edge:
    (left, right), curves = scene.sample.ends, _curves(scene)
    scene.check_cost(scene.fit.df, len(curves))
    width = _SHARE_SHOWN * (right - left)
    shown = (left, left + width) if scene.state.edge == "left" else (right - width, right)
    near = scene.x_axis.showing(shown).padded(0.02, 0.02).showing(scene.state.xrange)
    x = np.union1d(points_across(scene.sample, left, right, 201), scene.grid(61, near))
    x = np.union1d(x, [scene.x0])
    fits = [curve.smoother.linear.fit(scene.sample) for curve in curves]
    errors = [scene.experiment.pointwise(curve.smoother, x) for curve in curves]
    return _Edge(near, x, curves, fits, errors, edge_zones(fits[0]))


def _marked(scene: Scene, plot: Plot) -> Plot:
    for zone in _edge(scene).zones:
        plot.layer("edges").zone(*zone, "data", 0.14)
    layers.draw_probe(scene, plot)
    return plot


def _errs_at(edge: _Edge, zone: tuple[float, float], share: float = 0.5) -> bool:
    """Whether degree 0's bias in this zone reaches that share of its largest anywhere."""
    place = [curve.layer for curve in edge.curves].index("degree-0")
    size, (left, right) = np.nan_to_num(np.abs(edge.errors[place].bias)), zone
    return bool(size[(left <= edge.x) & (edge.x <= right)].max(initial=0) >= share * size.max() > 0)


@panel("edge-fits")
def fits(scene: Scene) -> Chart:
    edge, averaged = _edge(scene), scene.state.part != "sample"
    truth = scene.experiment.truth(scene.grid(101, edge.near))
    room = scene.experiment.noise_sd * (0.5 if averaged else 2)
    y = scene.y_axis.showing((truth.min() - room, truth.max() + room)).padded(0.06, 0.06)
    plot = layers.data_plot(scene, edge.near, y.showing(scene.state.yrange))
    layers.draw_points(scene, plot, opacity=0.3)
    plot.layer("truth").line(edge.x, edge.errors[0].truth, "ink", scene.truth_name, 7, opacity=0.22)
    for curve, fit, error in zip(edge.curves, edge.fits, edge.errors, strict=True):
        curve.draw(plot, edge.x, error.expected if averaged else fit.predict(edge.x), named=True)
    title = "The average fit near the edge" if averaged else "This sample's fits near the edge"
    caption = "In the grey zone the window is one-sided."
    if _errs_at(edge, edge.zones[0 if scene.state.edge == "left" else 1]):
        caption += " Degree 0 misses the slope there."
    return Chart(title, caption, _marked(scene, plot), _BIAS_FORMULA)


@panel("edge-kernels")
def kernels(scene: Scene) -> Chart:
    edge, (left, right) = _edge(scene), scene.sample.ends
    ends = max(left, edge.near.low), min(right, edge.near.high)
    each = [layers.kernel_curve(scene, EquivalentKernel(fit, scene.x0), ends) for fit in edge.fits]
    plot = layers.plot_below(
        scene, layers.kernel_axis(*(weights for _, weights in each)), edge.near
    )
    plot.layer("guide").rule("data", y=0)
    for curve, (x, weights) in zip(edge.curves, each, strict=True):
        curve.draw(plot, x, weights)
    negative = any((weights < 0).any() for _, weights in each)
    caption = "Negative weights cancel the slope." if negative else "No weight is negative here."
    return Chart("Equivalent kernels at x₀", caption, _marked(scene, plot), _BIAS_FORMULA)


@panel("edge-bias")
def bias(scene: Scene) -> Chart:
    edge = _edge(scene)
    plot = _along_all_x(scene, _error_axes(scene)[0])
    plot.layer("guide").rule("data", y=0)
    for curve, error in zip(edge.curves, edge.errors, strict=True):
        curve.draw(plot, edge.x, error.bias)
    where = "at an edge" if any(_errs_at(edge, zone, 1) for zone in edge.zones) else "further in"
    caption = f"Degree 1 dips at hills. Here degree 0 errs most {where}."
    return Chart("Bias", caption, _marked(scene, plot), _BIAS_FORMULA)


@panel("edge-sd")
def spread(scene: Scene) -> Chart:
    edge = _edge(scene)
    plot = _along_all_x(scene, _error_axes(scene)[1])
    for curve, error in zip(edge.curves, edge.errors, strict=True):
        curve.draw(plot, edge.x, np.sqrt(error.variance))
    caption = "At an edge, each degree costs more."
    return Chart("Standard deviation", caption, _marked(scene, plot), _SPREAD_FORMULA)


def _along_all_x(scene: Scene, y: Axis) -> Plot:
    return layers.plot_below(scene, y, scene.x_axis.showing(scene.sample.ends).padded(0.02, 0.02))


@cached()
def _error_axes(scene: Scene) -> tuple[Axis, Axis]:
    """Sized for the automatic smoothing, so that they stay put while the slider moves."""
    curves = _curves(scene.but(smooth=None, df=None, degree=1, draft=False))
    usual = _largest_errors(scene.experiment, tuple(curve.smoother for curve in curves))
    return layers.error_axes(scene, usual, _edge(scene).errors)


@cached()
def _largest_errors(experiment: Experiment, smoothers: tuple[Smoother, ...]) -> tuple[float, float]:
    x = points_across(experiment.sample, *experiment.sample.ends, 261)
    errors = [experiment.pointwise(smoother, x) for smoother in smoothers]
    most_bias = max(np.nanquantile(np.abs(error.bias), 0.995) for error in errors)
    most_spread = max(np.nanquantile(error.variance, 0.995) for error in errors) ** 0.5
    return 1.4 * max(most_bias, most_spread / 2) or 1, 1.3 * most_spread or 1


@panel("edge-figures")
def figures(scene: Scene) -> Readout:
    edge, noise = _edge(scene), scene.experiment.noise_sd**2 or np.nan
    at = int(np.searchsorted(edge.x, scene.x0))
    values = {
        "Bias": [scene.tidy(error.bias[at]) for error in edge.errors],
        "Standard deviation": [error.variance[at] ** 0.5 for error in edge.errors],
        "Variance / σ²": [error.variance[at] / noise for error in edge.errors],
    }
    rows = [[name, *(figure(value, decimals=5) for value in row)] for name, row in values.items()]
    names = [
        one.name if isinstance(one.colour, str) else keyed(scene.style, one.colour, one.name)
        for one in edge.curves
    ]
    sentences = [
        "Degree 0 flattens the curve at an edge, and wherever x is uneven.",
        "Degree 1 fixes that, but trims hills and fills valleys.",
        "Higher degrees follow the bends, and pay in variance at the edge."
        if DEGREE in scene.smoother.settings
        else "Degrees 0 and 1 share the bandwidth at which degree 1 has this method's df.",
        layers.truth_note(scene),
        layers.linear_note(scene),
    ]
    header = [f"At x₀ = {scene.x_axis.text(scene.x0)}", *names]
    return [html.Div([notes(sentences), table(header, rows)], className="side-by-side")]
