"""The slope, the peaks that it implies, and a map of where it is significant (SiZer)."""

import numpy as np

from layouts.panels import layers
from layouts.panels.panel import Chart, Readout, panel
from layouts.panels.smoothing_plot import on_axis, smoothing_axis
from layouts.plotting.axis import Axis, doubled_to_hold
from layouts.plotting.elements import action, notes, scrolling, table, tiles
from layouts.plotting.plot import Plot
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import Choice, Sample, Smoother
from smoothers.analysis import Floats, Turn, cached, significance_map, turns

_MAP_HEIGHT, _MAP_WIDTH = 24, 160
_MOST_LISTED = 40
# By the slope's sign: its name, its colour and its opacity.
_SIGNS = {1: ("Rising", "fit", 0.85), -1: ("Falling", "probe", 0.85), 0: ("Unclear", "data", 0.3)}
_FORMULA = r"""The slope is a weighted sum too, so it has a standard error:

$$\hat f'(x_0)=\sum_i l'_i(x_0)\,y_i$$

The map tests whether it differs from zero, for all $x$ at once, at each amount of smoothing."""


@cached()
def turns_in_view(scene: Scene) -> list[Turn]:
    return turns(scene.fit, layers.grid_for_turns(scene), scene.state.level)


@panel("peaks")
def peaks(scene: Scene) -> Chart:
    plot, marked = layers.plot_below(scene, scene.y_axis), turns_in_view(scene)[:_MOST_LISTED]
    layers.draw_points(scene, plot, opacity=0.3)
    layers.draw_curve(plot, scene.fit, layers.fine_grid(scene))
    for significant, name, symbol in [
        (True, "Significant turn", "diamond"),
        (False, "Doubtful turn", "circle-open"),
    ]:
        if len(x := np.array([turn.x for turn in marked if turn.significant == significant])):
            plot.layer("turns").markers(x, scene.fit.predict(x), "ink", name, 10, symbol)
    layers.draw_probe(scene, plot)
    return Chart(scene.smoother.name, "Peaks and valleys at this smoothing.", plot)


@panel("slope")
def slope(scene: Scene) -> Chart:
    x, level = layers.fine_grid(scene), scene.state.level
    slopes = scene.fit.slope(x)
    plot = layers.plot_below(scene, _slope_axis(scene, slopes))
    plot.layer("band").area(x, *scene.fit.slope_band(x, level), "fit")
    plot.layer("slope").line(x, slopes, "fit")
    plot.layer("guide").rule("ink", y=0, dash="dot")
    layers.draw_probe(scene, plot)
    caption = f"With its {100 * level:g}% band. A peak is where it crosses zero going down."
    return Chart("Slope", caption, plot, _FORMULA)


def _slope_axis(scene: Scene, slopes: Floats) -> Axis:
    """Slopes vary too much with the smoothing for one scale, so it moves in doublings."""
    gentle = scene.y_axis.width / scene.x_axis.width / 8
    low, high = np.quantile(np.nan_to_num(slopes), [0.01, 0.99])
    most = doubled_to_hold(gentle, 1.2 * max(-low, high))
    ends = -most * (1 if low < -most / 5 else 0.25), most * (1 if high > most / 5 else 0.25)
    axes = {"y": scene.y_axis, "x": scene.x_axis}
    logs = ", ".join(f"log {name}" for name, axis in axes.items() if axis.kind == "log")
    title = "Slope per day" if scene.dataset.dated else "Slope"
    return Axis(f"{title} ({logs})" if logs else title, *ends)


@cached()
def _map(
    sample: Sample, choice: Choice[Smoother], ends: tuple[float, float], level: float
) -> tuple[Floats, Floats, Floats]:
    x = np.linspace(*ends, _MAP_WIDTH)
    values = np.unique([choice.scale.value(place) for place in np.linspace(0, 1, _MAP_HEIGHT)])
    return x, values, significance_map(choice.smoother, sample, values, x, level)


@panel("significance")
def significance(scene: Scene) -> Chart:
    x, values, signs = _map(scene.sample, scene.choice, scene.visible_ends, scene.state.level)
    along = smoothing_axis(scene)
    y = Axis(scene.template.parameter, along.low, along.high, along.kind, {"nticks": 4})
    plot = Plot(scene.style, scene.x_axis, y)
    colours = [
        ((sign + 1) / 2, scene.style.colour(colour, opacity))
        for sign, (_, colour, opacity) in sorted(_SIGNS.items())
    ]
    layer = plot.layer("signs")
    layer.heatmap(
        x, on_axis(scene, values), signs, zmin=-1, zmax=1, colorscale=colours, hoverinfo="skip"
    )
    for name, colour, opacity in _SIGNS.values():  # For the legend alone.
        layer.markers(x[:1], np.full(1, np.nan), colour, name, 12, "square", opacity)
    current = float(on_axis(scene, scene.smoother.value))
    plot.layer("current").rule("ink", y=current)
    plot.on_drag("pick", along="y", value=current)
    return Chart("Significance map", "Blank means too few points. Click to choose.", plot, _FORMULA)


@panel("slope-figures")
def figures(scene: Scene) -> Readout:
    fit, found = scene.fit, turns_in_view(scene)
    limits = " to ".join(figure(float(end)) for end in fit.slope_band(scene.x0, scene.state.level))
    readout: Readout = [
        tiles({"Slope at x₀": figure(float(fit.slope(scene.x0))), "Its band": limits})
    ]
    sentences = [
        "A bump is real if the map turns from rising to falling across it, at some smoothing."
    ]
    if not found:
        return [*readout, notes(["The curve has no peak or valley at this smoothing.", *sentences])]
    listed = sorted(found, key=lambda turn: not turn.significant)[:_MOST_LISTED]
    if len(found) > len(listed):
        sentences.insert(0, f"These stand out most, of {len(found):,}.")
    rows = [
        [
            "Peak" if turn.peak else "Valley",
            scene.x_axis.text(turn.x),
            scene.y_axis.text(height),
            "Yes" if turn.significant else "No",
        ]
        for turn, height in zip(listed, fit.predict([turn.x for turn in listed]), strict=True)
    ]
    listing = scrolling(table(["Turn", "x", "Fit", "Significant"], rows), "Turns")
    return [
        *readout,
        listing,
        action("All turns as CSV", "download", value="turns"),
        notes(sentences),
    ]
