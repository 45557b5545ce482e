"""The curve, and how one estimate is made."""

import numpy as np
from dash import html

from layouts.panels import layers
from layouts.panels.centiles import centile_notes, centiles_at_probe, draw_centiles
from layouts.panels.difference import difference_in_words
from layouts.panels.line import answers, draw_line
from layouts.panels.means import draw_means, draw_rare_rows
from layouts.panels.panel import Chart, Readout, panel
from layouts.panels.subjects import draw_tracks, subject_sentence
from layouts.plotting.elements import notes, tiles
from layouts.plotting.layer import Colour
from layouts.plotting.plot import Plot
from layouts.plotting.points import MOST_POINTS
from layouts.plotting.style import dash_of
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import FAMILIES
from smoothers.analysis import Floats, fit_scores

_KERNEL_FORMULA = r"""Every method here is a weighted sum of the $y_i$:

$$\hat f(x_0)=\sum_i l_i(x_0)\,y_i,\qquad \sum_i l_i(x_0)=1$$

Once the smoothing is set, the weights $l_i(x_0)$ depend on the $x_i$ alone. They are the
*equivalent kernel*."""
_BY_LIKELIHOOD = """

Here the curve is fitted as the {scale}, and the deviance takes the place of each squared error."""
_FAMILY_NOTES = {
    "binomial": "y is taken as yes or no, or a share, so the curve stays between 0 and 1.",
    "poisson": "y is taken as a count, so the curve stays above 0.",
}
_TOOL_CAPTIONS = {
    "zoom": "Drag a box to zoom in; double-click to zoom out.",
    "exclude": "Drag a box round points to leave them out, or to bring them back.",
}


@panel("fit")
def curve(scene: Scene) -> Chart:
    plot = _curves(scene, shaded=True)
    layers.draw_probe(scene, plot)
    left, right = scene.x0 - scene.kernel.reach, scene.x0 + scene.kernel.reach
    across = np.clip(np.linspace(left, right, 25), plot.x.low, plot.x.high)
    if (polynomial := scene.kernel.polynomial(across)) is not None:
        plot.layer("window").zone(left, right, "probe", 0.08)
        plot.layer("local-fit").line(across, polynomial, "probe", "Local fit", 2.5)
    x0 = np.array([scene.x0])
    plot.layer("probe").markers(x0, scene.fit.predict(x0), "ink", size=10, symbol="diamond")
    return _chart(scene, plot, "Drag x₀ along the plot. The shaded points make its estimate.")


@panel("curve")
def curve_alone(scene: Scene) -> Chart:
    plot = _curves(scene)
    if scene.state.x0 is not None:
        layers.draw_probe(scene, plot)
    return _chart(scene, plot, "Click the plot to read the curve there.")


@panel("for-paper")
def for_paper(scene: Scene) -> Chart:
    return _chart(scene, _curves(scene), "")


def _chart(scene: Scene, plot: Plot, caption: str) -> Chart:
    formulas = "\n\n".join(f"$${formula}$$" for formula in scene.smoother.formulas)
    if scene.family != "gaussian":
        formulas += _BY_LIKELIHOOD.format(scale=FAMILIES[scene.family].scale)
    return Chart(scene.smoother.name, _TOOL_CAPTIONS.get(scene.state.tool, caption), plot, formulas)


def _curves(scene: Scene, shaded: bool = False) -> Plot:
    plot = layers.data_plot(scene)
    if len(scene.groups) == 1:
        _draw_one(scene, plot, shaded)
    else:
        for draw in (_draw_rows_of_group, _draw_curve_of_group):  # No rows may hide a curve.
            for place, group in enumerate(scene.groups):
                draw(group, plot, place)
    draw_centiles(scene, plot)
    if len(scene.dataset.excluded):
        x, y = (places[:MOST_POINTS] for places in scene.excluded_places)
        plot.layer("excluded").markers(x, y, "muted", "Excluded", size=6, symbol="x", opacity=0.6)
    return plot


def _draw_one(scene: Scene, plot: Plot, shaded: bool) -> None:
    x = layers.fine_grid(scene)
    draw_tracks(scene, plot)
    _draw_band(scene, plot, x, "fit")
    layers.draw_points(scene, plot, weights=scene.kernel.weights if shaded else None)
    _draw_down_weighted(scene, plot)
    draw_rare_rows(scene, plot)
    draw_means(scene, plot)
    if scene.truth:
        layers.draw_truth(scene, plot, x[::2])
    layers.draw_curve(plot, scene.fit, x)
    draw_line(scene, plot)


def _draw_rows_of_group(group: Scene, plot: Plot, place: int) -> None:
    draw_tracks(group, plot, place)
    layers.draw_points(group, plot, place, opacity=0.4)
    draw_rare_rows(group, plot, place)
    draw_means(group, plot, place)
    if not group.why_unfitted:
        _draw_band(group, plot, layers.fine_grid(group), place)
        _draw_down_weighted(group, plot)


