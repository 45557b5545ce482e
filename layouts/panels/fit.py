"""The curve, how one estimate is made, and how the smoothing scores."""

from typing import Any

import numpy as np
from dash import html

from layouts.panels import layers
from layouts.panels.panel import Panel, Picture, View, notes, tiles
from layouts.panels.plain_words import plain_words
from layouts.panels.scores import score_panel
from layouts.plotting.plot import Plot
from layouts.plotting.points import MOST_POINTS
from layouts.plotting.style import dash_of
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers.analysis.kernel import Probe
from smoothers.methods._robust import DOWN_WEIGHTED, RobustFit

_KERNEL_FORMULA = r"""Every method here is a weighted sum of the $y_i$:

$$\hat f(x_0)=\sum_i l_i(x_0)\,y_i,\qquad \sum_i l_i(x_0)=1$$

Once the smoothing is set, the weights $l_i(x_0)$ depend on the $x_i$ alone. They are the
*equivalent kernel*."""


def draw(scene: Scene) -> Picture:
    if not scene.state.explain:
        return _curve_alone(scene)
    probe = Probe(scene.fit, scene.x0)
    panels, readout = [curve_panel(scene, probe), _kernel_panel(scene, probe)], _readout(scene)
    if not scene.state.scores:
        return Picture(panels, readout, '"a r" 3fr "b r" 2fr / 4fr 1fr')
    return Picture([*panels, score_panel(scene)], readout, '"a c" 3fr "b r" 2fr / 7fr 4fr')


def _curve_alone(scene: Scene) -> Picture:
    panel, readout = curve_panel(scene, None), [plain_words(scene), notes(_data_notes(scene))]
    if scene.state.x0 is not None:
        panel.plot.rule("probe", x=scene.x0)
        readout.insert(1, _estimate(scene))
    if scene.state.tool == "probe":
        panel = panel._replace(caption="Click the plot to read the curve there.")
    return Picture([panel], readout, '"a r" 1fr / 1fr 14rem')


def curve_panel(scene: Scene, probe: Probe | None) -> Panel:
    plot, alone = layers.data_plot(scene), len(scene.groups) == 1
    for place, group in enumerate(scene.groups):
        x, colour = layers.fine_grid(group), "fit" if alone else place
        if scene.state.band != "none":
            name = layers.band_name(scene) if place == 0 else None
            plot.area(x, *layers.band_at(group, x), colour, name)
        if alone:
            layers.draw_points(scene, plot, weights=probe.weights if probe else None)
        else:
            layers.draw_points(group, plot, place, opacity=0.4)
        _draw_down_weighted(group, plot)
        if alone and scene.truth:
            layers.draw_truth(scene, plot, x[::2])
        dash = "solid" if alone else dash_of(place + 1)
        layers.draw_curve(plot, group.fit, x, colour, "Fit" if alone else group.series.label, dash)
    if len(excluded := scene.dataset.excluded[:MOST_POINTS]):
        x, y = scene.dataset.x[excluded], scene.dataset.y[excluded]
        plot.markers(x, y, "muted", "Excluded", size=6, symbol="x", opacity=0.6)
    if probe:
        _draw_probe(scene, plot, probe)
    captions = {
        "zoom": "Drag a box to zoom in; double-click to zoom out.",
        "exclude": "Drag a box round points to leave them out, or to bring them back.",
    }
    caption = captions.get(
        scene.state.tool, "Drag x₀ along the plot. The shaded points make its estimate."
    )
    return Panel(scene.smoother.name, caption, plot, _method_formula(scene))


def _method_formula(scene: Scene) -> str:
    formula = f"$${scene.smoother.formula}$$"
    if kernel := scene.smoother.kernel_formula:
        formula += f"\n\n$${kernel}$$"
    return formula


