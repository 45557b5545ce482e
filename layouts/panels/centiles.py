"""Centile curves, drawn and labelled as on a growth chart."""

import numpy as np
from dash import html

from layouts.panels import layers
from layouts.plotting.layer import Colour
from layouts.plotting.plot import Plot
from layouts.scene import Scene
from smoothers import quantile_curves
from smoothers.analysis import Floats

_MOST_CURVES = 9  # With more among all the groups, only the group in focus has its own drawn.
_LABEL_HEIGHT, _LABEL_WIDTH = 0.055, 0.06  # As shares of the plot's height and width.
_FEW_BEYOND = 5  # Rows.


def offers_centiles(scene: Scene) -> bool:
    return not scene.dataset.is_yes_no


def centiles_shown(scene: Scene) -> tuple[float, ...]:
    return scene.state.centiles if scene.state.centiles and offers_centiles(scene) else ()


def centile_levels(scene: Scene) -> list[float]:
    return [round(percentage / 100, 12) for percentage in centiles_shown(scene)]


def centiles_at(scene: Scene, x: Floats) -> dict[str, Floats]:
    """Each curve by its ordinal, such as "3rd", from the lowest up."""
    if not (shown := centiles_shown(scene)):
        return {}
    curves = quantile_curves(scene.sample, levels=centile_levels(scene)).predict(x)
    return dict(zip(map(_ordinal, shown), curves, strict=True))


def _ordinal(percentage: float) -> str:
    endings = {} if 10 < percentage < 14 else {1.0: "st", 2.0: "nd", 3.0: "rd"}
    return f"{percentage:g}{endings.get(percentage % 10, 'th')}"


def draw_centiles(scene: Scene, plot: Plot) -> None:
    """Thinner than the mean curve. Only those of the group in focus are labelled."""
    if not (shown := centiles_shown(scene)):
        return
    several, layer = len(scene.groups) > 1, plot.layer("centiles")
    for place, group in enumerate(scene.groups):
        in_focus = group is scene
        if group.why_unfitted or not (in_focus or len(scene.groups) * len(shown) <= _MOST_CURVES):
            continue
        x, colour = layers.fine_grid(group), place if several else "ink"
        x = x[~group.fit.extrapolated(x)]
        curves = centiles_at(group, x)
        name = f"Centiles, {group.series.label}" if several else "Centiles"
        for rank, curve in enumerate(curves.values()):
            named = name if in_focus and not rank else None
            layer.line(x, curve, colour, named, 1.2, opacity=0.85 if in_focus else 0.4)
        if in_focus and len(x) > 1:
            _label(plot, x, curves, colour)


def _label(plot: Plot, x: Floats, curves: dict[str, Floats], colour: Colour) -> None:
    """Each on its own curve: where that is flat and clear of the others, and towards the right."""
    across = (x - plot.x.low) / plot.x.width
    up = (np.array(list(curves.values())) - plot.y.low) / plot.y.width
    gaps = np.diff(up, axis=0, prepend=-np.inf, append=np.inf)
    clear = np.minimum(np.minimum(gaps[:-1], gaps[1:]) / _LABEL_HEIGHT, 1)
    steep = np.abs(np.gradient(up, axis=1) / np.gradient(across))
    merits = clear / (1 + steep / 4) + across / 2
    free = (np.abs(across - 0.5) < (1 - _LABEL_WIDTH) / 2) & (np.abs(up - 0.5) < 0.5)
    look = {"yanchor": "middle", "bgcolor": plot.style.colour("paper", 0.85), "borderpad": 0}
    for words, heights, merit, has_room in zip(curves, up, merits, free, strict=True):
        if has_room.any():
            best = np.argmax(np.where(has_room, merit, -np.inf))
            left, high = across[best], heights[best]
            plot.layer("centiles").label(left, high, words, colour, "center", **look)
            free &= (np.abs(across - left) > _LABEL_WIDTH) | (np.abs(up - high) > _LABEL_HEIGHT)


def centiles_at_probe(scene: Scene) -> list[html.Span]:
    found = centiles_at(scene, np.array([scene.x0]))
    # A line may break between two centiles, but not within one.
    values = [f"{name}\xa0{scene.y_axis.text(curve[0])}" for name, curve in found.items()]
    return [html.Span(f"Centiles: {', '.join(values)}")] if values else []


def centile_notes(scene: Scene) -> list[str]:
    if not (shown := centiles_shown(scene)):
        return []
    sentences = [
        f"About {shown[-1]:g}% of the rows lie below the {_ordinal(shown[-1])} centile curve. "
        "Centiles are always smoothed automatically."
    ]
    furthest = max(shown, key=lambda percentage: abs(percentage - 50))
    if scene.sample.n * min(furthest, 100 - furthest) / 100 < _FEW_BEYOND:
        sentences.append(
            f"{scene.sample.n:,} rows are too few to place the {_ordinal(furthest)} centile well."
        )
    return sentences
