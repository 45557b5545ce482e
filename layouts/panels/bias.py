"""Bias against variance: what fresh samples would give, and the exact error that follows."""

from typing import Any

import numpy as np

from layouts.panels import coverage, estimates, layers
from layouts.panels.panel import Panel, Picture, View, notes, tiles
from layouts.panels.smoothing_plot import on_axis, smoothing_plot
from layouts.plotting.axis import Axis, doubled_to_hold
from layouts.plotting.plot import Plot
from layouts.plotting.points import MOST_POINTS
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers._arrays import Floats
from smoothers.analysis.truth import BiasVariance

_FORMULA = r"""$$\mathbb E\big(Y_0-\hat f(x_0)\big)^2=\underbrace{\sigma^2}_{\text{noise}}
+\underbrace{\sigma^2\sum_i l_i^2}_{\text{variance}}
+\underbrace{\Big(\sum_i l_i\,f(x_i)-f(x_0)\Big)^2}_{\text{bias}^2}$$"""


def draw(scene: Scene) -> Picture:
    if other := {"estimates": estimates.draw, "coverage": coverage.draw}.get(
        scene.state.part or ""
    ):
        return other(scene)
    x = np.union1d(scene.grid(151), [scene.x0])
    at = int(np.searchsorted(x, scene.x0))
    errors = scene.experiment.pointwise(scene.smoother, x)
    fits = scene.experiment.fresh_fits(scene.smoother, x)[: scene.state.drawn]
    panels = [
        _cloud(scene, x, errors, fits),
        _along_x(scene, x, errors),
        _sampling(scene, errors, at, fits[:, at]),
        _u_curve(scene),
    ]
    return Picture(panels, _readout(scene, errors, at), '"a c" 1fr "b d" 1fr "r r" auto / 7fr 5fr')


def _cloud(scene: Scene, x: Floats, errors: BiasVariance, fits: Floats) -> Panel:
    room = 1.2 * scene.experiment.noise_sd
    y = scene.y_axis.showing((errors.truth.min() - room, errors.truth.max() + room))
    plot = layers.data_plot(scene, y=y.padded(0.05, 0.05).showing(scene.state.yrange))
    sites = scene.sample.design
    if scene.state.drawn and len(sites) <= MOST_POINTS:
        fresh = scene.experiment.fresh_sample(len(fits) - 1)
        plot.markers(sites.x + sites.origin, fresh, "data", size=5, opacity=0.6)
    joined = np.pad(fits, [(0, 0), (0, 1)], constant_values=np.nan).ravel()
    name = f"{len(fits)} fit{'s' * (len(fits) > 1)} to fresh samples"
    plot.line(np.tile(np.append(x, x[-1]), len(fits)), joined, "variance", name, 1, opacity=0.3)
    if scene.state.drawn:
        plot.line(x, fits[-1], "variance", None, 2.5)
    plot.line(x, errors.expected, "bias", "Expected fit")
    layers.draw_truth(scene, plot, x)
    plot.rule("probe", x=scene.x0)
    caption = "The cloud's width is variance. Its centre's distance from the truth is bias."
    return Panel("Fresh samples", caption, plot, _FORMULA)


def _sampling(scene: Scene, errors: BiasVariance, at: int, estimates: Floats) -> Panel:
    truth, expected, spread = errors.truth[at], errors.expected[at], errors.variance[at] ** 0.5
    half = doubled_to_hold(6 * _least_error(scene) ** 0.5, abs(expected - truth) + 2 * spread)
    x = Axis("Estimate at x₀", truth - half, truth + half, scene.y_axis.kind)
    plot = Plot(scene.style, x, Axis("", -0.04, 1.3, options={"visible": False}))
    if spread > 0:
        z = np.linspace(-4, 4, 61)
        plot.area(expected + spread * z, 0, np.exp(-z * z / 2), "variance", opacity=0.2)
        # Each estimate falls onto the pile in its bin, at the scale of the curve above it.
        bins = np.round((estimates - expected) / spread * 2)
        piled = np.tril(bins[:, None] == bins).sum(axis=1) - 0.5
        plot.markers(expected + bins * spread / 2, piled / 8, "variance", size=8)
        plot.line(np.array([truth, expected]), np.full(2, 1.12), "bias", "Bias", 5)
        plot.rule("bias", x=expected)
    plot.rule("ink", x=truth, dash="dash")
    plot.label(
        0.5, 1, f" {scene.truth_name.lower()} ", "ink", "right" if expected > truth else "left"
    )
    return Panel("Sampling distribution at x₀", "One dot per fresh sample.", plot, _FORMULA)


def _least_error(scene: Scene) -> float:
    """The lowest mean squared error of any smoothing, which sets the scale of the plots."""
    least = estimates.best(scene)[1]
    return max(least.squared_bias + least.variance, 1e-12 * scene.y_axis.width**2)


def _error_axis(scene: Scene, times_least: float) -> Axis:
    """From just under the noise, which would otherwise dwarf the rest."""
    noise, room = scene.experiment.noise_sd**2, times_least * _least_error(scene)
    return Axis("Squared error", max(noise - room / 5, 0), noise + room, options={"nticks": 5})


def _stack(scene: Scene, plot: Plot, x: Floats, variance: Floats, squared_bias: Floats) -> None:
    noise = np.full(len(x), scene.experiment.noise_sd**2)
    plot.area(x, 0, noise, "data", "Noise (from 0)" if plot.y.low else "Noise", opacity=0.3)
    plot.area(x, noise, noise + variance, "variance", "Variance", opacity=0.5)
    plot.area(x, noise + variance, noise + variance + squared_bias, "bias", "Bias²", opacity=0.5)
    plot.line(x, noise + variance, "ink", None, 0.7)


def _along_x(scene: Scene, x: Floats, errors: BiasVariance) -> Panel:
    plot = layers.plot_below(scene, _error_axis(scene, 7))
    _stack(scene, plot, x, errors.variance, errors.bias**2)
    plot.rule("probe", x=scene.x0)
    return Panel("Error along x", "Bias lives at the bends, variance at the edges.", plot, _FORMULA)


def _u_curve(scene: Scene) -> Panel:
    risks, x = estimates.risks(scene), on_axis(scene, scene.curve.values)
    plot = smoothing_plot(scene, _error_axis(scene, 7))
    _stack(scene, plot, x, risks.variance, risks.squared_bias)
    value, lowest = estimates.best(scene)
    plot.markers(on_axis(scene, [value]), np.array([lowest.risk]), "ink")
    return Panel("The U-curve", "Averaged over x. Click to choose.", plot, _FORMULA)


def _readout(scene: Scene, errors: BiasVariance, at: int) -> list[Any]:
    now, (best, least) = scene.experiment.averaged(scene.smoother), estimates.best(scene)
    lowest = figure(least.squared_bias + least.variance)
    values = {
        "Bias at x₀": errors.bias[at],
        "Variance at x₀": errors.variance[at],
        "Mean bias²": now.squared_bias,
        "Mean variance": now.variance,
        "MSE": now.squared_bias + now.variance,
    }
    shown = {name: figure(value, 2, decimals=6) for name, value in values.items()}
    shown[f"Lowest MSE, at {scene.template.parameter}"] = (
        f"{lowest}, at {scene.value_text(best, 2)}"
    )
    return [tiles(shown), notes([layers.truth_note(scene), layers.linear_note(scene)])]


VIEW = View(
    "Bias & variance",
    draw,
    parts={"samples": "Fresh samples", "estimates": "Error estimates", "coverage": "Coverage"},
    controls=("play", "at"),
)
