"""A page is a list of panels, and a panel is a named function from the scene to a chart or text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from layouts.plotting.plot import Plot
from layouts.scene import Scene
from layouts.state.keys import State


class Chart(NamedTuple):
    """The title and the caption are plain text. The formula is Markdown, so never a user's text."""

    title: str
    caption: str
    plot: Plot
    formula: str = ""


Readout = list[Any]  # Elements of dash.html: figures, tables and sentences.
Draw = Callable[[Scene], Chart | Readout]


class Panel(NamedTuple):
    name: str  # In links and in grids.
    draw: Draw


def panel(name: str) -> Callable[[Draw], Panel]:
    return lambda draw: Panel(name, draw)


@dataclass(frozen=True)
class Part:
    """The panels that are on show together. With a key and a title, it is a sub-tab."""

    panels: tuple[Panel, ...]
    # A value for CSS's grid-template. Unless it names every panel, they flow in equal cells.
    grid: str = ""
    key: str | None = None
    title: str = ""
    controls: tuple[str, ...] = ("at",)  # Those of the toolbar that it uses.
    exported: Panel | None = None  # By default, the first chart.
    when: Callable[[State], bool] = lambda state: True


@dataclass(frozen=True)
class View:
    title: str
    parts: tuple[Part, ...]
    tools: tuple[str, ...] = ("probe", "zoom")
    probe_at_edge: bool = False  # Where x₀ lies until it is moved.

    @property
    def tabs(self) -> dict[str, str]:
        return {part.key: part.title for part in self.parts if part.key}
