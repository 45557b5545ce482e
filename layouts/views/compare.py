"""Methods, degrees or kernels side by side at equal df."""

from dataclasses import fields
from typing import Any

import numpy as np

from layouts import layers
from layouts.axis import Axis
from layouts.scene import Scene
from layouts.style import dash_of
from layouts.text import figure
from layouts.view import Panel, Picture, View, keyed, notes, table
from smoothers.kernels import KERNELS
from smoothers.local.engine import DEGREES
from smoothers.methods import METHODS
from smoothers.probe import Probe

_CAPTIONS = {
    "methods": "At equal df the methods nearly agree, except where x is sparse.",
    "degrees": "At equal df a higher degree uses a wider window.",
    "kernels": "At equal df the kernel hardly matters.",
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
    base = (
        {} if "kernel" in [field.name for field in fields(scene.template)] else {"method": "local"}
    )
    if part == "degrees":
        return {str(p): (f"Degree {p}", base | {"degree": p}) for p in DEGREES}
    return {kernel: (kernel.capitalize(), base | {"kernel": kernel}) for kernel in KERNELS}


def _shown(scene: Scene) -> list[str]:
    offered = list(_rivals(scene))
    return [key for key in offered if key in scene.state.show] or offered[:_SHOWN_AT_FIRST]


def draw(scene: Scene) -> Picture:
    rivals, x, experiment = _rivals(scene), scene.grid(251), scene.experiment
    chosen = [(list(rivals).index(key), *rivals[key]) for key in _shown(scene)]
    others = [scene.but(by="auto", **changes) for _, _, changes in chosen]
    fits = [other.fit_of(scene.at_same_df(other)) for other in others]
    probes = [Probe(fit, scene.x0) for fit in fits]
    ends = max(scene.sample.ends[0], scene.x_axis.low), min(scene.sample.ends[1], scene.x_axis.high)
    kernels = [(across := probe.across(*ends), probe.weights(across)) for probe in probes]
    most = scene.remember(("most error", experiment), lambda: _most_error(scene))

    curves = layers.data_plot(scene)
    layers.draw_points(scene, curves, opacity=0.3)
    weights = layers.plot_below(scene, layers.kernel_axis(*(weight for _, weight in kernels)))
    spread = layers.plot_below(scene, Axis("sd", 0, most))
    bias = layers.plot_below(scene, Axis("Bias", -most, most))
    rows = []
    for (place, name, _), other, fit, kernel in zip(chosen, others, fits, kernels, strict=True):
        errors, look = (
            experiment.pointwise(fit.smoother, x[::2]),
            {"width": 2, "dash": dash_of(place)},
        )
        curves.line(x, fit.predict(x), place, name, **look)  # type: ignore[arg-type]
        weights.line(*kernel, place, **look)  # type: ignore[arg-type]
        spread.line(x[::2], np.sqrt(errors.variance), place, **look)  # type: ignore[arg-type]
        bias.line(x[::2], errors.bias, place, **look)  # type: ignore[arg-type]
        setting = f"{fit.smoother.parameter.replace('bandwidth', 'h')} {other.value_text(fit.smoother.value or 0, 3)}"
        scores = [fit.survey.loocv, fit.gcv, experiment.averaged(fit.smoother).risk]
        rows.append(
            [keyed(scene, place, name), setting, f"{fit.df:.1f}", *(figure(s, 4) for s in scores)]
        )
    for plot in (weights, bias):
        plot.rule("data", y=0)
    for plot in (curves, weights, spread, bias):
        plot.rule("probe", x=scene.x0)

    header = ["", "Smoothing", "df", "LOOCV", "GCV", "True risk" if scene.truth else "Risk (pilot)"]
    panels = [
        Panel(
            f"At df {scene.fit.df:.1f}",
            _CAPTIONS.get(scene.state.part or "", _CAPTIONS["methods"]),
            curves,
            _FORMULA,
        ),
        Panel("Equivalent kernels at x₀", "Even a spline is a kernel smoother.", weights, _FORMULA),
        Panel("Standard deviation", "Where x is sparse, a fixed width pays here…", spread),
        Panel("Bias", "…and a window of neighbours pays here.", bias),
    ]
    readout = [table(header, rows), notes([layers.truth_note(scene)])]
    return Picture(panels, readout, '"a c" 3fr "a d" 3fr "b r" 4fr / 1fr 1fr')


def _most_error(scene: Scene) -> float:
    """From the automatic smoothing, so that it stays put while the slider moves."""
    errors = scene.experiment.pointwise(scene.choice.smoother, scene.grid(101))
    return 1.5 * float(np.sqrt(np.max(np.nan_to_num(errors.mse)))) or 1


VIEW = View(
    "Compare",
    draw,
    parts={"methods": "Methods", "degrees": "Degrees", "kernels": "Kernels"},
    controls=("show", "at"),
    shows=lambda s: ({key: name for key, (name, _) in _rivals(s).items()}, _shown(s)),
)
