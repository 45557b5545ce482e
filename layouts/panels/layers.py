"""What several panels draw: the rows, a curve, its band, the truth and the probe."""

from collections.abc import Callable
from typing import Any

import numpy as np

from layouts.plotting.axis import Axis
from layouts.plotting.layer import Colour
from layouts.plotting.plot import Plot
from layouts.plotting.points import MOST_POINTS, Scatter, draw_rows, scatter
from layouts.plotting.style import symbol_of
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import Fit, Sample
from smoothers.analysis import EquivalentKernel, Floats, cached, extreme_rows

_SHADES = 4
_MOST_ON_A_CURVE, _MOST_SEARCHED = 2001, 50_001


def data_plot(scene: Scene, x: Axis | None = None, y: Axis | None = None) -> Plot:
    """The plot that holds the rows, with the pointer doing what the chosen tool says."""
    plot = Plot(scene.style, x or scene.x_axis, y or scene.y_axis)
    tool = scene.state.tool
    if tool in ("zoom", "exclude"):
        plot.on_box("zoom" if tool == "zoom" else "select")
    else:
        plot.on_drag(tool, value=scene.x0 if tool == "probe" else None)
    return plot


def plot_below(scene: Scene, y: Axis, x: Axis | None = None, x_title: str = "") -> Plot:
    """A plot on the same x, where the probe can be moved too."""
    x = x or scene.x_axis
    plot = Plot(scene.style, Axis(x_title, x.low, x.high, x.kind), y)
    plot.on_drag("probe", value=scene.x0)
    return plot


def draw_probe(scene: Scene, plot: Plot) -> None:
    plot.layer("probe").rule("probe", x=scene.x0)


def rows_in_view(scene: Scene, x: Axis, y: Axis, colour: Colour = "data") -> Scatter:
    groups = len(scene.dataset.series) if isinstance(colour, int) else 1
    return _scatter(scene.sample, x, y, scene.style.rgb(colour), MOST_POINTS // groups)


@cached()
def _scatter(sample: Sample, x: Axis, y: Axis, rgb: bytes, most: int) -> Scatter:
    return scatter(sample.x, sample.y, x, y, rgb, most)


def draw_points(
    scene: Scene,
    plot: Plot,
    colour: Colour = "data",
    weights: Callable[[Floats], Floats] | None = None,
    opacity: float = 0.6,
) -> None:
    """With `weights`, the rows that count are shaded by how much, and hollow if negatively."""
    drawn, density = rows_in_view(scene, plot.x, plot.y, colour)
    points = plot.layer("points")
    if density:
        points.image(density)
    rows = scene.series.rows[drawn]
    x, y = scene.dataset.x[rows], scene.dataset.y[rows]
    size = 3.5 if density else float(np.interp(len(rows), [40, 200, 1000], [8, 6.5, 4.5]))
    shades = np.zeros(len(rows))
    if weights is not None and len(rows) and plot.shows("weights"):
        weight = np.nan_to_num(weights(x)) * scene.sample.weights[drawn]
        # Over a density only outliers are drawn, and the heaviest of them may still be light.
        at_probe = np.nan_to_num(weights(np.array([scene.x0]))[0]) if density else 0
        share = weight / max(np.abs(weight).max(), at_probe, 1e-300)
        shades = np.where(share < -0.01, -1, np.ceil((share - 0.01) * _SHADES))
    plain = shades == 0
    symbol = symbol_of(colour) if isinstance(colour, int) else "circle"
    draw_rows(
        points, x[plain], y[plain], rows[plain], colour, size=size, opacity=opacity, symbol=symbol
    )
    for shade in np.unique(shades[~plain]) if plot.shows("points") else ():
        these = shades == shade
        draw_rows(plot.layer("weights"), x[these], y[these], rows[these], **_shaded(shade, size))


def _shaded(shade: float, size: float) -> dict[str, Any]:
    if shade < 0:
        return {"colour": "negative", "size": size, "symbol": "circle-open", "name": "Negative"}
    opacity = 0.2 + 0.8 * shade / _SHADES
    return {"colour": "probe", "size": size * (1 + 0.1 * shade), "opacity": opacity}


def _wiggles_in_view(scene: Scene) -> float:
    left, right = scene.sample.ends
    return scene.fit.df * min(1, scene.x_axis.width / (right - left))


def fine_grid(scene: Scene) -> Floats:
    """Enough points for every wiggle in view; or if they are too many, for the outermost."""
    wanted = 4 * _wiggles_in_view(scene)
    if wanted <= _MOST_ON_A_CURVE:
        return scene.grid(int(max(wanted, 401)))
    return np.union1d(scene.grid(), extreme_rows(scene.sample, *scene.visible_ends, 799))


def grid_for_turns(scene: Scene) -> Floats:
    """Finer than can be drawn, so that a narrow peak is not missed, except during a drag."""
    most = _MOST_ON_A_CURVE if scene.state.draft else _MOST_SEARCHED
    return scene.grid(int(np.clip(4 * _wiggles_in_view(scene), 401, most)))


def grid_for_kernel(
    scene: Scene, kernel: EquivalentKernel, ends: tuple[float, float] | None = None
) -> Floats:
    """Points that show a kernel well: across the view, close in, and each side of its rim."""
    low, high = ends or scene.visible_ends
    steps = np.append(np.linspace(-1.6, 1.6, 117), [-1.0001, -0.9999, 0.9999, 1.0001])
    points = np.union1d(np.linspace(low, high, 40), scene.x0 + kernel.reach * steps)
    return points[(low <= points) & (points <= high)]


def draw_curve(
    plot: Plot, fit: Fit, x: Floats, colour: Colour = "fit", name: str = "Fit", dash: str = "solid"
) -> None:
    """Dotted where it is extrapolated, or rests on no nearby rows."""
    curve, layer = fit.predict(x), plot.layer("fit")
    doubtful = fit.extrapolated(x) | fit.unsupported(x)
    layer.line(x, np.where(doubtful, np.nan, curve), colour, name, dash=dash)
    if np.isfinite(curve[doubtful]).any():
        joined = np.convolve(doubtful, [1, 1, 1], "same") > 0
        layer.line(x, np.where(joined, curve, np.nan), colour, "Extrapolated", 1.8, dash="dot")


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
    truth = scene.experiment.truth(x)
    plot.layer("truth").line(x, truth, "ink", scene.truth_name, 1.5, dash="dash")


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
    if scene.smoother.linear == scene.smoother:
        return ""
    return "A robust fit is not linear in y, so its plain version is measured here."


def reason_note(scene: Scene) -> str:
    return scene.choice.reason if scene.state.automatic else ""


def kernel_axis(*kernels: Floats) -> Axis:
    """Scaled to the tallest weight, so that the shape stays in place as the window changes."""
    known = np.concatenate(kernels)
    known = np.append(known[np.isfinite(known)], 0)
    top = max(known.max(), -known.min()) or 1
    low = min(-0.28 * top, 1.08 * known.min())
    return Axis("Weight", low, 1.08 * top, options={"nticks": 4, "exponentformat": "e"})
