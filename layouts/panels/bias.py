"""Bias against variance: what fresh samples would give, and the exact error that follows."""

from typing import NamedTuple

import numpy as np

from layouts.panels import layers
from layouts.panels.panel import Chart, Readout, panel
from layouts.panels.smoothing_plot import on_axis, smoothing_plot
from layouts.plotting.axis import Axis, doubled_to_hold
from layouts.plotting.elements import notes, tiles
from layouts.plotting.plot import Plot
from layouts.plotting.points import MOST_POINTS
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers.analysis import BiasVariance, Floats, Risk, cached, lowest_risk, risk_curve

_FORMULA = r"""$$\mathbb E\big(Y_0-\hat f(x_0)\big)^2=\underbrace{\sigma^2}_{\text{noise}}
+\underbrace{\sigma^2\sum_i l_i^2}_{\text{variance}}
+\underbrace{\Big(\sum_i l_i\,f(x_i)-f(x_0)\Big)^2}_{\text{bias}^2}$$"""


class _Errors(NamedTuple):
    x: Floats
    at: int  # The place of x₀.
    exact: BiasVariance


@cached()
def _errors(scene: Scene) -> _Errors:
    x = np.union1d(scene.grid(151), [scene.x0])
    at = int(np.searchsorted(x, scene.x0))
    return _Errors(x, at, scene.experiment.pointwise(scene.smoother, x))


@cached()
def _fresh_fits(scene: Scene) -> Floats:
    return scene.experiment.fresh_fits(scene.smoother, _errors(scene).x)[: scene.state.drawn]


def _best(scene: Scene) -> tuple[float, Risk]:
    return lowest_risk(scene.experiment, scene.curve, scene.scale)


def _least_error(scene: Scene) -> float:
    """The lowest mean squared error of any smoothing, which sets the scale of the plots."""
    _, least = _best(scene)
    return max(least.squared_bias + least.variance, 1e-12 * scene.y_axis.width**2)


@panel("fresh-samples")
def fresh_samples(scene: Scene) -> Chart:
    (x, _, errors), fits = _errors(scene), _fresh_fits(scene)
    room = 1.2 * scene.experiment.noise_sd
    y = scene.y_axis.showing((errors.truth.min() - room, errors.truth.max() + room))
    plot = layers.data_plot(scene, y=y.padded(0.05, 0.05).showing(scene.state.yrange))
    if scene.state.drawn and scene.sample.n_distinct <= MOST_POINTS:
        latest = scene.experiment.fresh_sample(len(fits) - 1)
        plot.layer("points").markers(*latest, "data", size=5, opacity=0.6)
    # One trace, broken after each fit, draws many times faster than one trace for each.
    across = np.tile(np.append(x, x[-1]), len(fits))
    joined = np.pad(fits, [(0, 0), (0, 1)], constant_values=np.nan).ravel()
    name = f"{len(fits)} {'fits' if len(fits) > 1 else 'fit'} to fresh samples"
    plot.layer("fresh-fits").line(across, joined, "variance", name, 1, opacity=0.3)
    if scene.state.drawn:
        plot.layer("fresh-fits").line(x, fits[-1], "variance", None, 2.5)
    plot.layer("expected").line(x, errors.expected, "bias", "Expected fit")
    layers.draw_truth(scene, plot, x)
    layers.draw_probe(scene, plot)
    caption = "The cloud's width is variance. Its centre's distance from the truth is bias."
    return Chart("Fresh samples", caption, plot, _FORMULA)