def _draw_curve_of_group(group: Scene, plot: Plot, place: int) -> None:
    if not group.why_unfitted:
        x = layers.fine_grid(group)
        if plot.marks.images:  # Over a density of its own colour, it needs a rim.
            plot.layer("fit").line(x, group.fit.predict(x), "paper", width=5.5, opacity=0.85)
        layers.draw_curve(plot, group.fit, x, place, group.series.label, dash_of(place + 1))
        draw_line(group, plot, place)


def _draw_band(scene: Scene, plot: Plot, x: Floats, colour: Colour) -> None:
    if scene.state.band != "none":
        name = None if "band" in plot.layers else layers.band_name(scene)
        plot.layer("band").area(x, *layers.band_at(scene, x), colour, name)


def _draw_down_weighted(scene: Scene, plot: Plot) -> None:
    if (weights := scene.fit.robustness_weights) is not None:
        drawn, _ = layers.rows_in_view(scene, plot.x, plot.y, len(scene.groups) > 1)
        rows = scene.series.rows[drawn[weights[scene.sample.order[drawn]] < 0.5]]
        x, y = scene.dataset.x[rows], scene.dataset.y[rows]
        name = None if "down-weighted" in plot.layers else "Down-weighted"
        plot.layer("down-weighted").markers(x, y, "bias", name, size=12, symbol="square-open")


@panel("kernel")
def kernel(scene: Scene) -> Chart:
    x, weights = layers.kernel_curve(scene, scene.kernel)
    raw = scene.kernel.raw_kernel(x)
    plot = layers.plot_below(scene, layers.kernel_axis(weights, raw))
    plot.layer("raw-kernel").area(x, 0, raw, "data", scene.kernel.kernel_name, opacity=0.25)
    if (weights < -0.002 * plot.y.high).any():
        below, zero = np.minimum(weights, 0), np.zeros(len(x))
        plot.layer("negative").area(x, below, zero, "negative", "Negative", opacity=0.4)
    plot.layer("kernel").line(x, weights, "probe", "Equivalent kernel")
    layers.draw_probe(scene, plot)
    caption = "The weight that each point gets at x₀. Watch it tilt at an edge."
    return Chart("Equivalent kernel", caption, plot, _KERNEL_FORMULA)


@panel("fit-figures")
def figures(scene: Scene) -> Readout:
    fit = scene.fit
    values = {"df": figure(fit.df), **layers.noise_figure(scene)}
    if scene.state.scores:
        scores = fit_scores(fit)
        values |= {"LOOCV": scene.score_text(scores.loocv), "GCV": scene.score_text(scores.gcv)}
    sentences = [layers.reason_note(scene), subject_sentence(scene)]
    if len(scene.groups) > 1:
        sentences.append(f"The kernel, scores and figures are for {scene.series.label}.")
    if scene.y_axis.kind == "log":
        sentences.append("σ̂ and the scores are in powers of ten of y.")
    if scene.family != "gaussian":
        scale = FAMILIES[scene.family].scale
        sentences.append(f"The scores are mean deviances. The kernel acts on the {scale}.")
    sentences += [*fit.notes, *data_notes(scene)]
    asked = [*difference_in_words(scene), *answers(scene)]
    return [tiles(values), *asked, estimate_at_probe(scene), notes(sentences)]


def estimate_at_probe(scene: Scene) -> html.P:
    state, y, x0 = scene.state, scene.y_axis, np.array([scene.x0])
    estimate, interval = f"At x₀: {y.text(scene.fit.predict(x0)[0])}", None
    # Only the textbook band for the curve is a multiple of a standard error about the estimate.
    is_even = state.textbook and state.band != "prediction" and scene.family == "gaussian"
    has_error = state.band == "none" or is_even
    if has_error and y.kind != "log":
        estimate += f" ± {figure(scene.fit.standard_error(x0, textbook=True)[0], 2)} (se)"
    if state.band != "none":
        lower, upper = (y.text(end[0]) for end in layers.band_at(scene, x0))
        interval = html.Span(f"{layers.band_name(scene)}: {lower} to {upper}")
    return html.P(
        [html.Strong(estimate), interval, *centiles_at_probe(scene)], className="estimate"
    )


def data_notes(scene: Scene) -> list[str]:
    sentences = [_FAMILY_NOTES.get(scene.family, ""), *centile_notes(scene)]
    if scene.fit.extrapolated(scene.x0):
        sentences.append("x₀ is beyond the data, so its estimate is extrapolated.")
    if scene.is_approximate:
        sentences.append("Until you let go, this only approximates the robust fit.")
    sentences += [group.why_unfitted for group in scene.groups]
    sentences += scene.dataset.notes
    if scene.source.table and scene.source.table.notes:
        sentences.append("The Table view says how the file was read.")
    return sentences
