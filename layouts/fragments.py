"""A scene as named parts of the page, which assets/draw.js puts in place."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from dash import html

from layouts.controls.smoother import CONTROLS
from layouts.lessons.reading import current_step, lesson_panel
from layouts.panels import fit
from layouts.panels.panel import SLOTS, button
from layouts.panels.views import VIEWS
from layouts.plotting.style import Style
from layouts.plotting.text import figure
from layouts.scene import Scene
from layouts.state.keys import OWN_DATA
from layouts.state.source import changes_for, read_options
from smoothers import InputError
from smoothers.data.simulated import TRUTHS
from smoothers.data.skew import skewed_axes

_PRESENTED = ("method", "kernel", "degree", "smoothing", "typed", "automatic")


def picture_parts(scene: Scene) -> dict[str, Any]:
    """A figure's traces, images and layout go separately, as they change at different rates."""
    picture = VIEWS[scene.state.view].draw(scene)
    parts: dict[str, Any] = {
        "grid": picture.grid,
        "headings": [
            [p.title, p.caption, _displayed(p.formula), p.plot.legend] for p in picture.panels
        ],
        "readout": picture.readout,
    }
    for slot, panel in zip(SLOTS, picture.panels, strict=False):
        drawn = panel.plot.figure()
        parts[f"{slot}.images"] = drawn["layout"].pop("images")
        parts |= {f"{slot}.data": drawn["data"], f"{slot}.layout": drawn["layout"]}
    return parts


def notice_parts(problem: str) -> dict[str, Any]:
    notice = html.P(problem, className="notice")
    return {"grid": '"r" 1fr / 1fr', "headings": [], "readout": [notice]}


def _displayed(markdown: str) -> str:
    """Dash's Markdown displays a formula only if each $$ has a line to itself."""
    return re.sub(r"\$\$(.+?)\$\$", r"$$\n\1\n$$", markdown, flags=re.S)


def frame_parts(scene: Scene) -> dict[str, Any]:
    """Whatever can be worked out is, even if the picture cannot, so that it can be put right."""
    state, step = scene.state, current_step(scene.state)
    parts: dict[str, Any] = {
        "lesson": lesson_panel(state.lesson, state.step),
        "offers": [],
        "about": "",
    }
    for control in CONTROLS:
        with suppress(InputError):
            parts[f"control.{control.key}"] = control.shows(scene)
    with suppress(InputError):
        parts["about"], parts["offers"] = scene.source.about, list(_offers(scene))
        parts["details"] = " · ".join(
            f"{name} = {_detail(v)}" for name, v in scene.fit.details.items() if name != "knots"
        )
    conditions = {
        "simulated": state.data in TRUTHS,
        "real": state.data not in TRUTHS,
        "upload": state.data == "upload",
        "reading": state.data in OWN_DATA and state.view == "table",
        "play": "play" in VIEWS[state.view].controls and state.part in (None, "samples"),
        "zoomed": bool(state.xrange or state.yrange),
        "excluded": bool(state.exclude),
        "edited": bool(state.edits),
    }
    parts["page"] = {
        "view": state.view,
        "theme": state.theme,
        "presented": (step.controls if step else _PRESENTED) if state.present else None,
        "conditions": [name for name, holds in conditions.items() if holds],
    }
    return parts


def _detail(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else figure(value)


def _offers(scene: Scene) -> Iterator[Any]:
    """Other ways to read or show the columns in use, each one click away."""
    source, recipe = scene.source, scene.source.recipe(scene.state)
    in_use = (None, recipe.x, recipe.y, recipe.weight, recipe.group, recipe.filter)
    for offer in source.table.offers if source.table else ():
        if offer.column in in_use:
            changes = changes_for(offer.options, read_options(scene.state))
            yield html.P([offer.message, button(offer.label, changes)])
    if scene.state.data in OWN_DATA and scene.state.view == "fit":
        yield from _offer_of_logs(scene)


def _offer_of_logs(scene: Scene) -> Iterator[Any]:
    dataset, recipe = scene.dataset, scene.dataset.recipe
    skewed = dataset.remember("skewed", lambda: skewed_axes(dataset))
    if names := " and ".join(f"“{getattr(recipe, axis)}”" for axis in skewed):
        label = "Use log scales" if len(skewed) > 1 else "Use a log scale"
        changes = {f"log{axis}": True for axis in skewed}
        yield html.P([f"Most rows crowd at the low end of {names}.", button(label, changes)])


def paper_figure(scene: Scene) -> dict[str, Any]:
    """The view's main plot on white, and for the fit, without the probe."""
    scene = scene.but()
    scene.style = Style(live=False)
    if scene.state.view != "fit" and (picture := VIEWS[scene.state.view].draw(scene)).panels:
        panel = picture.panels[picture.main]
    else:
        panel = fit.curve_panel(scene, None)
    drawn = panel.plot.figure()
    layout = drawn["layout"]
    layout["font"] |= {"family": "Helvetica, Arial, sans-serif", "size": 14}
    layout["margin"] = {"l": 70, "r": 20, "t": 20, "b": 52}
    layout |= {"showlegend": True, "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"}}
    for axis in ("xaxis", "yaxis"):
        layout[axis] |= {"showgrid": False, "ticks": "outside", "automargin": True}
        layout[axis]["title"]["font"]["size"] = 15
    return drawn
