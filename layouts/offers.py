"""Other ways to read or show the columns in use, each one click away."""

import re
from collections.abc import Iterator

from dash import html

from layouts.controls.outcome import totals_for
from layouts.plotting.elements import button
from layouts.scene import Scene
from layouts.state.keys import OWN_DATA
from layouts.state.source import changes_for, read_options
from smoothers import FAMILIES
from smoothers.data import likely_subject, skewed_axes

_SAYS_TOTAL = re.compile(r"(?i)total|trials|attempts|tested|^(n|size)$")


def offers(scene: Scene) -> Iterator[html.P]:
    yield from _of_other_readings(scene)
    if scene.state.view == "fit":
        yield from _of_a_total(scene)
        yield from _of_logs(scene)
        yield from _of_subjects(scene)


def _of_other_readings(scene: Scene) -> Iterator[html.P]:
    source, recipe = scene.source, scene.source.recipe(scene.state)
    in_use = (None, recipe.x, recipe.y, recipe.total, recipe.weight, recipe.group, recipe.filter)
    for offer in source.table.offers if source.table else ():
        if offer.column in in_use:
            changes = changes_for(offer.options, read_options(scene.state))
            yield html.P([offer.message, button(offer.label, changes)])


def _of_a_total(scene: Scene) -> Iterator[html.P]:
    is_open = scene.state.total is None and scene.state.family not in FAMILIES
    if is_open and (name := next(filter(_SAYS_TOTAL.search, totals_for(scene)), None)):
        words = f"“{scene.y_name}” could be a number out of “{name}”."
        yield html.P([words, button("Fit it as a share", {"total": name})])


def _of_logs(scene: Scene) -> Iterator[html.P]:
    recipe = scene.dataset.recipe
    skewed = skewed_axes(scene.dataset) if scene.state.data in OWN_DATA else []
    if names := " and ".join(f"“{getattr(recipe, axis)}”" for axis in skewed):
        label = "Use log scales" if len(skewed) > 1 else "Use a log scale"
        changes = {f"log{axis}": True for axis in skewed}
        yield html.P([f"Most rows crowd at the low end of {names}.", button(label, changes)])


def _of_subjects(scene: Scene) -> Iterator[html.P]:
    if not scene.state.subject and (name := likely_subject(scene.unedited.dataset)):
        words = f"Rows with the same “{name}” are alike, so the band may be too narrow."
        yield html.P([words, button("Allow for that", {"subject": name})])
