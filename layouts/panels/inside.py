"""The smoother matrix, leverage, the sums that explain the bias, and one point's influence."""

from typing import Any

import numpy as np

from layouts.panels import layers
from layouts.panels.panel import Panel, Picture, View, notes, table
from layouts.plotting.axis import Axis, packed
from layouts.plotting.plot import Plot
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers.analysis.kernel import Probe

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


def draw(scene: Scene) -> Picture:
    probe = Probe(scene.fit, scene.x0)
    panels = [_curve(scene, probe), _leverage(scene), _matrix(scene)]
    return Picture(panels, _moments(scene, probe), '"a c" 3fr "b r" 2fr / 7fr 5fr')


def _curve(scene: Scene, probe: Probe) -> Panel:
    plot, x = layers.data_plot(scene), layers.fine_grid(scene)
    layers.draw_points(scene, plot, weights=probe.weights)
    if scene.state.edits:
        plot.line(x, scene.unedited.fit.predict(x), "muted", "Before the edits", 1.8, dash="dash")
        rows = np.array([edit[0] for edit in scene.state.edits], np.intp)
        rows = rows[scene.dataset.used[rows]]
        plot.markers(
            scene.dataset.x[rows], scene.dataset.y[rows], "ink", "Edited", 15, "circle-open"
        )
    layers.draw_curve(plot, scene.fit, x, "fit", "Fit")
    plot.rule("probe", x=scene.x0)
    editable = "Choose Move, Add or Remove to see one point's influence."
    caption = _CAPTIONS.get(
        scene.state.tool,
        editable if scene.editable else "The shaded points make the estimate at x₀.",
    )
    return Panel(scene.smoother.name, caption, plot, _LEVERAGE_FORMULA)


def _leverage(scene: Scene) -> Panel:
    sample = scene.sample
    rows = np.unique(np.linspace(0, sample.n - 1, 300).astype(np.intp))
    x = sample.design.row_x[rows]
    leverage = scene.fit.engine.evaluate(x, []).own * scene.fit.sample.weights[rows]
    average = scene.fit.df / sample.n
    y = Axis(
        "Leverage", 0, min(1.05, max(5 * average, 1.1 * leverage.max())), options={"nticks": 4}
    )
    plot = layers.plot_below(scene, y)
    plot.markers(x + sample.design.origin, leverage, "fit", size=5, opacity=0.8)
    plot.rule("ink", y=average, dash="dot")
    plot.rule("probe", x=scene.x0)
    caption = "Each point's pull on its own fit. The dotted line is the mean, df / n."
    return Panel("Leverage", caption, plot, _LEVERAGE_FORMULA)


def _matrix(scene: Scene) -> Panel:
    """Whole for a small sample; otherwise at evenly spaced rows and columns."""
    sample, colour = scene.fit.sample, scene.style.colour
    count = min(sample.n, _MATRIX_SIZE if sample.n > 1.5 * _MATRIX_SIZE else sample.n)
    rows = np.round(np.linspace(0, sample.n - 1, count)).astype(np.intp)
    x, step = sample.design.row_x[rows], (sample.n - 1) / (count - 1)
    matrix = scene.fit.engine.shape(x, x) * sample.weights[rows]
    top = float(np.quantile(matrix.max(axis=1), 0.9))
    ends, bare = (1 - step / 2, sample.n + step / 2), {"showgrid": False}
    plot = Plot(
        scene.style,
        Axis("Column j: points in order of x", *ends, options=bare),
        Axis("Row i", *ends[::-1], options=bare),
    )
    plot.traces.append(
        {
            "type": "heatmap",
            "z": packed(matrix) | {"shape": f"{count},{count}"},
            **dict.fromkeys(("x0", "y0"), 1),
            **dict.fromkeys(("dx", "dy"), step),
            "zmin": -top / 2,
            "zmax": top,
            "colorscale": [[0, colour("negative")], [1 / 3, colour("paper")], [1, colour("probe")]],
            "showscale": False,
            "hovertemplate": "S[%{y:.0f}, %{x:.0f}] = %{z:.3g}<extra></extra>",
        }
    )
    row = np.interp(scene.x0 - sample.design.origin, x, rows + 1)
    plot.rule("ink", y=row)
    where = "" if count == sample.n else f" Shown at {count} evenly spaced rows."
    caption = f"The line is the row at x₀. Purple is negative.{where}"
    return Panel("The smoother matrix S", caption, plot, _MATRIX_FORMULA)


def _moments(scene: Scene, probe: Probe) -> list[Any]:
    if scene.hurried:
        return [notes(["The sums visit every row, so they wait until you let go."])]
    sums = probe.moments()
    vanishing = next((power for power, total in enumerate(sums[1:]) if total), len(sums) - 1)
    shapes = ("constants", "lines", "parabolas", "cubics", "quartics")
    moral = (
        f"At x₀ the weights reproduce {shapes[vanishing]} exactly. "
        + f"The bias there starts with the term in derivative {vanishing + 1}." * (vanishing < 4)
    )
    return [
        table(
            ["k", *map(str, range(len(sums)))], [["Σ lᵢ (xᵢ − x₀)ᵏ", *map(figure, sums)]], "roomy"
        ),
        notes([moral * bool(np.isfinite(sums[0])), *scene.fit.notes]),
    ]


VIEW = View("Inside", draw, tools=("probe", "move", "add", "remove"), controls=("at",))
