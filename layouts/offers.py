"""Other ways to read or show the columns in use, each one click away."""

import re
from collections.abc import Iterator

from dash import html

from layouts.plotting.elements import button
from layouts.scene import Scene
from layouts.state.keys import OWN_DATA
from layouts.state.source import Source, changes_for, read_options
from smoothers import FAMILIES
from smoothers.analysis import cached
from smoothers.data import likely_subject, possible_totals, skewed_axes

_MOST_COLUMNS = 20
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
    """Whether y is the count, or the total that it is out of."""
    state, x, y = scene.state, scene.dataset.recipe.x, scene.dataset.recipe.y
    if state.data in OWN_DATA and state.total is None and state.family not in FAMILIES:
        pairs = _counts_and_totals(scene.source)
        if pair := next((pair for pair in pairs if y in pair and x not in pair), None):
            words = "“{}” could be a number out of “{}”.".format(*pair)
            yield html.P([words, button("Fit it as a share", {"y": pair[0], "total": pair[1]})])


@cached()
def _counts_and_totals(source: Source) -> list[tuple[str, str]]:
    totals = list(filter(_SAYS_TOTAL.search, source.numbers))
    return [
        (name, total)
        for name in (source.numbers[:_MOST_COLUMNS] if totals else ())
        for total in possible_totals(source.frame, name)
        if total in totals
    ]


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
