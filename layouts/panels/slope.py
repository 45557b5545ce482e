"""The slope, the peaks that it implies, and a map of where it is significant (SiZer)."""

import numpy as np

from layouts.panels import layers
from layouts.panels.panel import Panel, Picture, notes, table, tiles
from layouts.panels.smoothing_plot import on_axis, smoothing_axis
from layouts.plotting.axis import Axis, doubled_to_hold, packed
from layouts.plotting.plot import Plot
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import Fit
from smoothers._arrays import Floats
from smoothers.analysis.turns import FALLING, FLAT, RISING, Turn, slope_signs, turns

_MAP_SIZE = (24, 160)
_MOST_LISTED, _MOST_MARKED = 8, 40
_SIGNS = {RISING: ("Rising", "fit"), FALLING: ("Falling", "probe"), FLAT: ("Unclear", "data")}
_FORMULA = r"""The slope is a weighted sum too, so it has a standard error:

$$\hat f'(x_0)=\sum_i l'_i(x_0)\,y_i$$

The map tests whether it differs from zero, for all $x$ at once, at each amount of smoothing."""


def draw(scene: Scene) -> Picture:
    x, fit, level = layers.fine_grid(scene), scene.fit, scene.state.level
    slope, (lower, upper) = fit.slope(x), fit.slope_band(x, level)
    found = turns(fit, layers.grid_for_turns(scene), level)
    plot = layers.plot_below(scene, _slope_axis(scene, slope))
    plot.area(x, lower, upper, "fit")
    plot.line(x, slope, "fit")
    plot.rule("ink", y=0, dash="dot")
    plot.rule("probe", x=scene.x0)
    caption = f"With its {100 * level:g}% band. A peak is where it crosses zero going down."
    panels = [
        _curve(scene, x, found[:_MOST_MARKED]),
        Panel("Slope", caption, plot, _FORMULA),
        _map(scene),
    ]
    listed = sorted(found, key=lambda turn: not turn.significant)[:_MOST_LISTED]
    heights = fit.predict([turn.x for turn in listed])
    rows = [
        [
            "Peak" if turn.peak else "Valley",
            scene.x_axis.text(turn.x),
            scene.y_axis.text(height),
            "Yes" if turn.significant else "No",
        ]
        for turn, height in zip(listed, heights, strict=True)
    ]
    sentences = [
        "The curve has no peak or valley at this smoothing." * (not found),
        f"These stand out most, of {len(found):,}." * (len(found) > len(listed)),
        "A bump is real if the map turns from rising to falling across it, at some smoothing.",
    ]
    limits = " to ".join(figure(float(end)) for end in fit.slope_band(scene.x0, level))
    probed = tiles({"Slope at x₀": figure(float(fit.slope(scene.x0))), "Its band": limits})
    listing = [table(["Turn", "x", "Fit", "Significant"], rows)] * bool(rows)
    return Picture(
        panels, [probed, *listing, notes(sentences)], '"a r" 5fr "b r" 4fr "c r" 6fr / 3fr 1fr'
    )


def _slope_axis(scene: Scene, slope: Floats) -> Axis:
    """Slopes vary too much with the smoothing for one scale, so it moves in doublings."""
    gentle = scene.y_axis.width / scene.x_axis.width / 8
    low, high = np.quantile(np.nan_to_num(slope), [0.01, 0.99])
    most = doubled_to_hold(gentle, 1.2 * max(-low, high))
    ends = -most * (1 if low < -most / 5 else 0.25), most * (1 if high > most / 5 else 0.25)
    logs = [
        f"log {name}"
        for name, axis in (("y", scene.y_axis), ("x", scene.x_axis))
        if axis.kind == "log"
    ]
    title = "Slope per day" if scene.dataset.dated else "Slope"
    return Axis(title + f" ({', '.join(logs)})" * bool(logs), *ends)


def _curve(scene: Scene, x: Floats, found: list[Turn]) -> Panel:
    plot = layers.plot_below(scene, scene.y_axis)
    layers.draw_points(scene, plot, opacity=0.3)
    layers.draw_curve(plot, scene.fit, x, "fit", "Fit")
    for significant, name, symbol in [
        (True, "Significant turn", "diamond"),
        (False, "Doubtful turn", "circle-open"),
    ]:
        places = np.array([turn.x for turn in found if turn.significant == significant])
        if len(places):
            plot.markers(places, scene.fit.predict(places), "ink", name, 10, symbol)
    plot.rule("probe", x=scene.x0)
    return Panel(scene.smoother.name, "Peaks and valleys at this smoothing.", plot)


def _map(scene: Scene) -> Panel:
    (height, width), scale, level = _MAP_SIZE, scene.scale, scene.state.level
    left, right = scene.visible_ends
    x = np.linspace(left, right, width)
    values = np.unique([scale.value(position) for position in np.linspace(0, 1, height)])

    def signs() -> Floats:
        smoother = scene.choice.smoother
        fits = (Fit(smoother.with_value(value), smoother.scored(scene.sample)) for value in values)
        return np.array([slope_signs(fit, x, level) for fit in fits])

    y = smoothing_axis(scene)
    plot = Plot(
        scene.style,
        scene.x_axis,
        Axis(scene.template.parameter, y.low, y.high, y.kind, {"nticks": 4}),
    )
    colours = [
        scene.style.colour(_SIGNS[sign][1], 0.85 if sign else 0.3) for sign in sorted(_SIGNS)
    ]
    plot.traces.append(
        {
            "type": "heatmap",
            "x": plot.x.series(x),
            "y": plot.y.series(on_axis(scene, values)),
            "z": packed(scene.remember(("map", scene.x_axis, level), signs))
            | {"shape": f"{len(values)},{width}"},
            "zmin": FALLING,
            "zmax": RISING,
            "colorscale": list(zip((0, 0.5, 1), colours, strict=True)),
            "showscale": False,
            "hoverinfo": "skip",
        }
    )
    for sign, (name, colour) in _SIGNS.items():
        plot.markers(x[:1], np.full(1, np.nan), colour, name, 12, "square", 0.85 if sign else 0.3)
    current = float(on_axis(scene, scene.smoother.value))
    plot.rule("ink", y=current)
    plot.on_drag("pick", along="y", value=current)
    return Panel("Significance map", "Blank means too few points. Click to choose.", plot, _FORMULA)
