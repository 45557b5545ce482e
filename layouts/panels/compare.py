"""Methods, degrees or kernels side by side at equal df."""

from typing import Any, NamedTuple

import numpy as np

from layouts.panels import layers
from layouts.panels.means import draw_means
from layouts.panels.panel import Chart, Readout, panel
from layouts.plotting.axis import Axis
from layouts.plotting.elements import keyed, notes, table
from layouts.plotting.plot import Plot
from layouts.plotting.style import dash_of
from layouts.scene import Scene
from smoothers import DEGREE, KERNEL, KERNELS, METHODS, Fit, Smoother
from smoothers.analysis import (
    BiasVariance,
    EquivalentKernel,
    Experiment,
    Floats,
    cached,
    fit_scores,
)


class _Captions(NamedTuple):
    fits: str
    kernels: str
    spread: str
    bias: str


_CAPTIONS = {
    "methods": _Captions(
        "At equal df the methods nearly agree, except where x is sparse.",
        "Even a spline is a kernel smoother.",
        "Where x is sparse, a fixed width pays here…",
        "…and a window of neighbours pays here.",
    ),
    "degrees": _Captions(
        "At equal df a higher degree uses a wider window.",
        "Degrees 2 and 3 have negative lobes.",
        "Higher degrees pay at the edges.",
        "Lower degrees pay at the bends.",
    ),
    "kernels": _Captions(
        "At equal df the kernel hardly matters.",
        "The shapes differ, but their widths match.",
        "Much the same for every kernel.",
        "Much the same for every kernel.",
    ),
}
_FORMULA = r"""Each curve's smoothing is set so that they all spend the same

$$\text{df}=\operatorname{tr}S=\sum_i l_i(x_i)$$"""
NONE_SHOWN = "none"  # An empty `show` means the first few.
_SHOWN_AT_FIRST = 4
_USUAL = {KERNEL: "epanechnikov", DEGREE: 1}


class _Offer(NamedTuple):
    name: str
    changes: dict[str, Any]  # How its state differs.


class _Rival(NamedTuple):
    key: str
    name: str
    place: int  # Among those on offer, which fixes its colour.
    scene: Scene
    fit: Fit[Smoother]

    def draw(self, plot: Plot, x: Floats, y: Floats, named: bool = False) -> None:
        name = self.name if named else None
        plot.layer(self.key).line(x, y, self.place, name, 2, dash_of(self.place))


def _compared(scene: Scene) -> str:
    return scene.state.part if scene.state.part in _CAPTIONS else "methods"


def _offers(scene: Scene) -> dict[str, _Offer]:
    template = scene.template
    if _compared(scene) == "methods":
        # With one kernel and degree throughout, the windows are all that differs.
        alike = {
            one.field: getattr(template, one.field) if one in template.settings else usual
            for one, usual in _USUAL.items()
        }
        return {key: _Offer(one.title, alike | {"method": key}) for key, one in METHODS.items()}
    base = {} if KERNEL in template.settings else {"method": "local"}
    if _compared(scene) == "degrees":
        return {str(p): _Offer(f"Degree {p}", base | {"degree": p}) for p in DEGREE.choices}
    return {kernel: _Offer(kernel.capitalize(), base | {"kernel": kernel}) for kernel in KERNELS}


def rivals_on_offer(scene: Scene) -> dict[str, str]:
    return {key: offer.name for key, offer in _offers(scene).items()}


def rivals_shown(scene: Scene) -> list[str]:
    offered = list(_offers(scene))
    first = offered[:_SHOWN_AT_FIRST]
    if scene.state.method in offered[_SHOWN_AT_FIRST:]:
        first[-1] = scene.state.method
    chosen = [key for key in offered if key in scene.state.show]
    return chosen if chosen or scene.state.show == (NONE_SHOWN,) else first


@cached()
def _rivals(scene: Scene) -> list[_Rival]:
    rivals, shown = [], rivals_shown(scene)
    scene.check_cost(scene.state.df or scene.fit.df, len(shown))
    for place, (key, offer) in enumerate(_offers(scene).items()):
        if key in shown:
            other = scene.but(by="auto", **offer.changes)
            fit = other.fit_of(other.at_df(scene.fit.df))
            rivals.append(_Rival(key, offer.name, place, other, fit))
    return rivals


@cached()
def _errors(scene: Scene) -> tuple[Floats, list[BiasVariance]]:
    x = scene.grid(251)[::2]
    return x, [scene.experiment.pointwise(rival.fit.smoother, x) for rival in _rivals(scene)]


@cached()
def _largest_errors(experiment: Experiment, automatic: Smoother) -> tuple[float, float]:
    """The ends of the axes, which stay put while the slider moves."""
    errors = experiment.pointwise(automatic, np.linspace(*experiment.sample.ends, 101))
    most_spread, most_bias = np.nan_to_num([errors.variance**0.5, np.abs(errors.bias)]).max(axis=1)
    return 1.3 * max(1.5 * most_bias, most_spread) or 1, 1.3 * most_spread or 1


