"""A scene as named fragments of the page, which assets/draw.js puts in place.

page                             a `Page`
view                             an `Arrangement`
panel.NAME.data/.layout/.images  a chart's figure
panel.NAME.content               a read-out's elements
control.KEY                      its label and its properties; None while it does not apply
lesson, offers, about, details   the children of the element with that id
"""

import re
from contextlib import suppress
from typing import Any, Literal, TypedDict

from dash import html

from layouts.controls import CONTROLS
from layouts.lessons.display import step_text
from layouts.lessons.reading import current_step
from layouts.offers import offers
from layouts.panels.panel import Chart, Readout
from layouts.panels.views import part_of
from layouts.plotting.elements import button, notes
from layouts.plotting.text import figure
from layouts.scene import Scene
from layouts.state.keys import OWN_DATA
from layouts.state.model import OnlyForMeasurements
from smoothers import InputError
from smoothers.data import TRUTHS

Fragments = dict[str, Any]
_PRESENTED = ["method", "kernel", "degree", "smoothing", "typed", "automatic"]


class Page(TypedDict):
    view: str
    theme: str
    presented: list[str] | None  # The controls that stay on show, while presenting.
    conditions: list[str]  # Those that hold, of the ones that `data-when` can name.


class Heading(TypedDict, total=False):
    name: str
    kind: Literal["chart", "readout"]
    # The rest are a chart's alone.
    title: str
    caption: str
    formula: str
    legend: list[dict[str, Any]]


class Arrangement(TypedDict):
    grid: str  # Empty to let the panels flow.
    panels: list[Heading]


def panel_fragments(scene: Scene) -> Fragments:
    part = part_of(scene.state)
    drawn: dict[str, Chart | Readout] = {}
    said = set()
    for panel in part.panels:
        try:
            drawn[panel.name] = panel.draw(scene)
        except OnlyForMeasurements as reason:
            if not drawn:  # The rest of the view rests on its first panel.
                way = button("Treat y as a measurement", {"family": "gaussian"})
                return notice_fragments(f"{reason} ", way)
            drawn[panel.name] = [notes([] if str(reason) in said else [str(reason)])]
            said.add(str(reason))
    return _arranged(drawn, part.grid)


def notice_fragments(problem: str, *ways_out: Any) -> Fragments:
    words = html.P([problem, *ways_out] if ways_out else problem, className="notice")
    return _arranged({"notice": [words]}, '"notice" 1fr / 1fr')


def _arranged(panels: dict[str, Chart | Readout], grid: str) -> Fragments:
    fragments: Fragments = {}
    headings = []
    for name, drawn in panels.items():
        if not isinstance(drawn, Chart):
            headings.append(Heading(name=name, kind="readout"))
            fragments[f"panel.{name}.content"] = drawn
            continue
        headings.append(
            Heading(
                name=name,
                kind="chart",
                title=drawn.title,
                caption=drawn.caption,
                formula=_displayed(drawn.formula),
                legend=drawn.plot.marks.legend,
            )
        )
        # Traces, images and layout go separately, as they change at different rates.
        whole = drawn.plot.figure()
        fragments[f"panel.{name}.images"] = whole["layout"].pop("images")
        fragments[f"panel.{name}.data"] = whole["data"]
        fragments[f"panel.{name}.layout"] = whole["layout"]
    places_all = set(panels) <= set(grid.replace('"', " ").split())
    return fragments | {"view": Arrangement(grid=grid if places_all else "", panels=headings)}


def _displayed(markdown: str) -> str:
    """Dash's Markdown displays a formula only if each $$ has a line to itself."""
    return re.sub(r"\$\$(.+?)\$\$", r"$$\n\1\n$$", markdown, flags=re.S)


def frame_fragments(scene: Scene) -> Fragments:
    """Whatever can be worked out is, even if the panels cannot, so that it can be put right."""
    lesson = step_text(scene.state.lesson, scene.state.step)
    fragments: Fragments = {"page": _page(scene), "lesson": lesson, "offers": [], "about": ""}
    for control in CONTROLS:
        with suppress(InputError):
            fragments[f"control.{control.key}"] = control.shows(scene)
    with suppress(InputError):
        fragments["about"], fragments["offers"] = scene.source.about, list(offers(scene))
        fragments["details"] = _details(scene)
    return fragments


def _page(scene: Scene) -> Page:
    state, step = scene.state, current_step(scene.state)
    conditions = {
        "simulated": state.data in TRUTHS,
        "real": state.data not in TRUTHS,
        "upload": state.data == "upload",
        "reading": state.data in OWN_DATA and state.view == "table",
        "curve": state.view == "fit",
        "play": "play" in part_of(state).controls,
        "zoomed": bool(state.xrange or state.yrange),
        "excluded": bool(state.exclude),
        "edited": bool(state.edits),
    }
    return Page(
        view=state.view,
        theme=state.theme,
        presented=(step.controls if step else _PRESENTED) if state.present else None,
        conditions=[name for name, holds in conditions.items() if holds],
    )


def _details(scene: Scene) -> str:
    """What the smoothing comes to, apart from anything that has a control of its own."""
    controlled = [setting.field for setting in scene.template.settings]
    facts = [
        f"{name} = {value:,}" if isinstance(value, int) else f"{name} = {figure(value)}"
        for name, value in scene.fit.details.items()
        if name not in controlled
    ]
    asked, spent = scene.state.df, scene.fit.df
    if scene.state.smooth is None and asked and abs(spent - asked) > max(0.5, 0.05 * asked):
        facts.insert(0, f"{asked:g} df is out of reach here. The nearest is {figure(spent)}")
    return " · ".join(facts)
