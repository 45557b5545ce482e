"""The smoother matrix, leverage, the sums that explain the bias, and one point's influence."""

import numpy as np

from layouts.panels import layers
from layouts.panels.panel import Chart, Readout, panel
from layouts.plotting.axis import Axis
from layouts.plotting.elements import notes, table
from layouts.plotting.plot import Plot
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers.analysis import Floats, Ints, leverage_at, smoother_matrix

_MATRIX_SIZE = 100
_MATRIX_FORMULA = r"""$$\hat y=S\,y,\qquad S_{ij}=l_j(x_i)$$

Row $i$ of $S$ is the equivalent kernel at $x_i$."""
_LEVERAGE_FORMULA = (
    r"""$$S_{ii}=\frac{\partial\hat y_i}{\partial y_i},\qquad \text{df}=\sum_i S_{ii}$$"""
)
_CAPTIONS = {
    "move": "Drag a point and watch the curve follow it.",
    "add": "Click to add a point.",
    "remove": "Click a point to remove it.",
}


@panel("influence")
def influence(scene: Scene) -> Chart:
    plot, x = layers.data_plot(scene), layers.fine_grid(scene)
    layers.draw_points(scene, plot, weights=scene.kernel.weights)
    if scene.state.edits:
        before, edits = scene.unedited.fit.predict(x), plot.layer("edits")
        edits.line(x, before, "muted", "Before the edits", 1.8, dash="dash")
        rows = np.array([edit[0] for edit in scene.state.edits], np.intp)
        rows = rows[scene.dataset.used[rows]]
        places = scene.dataset.x[rows], scene.dataset.y[rows]
        edits.markers(*places, "ink", "Edited", 15, "circle-open")
    layers.draw_curve(plot, scene.fit, x)
    layers.draw_probe(scene, plot)
    if scene.editable:
        caption = "Choose Move, Add or Remove to see one point's influence."
    else:
        caption = "The shaded points make the estimate at x₀."
    caption = _CAPTIONS.get(scene.state.tool, caption)
    return Chart(scene.smoother.name, caption, plot, _LEVERAGE_FORMULA)


def _x_of(scene: Scene, rows: Ints) -> Floats:
    return scene.dataset.x[scene.series.rows[rows]]


@panel("leverage")
def leverage(scene: Scene) -> Chart:
    rows = np.unique(np.linspace(0, scene.sample.n - 1, 300).astype(np.intp))
    values, average = leverage_at(scene.fit, rows), scene.fit.df / scene.sample.n
    top = min(1.05, max(5 * average, 1.1 * values.max()))
    plot = layers.plot_below(scene, Axis("Leverage", 0, top, options={"nticks": 4}))
    plot.layer("leverage").markers(_x_of(scene, rows), values, "fit", size=5, opacity=0.8)
    plot.layer("guide").rule("ink", y=average, dash="dot")
    layers.draw_probe(scene, plot)
    caption = "Each point's pull on its own fit. The dotted line is the mean, df / n."
    return Chart("Leverage", caption, plot, _LEVERAGE_FORMULA)


@panel("matrix")
def matrix(scene: Scene) -> Chart:
    """Whole for a small sample; otherwise at evenly spaced rows and columns."""
    n, colour = scene.sample.n, scene.style.colour
    count = _MATRIX_SIZE if n > 1.5 * _MATRIX_SIZE else n
    places, step = np.linspace(1, n, count, retstep=True)
    rows = np.round(places - 1).astype(np.intp)
    weights = smoother_matrix(scene.fit, rows)
    top = float(np.quantile(weights.max(axis=1), 0.9))
    first, last, bare = 1 - step / 2, n + step / 2, {"showgrid": False}
    plot = Plot(
        scene.style,
        Axis("Column j: points in order of x", first, last, options=bare),
        Axis("Row i", last, first, options=bare),
    )
    plot.layer("weights").heatmap(
        places,
        places,
        weights,
        zmin=-top / 2,
        zmax=top,
        colorscale=[[0, colour("negative")], [1 / 3, colour("paper")], [1, colour("probe")]],
        hovertemplate="S[%{y:.0f}, %{x:.0f}] = %{z:.3g}<extra></extra>",
    )
    plot.layer("probe").rule("ink", y=np.interp(scene.x0, _x_of(scene, rows), rows + 1))
    caption = "The line is the row at x₀. Purple is negative."
    if count < n:
        caption += f" Shown at {count} evenly spaced rows."
    return Chart("The smoother matrix S", caption, plot, _MATRIX_FORMULA)


@panel("moments")
def moments(scene: Scene) -> Readout:
    if scene.defers_slow_figures:
        return [notes(["The sums visit every row, so they wait until you let go."])]
    sums = scene.kernel.moments()
    header, row = ["k", *map(str, range(len(sums)))], ["Σ lᵢ (xᵢ − x₀)ᵏ", *map(figure, sums)]
    return [table(header, [row], "roomy"), notes([_moral(sums), *scene.fit.notes])]


def _moral(sums: list[float]) -> str:
    if not np.isfinite(sums[0]):
        return ""
    shapes = ("constants", "lines", "parabolas", "cubics", "quartics")
    for power, total in enumerate(sums[1:], 1):
        if total:
            return (
                f"At x₀ the weights reproduce {shapes[power - 1]} exactly. "
                f"The bias there starts with the term in derivative {power}."
            )
    return f"At x₀ the weights reproduce {shapes[-1]} exactly."
