"""How often the textbook band holds the truth."""

import numpy as np

from layouts.panels import layers
from layouts.panels.panel import Panel, Picture, notes, tiles
from layouts.plotting.axis import Axis
from layouts.scene import Scene

_FORMULA = r"""The textbook band is $\hat f(x)\pm t\,\hat\sigma\,\lVert l(x)\rVert$. It is
centred on the *expected fit*. With $b$ = bias / sd and $\hat\sigma\approx\sigma$, it covers the
truth with probability

$$\Phi(t-b)-\Phi(-t-b)$$

The plot also allows for the spread of $\hat\sigma$, and for the bias that inflates it."""


def draw(scene: Scene) -> Picture:
    x, level = scene.grid(301), scene.state.level
    errors = scene.experiment.pointwise(scene.smoother, x)
    covered = 100 * scene.experiment.coverage(scene.fit, errors, level)
    lower, upper = scene.fit.band(x, level, textbook=True)

    fit = layers.data_plot(scene)
    fit.area(x, lower, upper, "fit", f"{100 * level:g}% confidence band, textbook")
    layers.draw_points(scene, fit, opacity=0.3)
    layers.draw_curve(fit, scene.fit, x, "fit", "Fit")
    layers.draw_truth(scene, fit, x)
    missed = (errors.truth < lower) | (errors.truth > upper)
    fit.line(x, np.where(missed, errors.truth, np.nan), "bias", "Missed", 4)

    plot = layers.plot_below(scene, Axis("Coverage (%)", 0, 103))
    plot.area(
        x, np.minimum(covered, 100 * level), np.full(len(x), 100 * level), "bias", opacity=0.3
    )
    plot.line(x, covered, "fit")
    plot.rule("ink", y=100 * level, dash="dot")
    for each in (fit, plot):
        each.rule("probe", x=scene.x0)

    known = covered[np.isfinite(covered)]
    values = {"Promised": 100 * level}
    if len(known):
        values |= {
            "Average": known.mean(),
            "Lowest": known.min(),
            "At x₀": np.interp(scene.x0, x, covered),
        }
    readout = [
        tiles({name: f"{value:.1f}%".replace("nan%", "–") for name, value in values.items()}),
        notes(
            [
                layers.truth_note(scene),
                layers.linear_note(scene),
                "Coverage needs some noise." * (not len(known)),
            ]
        ),
    ]
    panels = [
        Panel(
            "The textbook band on this sample",
            "It allows for variance, but not for bias.",
            fit,
            _FORMULA,
        ),
        Panel(
            "Coverage over all samples",
            "It falls short wherever bias rivals the standard error.",
            plot,
            _FORMULA,
        ),
    ]
    return Picture(panels, readout, '"a" 3fr "b" 2fr "r" auto / 1fr')
