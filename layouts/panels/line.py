"""The straight line beside the curve, and the answers to "Is it flat? Is a line enough?"."""

import numpy as np
from dash import html

from layouts.plotting.layer import Colour
from layouts.plotting.plot import Plot
from layouts.plotting.text import figure
from layouts.scene import Scene
from smoothers.analysis import share_explained

_LEAST_P_SHOWN = 0.001


def draw_line(scene: Scene, plot: Plot, colour: Colour = "ink") -> None:
    if scene.state.line:
        test, x = scene.fit.test("straight"), scene.grid(101)
        name = "Straight line" if test.scale == "y" else f"Straight in the {test.scale}"
        named = None if "line" in plot.layers else name
        plot.layer("line").line(x, test.predict(x), colour, named, width=1.5, dash="dashdot")


def clearly_not(scene: Scene, hypothesis: str) -> bool:
    return scene.fit.test(hypothesis).p_value <= round(1 - scene.state.level, 12)


def answers(scene: Scene) -> list[html.P]:
    if not scene.state.line:
        return []
    whose = f" for {group_name(scene)}" if len(scene.groups) > 1 else ""
    return [
        html.P([html.Strong(f"Is it flat{whose}?"), f" {_is_it_flat(scene)}"]),
        html.P([html.Strong("Is a line enough?"), f" {_is_a_line_enough(scene)}{_shares(scene)}"]),
    ]


def _is_it_flat(scene: Scene) -> str:
    change = f"“{scene.y_name}” changes with “{scene.dataset.recipe.x}”"
    return _answer(
        scene, "flat", f"No, {change}", f"It may be: there is no clear sign that {change}"
    )


def _is_a_line_enough(scene: Scene) -> str:
    if scene.sample.n_distinct == 2:
        return f"With two values of “{scene.dataset.recipe.x}”, it always is."
    scale = scene.fit.test("straight").scale
    where = "" if scale == "y" else f" in the {scale}"
    if logs := [name for name in "xy" if scene.state.get(f"log{name}")]:
        where += f" with {' and '.join(logs)} on a log scale"
    bend, none = f"No, the trend bends{where}", f"It may be: there is no clear bend{where}"
    return _answer(scene, "straight", bend, none)


def _answer(scene: Scene, hypothesis: str, if_rejected: str, otherwise: str) -> str:
    test = scene.fit.test(hypothesis)
    if test.least_p_value > 1 - scene.state.level:
        return f"There are too few {test.units} to tell."
    # The p-value is found by simulation, which leaves a third digit meaningless.
    p = f"< {_LEAST_P_SHOWN}" if test.p_value < _LEAST_P_SHOWN else f"= {figure(test.p_value, 2)}"
    unbroken = f"(p {p})".replace(" ", "\N{NO-BREAK SPACE}")
    return f"{if_rejected if clearly_not(scene, hypothesis) else otherwise} {unbroken}."


def _shares(scene: Scene) -> str:
    line, curve = scene.fit.test("straight").share_explained, share_explained(scene.fit)
    if np.isnan(line):
        return ""
    of_curve = "" if np.isnan(curve) else f", and the curve for {share_in_words(curve)}"
    return f" The line accounts for {share_in_words(line)} of {variation(scene)}{of_curve}."


def share_in_words(share: float) -> str:
    return "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"


def variation(scene: Scene) -> str:
    return "the variation" + (" on the log scale" if scene.state.logy else "")


def group_name(scene: Scene) -> str:
    """A bare number, as in "3 minus 1", would read as an amount."""
    label = scene.series.label
    return label if any(map(str.isalpha, label)) else f"{scene.state.group} {label}"
