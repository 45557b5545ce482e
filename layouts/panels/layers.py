"""What several panels draw: the rows, a curve, its band, the truth and the probe."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from layouts.plotting.axis import Axis, doubled_to_hold
from layouts.plotting.layer import Colour
from layouts.plotting.plot import Plot
from layouts.plotting.points import Scatter, draw_rows, scatter
from layouts.plotting.style import symbol_of
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import Fit
from smoothers.analysis import (
    BiasVariance,
    EquivalentKernel,
    Floats,
    Ints,
    cached,
    extreme_rows,
    weights_in_fit,
)
from smoothers.data import Dataset, Series

_SHADES = 4
_FEW_IN_A_WINDOW = 40  # Distinct x.
_SWING = 0.1  # Below any row's weight, as a share of the largest.
_WILD = 3  # Times the noise's standard deviation.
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


def rows_in_view(scene: Scene, x: Axis, y: Axis, among_groups: bool = False) -> tuple[Ints, str]:
    """The rows of the scene's group to draw as points, and the density of the rest, if any."""
    shown = scene.dataset.series if among_groups else [scene.series]
    colours = range(len(shown)) if among_groups else ["data"]
    found = _scatter(scene.dataset, tuple(shown), x, y, tuple(map(scene.style.rgb, colours)))
    return found.drawn[shown.index(scene.series)], found.density or ""


@cached()
def _scatter(
    dataset: Dataset, shown: tuple[Series, ...], x: Axis, y: Axis, colours: tuple[bytes, ...]
) -> Scatter:
    return scatter([(one.sample.x, one.sample.y) for one in shown], x, y, colours)


def draw_points(
    scene: Scene,
    plot: Plot,
    colour: Colour = "data",
    weights: Callable[[Floats], Floats] | None = None,
    opacity: float = 0.6,
) -> None:
    """With `weights`, the rows that count are shaded by how much, and hollow if negatively."""
    drawn, density = rows_in_view(scene, plot.x, plot.y, among_groups=isinstance(colour, int))
    points = plot.layer("points")
    if density and not plot.marks.images:
        points.image(density)
    rows = scene.series.rows[drawn]
    x, y = scene.dataset.x[rows], scene.dataset.y[rows]
    size = 3.5 if density else float(np.interp(len(rows), [40, 200, 1000], [8, 6.5, 4.5]))
    shades = np.zeros(len(rows))
    if weights is not None and len(rows) and plot.shows("weights"):
        weight = np.nan_to_num(weights(x)) * weights_in_fit(scene.fit, drawn)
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


def kernel_curve(
    scene: Scene, kernel: EquivalentKernel, ends: tuple[float, float] | None = None
) -> tuple[Floats, Floats]:
    """Points that show a kernel well, and its weights there.

    They lie across the view, close in, and on each side of its rim. Where a polynomial swings
    between a few rows, those weights belong to no row, so only the rows' own are joined up.
    """
    low, high = ends or scene.visible_ends
    steps = np.append(np.linspace(-1.6, 1.6, 117), [-1.0001, -0.9999, 0.9999, 1.0001])
    x = np.union1d(np.linspace(low, high, 40), scene.x0 + kernel.reach * steps)
    x = x[(low <= x) & (x <= high)]
    weights = kernel.weights(x)
    if len(at_rows := kernel.x_in_reach()) in range(1, _FEW_IN_A_WINDOW):
        own = kernel.weights(at_rows)
        if np.fmin.reduce(weights, initial=0) < min(own.min(), 0) - _SWING * own.max():
            x = np.union1d(x[np.abs(x - scene.x0) > kernel.reach], at_rows)
            weights = kernel.weights(x)
    return x, weights


def error_axes(
    scene: Scene, usual: tuple[float, float], errors: Sequence[BiasVariance]
) -> tuple[Axis, Axis]:
    """For the bias and the standard deviation: as `usual`, unless a curve would leave them.

    A spike at a gap, where the fit is far noisier than one row, would flatten all the rest.
    """
    bias = np.concatenate([[0], *(np.abs(error.bias) for error in errors)])
    spread = np.concatenate([[0], *(np.sqrt(error.variance) for error in errors)])
    tame = spread <= _WILD * scene.experiment.noise_sd
    most_bias, most_spread = map(doubled_to_hold, usual, (bias[tame].max(), spread[tame].max()))
    return Axis("Bias", -most_bias, most_bias), Axis("sd", 0, most_spread)


def draw_curve(
    plot: Plot, fit: Fit, x: Floats, colour: Colour = "fit", name: str = "Fit", dash: str = "solid"
) -> None:
    """Dotted where it is extrapolated, or rests on no nearby rows."""
    curve, layer = fit.predict(x), plot.layer("fit")
    doubtful = fit.extrapolated(x) | fit.unsupported(x)
    layer.line(x, np.where(doubtful, np.nan, curve), colour, name, dash=dash)
    if np.isfinite(curve[doubtful]).any():
        joined = np.convolve(doubtful, [1, 1, 1], "same") > 0
        is_named = any(entry["name"] == "Extrapolated" for entry in plot.marks.legend)
        label = None if is_named else "Extrapolated"
        layer.line(x, np.where(joined, curve, np.nan), colour, label, 1.8, dash="dot")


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


def noise_figure(scene: Scene) -> dict[str, str]:
    """The size of the noise, by its name. A chance leaves none to estimate."""
    if scene.family == "gaussian":
        return {"σ̂": figure(scene.tidy(scene.fit.sigma))}
    is_fixed = scene.family == "binomial" and scene.dataset.is_yes_no
    return {} if is_fixed else {"Dispersion": figure(scene.fit.sigma**2)}


def linear_note(scene: Scene) -> str:
    if not scene.smoother.is_robust:
        return ""
    return "A robust fit is not linear in y, so its plain version is measured here."


def reason_note(scene: Scene) -> str:
    if not scene.state.automatic:
        return ""
    return (
        f"{scene.choice.reason} Edits do not change it."
        if scene.state.edits
        else scene.choice.reason
    )


def kernel_axis(*kernels: Floats) -> Axis:
    """Scaled to the tallest weight, so that the shape stays in place as the window changes."""
    known = np.concatenate([[0], *kernels])
    known = known[np.isfinite(known)]
    top = max(known.max(), -known.min()) or 1
    low = min(-0.28 * top, 1.08 * known.min())
    return Axis("Weight", low, 1.08 * top, options={"nticks": 4, "exponentformat": "e"})
