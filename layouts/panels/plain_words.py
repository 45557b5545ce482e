"""What the curve shows, in a few sentences for someone who has just opened a file."""

import numpy as np
from dash import html

from layouts.panels import layers
from layouts.panels.difference import difference_in_words
from layouts.panels.fit import data_notes, estimate_at_probe
from layouts.panels.line import answers, clearly_not, group_name, share_in_words, variation
from layouts.panels.panel import Readout, panel
from layouts.panels.subjects import subject_sentence
from layouts.plotting.elements import notes
from layouts.scene import Scene
from smoothers.analysis import Turn, could_be_level, share_explained, turns

_MOST_TURNS_NAMED = 2
_WORTH_NAMING = 0.05  # A turn's prominence, as a share of the curve's range.
_BANDS = {
    "confidence": "At each point, the band shows where the average probably lies; "
    "single rows scatter more widely.",
    "prediction": "The band shows where a new row would probably fall.",
    "simultaneous": "The band probably holds the whole of the true curve.",
}


@panel("plain-words")
def plain_words(scene: Scene) -> Readout:
    # Answers that were asked for take the place of the general remarks.
    asked = [*difference_in_words(scene), *answers(scene)]
    unasked = [_share_explained(scene), _BANDS.get(scene.state.band, "")]
    paragraphs = [*_paragraphs(_course(scene)), *(asked or _paragraphs(*unasked))]
    paragraphs += _paragraphs(subject_sentence(scene))
    words = html.Div(paragraphs, className="plain-words")
    probed = [] if scene.state.x0 is None else [estimate_at_probe(scene)]
    return [words, *probed, notes(data_notes(scene))]


def _paragraphs(*sentences: str) -> list[html.P]:
    return [html.P(one) for one in sentences if one]


def _course(scene: Scene) -> str:
    """From one end to the other, by way of the turns that the data support."""
    fit, x, recipe = scene.fit, layers.grid_for_turns(scene), scene.dataset.recipe
    curve = fit.predict(x)
    known = ~fit.extrapolated(x) & np.isfinite(curve)
    if len(x := x[known]) < 2:
        return ""
    subject = f"“{scene.y_name}”" + (f" for {group_name(scene)}" if len(scene.groups) > 1 else "")
    least = _WORTH_NAMING * np.ptp(curve[known])
    found = [t for t in turns(fit, x, scene.state.level) if t.significant and t.prominence > least]
    if len(found) > _MOST_TURNS_NAMED:
        return _many_turns(scene, subject, found)
    level = not found and could_be_level(fit, x[:: 1 + len(x) // 100], scene.state.level)
    if level and not clearly_not(scene, "flat"):
        return f"{subject} shows no clear change with “{recipe.x}”."
    if level and clearly_not(scene, "straight"):
        return f"{subject} changes with “{recipe.x}” in a way that this curve hardly shows."
    places = np.array([x[0], *sorted(turn.x for turn in found), x[-1]])
    first, *rest = (_point(scene, place) for place in places)
    ways = ["rises" if step > 0 else "falls" for step in np.diff(fit.predict(places))]
    legs = [f"{way} to {point}" for way, point in zip(ways, rest, strict=True)]
    course = f"{', '.join(legs[:-1])}, then {legs[-1]}" if found else legs[0]
    return f"Along “{recipe.x}”, the {_measure(scene)} {subject} starts from {first} and {course}."


def _measure(scene: Scene) -> str:
    if scene.family == "binomial" and scene.dataset.is_yes_no:
        return "chance of"
    return "typical" if scene.state.logy or scene.smoother.is_robust else "average"


def _many_turns(scene: Scene, subject: str, found: list[Turn]) -> str:
    kind = "peak" if found[0].peak else "valley"
    return (
        f"{subject} rises and falls several times. "
        f"The {kind} that stands out most is {_point(scene, found[0].x)}."
    )


def _point(scene: Scene, x: float) -> str:
    return f"{scene.y_axis.text(float(scene.fit.predict(x)), 3)} at {scene.x_axis.text(x, 3)}"


def _share_explained(scene: Scene) -> str:
    if np.isnan(share := share_explained(scene.fit)):
        return ""
    amount = f"{share_in_words(share)} of {variation(scene)}"
    return f"In these {scene.sample.n:,} rows, the curve accounts for {amount}."
