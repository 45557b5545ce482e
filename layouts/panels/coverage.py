"""How often the textbook band holds the truth."""

import numpy as np

from layouts.panels import layers
from layouts.panels.panel import Chart, Readout, panel
from layouts.plotting.axis import Axis
from layouts.plotting.elements import notes, tiles
from layouts.scene import Scene
from smoothers.analysis import Floats, cached

_FORMULA = r"""The textbook band is $\hat f(x)\pm t\,\hat\sigma\,\lVert l(x)\rVert$. It is
centred on the *expected fit*. With $b$ = bias / sd and $\hat\sigma\approx\sigma$, it covers the
truth with probability

$$\Phi(t-b)-\Phi(-t-b)$$

The plot also allows for the spread of $\hat\sigma$, and for the bias that inflates it."""


@cached()
def _percent_covered(scene: Scene) -> tuple[Floats, Floats, float]:
    """Points across the view, the coverage at each, and that at x₀, which may be out of view."""
    x = scene.grid(301)
    errors = scene.experiment.pointwise(scene.smoother, np.append(x, scene.x0))
    percent = 100 * scene.experiment.coverage(scene.fit, errors, scene.state.level)
    return x, percent[:-1], percent[-1]


@panel("textbook-band")
def textbook_band(scene: Scene) -> Chart:
    x, level, plot = scene.grid(301), scene.state.level, layers.data_plot(scene)
    truth, (lower, upper) = scene.experiment.truth(x), scene.fit.band(x, level, textbook=True)
    plot.layer("band").area(x, lower, upper, "fit", f"{100 * level:g}% confidence band, textbook")
    layers.draw_points(scene, plot, opacity=0.3)
    layers.draw_curve(plot, scene.fit, x)
    layers.draw_truth(scene, plot, x)
    missed = (truth < lower) | (truth > upper)
    plot.layer("missed").line(x, np.where(missed, truth, np.nan), "bias", "Missed", 4)
    layers.draw_probe(scene, plot)
    caption = "It allows for variance, but not for bias."
    return Chart("The textbook band on this sample", caption, plot, _FORMULA)


@panel("coverage")
def along_x(scene: Scene) -> Chart:
    (x, covered, _), promised = _percent_covered(scene), 100 * scene.state.level
    plot = layers.plot_below(scene, Axis("Coverage (%)", 0, 103))
    short = np.minimum(covered, promised)
    plot.layer("missed").area(x, short, np.full(len(x), promised), "bias", opacity=0.3)
    plot.layer("coverage").line(x, covered, "fit")
    plot.layer("guide").rule("ink", y=promised, dash="dot")
    layers.draw_probe(scene, plot)
    caption = "It falls short wherever bias rivals the standard error."
    return Chart("Coverage over all samples", caption, plot, _FORMULA)


@panel("coverage-figures")
def figures(scene: Scene) -> Readout:
    _, covered, at_probe = _percent_covered(scene)
    values = {"Promised": 100 * scene.state.level}
    sentences = [layers.truth_note(scene), layers.linear_note(scene)]
    if len(known := covered[np.isfinite(covered)]):
        values |= {"Average": known.mean(), "Lowest": known.min(), "At x₀": at_probe}
    else:
        sentences.append("Coverage needs some noise.")
    shown = {name: "–" if np.isnan(value) else f"{value:.1f}%" for name, value in values.items()}
    return [tiles(shown), notes(sentences)]
