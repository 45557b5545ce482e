"""Plots against the amount of smoothing, with df on a second axis. A click chooses a value."""

from typing import Any

import numpy as np

from layouts.plotting.axis import Axis, Kind
from layouts.plotting.plot import Plot
from layouts.scene import Scene
from smoothers.analysis import Floats

_DF_TICKS = (2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)


def smoothing_title(scene: Scene) -> str:
    name, x = scene.template.parameter, scene.x_axis
    if not scene.template.in_x_units:
        return name
    unit = {"date": "days", "log": "powers of ten", "linear": "units of x"}[x.kind]
    return f"{name} ({unit})"


def smoothing_axis(scene: Scene) -> Axis:
    """From rough to smooth, as the slider runs, whichever way the values do."""
    low, high = on_axis(scene, scene.curve.values[[0, -1]])
    kind: Kind = "log" if scene.scale.logarithmic else "linear"
    ticks = {"dtick": "D2" if abs(high - low) < 2 else 1} if kind == "log" else {}
    axis = Axis(smoothing_title(scene), low, high, kind, ticks)
    return axis.padded(0.02, 0.02)


def on_axis(scene: Scene, values: Any) -> Floats:
    return np.log10(values) if scene.scale.logarithmic else np.asarray(values)


def df_ticks(scene: Scene, axis: Axis, room: float) -> dict[str, Any]:
    """Round values of df, at the places on a smoothing axis where they fall."""
    places = on_axis(scene, scene.curve.values)[::-1]
    df = np.maximum.accumulate(scene.curve.df[::-1])
    ticks: dict[str, float] = {}
    for tick in _DF_TICKS:
        place = float(np.interp(np.log(tick), np.log(df), places, left=np.nan, right=np.nan))
        if np.isfinite(place) and all(
            abs(place - other) > room * abs(axis.width) for other in ticks.values()
        ):
            ticks[str(tick)] = place
    return {
        "tickvals": [axis.point(place) for place in ticks.values()],
        "ticktext": list(ticks),
        "tickangle": 0,
    }


def smoothing_plot(scene: Scene, y: Axis) -> Plot:
    x = smoothing_axis(scene)
    plot = Plot(scene.style, x, y)
    plot.top_axis("df", df_ticks(scene, x, 0.085 * scene.style.zoom))
    current = float(on_axis(scene, scene.smoother.value))
    plot.layer("current").rule("fit", x=current)
    plot.on_drag("pick", value=current)
    return plot


def score_axis(title: str, curves: list[Floats], marked: Floats) -> Axis:
    """Close enough to show the minima, since scores soar at the rough end."""
    known = np.concatenate([curve[np.isfinite(curve) & (curve > 0)] for curve in curves])
    if not len(known):
        return Axis(title, 0, 1)
    lowest, smoothest = known.min(), max(np.nan_to_num(curve[-1], posinf=0) for curve in curves)
    top = max(min(smoothest, 2.2 * lowest), 1.15 * np.max(marked, initial=0), 1.1 * lowest)
    if top > 8 * lowest:
        return Axis(
            title,
            np.log10(lowest),
            np.log10(top),
            "log",
            {"dtick": "D2" if top < 200 * lowest else 1},
        ).padded(0.1, 0.1)
    return Axis(title, lowest, top, options={"nticks": 6}).padded(0.1, 0.06)


def heights(axis: Axis, values: Floats) -> Floats:
    values = np.where(np.isfinite(values), values, np.nan)
    return np.log10(np.maximum(values, 1e-300)) if axis.kind == "log" else values
