"""The small pieces of HTML that read-outs and the page's frame are made of."""

from collections.abc import Iterable, Sequence
from typing import Any

import orjson
from dash import html

from layouts.plotting.style import Style


def attributes(**given: Any) -> dict[str, Any]:
    """HTML attributes with hyphens, such as aria_label for aria-label."""
    return {name.replace("_", "-"): value for name, value in given.items()}


def button(label: str, changes: dict[str, Any], **props: Any) -> html.Button:
    """A button that changes the state. assets/buttons.js listens for all of them at once."""
    props["data-change"] = orjson.dumps(changes).decode()
    return html.Button(label, type="button", **props)


def menu(label: str, choices: dict[str, dict[str, Any]], chosen: str) -> html.Select:
    """Each choice changes the state, as a button does."""
    options = [
        html.Option(name, value=orjson.dumps(changes).decode(), selected=name == chosen)
        for name, changes in choices.items()
    ]
    return html.Select(options, **attributes(aria_label=label, data_changes=""))


def action(label: str, name: str, **props: Any) -> html.Button:
    """A button that the browser handles by itself, in assets/buttons.js or assets/files.js."""
    return html.Button(label, type="button", **attributes(data_do=name), **props)


def scrolling(content: html.Table, label: str) -> html.Div:
    named = attributes(aria_label=label)
    return html.Div(content, className="scrolls", tabIndex=0, role="region", **named)


def tiles(values: dict[str, str]) -> html.Dl:
    items = [html.Div([html.Dt(name), html.Dd(value)]) for name, value in values.items()]
    return html.Dl(items, className="tiles")


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]], kind: str = "") -> html.Table:
    head = html.Thead(html.Tr([html.Th(name, scope="col") for name in header]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return html.Table([head, body], className=kind)


def notes(sentences: Iterable[str]) -> html.Ul:
    """Empty sentences and repeats are left out."""
    return html.Ul(
        [html.Li(sentence) for sentence in dict.fromkeys(sentences) if sentence], className="notes"
    )


def keyed(style: Style, place: int, name: str) -> html.Span:
    """A curve's name, marked with its colour."""
    return html.Span(name, className="keyed", style={"borderColor": style.colour(place)})
