"""The controls for the smoother and the views, and the list of every control."""

from collections.abc import Callable

import numpy as np

from layouts.controls.control import Control, Options, named
from layouts.controls.data import DATA, READING, ROWS, SAMPLE
from layouts.panels.views import VIEWS
from layouts.plotting.text import figure
from layouts.scene import Scene
from layouts.state.keys import OWN_DATA
from smoothers._engines.local.engine import DEGREES
from smoothers.inference.bands import KINDS
from smoothers.kernels import KERNELS
from smoothers.methods import METHODS
from smoothers.selection.rules import RULES

SLIDER_STEPS = 250


def _has(setting: str) -> Callable[[Scene], bool]:
    return lambda scene: scene.template.has(setting)


def _in_view(key: str) -> Callable[[Scene], bool]:
    return lambda scene: key in VIEWS[scene.state.view].controls


def _smoothing_label(scene: Scene) -> str:
    return f"{scene.template.label} · df {figure(scene.fit.df)}"


def _slider_place(scene: Scene) -> int:
    return round(
        SLIDER_STEPS * float(np.clip(scene.scale.position(scene.smoother.value or 0), 0, 1))
    )


def _rules(scene: Scene) -> Options:
    rules = RULES | {"auto": f"{scene.template.default_rule} (default)"}
    return {
        key: name for key, name in rules.items() if key != "plugin" or scene.template.has_plug_in
    }


def _tools(scene: Scene) -> Options:
    tools = VIEWS[scene.state.view].tools
    return named(t for t in tools if scene.editable or t not in ("move", "add", "remove"))


SMOOTHER = (
    Control("method", "Method", "menu", {key: method.title for key, method in METHODS.items()}),
    Control(
        "kernel",
        "Kernel",
        "menu",
        named(KERNELS),
        _has("kernel"),
        lambda s: vars(s.template)["kernel"],
    ),
    Control(
        "degree",
        "Degree",
        "buttons",
        {p: str(p) for p in DEGREES},
        _has("degree"),
        lambda s: vars(s.template)["degree"],
    ),
    Control(
        "knots",
        "Knots",
        "text",
        when=_has("knots"),
        hint=lambda s: f"{s.fit.details['knots']:,} (automatic)",
    ),
    Control("robust", "Robust to outliers", "switch", when=_has("robust")),
    Control(
        "widen",
        "Widen where sparse",
        "switch",
        when=_has("widen"),
        value=lambda s: vars(s.template)["widen"],
    ),
    Control(
        "smoothing", _smoothing_label, "slider", value=_slider_place, steps=(0, SLIDER_STEPS, 1)
    ),
    Control(
        "typed",
        "Type a value, or a df such as “df 12”",
        "text",
        value=lambda s: s.value_text(s.smoother.value or 0),
    ),
    Control("automatic", "Automatic", "switch"),
)
OPTIONS = (
    Control("by", "Choose smoothing by", "menu", _rules, value=lambda s: s.rule),
    Control("band", "Band", "menu", named(("none", *KINDS))),
    Control(
        "level", "Level", "buttons", {level: f"{level:.0%}" for level in (0.8, 0.9, 0.95, 0.99)}
    ),
    Control("textbook", "Textbook band", "switch"),
    Control("scores", "Show the score curves", "switch", when=lambda s: s.state.explain),
)
TOOLBAR = (
    Control(
        "part",
        "Show",
        "buttons",
        lambda s: VIEWS[s.state.view].parts,
        lambda s: VIEWS[s.state.view].parts,
        lambda s: s.state.part or next(iter(VIEWS[s.state.view].parts)),
    ),
    Control(
        "edge", "Edge", "buttons", {"left": "Left edge", "right": "Right edge"}, _in_view("edge")
    ),
    Control(
        "show",
        "Curves",
        "menus",
        lambda s: VIEWS[s.state.view].shows(s)[0],
        _in_view("show"),
        lambda s: VIEWS[s.state.view].shows(s)[1],
    ),
    Control(
        "focus",
        "Group",
        "menu",
        lambda s: {one.label: one.label for one in s.dataset.series},
        lambda s: s.state.group and s.state.view != "table",
        lambda s: s.series.label,
    ),
    Control(
        "explain",
        "Show how the curve is made",
        "switch",
        when=lambda s: s.state.view == "fit" and (s.state.data in OWN_DATA or not s.state.explain),
    ),
    Control("tool", "The pointer", "buttons", _tools, lambda s: len(_tools(s)) > 1),
    Control("at", "x₀", "text", when=_in_view("at"), value=lambda s: s.x_axis.text(s.x0)),
)
CONTROLS = (*DATA, *SAMPLE, *ROWS, *SMOOTHER, *OPTIONS, *READING, *TOOLBAR)