@panel("sampling")
def sampling(scene: Scene) -> Chart:
    _, at, errors = _errors(scene)
    truth, expected, spread = errors.truth[at], errors.expected[at], errors.variance[at] ** 0.5
    half = doubled_to_hold(6 * _least_error(scene) ** 0.5, abs(expected - truth) + 2 * spread)
    x = Axis("Estimate at x₀", truth - half, truth + half, scene.y_axis.kind)
    plot = Plot(scene.style, x, Axis("", -0.04, 1.3, options={"visible": False}))
    if spread > 0:
        z = np.linspace(-4, 4, 61)
        bell = np.exp(-z * z / 2)
        plot.layer("variance").area(expected + spread * z, 0, bell, "variance", opacity=0.2)
        # Each estimate falls onto the pile in its bin, at the scale of the curve above it.
        bins = np.round((_fresh_fits(scene)[:, at] - expected) / spread * 2)
        piled = np.tril(bins[:, None] == bins).sum(axis=1) - 0.5
        places = expected + bins * spread / 2
        plot.layer("fresh-fits").markers(places, piled / 8, "variance", size=8)
    plot.layer("bias").line(np.array([truth, expected]), np.full(2, 1.12), "bias", "Bias", 5)
    plot.layer("expected").rule("bias", x=expected)
    plot.layer("truth").rule("ink", x=truth, dash="dash")
    side = "right" if expected > truth else "left"
    plot.layer("truth").label(0.5, 1, f" {scene.truth_name.lower()} ", "ink", side)
    return Chart("Sampling distribution at x₀", "One dot per fresh sample.", plot, _FORMULA)


def _error_axis(scene: Scene) -> Axis:
    """From just under the noise, which would otherwise dwarf the rest."""
    noise, room = scene.experiment.noise_sd**2, 7 * _least_error(scene)
    return Axis("Squared error", max(noise - room / 5, 0), noise + room, options={"nticks": 5})


def _stack(scene: Scene, plot: Plot, x: Floats, variance: Floats, squared_bias: Floats) -> None:
    noise = np.full(len(x), scene.experiment.noise_sd**2)
    unbiased, name = noise + variance, "Noise (from 0)" if plot.y.low else "Noise"
    plot.layer("noise").area(x, 0, noise, "data", name, opacity=0.3)
    plot.layer("variance").area(x, noise, unbiased, "variance", "Variance", opacity=0.5)
    plot.layer("bias").area(x, unbiased, unbiased + squared_bias, "bias", "Bias²", opacity=0.5)
    plot.layer("variance").line(x, unbiased, "ink", None, 0.7)


@panel("error-along-x")
def along_x(scene: Scene) -> Chart:
    x, _, errors = _errors(scene)
    plot = layers.plot_below(scene, _error_axis(scene))
    _stack(scene, plot, x, errors.variance, errors.bias**2)
    layers.draw_probe(scene, plot)
    return Chart("Error along x", "Bias lives at the bends, variance at the edges.", plot, _FORMULA)


@panel("u-curve")
def u_curve(scene: Scene) -> Chart:
    risks, x = risk_curve(scene.experiment, scene.curve), on_axis(scene, scene.curve.values)
    plot = smoothing_plot(scene, _error_axis(scene))
    _stack(scene, plot, x, risks.variance, risks.squared_bias)
    value, lowest = _best(scene)
    plot.layer("minima").markers(on_axis(scene, [value]), np.array([lowest.risk]), "ink")
    plot.snap_to(on_axis(scene, [value]))
    return Chart("The U-curve", "Averaged over x. Click to choose.", plot, _FORMULA)


@panel("bias-figures")
def figures(scene: Scene) -> Readout:
    _, at, errors = _errors(scene)
    now, (best, least) = scene.experiment.averaged(scene.smoother), _best(scene)
    if now.risk < least.risk:  # The curve is known only at some values.
        best, least = scene.smoother.value or 0, now
    squares = {
        "Variance at x₀": errors.variance[at],
        "Mean bias²": now.squared_bias,
        "Mean variance": now.variance,
        "MSE": now.squared_bias + now.variance,
    }
    values = {"Bias at x₀": scene.tidy(errors.bias[at])}
    values |= {name: scene.tidy(value, squared=True) for name, value in squares.items()}
    shown = {name: figure(value, 2, decimals=6) for name, value in values.items()}
    least_error = scene.tidy(least.squared_bias + least.variance, squared=True)
    lowest = f"{figure(least_error)}, at {scene.value_text(best, 2)}"
    shown[f"Lowest MSE, at {scene.template.parameter}"] = lowest
    return [tiles(shown), notes([layers.truth_note(scene), layers.linear_note(scene)])]
