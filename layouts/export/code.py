"""Python and R that reproduce the curve on the page."""

from dataclasses import fields
from typing import Any

from dash import dcc, html

from layouts.plotting.elements import attributes
from layouts.scene import Scene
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
        method, sample = f"{method}, Sample", f"Sample({columns})"
    else:
        imports += "\nfrom smoothers.data import Dataset, Recipe"
        group = scene.dataset.series.index(scene.series)
        sample = f"Dataset(frame, {call(recipe)}).series[{group}].sample"
    x_units = {"date": "  # days since 1970", "log": "  # log10 of x"}.get(scene.x_axis.kind, "")
    y_units = "  # log10 of y" if state.logy else ""
    band = f'level={state.level}, kind="{state.band_kind}", textbook={state.textbook}'
    return f"""import numpy as np

from smoothers import {method}
{imports}

{loading}
sample = {sample}
fit = {call(scene.smoother)}.fit(sample)
at = np.linspace(*sample.ends, 401){x_units}
curve = fit.predict(at){y_units}
lower, upper = fit.band(at, {band})
"""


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

    if (in_r := r_code(scene)) is None:
        return [
            *listing("Python", python_code(scene)),
            html.P("R has no function for these settings."),
        ]
    points = html.Button(
        f"Download {POINTS_FILE}", value="points", **attributes(data_do="download")
    )
    return [*listing("Python", python_code(scene)), *listing("R", in_r), points]
