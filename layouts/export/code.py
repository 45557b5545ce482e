"""Python and R that reproduce the curve on the page."""

from dataclasses import fields
from typing import Any

from dash import dcc, html

from layouts.export.questions import questions_code
from layouts.panels.centiles import centile_levels
from layouts.plotting.elements import action
from layouts.scene import Scene
from layouts.state.keys import OWN_DATA
from smoothers.data import Recipe

POINTS_FILE = "smoothscope-points.csv"


def call(settings: Any) -> str:
    """A dataclass as the code that makes it. repr keeps users' text inside its quotes."""
    given = [
        f"{field.name}={value!r}"
        for field in fields(settings)
        if field.repr and (value := getattr(settings, field.name)) != field.default
    ]
    return f"{type(settings).__name__}({', '.join(given)})"


def python_code(scene: Scene) -> str:
    state, recipe, method = scene.state, scene.dataset.recipe, type(scene.smoother).__name__
    imports, loading = scene.source.code.split("\n\n")
    if recipe == Recipe(recipe.x, recipe.y, recipe.weight):
        columns = ", ".join(
            f"frame[{name!r}]" for name in (recipe.x, recipe.y, recipe.weight) if name
        )
        fitting = f"fit = {call(scene.smoother)}.fit({columns})\n"
    else:
        imports += "\nfrom smoothers.data import Dataset, Recipe"
        fits = "".join(
            f"    {group.series.label!r}: {call(group.smoother)}"
            f".fit(groups[{scene.dataset.series.index(group.series)}].sample),\n"
            for group in scene.fitted_groups
        )
        fitting = (
            f"groups = Dataset(frame, {call(recipe)}).series\n"
            f"fits = {{\n{fits}}}\n"
            "for name, fit in fits.items():\n"
            "    print(name, fit.summary(), sep='\\n')\n"
            f"fit = fits[{scene.series.label!r}]\n"
        )
    x_units = {"date": "  # days since 1970", "log": "  # log10 of x"}.get(scene.x_axis.kind, "")
    y_units = "  # log10 of y" if state.logy else ""
    band = f'level={state.level}, kind="{state.band_kind}", textbook={state.textbook}'
    centiles = ""
    if levels := centile_levels(scene):
        method += ", quantile_curves"
        centiles = f"centiles = quantile_curves(fit.sample, levels={levels}).predict(at){y_units}\n"
    return f"""# Run this with the Python that Smoothscope is installed in.
import numpy as np

from smoothers import {method}
{imports}

{loading}
{fitting}at = np.linspace(*fit.sample.ends, 401){x_units}
curve = fit.predict(at){y_units}
lower, upper = fit.band(at, {band})
{centiles}print(fit.to_frame(at, {band}))
{questions_code(scene)}"""


def r_code(scene: Scene) -> str | None:
    if (fitting := scene.smoother.in_r(scene.sample)) is None:
        return None
    return f"""points <- read.csv("{POINTS_FILE}")
x <- points$x; y <- points$y; w <- points$weight
at <- seq(min(x), max(x), length.out = 401)
{fitting}
plot(x, y); lines(at, fit)
"""


def code_dialog(scene: Scene) -> list[Any]:
    def listing(language: str, code: str) -> list[Any]:
        copy = dcc.Clipboard(content=code, title=f"Copy the {language}")
        return [
            html.H2([language, copy]),
            html.Pre(code, id=f"code-{language.lower()}", tabIndex=0),
        ]

    python = listing("Python", python_code(scene))
    if scene.state.data in OWN_DATA:  # Pasted cells, and a file that was shared, are on no disk.
        name = scene.source.name
        python.append(action(f"Download {name}", "download-file", value=name))
    if (in_r := r_code(scene)) is None:
        return [*python, html.P("R has no function for these settings.")]
    points = action(f"Download {POINTS_FILE}", "download", value="points")
    return [*python, *listing("R", in_r), points]