def _error_axes(scene: Scene) -> tuple[Axis, Axis]:
    usual = _largest_errors(scene.experiment, scene.choice.smoother)
    return layers.error_axes(scene, usual, _errors(scene)[1])


@panel("rival-fits")
def fits(scene: Scene) -> Chart:
    plot, x = layers.data_plot(scene), scene.grid(251)
    layers.draw_points(scene, plot, opacity=0.3)
    draw_means(scene, plot)
    if scene.family == "gaussian":
        truth = scene.experiment.truth(x)
        plot.layer("truth").line(x, truth, "ink", scene.truth_name, 7, opacity=0.18)
    for rival in _rivals(scene):
        rival.draw(plot, x, rival.fit.predict(x), named=True)
    layers.draw_probe(scene, plot)
    return Chart(
        f"At df {_df_text(scene.fit.df)}", _CAPTIONS[_compared(scene)].fits, plot, _FORMULA
    )


@panel("rival-kernels")
def kernels(scene: Scene) -> Chart:
    each = [layers.kernel_curve(scene, EquivalentKernel(r.fit, scene.x0)) for r in _rivals(scene)]
    plot = layers.plot_below(scene, layers.kernel_axis(*(weights for _, weights in each)))
    for rival, (x, weights) in zip(_rivals(scene), each, strict=True):
        rival.draw(plot, x, weights)
    plot.layer("guide").rule("data", y=0)
    layers.draw_probe(scene, plot)
    return Chart("Equivalent kernels at x₀", _CAPTIONS[_compared(scene)].kernels, plot, _FORMULA)


@panel("rival-sd")
def spread(scene: Scene) -> Chart:
    plot = layers.plot_below(scene, _error_axes(scene)[1])
    x, errors = _errors(scene)
    for rival, error in zip(_rivals(scene), errors, strict=True):
        rival.draw(plot, x, np.sqrt(error.variance))
    layers.draw_probe(scene, plot)
    return Chart("Standard deviation", _CAPTIONS[_compared(scene)].spread, plot)


@panel("rival-bias")
def bias(scene: Scene) -> Chart:
    plot = layers.plot_below(scene, _error_axes(scene)[0])
    x, errors = _errors(scene)
    for rival, error in zip(_rivals(scene), errors, strict=True):
        rival.draw(plot, x, error.bias)
    plot.layer("guide").rule("data", y=0)
    layers.draw_probe(scene, plot)
    return Chart("Bias", _CAPTIONS[_compared(scene)].bias, plot)


@panel("rival-figures")
def figures(scene: Scene) -> Readout:
    rows = [
        [keyed(scene.style, one.place, one.name), _smoothing(one), *_scores(scene, one.fit)]
        for one in _rivals(scene)
    ]
    header = ["Curve", "Smoothing", "df", "LOOCV", "GCV"]
    sentences = [_in_common(scene), _why_unequal(scene)]
    if scene.family == "gaussian":
        header.append("True risk" if scene.truth else "Risk (pilot)")
        sentences.append(layers.truth_note(scene))
    return [table(header, rows), notes(sentences)]


def _df_text(df: float) -> str:
    return f"{df:.1f}" if df < 100 else f"{df:,.0f}"


def _in_common(scene: Scene) -> str:
    """The settings that the rows' names leave out."""
    local = [one.fit.smoother for one in _rivals(scene) if KERNEL in one.fit.smoother.settings]
    if not local:
        return ""
    kernel, degree = (getattr(local[0], one.field) for one in (KERNEL, DEGREE))
    shared = {
        "methods": f"Local fits use the {kernel.capitalize()} kernel and degree {degree}.",
        "degrees": f"{local[0].title}, with the {kernel.capitalize()} kernel.",
        "kernels": f"{local[0].title}, of degree {degree}.",
    }
    return shared[_compared(scene)]


def _why_unequal(scene: Scene) -> str:
    if scene.defers_slow_figures:
        return ""
    df = scene.fit.df
    off = [one.name for one in _rivals(scene) if abs(one.fit.df - df) > max(0.05, 0.002 * df)]
    if not off:
        return ""
    return f"{', '.join(off)}: no smoothing gives that df on these rows, so the nearest is used."


def _smoothing(rival: _Rival) -> str:
    smoother = rival.fit.smoother
    name = "h" if smoother.in_x_units else smoother.parameter
    return f"{name} {rival.scene.value_text(smoother.value or 0, 3)}"


def _scores(scene: Scene, fit: Fit) -> list[str]:
    has_risk = scene.family == "gaussian"
    if scene.defers_slow_figures:
        return ["…"] * (4 if has_risk else 3)
    scores = fit_scores(fit)
    risk = [scene.experiment.averaged(fit.smoother).risk] if has_risk else []
    return [_df_text(fit.df), *map(scene.score_text, (scores.loocv, scores.gcv, *risk))]
