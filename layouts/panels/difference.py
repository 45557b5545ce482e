"""The group in focus less another: where they differ, and by how much."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from dash import html

import smoothers
from layouts.panels import layers
from layouts.panels.line import group_name
from layouts.panels.panel import Chart, panel
from layouts.plotting.axis import Axis, doubled_to_hold
from layouts.plotting.plot import Plot
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers import Difference, InputError, Stretch
from smoothers.analysis import Floats, cached

_MOST_NAMED = 3  # Stretches on each side of zero.
_FORMULA = r"""Each limit combines the two curves' distances to their own limits, $L$ and $U$:

$$\hat a-\hat b-\sqrt{(\hat a-L_a)^2+(U_b-\hat b)^2}$$

and likewise above. The simultaneous band is meant to hold the whole true difference at once, so
it allows for having looked all along $x$."""


class Comparison(NamedTuple):
    other: Scene
    difference: Difference
    x: Floats  # In view, where both groups have rows.
    stretches: list[Stretch]


def other_group(scene: Scene) -> Scene | None:
    """The one that the link names; or the first, if that is gone or has come into focus."""
    others = [group for group in scene.groups if group is not scene]
    named = [group for group in others if group.series.label == scene.state.versus]
    return next(iter([*named, *others]), None)


@cached()
def comparison(scene: Scene) -> Comparison:
    if (other := other_group(scene)) is None:
        raise InputError("A difference needs two groups.")
    if other.why_unfitted:
        raise InputError(other.why_unfitted)
    between = smoothers.difference(scene.fit, other.fit)
    low, high = between.ends
    x = layers.fine_grid(max(scene, other, key=lambda group: group.fit.df))
    x = np.unique(x.clip(low, high))
    looked_at = None if scene.state.xrange else x  # A zoom must not change the answer.
    stretches = between.stretches(looked_at, scene.state.level, scene.state.textbook)
    return Comparison(other, between, x, stretches)


def asked_comparison(scene: Scene) -> Comparison | None:
    """None unless the link asks for one that can be made. The panel says why it cannot."""
    if scene.state.versus:
        with suppress(InputError):
            return comparison(scene)
    return None


def limits(scene: Scene, x: Floats, kind: str) -> tuple[Floats, Floats]:
    return comparison(scene).difference.band(x, scene.state.level, kind, scene.state.textbook)


def band_name(scene: Scene, kind: str) -> str:
    return f"{100 * scene.state.level:g}% {kind} band"


def title(scene: Scene) -> str:
    operation = "divided by" if scene.state.logy else "minus"
    return f"{group_name(scene)} {operation} {group_name(comparison(scene).other)}"


@panel("difference")
def difference(scene: Scene) -> Chart:
    try:
        _, between, x, stretches = comparison(scene)
    except InputError as error:
        return Chart("Difference", str(error), _plot_with_zero(scene, np.zeros(1)))
    curve, whole = between.predict(x), limits(scene, x, "simultaneous")
    plot = _plot_with_zero(scene, np.concatenate([curve, *whole]))
    if scene.state.band != "none":
        pointwise = limits(scene, x, "confidence")
        plot.layer("band").area(x, *pointwise, "fit", band_name(scene, "confidence"), 0.22)
        plot.layer("band").area(x, *whole, "fit", band_name(scene, "simultaneous"), 0.1)
    for stretch in stretches:
        plot.layer("stretches").zone(stretch.start, stretch.stop, "variance", 0.1)
    plot.layer("difference").line(x, np.where(between.supported(x), curve, np.nan), "fit")
    if scene.state.explain or scene.state.x0 is not None:
        layers.draw_probe(scene, plot)
    nothing = "1" if scene.state.logy else "zero"
    caption = (
        f"In the green stretches, even the wider band is clear of {nothing}."
        if stretches
        else f"The wider band holds {nothing} all along."
    )
    return Chart(title(scene), caption, plot, _FORMULA)


def _plot_with_zero(scene: Scene, heights: Floats) -> Plot:
    """The axis moves only in doublings, and lets a band that flares at one end leave it."""
    low, high = np.quantile(np.nan_to_num(heights), [0.02, 0.98])
    least = max(scene.y_axis.width / 32, doubled_to_hold(scene.y_axis.width / 32, high - low) / 8)
    ends = -doubled_to_hold(least, -1.05 * low), doubled_to_hold(least, 1.05 * high)
    axis = Axis("Ratio", *ends, "log") if scene.state.logy else Axis("Difference", *ends)
    plot = layers.plot_below(scene, axis)
    plot.layer("guide").line(np.array([plot.x.low, plot.x.high]), np.zeros(2), "ink", width=1)
    return plot


def difference_in_words(scene: Scene) -> list[html.P]:
    if (found := asked_comparison(scene)) is None:
        return []
    ours, theirs = group_name(scene), group_name(found.other)
    sides = [
        f"{word} {_where(scene, stretches)}"
        for higher, word in [(True, "higher"), (False, "lower")]
        if (stretches := [one for one in found.stretches if one.higher == higher])
    ]
    course = f"is clearly {', and '.join(sides)}" if sides else "is nowhere clearly different"
    answer = f" {ours} {course}. {_at_probe(scene, found.difference)}"
    return [html.P([html.Strong(f"Compared with {theirs},"), answer])]


def _where(scene: Scene, stretches: list[Stretch]) -> str:
    widest = sorted(stretches, key=lambda one: one.start - one.stop)[:_MOST_NAMED]
    text = scene.x_axis.text
    named = " and ".join(f"{text(one.start, 3)} to {text(one.stop, 3)}" for one in sorted(widest))
    more = f" (the widest of {len(stretches)} stretches)" if len(stretches) > len(widest) else ""
    return f"for “{scene.dataset.recipe.x}” from {named}{more}"


def _at_probe(scene: Scene, between: Difference) -> str:
    x0, place = np.array([scene.x0]), scene.x_axis.text(scene.x0, 3)
    if not between.supported(x0)[0]:
        return f"At {place}, they do not both have rows to compare."
    estimate, lower, upper = (
        figure(scene.y_axis.shown(scene.tidy(value[0])))
        for value in (between.predict(x0), *limits(scene, x0, "confidence"))
    )
    measure = "ratio" if scene.state.logy else "difference"
    interval = f"{100 * scene.state.level:g}% interval {lower} to {upper}"
    return f"At {place}, the {measure} is {estimate} ({interval})."