def _draw_down_weighted(scene: Scene, plot: Plot) -> None:
    if isinstance(scene.fit, RobustFit):
        drawn = layers.rows_in_view(scene, plot).drawn
        rows = scene.series.rows[drawn[scene.fit.trust[drawn] < DOWN_WEIGHTED]]
        x, y = scene.dataset.x[rows], scene.dataset.y[rows]
        name = "Down-weighted" if scene is scene.groups[0] else None
        plot.markers(x, y, "bias", name, size=12, symbol="square-open")


def _draw_probe(scene: Scene, plot: Plot, probe: Probe) -> None:
    x0, left, right = probe.x0, probe.x0 - probe.reach, probe.x0 + probe.reach
    plot.rule("probe", x=x0)
    across = np.clip(np.linspace(left, right, 25), plot.x.low, plot.x.high)
    if (polynomial := probe.polynomial(across)) is not None:
        plot.zone(left, right, "probe", 0.08)
        plot.line(across, polynomial, "probe", "Local fit", 2.5)
    plot.markers(np.array([x0]), scene.fit.predict([x0]), "ink", size=10, symbol="diamond")


def _kernel_panel(scene: Scene, probe: Probe) -> Panel:
    x = probe.across(*scene.visible_ends)
    weights, raw = probe.weights(x), probe.raw_kernel(x)
    plot = layers.plot_below(scene, layers.kernel_axis(weights, raw))
    plot.area(x, 0, raw, "data", probe.kernel_name, opacity=0.25)
    if (weights < -0.002 * plot.y.high).any():
        plot.area(x, np.minimum(weights, 0), np.zeros(len(x)), "negative", "Negative", opacity=0.4)
    plot.line(x, weights, "probe", "Equivalent kernel")
    plot.rule("probe", x=probe.x0)
    caption = "The weight that each point gets at x₀. Watch it tilt at an edge."
    return Panel("Equivalent kernel", caption, plot, _KERNEL_FORMULA)


def _estimate(scene: Scene) -> html.P:
    state, y, x0 = scene.state, scene.y_axis, np.array([scene.x0])
    estimate, interval = f"At x₀: {y.text(scene.fit.predict(x0)[0])}", None
    # Only the textbook band for the curve is a multiple of a standard error about the estimate.
    has_error = state.band == "none" or (state.textbook and state.band != "prediction")
    if has_error and y.kind != "log":
        estimate += f" ± {figure(scene.fit.standard_error(x0, textbook=True)[0], 2)} (se)"
    if state.band != "none":
        lower, upper = (y.text(end[0]) for end in layers.band_at(scene, x0))
        interval = html.Span(f"{layers.band_name(scene)}: {lower} to {upper}")
    return html.P([html.Strong(estimate), interval], className="estimate")


def _data_notes(scene: Scene) -> list[str]:
    table, beyond = scene.source.table, bool(scene.fit.extrapolated(scene.x0))
    return [
        "x₀ is beyond the data, so its estimate is extrapolated." * beyond,
        "Until you let go, this only approximates the robust fit." * scene.is_draft,
        *scene.dataset.notes,
        "The Table view says how the file was read." * bool(table and table.notes),
    ]


def _readout(scene: Scene) -> list[Any]:
    fit = scene.fit
    scores = {"LOOCV": figure(fit.sums.loocv, 4), "GCV": figure(fit.gcv, 4)}
    scores = scores if scene.state.scores else {}
    sentences = [
        scene.choice.reason * scene.state.automatic,
        f"The kernel, scores and figures are for {scene.series.label}." * (len(scene.groups) > 1),
        "σ̂ and the scores are in powers of ten of y." * (scene.y_axis.kind == "log"),
        *fit.notes,
        *_data_notes(scene),
    ]
    figures = tiles({"df": figure(fit.df), "σ̂": figure(fit.sigma)} | scores)
    return [figures, _estimate(scene), notes(sentences)]


VIEW = View("Fit", draw, tools=("probe", "zoom", "exclude"), controls=("at",))
