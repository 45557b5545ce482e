"""Whether the residuals look like noise."""

import numpy as np

from layouts.panels import layers
from layouts.panels.means import draw_intervals, shows_means
from layouts.panels.panel import Chart, Readout, panel
from layouts.panels.subjects import subject_sentence
from layouts.plotting.axis import Axis, doubled_to_hold
from layouts.plotting.elements import notes, tiles
from layouts.plotting.plot import Plot
from layouts.plotting.points import draw_rows, scatter
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import Sample, Smoother
from smoothers.analysis import (
    ResidualChecks,
    binned_means,
    cached,
    check_residuals,
    noise_sd,
    normal_quantiles,
)

_FORMULA = r"""$$r_i=y_i-\hat f(x_i),\qquad z_i=r_i/\hat\sigma(x_i)$$

$\hat\sigma(x)$ is the local spread: the squared residuals, smoothed along $x$."""


def _outliers(scene: Scene) -> tuple[int, ...]:
    """The points that the main plot draws, so that no outlier is missed in a large sample."""
    return tuple(layers.rows_in_view(scene, scene.x_axis, scene.y_axis)[0].tolist())


@cached()
def _checks(scene: Scene) -> ResidualChecks:
    return check_residuals(scene.fit, _outliers(scene))


@cached()
def _largest_residual(sample: Sample, automatic: Smoother, outliers: tuple[int, ...]) -> float:
    return float(np.abs(check_residuals(automatic.fit(sample), outliers).residuals).max())


@panel("residuals")
def along_x(scene: Scene) -> Chart:
    checks = _checks(scene)
    usual = 1.25 * _largest_residual(scene.sample, scene.choice.smoother, _outliers(scene)) or 1
    most = doubled_to_hold(usual, np.abs(checks.residuals).max())
    title = "Residual" if scene.family == "gaussian" else "Pearson residual"
    plot = layers.plot_below(scene, Axis(title, -most, most), x_title=scene.x_axis.title)
    grid = scene.grid(101)
    twice = 2 * noise_sd(scene.fit, grid)
    plot.layer("noise").area(grid, -twice, twice, "variance", "± 2 × the local spread")
    grey = scene.style.rgb("data")
    (drawn,), density = scatter([(checks.x, checks.residuals)], plot.x, plot.y, [grey])
    points, rows = plot.layer("points"), scene.series.rows[checks.rows[drawn]]
    if density:
        points.image(density)
    draw_rows(points, checks.x[drawn], checks.residuals[drawn], rows, "data", size=5, opacity=0.8)
    if shows_means(scene):
        means = binned_means(Sample(checks.x, checks.residuals), level=scene.state.level)
        draw_intervals(plot.layer("means"), means, "ink", "Means in bins")
    plot.layer("guide").rule("fit", y=0)
    layers.draw_probe(scene, plot)
    caption = "A wave means too much smoothing; a fan means uneven noise."
    return Chart("Residuals", caption, plot, _FORMULA)


@panel("quantiles")
def quantiles(scene: Scene) -> Chart:
    scene.check_measured("A normal Q–Q plot has meaning")
    expected, observed = normal_quantiles(_checks(scene).scaled)
    reach = expected[-1] + 0.3
    height = max(reach + 1.5, np.ceil(np.abs(observed).max() / 2) * 2.1)
    x, y = Axis("Normal quantile", -reach, reach), Axis("Scaled residual", -height, height)
    plot, diagonal = Plot(scene.style, x, y), np.array([-reach, reach])
    plot.layer("guide").line(diagonal, diagonal, "ink", width=1.2, dash="dot")
    plot.layer("points").markers(expected, observed, "fit", size=5, opacity=0.8)
    return Chart("Normal Q–Q plot", "Normal noise follows the line.", plot, _FORMULA)


@panel("autocorrelation")
def autocorrelation(scene: Scene) -> Chart:
    correlations, chance = _checks(scene).autocorrelation, _checks(scene).chance
    lags = np.arange(1.0, len(correlations) + 1)
    x = Axis("Lag, in order of x", 0, lags[-1] + 1)
    plot = Plot(scene.style, x, Axis("Correlation", -0.75, 1))
    ends = np.array([x.low, x.high])
    plot.layer("band").area(ends, -chance, np.full(2, chance), "data", opacity=0.25)
    stems = np.column_stack([np.zeros(len(lags)), correlations, np.full(len(lags), np.nan)])
    plot.layer("correlations").line(np.repeat(lags, 3), stems.ravel(), "fit", width=5)
    plot.layer("guide").rule("data", y=0)
    return Chart("Autocorrelation", "Independent noise stays near the grey band.", plot, _FORMULA)


@panel("residual-figures")
def figures(scene: Scene) -> Readout:
    checks = _checks(scene)
    spreads = {
        "Least spread": checks.spread.min(),
        "Most spread": checks.spread.max(),
        "Spread at x₀": float(noise_sd(scene.fit, scene.x0)),
    }
    noise = layers.noise_figure(scene)
    values = {name: scene.tidy(spread) for name, spread in spreads.items() if noise}
    values["Lag 1"] = checks.autocorrelation[0]
    sentences = [layers.reason_note(scene), subject_sentence(scene)]
    if (count := len(checks.scaled)) < scene.sample.n:
        sentences.append(
            f"These plots use {count:,} rows, in runs spread along x, and the outliers."
        )
    written = {name: figure(value) for name, value in values.items()}
    return [tiles(noise | written), notes(sentences)]
