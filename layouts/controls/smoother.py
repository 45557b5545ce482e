"""The controls for the method, its settings, the smoothing and the band."""

import numpy as np

from layouts.controls.control import Control, Kind, Options, named
from layouts.plotting.text import figure
from layouts.scene import Scene
from layouts.state.settings import SETTINGS
from smoothers import BAND_KINDS, METHODS, RULES, Menu, Number, Setting

SLIDER_STEPS = 250


def _for_setting(key: str, setting: Setting) -> Control:
    def applies(scene: Scene) -> bool:
        return setting in scene.template.settings

    def in_force(scene: Scene) -> object:
        return getattr(scene.template, setting.field)

    def when_empty(scene: Scene) -> str:
        found = scene.fit.details.get(setting.field)
        return "Automatic" if found is None else f"{found:,.6g} (automatic)"

    if isinstance(setting, Number):
        return Control(key, setting.label, "text", when=applies, hint=when_empty)
    if not isinstance(setting, Menu):
        return Control(key, setting.label, "switch", when=applies, value=in_force)
    choices = named(map(str, setting.choices))
    is_short = sum(len(name) + 2 for name in choices) <= 20  # So that they fit side by side.
    kind: Kind = "buttons" if is_short else "menu"
    return Control(key, setting.label, kind, choices, applies, in_force)


def _smoothing_label(scene: Scene) -> str:
    return f"{scene.template.label} (uses {figure(scene.fit.df)} df)"


def _slider_place(scene: Scene) -> int:
    position = scene.scale.position(scene.smoother.value or 0)
    return round(SLIDER_STEPS * float(np.clip(position, 0, 1)))


def _rules(scene: Scene) -> Options:
    rules = RULES | {"auto": f"{scene.template.default_rule} (default)"}
    return {
        key: name for key, name in rules.items() if key != "plugin" or scene.template.has_plug_in
    }


SMOOTHER = (
    Control("method", "Method", "menu", {key: method.title for key, method in METHODS.items()}),
    *(_for_setting(key, setting) for key, setting in SETTINGS.items()),
    Control(
        "smoothing", _smoothing_label, "slider", value=_slider_place, steps=(0, SLIDER_STEPS, 1)
    ),
    Control(
        "typed",
        "A value, or “df 12”",
        "text",
        value=lambda s: s.value_text(s.smoother.value or 0),
    ),
    Control("automatic", "Automatic", "switch"),
)
OPTIONS = (
    Control("by", "Choose smoothing by", "menu", _rules, value=lambda s: s.rule),
    Control("band", "Band", "menu", named(("none", *BAND_KINDS))),
    Control(
        "level", "Level", "buttons", {level: f"{level:.0%}" for level in (0.8, 0.9, 0.95, 0.99)}
    ),
    Control("textbook", "Textbook band", "switch"),
    Control("scores", "Show the score curves", "switch", when=lambda s: s.state.explain),
)
