"""The controls above the panels."""

from collections.abc import Callable

from layouts.controls.control import Control, Options, named
from layouts.panels.compare import rivals_on_offer, rivals_shown
from layouts.panels.difference import other_group
from layouts.panels.views import VIEWS, part_of
from layouts.scene import Scene
from layouts.state.keys import OWN_DATA


def _used(key: str) -> Callable[[Scene], bool]:
    return lambda scene: key in part_of(scene.state).controls


def _tabs(scene: Scene) -> Options:
    return VIEWS[scene.state.view].tabs


def _tools(scene: Scene) -> Options:
    tools = VIEWS[scene.state.view].tools
    return named(t for t in tools if scene.editable or t not in ("move", "add", "remove"))


def _other_groups(scene: Scene) -> Options:
    labels = [one.label for one in scene.dataset.series if one is not scene.series]
    return {"": "None"} | {label: label for label in labels}


def _versus(scene: Scene) -> str | None:
    other = other_group(scene)
    return other.series.label if other and scene.state.versus else None


TOOLBAR = (
    Control("part", "Show", "buttons", _tabs, _tabs, lambda s: part_of(s.state).key),
    Control("edge", "Edge", "buttons", {"left": "Left edge", "right": "Right edge"}, _used("edge")),
    Control("show", "Curves", "menus", rivals_on_offer, _used("show"), rivals_shown),
    Control(
        "focus",
        "Group",
        "menu",
        lambda s: {one.label: one.label for one in s.dataset.series},
        lambda s: s.state.group and s.state.view != "table",
        lambda s: s.series.label,
    ),
    Control(
        "versus",
        "Versus",
        "menu",
        _other_groups,
        lambda s: s.state.view == "fit" and s.state.group and (s.state.versus or other_group(s)),
        _versus,
    ),
    Control(
        "explain",
        "Show how the curve is made",
        "switch",
        when=lambda s: s.state.view == "fit" and (s.state.data in OWN_DATA or not s.state.explain),
    ),
    Control("tool", "The pointer", "buttons", _tools, lambda s: len(_tools(s)) > 1),
)
PROBE = Control("at", "x₀", "text", when=_used("at"), value=lambda s: s.x_axis.text(s.x0))
