"""Layers that several views draw: the rows, a curve, its band, the truth and the probe."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from layouts.plotting.axis import Axis
from layouts.plotting.plot import Colour, Plot
from layouts.plotting.points import MOST_POINTS, Scatter, draw_density, draw_rows, scatter
from layouts.plotting.style import symbol_of
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import Fit
from smoothers._arrays import Floats

_SHADES = 4
_MOST_ON_A_CURVE, _MOST_SEARCHED = 2001, 50_001
_EXTREMES = (np.argmin, np.argmax)


def data_plot(scene: Scene, x: Axis | None = None, y: Axis | None = None) -> Plot:
    """The plot that holds the rows, with the pointer doing what the chosen tool says."""
    plot = Plot(scene.style, x or scene.x_axis, y or scene.y_axis)
    tool = scene.state.tool
    if tool in ("zoom", "exclude"):
        plot.extra["dragmode"] = "zoom" if tool == "zoom" else "select"
        plot.extra["selectdirection"] = "any"
    else:
        plot.on_drag(tool, value=scene.x0 if tool == "probe" else None)
    return plot


def plot_below(scene: Scene, y: Axis, x: Axis | None = None) -> Plot:
    """A plot on the same x, where the probe can be moved too."""
    x = x or scene.x_axis
    plot = Plot(scene.style, Axis("", x.low, x.high, x.kind), y)
    plot.on_drag("probe", value=scene.x0)
    return plot


def rows_in_view(scene: Scene, plot: Plot, colour: Colour = "data") -> Scatter:
    sample, rgb = scene.sample, scene.style.rgb(colour)
    most = MOST_POINTS // (len(scene.dataset.series) if isinstance(colour, int) else 1)
    key = ("scatter", plot.x, plot.y, rgb)
    return scene.series.remember(
        key, lambda: scatter(sample.x, sample.y, plot.x, plot.y, rgb, most)
    )


def draw_points(
    scene: Scene,
    plot: Plot,
    colour: Colour = "data",
    weights: Callable[[Floats], Floats] | None = None,
    opacity: float = 0.6,
) -> None:
    """With `weights`, the rows that count are shaded by how much, and hollow if negatively."""
    drawn, density = rows_in_view(scene, plot, colour)
    draw_density(plot, density)
    rows = scene.series.rows[drawn]
    x, y = scene.dataset.x[rows], scene.dataset.y[rows]
    size = 3.5 if density else float(np.interp(len(rows), [40, 200, 1000], [8, 6.5, 4.5]))
    shades = np.zeros(len(rows))
    if weights is not None and len(rows):
        weight = np.nan_to_num(weights(x)) * scene.sample.weights[drawn]
        # Over a density only outliers are drawn, and the heaviest of them may still be light.
        at_probe = np.nan_to_num(weights(np.array([scene.x0]))[0]) if density else 0
        share = weight / max(np.abs(weight).max(), at_probe, 1e-300)
        shades = np.where(share < -0.01, -1, np.ceil((share - 0.01) * _SHADES))
    plain = shades == 0
    symbol = symbol_of(colour) if isinstance(colour, int) else "circle"
    draw_rows(
        plot, x[plain], y[plain], rows[plain], colour, size=size, opacity=opacity, symbol=symbol
    )
    for shade in np.unique(shades[~plain]):
        these = shades == shade
        look: dict[str, Any] = {
            "size": size * (1 + 0.1 * shade),
            "opacity": 0.2 + 0.8 * shade / _SHADES,
        }
        if shade < 0:
            look = {"size": size, "symbol": "circle-open", "name": "Negative"}
        draw_rows(
            plot, x[these], y[these], rows[these], "probe" if shade > 0 else "negative", **look
        )


def _wiggles_in_view(scene: Scene) -> float:
    return scene.fit.df * min(1, scene.x_axis.width / scene.sample.design.range)


def fine_grid(scene: Scene) -> Floats:
    """Enough points for every wiggle in view; or if they are too many, for the outermost."""
    wanted = 4 * _wiggles_in_view(scene)
    if wanted <= _MOST_ON_A_CURVE:
        return scene.grid(int(max(wanted, 401)))
    extremes = scene.series.remember(("extremes", scene.x_axis), lambda: _extreme_rows(scene))
    return np.union1d(scene.grid(), extremes)


def _extreme_rows(scene: Scene) -> Floats:
    """The x of the highest and the lowest row in each narrow strip of the view."""
    sites, means = scene.sample.design, scene.sample.means
    edges = np.linspace(*scene.visible_ends, 2 * _MOST_ON_A_CURVE // 5) - sites.origin
    strips = pairwise(np.unique(np.searchsorted(sites.x, edges)))
    rows = [start + pick(means[start:stop]) for start, stop in strips for pick in _EXTREMES]
    return sites.x[np.array(rows, np.intp)] + sites.origin


def grid_for_turns(scene: Scene) -> Floats:
    """Finer than can be drawn, so that a narrow peak is not missed, except during a drag."""
    most = _MOST_ON_A_CURVE if scene.state.draft else _MOST_SEARCHED
    return scene.grid(int(np.clip(4 * _wiggles_in_view(scene), 401, most)))


def draw_curve(
    plot: Plot, fit: Fit, x: Floats, colour: Colour, name: str, dash: str = "solid"
) -> None:
    """Dotted where it is extrapolated, or rests on no nearby rows."""
    curve = fit.predict(x)
    doubtful = fit.extrapolated(x) | fit.unsupported(x)
    plot.line(x, np.where(doubtful, np.nan, curve), colour, name, dash=dash)
    if np.isfinite(curve[doubtful]).any():
        joined = np.convolve(doubtful, [1, 1, 1], "same") > 0
        plot.line(x, np.where(joined, curve, np.nan), colour, "Extrapolated", 1.8, dash="dot")


def band_name(scene: Scene) -> str:
    state = scene.state
    name = f"{100 * state.level:g}% {state.band_kind} band"
    if state.textbook:
        return f"{name}, textbook"
    return f"{name}, corrected" if state.explain else name


def band_at(scene: Scene, x: Floats) -> tuple[Floats, Floats]:
    state = scene.state
    return scene.fit.band(x, state.level, state.band_kind, state.textbook)


def draw_truth(scene: Scene, plot: Plot, x: Floats) -> None:
    plot.line(x, scene.experiment.truth(x), "ink", scene.truth_name, 1.5, dash="dash")


def truth_note(scene: Scene) -> str:
    if scene.truth is None:
        return (
            "The truth is unknown here. A flexible pilot fit stands in for it, and its σ̂ = "
            f"{figure(scene.experiment.noise_sd)} for the noise, so these figures are estimates."
        )
    if scene.state.errors != "constant" and scene.source.simulated:
        return "These figures assume independent noise of constant size, unlike this sample's."
    return ""


def linear_note(scene: Scene) -> str:
    plain = type(scene.fit) is Fit
    return (
        "" if plain else "A robust fit is not linear in y, so its plain version is measured here."
    )


def kernel_axis(*kernels: Floats) -> Axis:
    """Scaled to the tallest weight, so that the shape stays in place as the window changes."""
    known = np.concatenate(kernels)
    known = np.append(known[np.isfinite(known)], 0)
    top = max(known.max(), -known.min()) or 1
    low = min(-0.28 * top, 1.08 * known.min())
    return Axis("Weight", low, 1.08 * top, options={"nticks": 4, "exponentformat": "e"})
