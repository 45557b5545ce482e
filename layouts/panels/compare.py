"""Methods, degrees or kernels side by side at equal df."""

from typing import Any

import numpy as np

from layouts.panels import layers
from layouts.panels.panel import Panel, Picture, View, keyed, notes, table
from layouts.plotting.axis import Axis, doubled_to_hold
from layouts.plotting.style import dash_of
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import Fit
from smoothers._engines.local.engine import DEGREES
from smoothers.analysis.kernel import Probe
from smoothers.kernels import KERNELS
from smoothers.methods import METHODS

# For the curves, the kernels, the standard deviation and the bias.
_CAPTIONS = {
    "methods": (
        "At equal df the methods nearly agree, except where x is sparse.",
        "Even a spline is a kernel smoother.",
        "Where x is sparse, a fixed width pays here…",
        "…and a window of neighbours pays here.",
    ),
    "degrees": (
        "At equal df a higher degree uses a wider window.",
        "Degrees 2 and 3 have negative lobes.",
        "Higher degrees pay at the edges.",
        "Lower degrees pay at the bends.",
    ),
    "kernels": (
        "At equal df the kernel hardly matters.",
        "The shapes differ, but their widths match.",
        "Much the same for every kernel.",
        "Much the same for every kernel.",
    ),
}
_FORMULA = r"""Each curve's smoothing is set so that they all spend the same

$$\text{df}=\operatorname{tr}S=\sum_i l_i(x_i)$$"""
_SHOWN_AT_FIRST = 4
_USUAL = {"kernel": "epanechnikov", "degree": 1}


def _rivals(scene: Scene) -> dict[str, tuple[str, dict[str, Any]]]:
    """For each curve on offer: its key, its name, and how its state differs."""
    part = scene.state.part
    if part not in ("degrees", "kernels"):
        # With one kernel and degree throughout, the windows are all that differs.
        alike = {name: vars(scene.template).get(name, usual) for name, usual in _USUAL.items()}
        return {key: (method.title, alike | {"method": key}) for key, method in METHODS.items()}
    base = {} if scene.template.has("kernel") else {"method": "local"}
    if part == "degrees":
        return {str(p): (f"Degree {p}", base | {"degree": p}) for p in DEGREES}
    return {kernel: (kernel.capitalize(), base | {"kernel": kernel}) for kernel in KERNELS}


def _shown(scene: Scene) -> list[str]:
    offered = list(_rivals(scene))
    first = offered[:_SHOWN_AT_FIRST]
    if scene.state.method in offered[_SHOWN_AT_FIRST:]:
        first[-1] = scene.state.method
    return [key for key in offered if key in scene.state.show] or first


def draw(scene: Scene) -> Picture:
    rivals, x, experiment = _rivals(scene), scene.grid(251), scene.experiment
    chosen = [(list(rivals).index(key), *rivals[key]) for key in _shown(scene)]
    others = [scene.but(by="auto", **changes) for _, _, changes in chosen]
    fits = [other.fit_of(other.at_df(scene.fit.df)) for other in others]
    probes = [Probe(fit, scene.x0) for fit in fits]
    kernels = [
        (across := probe.across(*scene.visible_ends), probe.weights(across)) for probe in probes
    ]
    most_spread, most = scene.remember(("most error", experiment), lambda: _most_error(scene))
    typical_spread = experiment.noise_sd * (scene.fit.df / scene.sample.n) ** 0.5
    most_spread = doubled_to_hold(most_spread, 1.2 * typical_spread)

    curves = layers.data_plot(scene)
    layers.draw_points(scene, curves, opacity=0.3)
    curves.line(x, experiment.truth(x), "ink", scene.truth_name, 7, opacity=0.18)
    weights = layers.plot_below(scene, layers.kernel_axis(*(weight for _, weight in kernels)))
    spread = layers.plot_below(scene, Axis("sd", 0, most_spread))
    bias = layers.plot_below(scene, Axis("Bias", -most, most))
    rows = []
    for (place, name, _), other, fit, kernel in zip(chosen, others, fits, kernels, strict=True):
        errors = experiment.pointwise(fit.smoother, x[::2])
        look: dict[str, Any] = {"width": 2, "dash": dash_of(place)}
        curves.line(x, fit.predict(x), place, name, **look)
        weights.line(*kernel, place, **look)
        spread.line(x[::2], np.sqrt(errors.variance), place, **look)
        bias.line(x[::2], errors.bias, place, **look)
        value = other.value_text(fit.smoother.value or 0, 3)
        setting = f"{'h' if fit.smoother.in_x_units else fit.smoother.parameter} {value}"
        rows.append([keyed(scene, place, name), setting, *_scores(scene, fit)])
    for plot in (weights, bias):
        plot.rule("data", y=0)
    for plot in (curves, weights, spread, bias):
        plot.rule("probe", x=scene.x0)

    header = [
        "Curve",
        "Smoothing",
        "df",
        "LOOCV",
        "GCV",
        "True risk" if scene.truth else "Risk (pilot)",
    ]
    titles = (f"At df {scene.fit.df:.1f}", "Equivalent kernels at x₀", "Standard deviation", "Bias")
    captions, plots = _CAPTIONS[scene.state.part or "methods"], (curves, weights, spread, bias)
    panels = list(map(Panel, titles, captions, plots, (_FORMULA, _FORMULA, "", "")))
    readout = [table(header, rows), notes([layers.truth_note(scene)])]
    return Picture(panels, readout, '"a c" 3fr "a d" 3fr "b r" 4fr / 1fr 1fr')


def _scores(scene: Scene, fit: Fit) -> list[str]:
    if scene.hurried:
        return ["…"] * 4
    scores = [fit.sums.loocv, fit.gcv, scene.experiment.averaged(fit.smoother).risk]
    return [f"{fit.df:.1f}", *(figure(score, 4) for score in scores)]


def _most_error(scene: Scene) -> tuple[float, float]:
    """From the automatic smoothing, so that they stay put while the slider moves."""
    errors = scene.experiment.pointwise(scene.choice.smoother, np.linspace(*scene.sample.ends, 101))
    spread, bias = np.nan_to_num([np.sqrt(errors.variance), np.abs(errors.bias)]).max(axis=1)
    return 1.3 * spread or 1, 1.3 * max(1.5 * bias, spread) or 1


VIEW = View(
    "Compare",
    draw,
    parts={"methods": "Methods", "degrees": "Degrees", "kernels": "Kernels"},
    controls=("show", "at"),
    shows=lambda s: ({key: name for key, (name, _) in _rivals(s).items()}, _shown(s)),
)
