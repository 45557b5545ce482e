"""Whether the residuals look like noise, and which bumps in the curve are real."""

import numpy as np
from scipy.special import ndtri

from layouts.panels import layers, slope
from layouts.panels.panel import Panel, Picture, View, notes, tiles
from layouts.plotting.axis import Axis, doubled_to_hold
from layouts.plotting.plot import Plot
from layouts.plotting.points import draw_density, draw_rows, scatter
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers._arrays import Floats, Ints
from smoothers.analysis.turns import autocorrelation, residuals, rows_to_inspect

_MOST_QUANTILES = 200
_FORMULA = r"""$$r_i=y_i-\hat f(x_i),\qquad z_i=r_i/\hat\sigma(x_i)$$

$\hat\sigma(x)$ is the local spread: the squared residuals, smoothed along $x$."""


def draw(scene: Scene) -> Picture:
    if scene.state.part == "slope":
        return slope.draw(scene)
    fit, sample = scene.fit, scene.sample
    inspected = scene.series.remember("inspected", lambda: rows_to_inspect(sample.n))
    # The isolated points of the main plot are always included, so that no outlier is missed.
    rows = np.union1d(inspected, layers.rows_in_view(scene, layers.data_plot(scene)).drawn)
    x = sample.design.row_x[rows]
    misses = residuals(fit, sample.centred_y[rows] + sample.centre, rows)
    fair = np.isin(rows, inspected)
    spread = np.sqrt(fit.noise.variance(x) / sample.weights[rows])
    scaled = np.divide(misses, spread, out=np.zeros(len(rows)), where=spread > 0)[fair]
    correlations = autocorrelation(scaled, inspected, min(20, sample.n // 2))
    panels = [
        _residuals(scene, rows, misses),
        _quantiles(scene, scaled),
        _lags(scene, correlations, len(scaled)),
    ]
    along = np.sqrt(fit.noise.variance(x))
    values = {
        "σ̂": fit.sigma,
        "Least spread": along.min(),
        "Most spread": along.max(),
        "Spread at x₀": np.sqrt(fit.noise.variance(np.array([scene.x0 - sample.design.origin])))[0],
        "Lag 1": correlations[0],
    }
    partial = f"These plots use {len(inspected):,} rows, in runs spread along x, and the outliers."
    sentences = [scene.choice.reason * scene.state.automatic, partial * (len(inspected) < sample.n)]
    readout = [tiles({name: figure(value) for name, value in values.items()}), notes(sentences)]
    return Picture(panels, readout, '"a a" 1fr "b c" 1fr "r r" auto / 1fr 1fr')


def _residuals(scene: Scene, rows: Ints, misses: Floats) -> Panel:
    sample = scene.sample

    def widest() -> float:
        automatic = scene.fit_of(scene.choice.smoother)
        return float(
            np.abs(residuals(automatic, sample.centred_y[rows] + sample.centre, rows)).max()
        )

    most = doubled_to_hold(
        1.25 * scene.remember("widest residual", widest) or 1, np.abs(misses).max()
    )
    plot = layers.plot_below(scene, Axis("Residual", -most, most))
    plot.x = scene.x_axis
    grid = scene.grid(101)
    twice = 2 * np.sqrt(scene.fit.noise.variance(grid - sample.design.origin))
    plot.area(grid, -twice, twice, "variance", "± 2 × the local spread")
    x = sample.design.row_x[rows] + sample.design.origin
    drawn, density = scatter(x, misses, plot.x, plot.y, scene.style.rgb("data"))
    draw_density(plot, density)
    draw_rows(
        plot, x[drawn], misses[drawn], scene.series.rows[rows[drawn]], "data", size=5, opacity=0.8
    )
    plot.rule("fit", y=0)
    plot.rule("probe", x=scene.x0)
    return Panel(
        "Residuals", "A wave means too much smoothing; a fan means uneven noise.", plot, _FORMULA
    )


def _quantiles(scene: Scene, scaled: Floats) -> Panel:
    count = len(scaled)
    expected = ndtri((np.arange(count) + 0.5) / count)
    kept = np.arange(count)
    if count > _MOST_QUANTILES:  # Evenly spaced along the axis, so the tails keep every point.
        kept = np.unique(
            np.searchsorted(expected, np.linspace(expected[0], expected[-1], _MOST_QUANTILES))
        )
    reach = expected[-1] + 0.3
    observed = np.sort(scaled)[kept]
    height = max(reach + 1.5, np.ceil(np.abs(observed).max() / 2) * 2.1)
    plot = Plot(
        scene.style,
        Axis("Normal quantile", -reach, reach),
        Axis("Scaled residual", -height, height),
    )
    plot.line(np.array([-reach, reach]), np.array([-reach, reach]), "ink", width=1.2, dash="dot")
    plot.markers(expected[kept], observed, "fit", size=5, opacity=0.8)
    return Panel("Normal Q–Q plot", "Normal noise follows the line.", plot, _FORMULA)


def _lags(scene: Scene, correlations: Floats, count: int) -> Panel:
    lags, chance = np.arange(1.0, len(correlations) + 1), 1.96 / count**0.5
    plot = Plot(
        scene.style, Axis("Lag, in order of x", 0, lags[-1] + 1), Axis("Correlation", -0.75, 1)
    )
    plot.area(np.array([0, lags[-1] + 1]), -chance, np.full(2, chance), "data", opacity=0.25)
    stems = np.column_stack([np.zeros(len(lags)), correlations, np.full(len(lags), np.nan)])
    plot.line(np.repeat(lags, 3), stems.ravel(), "fit", width=5)
    plot.rule("data", y=0)
    return Panel("Autocorrelation", "Independent noise stays near the grey band.", plot, _FORMULA)


VIEW = View(
    "Diagnostics",
    draw,
    parts={"residuals": "Residuals", "slope": "Slope and bumps"},
    tools=(),
    controls=("at",),
)
