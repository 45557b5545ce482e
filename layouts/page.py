"""The page's fixed frame. Everything in it is created once, and filled in by replies."""

from collections.abc import Sequence
from typing import Any

from dash import dcc, html

from layouts.controls.control import Control
from layouts.controls.data import DATA, READING, ROWS, SAMPLE
from layouts.controls.outcome import OUTCOME
from layouts.controls.overlays import OVERLAYS
from layouts.controls.smoother import OPTIONS, SMOOTHER
from layouts.controls.toolbar import PROBE, TOOLBAR
from layouts.lessons.display import lesson_menu
from layouts.panels.views import VIEWS
from layouts.plotting.elements import action, attributes, button


def _when(condition: str) -> dict[str, Any]:
    """Shown only while a reply lists this condition."""
    return {"data-when": condition}


def _built(controls: Sequence[Control]) -> list[Any]:
    return [control.build() for control in controls]


def _menu(title: str, items: list[Any]) -> html.Details:
    return html.Details([html.Summary(title), html.Div(items)], className="drop-down")


def _fold(title: str, items: list[Any], **props: Any) -> html.Details:
    return html.Details([html.Summary(title), html.Div(items)], className="fold", **props)


def _header() -> html.Header:
    share = [
        action("Copy a link to this picture", "copy-link"),
        action("Share with this data…", "share-data", **_when("upload")),
    ]
    export = [
        button("Figure as SVG", {"export": "svg"}),
        button("Figure as PNG", {"export": "png"}),
        action("Curve and band as CSV", "download", value="curve"),
        action("Rows with fitted values as CSV", "download", value="rows"),
        button("Show code", {"export": "code"}),
    ]
    tabs = [button(view.title, {"view": key}, id=f"tab-{key}") for key, view in VIEWS.items()]
    tools = [
        _menu("Lessons", lesson_menu()),
        _menu("Share", share),
        _menu("Export", export),
        button("Present", {"toggle": "present"}, id="presenting"),
        button("◐", {"toggle": "theme"}, **attributes(aria_label="Switch between light and dark")),
    ]
    navigation = html.Nav(tabs, **attributes(aria_label="Views"))
    return html.Header([html.H1("Smoothscope"), navigation, html.Div(tools, className="row")])


def _sidebar() -> html.Aside:
    files = [
        action("Open a file…", "pick-file", title="Or drop a file, or paste cells, anywhere"),
        button("New sample", {"resample": 1}, **_when("simulated")),
        action(
            "Remove", "remove-upload", title="Delete the file from the server", **_when("upload")
        ),
    ]
    data = [
        DATA[0].build(),
        html.Div(files, className="row"),
        html.Ul(id="files", **attributes(aria_label="Your other files")),
        html.P(id="about"),
        *_built(DATA[1:]),
        *_built(OUTCOME),
        _fold("Rows and noise", _built(SAMPLE), **_when("simulated")),
        _fold("Filter, groups and scales", _built(ROWS), **_when("real")),
        _fold("How the file is read", _built(READING), open=True, **_when("reading")),
    ]
    smoother = [
        *_built(SMOOTHER),
        html.P(id="details"),
        _fold("Choice and band", _built(OPTIONS)),
        _fold("Add to the plot", _built(OVERLAYS), **_when("curve")),
    ]
    sections = [html.Section(data), html.Section(smoother)]
    return html.Aside(sections, **attributes(aria_label="Controls"))


def _toolbar() -> html.Div:
    undo = [
        action("▶ Play", "play", id="play", **_when("play")),
        button("Reset zoom", {"zoom": None}, **_when("zoomed")),
        button("Restore points", {"exclude": None}, **_when("excluded")),
        button("Undo edits", {"edits": None}, **_when("edited")),
    ]
    return html.Div([*_built(TOOLBAR), *undo, PROBE.build()], id="toolbar")


def _dialog() -> html.Dialog:
    content = [html.Div(id="dialog"), action("Close", "close")]
    return html.Dialog(content, **attributes(aria_label="Details"))


def page() -> html.Div:
    main = [
        _toolbar(),
        html.Div(id="offers"),
        html.Div(id="view"),  # assets/panels.js fills it.
        html.Div(
            [html.P(id="message", role="alert"), html.P(id="status", role="status")], id="toasts"
        ),
    ]
    stores = [dcc.Store(id="request"), dcc.Store(id="reply")]
    lesson = html.Section(id="lesson", **attributes(aria_label="Lesson"))
    return html.Div([_header(), lesson, _sidebar(), html.Main(main), _dialog(), *stores], id="page")
