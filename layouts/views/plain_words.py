"""What the curve shows, in a few sentences for someone who has just opened a file."""

import numpy as np
from dash import html

from layouts import layers
from layouts.scene import Scene
from smoothers.diagnostics import Turn, turns

_MOST_TURNS_NAMED = 2
_WORTH_NAMING = 0.05  # A turn's prominence, as a share of the curve's range.
_BANDS = {
    "confidence": "At each point, the band shows where the average probably lies; "
    "single rows scatter more widely.",
    "prediction": "The band shows where a new row would probably fall.",
    "simultaneous": "The band probably holds the whole of the true curve.",
}


def plain_words(scene: Scene) -> html.P:
    sentences = [_course(scene), _share_explained(scene), _BANDS.get(scene.state.band, "")]
    return html.P(" ".join(filter(None, sentences)), className="plain-words")


def _course(scene: Scene) -> str:
    """From one end to the other, by way of the turns that the data support."""
    fit, x, recipe = scene.fit, layers.fine_grid(scene), scene.dataset.recipe
    x = x[~fit.extrapolated(x) & np.isfinite(fit.predict(x))]
    if len(x) < 2:
        return ""
    curve, (lower, upper) = fit.predict(x), fit.band(x, scene.state.level)
    subject = f"“{recipe.y}”" + (f" for {scene.series.label}" if len(scene.groups) > 1 else "")
    least = _WORTH_NAMING * np.ptp(curve)
    found = [t for t in turns(fit, x, scene.state.level) if t.significant and t.prominence > least]
    if len(found) > _MOST_TURNS_NAMED:
        return _many_turns(scene, subject, found)
    if not found and not lower.max() > upper.min():
        return f"{subject} shows no clear change with “{recipe.x}”."
    places = np.array([x[0], *sorted(turn.x for turn in found), x[-1]])
    first, *rest = (_point(scene, place) for place in places)
    ways = ["rises" if step > 0 else "falls" for step in np.diff(fit.predict(places))]
    legs = [f"{way} to {point}" for way, point in zip(ways, rest, strict=True)]
    course = f"{', '.join(legs[:-1])}, then {legs[-1]}" if found else legs[0]
    return f"As “{recipe.x}” grows, the average {subject} starts from {first} and {course}."


def _many_turns(scene: Scene, subject: str, found: list[Turn]) -> str:
    kind = "peak" if found[0].peak else "valley"
    return (
        f"{subject} rises and falls several times. "
        f"The {kind} that stands out most is {_point(scene, found[0].x)}."
    )


def _point(scene: Scene, x: float) -> str:
    return f"{scene.y_axis.text(float(scene.fit.predict(x)))} at {scene.x_axis.text(x)}"


def _share_explained(scene: Scene) -> str:
    """Adjusted for the df spent, as R² is for a regression's coefficients."""
    fit, sample = scene.fit, scene.fit.survey.sample
    if not sample.variance or np.isnan(fit.sigma):
        return ""
    share = 1 - fit.sigma**2 / (sample.variance * sample.n / (sample.n - 1))
    amount = "under 1%" if share < 0.01 else "over 99%" if share > 0.99 else f"{share:.0%}"
    return f"The curve accounts for {amount} of the variation in these {sample.n:,} rows."
