"""What a view is, and the small pieces that its read-out is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson
from dash import html

from layouts.plotting.plot import Plot
from layouts.scene import Scene

SLOTS = ("fit-plot", "second-plot", "third-plot", "fourth-plot")


class Panel(NamedTuple):
    """The title and the caption are plain text. The formula is Markdown, so never a user's text."""

    title: str
    caption: str
    plot: Plot
    formula: str = ""


class Picture(NamedTuple):
    panels: Sequence[Panel]  # They fill the slots in order, as the grid's areas a, b, c and d.
    readout: Sequence[Any]  # The grid's area r.
    grid: str  # A value for CSS's grid-template.
    main: int = 0  # The panel that is exported.


@dataclass(frozen=True)
class View:
    title: str
    draw: Callable[[Scene], Picture]
    parts: dict[str, str] = field(default_factory=dict)  # The choices for the state's `part`.
    tools: tuple[str, ...] = ("probe", "zoom")
    controls: tuple[str, ...] = ()  # Those of the toolbar that it uses.
    rest: Callable[[Scene], float] | None = None  # Where x₀ lies until it is moved.
    # The choices for `show`, and those in force.
    shows: Callable[[Scene], tuple[dict[str, str], list[str]]] = lambda scene: ({}, [])


def attributes(**given: Any) -> dict[str, Any]:
    """HTML attributes with hyphens, such as aria_label for aria-label."""
    return {name.replace("_", "-"): value for name, value in given.items()}


def button(label: str, changes: dict[str, Any], **props: Any) -> html.Button:
    """A button that changes the state. assets/buttons.js listens for all of them at once."""
    props["data-change"] = orjson.dumps(changes).decode()
    return html.Button(label, type="button", **props)


def tiles(values: dict[str, str]) -> html.Dl:
    items = [html.Div([html.Dt(name), html.Dd(value)]) for name, value in values.items()]
    return html.Dl(items, className="tiles")


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]], kind: str = "") -> html.Table:
    head = html.Thead(html.Tr([html.Th(name, scope="col") for name in header]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return html.Table([head, body], className=kind)


def notes(sentences: Iterable[str]) -> html.Ul:
    return html.Ul(
        [html.Li(sentence) for sentence in dict.fromkeys(sentences) if sentence], className="notes"
    )


def keyed(scene: Scene, place: int, name: str) -> html.Span:
    """A curve's name, marked with its colour."""
    return html.Span(name, className="keyed", style={"borderColor": scene.style.colour(place)})
