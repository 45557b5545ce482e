"""What was read and how, and every row that was left out."""

from typing import Any

import pandas as pd
from dash import html

from layouts.panels.panel import Readout, panel
from layouts.plotting.elements import button, menu, notes, scrolling, table
from layouts.scene import Scene
from smoothers import InputError
from smoothers.data import TYPES

_ROWS_PER_PAGE = 50
_MOST_COLUMNS = 40
_KINDS = {"i": "number", "u": "number", "f": "number", "M": "date"}


@panel("rows")
def rows(scene: Scene) -> Readout:
    source, recipe = scene.source, scene.source.recipe(scene.state)
    frame = source.frame
    sentences = [source.about, *(source.table.notes if source.table else ())]
    try:
        used, sentences = scene.dataset.used, sentences + scene.dataset.notes
    except InputError as error:  # The table is how a person finds out what went wrong.
        used, sentences = None, [*sentences, str(error)]
    pages = -(-len(frame) // _ROWS_PER_PAGE)
    page = min(scene.state.page, pages)
    start = (page - 1) * _ROWS_PER_PAGE
    roles = {
        name: role
        for role in ("filter", "group", "weight", "y", "x")
        if (name := getattr(recipe, role))
    }
    wanted = {*roles, *source.columns[:_MOST_COLUMNS]}
    shown = frame.iloc[start : start + _ROWS_PER_PAGE][
        [name for name in source.columns if name in wanted]
    ]
    header = [
        [name, html.Small([_type_of(scene, name), f" · {roles[name]}" if name in roles else None])]
        for name in shown.columns
    ]
    cells_by_row = [
        [f"{row + 1:,}", "" if used is None else "yes" if used[row] else "left out", *cells]
        for row, cells in enumerate(
            zip(*(_texts(shown[name]) for name in shown), strict=True), start
        )
    ]
    if hidden := len(source.columns) - len(header):
        sentences.append(f"{hidden:,} more columns are not shown, but can be chosen as x or y.")
    counted = "" if used is None else f", {used.sum():,} in the fit"
    return [
        html.H2(f"{source.name}: {len(frame):,} rows{counted}"),
        notes(sentences),
        scrolling(table(["Row", "Used", *header], cells_by_row), "Rows"),
        _pager(page, pages),
    ]


def _type_of(scene: Scene, name: str) -> Any:
    """For a file, a menu that changes it."""
    now = _KINDS.get(scene.source.frame[name].dtype.kind, "text")
    if scene.source.table is None or name not in scene.source.table.in_file:
        return now
    others = [pair for pair in scene.state.type if pair.rpartition(":")[0] != name]
    choices = {kind: {"type": [*others, f"{name}:{kind}"]} for kind in TYPES}
    return menu(f"Type of {name}", choices, now)


def _texts(column: pd.Series) -> list[str]:
    if column.dtype.kind == "f":
        return ["" if pd.isna(value) else f"{value:.12g}" for value in column]
    return [text[:80] for text in column.astype(str).fillna("")]


def _pager(page: int, pages: int) -> Any:
    targets = {
        "First": 1,
        "Previous": max(page - 1, 1),
        "Next": min(page + 1, pages),
        "Last": pages,
    }
    buttons = [button(label, {"page": to}, disabled=to == page) for label, to in targets.items()]
    return html.Div([*buttons, html.Span(f"Page {page:,} of {pages:,}")], className="row")
