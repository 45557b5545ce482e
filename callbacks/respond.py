"""One request, one reply: apply the changes to the state, and send the parts that now differ."""

import logging
import zlib
from contextlib import suppress
from threading import Lock
from typing import Any, NamedTuple

import orjson
from dash.development.base_component import Component

from callbacks.changes import changed
from callbacks.opening import opened, scene_of
from callbacks.server.supply import Supply
from layouts.export.code import code_dialog
from layouts.fragments import frame_parts, notice_parts, paper_figure, picture_parts
from layouts.scene import Scene
from layouts.state.keys import OWN_DATA, State
from layouts.state.link import reset, to_link
from smoothers import InputError

_MOST_CHANGES = 20
UNEXPECTED = "This could not be drawn, through a fault in Smoothscope. Try other settings."
# The keys of a link that can be wrong for the data, though each is within its own bounds.
_DROPPABLE = (
    *("smooth", "df", "by", "knots", "exclude", "edits", "xrange", "yrange", "x0"),
    *("weight", "group", "filter", "logx", "logy", "x", "y"),
)
_SMALL = 1000  # Rows.
# Threads that pass the interpreter back and forth at every small NumPy call run at half the speed.
_TURN = Lock()
log = logging.getLogger("smoothscope")


class Encoded(NamedTuple):
    json: bytes
    digest: int


def respond(request: Any, supply: Supply) -> dict[str, Any]:
    """`request` holds the state's `link`, the `changes` since, and digests of the parts `shown`."""
    request = request if isinstance(request, dict) else {}
    supply, shown = supply.for_browser(request.get("token")), _field(request, "shown", dict)
    changes = _field(request, "changes", list)
    state, messages, export = _apply(_field(request, "link", str), changes, supply)
    state = state.but(draft=request.get("dragging") is True and not _is_small_example(state))
    scene, reply = scene_of(state, supply), {"id": request.get("id"), "draft": state.draft}
    try:
        parts = _drawn(scene, supply)
        reply |= _exported(scene, export)
    except InputError as error:
        messages.append(str(error))
        parts = {}
        # With no last good picture of these data to leave in place, show what can be shown.
        if "grid" not in shown or ["upload", True] in changes:
            scene, parts = _first_that_draws(scene, supply, str(error))
        reply["stale"] = not parts
        parts = parts | _encode(frame_parts(scene))
    fresh = {name: part for name, part in parts.items() if shown.get(name) != part.digest}
    return reply | {
        "link": to_link(scene.state),
        "message": " ".join(dict.fromkeys(messages)),
        "lost": state.data == "upload" and "upload" not in supply.own_data(),
        # As one string, so that Dash does not walk through it all again.
        "parts": orjson.dumps(
            {name: orjson.Fragment(part.json) for name, part in fresh.items()}
        ).decode(),
        "digests": {name: part.digest for name, part in fresh.items()},
    }


def _apply(link: str, changes: list[Any], supply: Supply) -> tuple[State, list[str], str]:
    """The state after the changes, why any were refused, and the export asked for."""
    (state, messages), export = opened(link, State(), supply.start), ""
    for change in changes[:_MOST_CHANGES]:
        try:
            match change:
                case ["open", str(link)]:
                    state, notes = opened(link, state, supply.start)
                    messages += notes
                case ["export", str(kind)]:
                    export = kind
                case [str(name), value]:
                    state = changed(scene_of(state, supply), name, value)
        except InputError as error:
            messages.append(str(error))
    return state, messages, export


def _field(request: dict[str, Any], name: str, kind: type) -> Any:
    return request[name] if isinstance(request.get(name), kind) else kind()


def _encode(parts: dict[str, Any]) -> dict[str, Encoded]:
    def encoded(part: Any) -> Encoded:
        json = orjson.dumps(part, Component.to_plotly_json, orjson.OPT_SERIALIZE_NUMPY)
        return Encoded(json, zlib.crc32(json))

    return {name: encoded(part) for name, part in parts.items()}


def _is_small_example(state: State) -> bool:
    return state.data not in OWN_DATA and state.n <= _SMALL


def _drawn(scene: Scene, supply: Supply) -> dict[str, Encoded]:
    """Pictures of small examples are kept, since a class asks for the same ones again and again."""

    def draw() -> dict[str, Encoded]:
        try:
            return _encode(picture_parts(scene) | frame_parts(scene))
        except InputError:
            raise
        except Exception as error:
            log.exception("Could not draw the %s view", scene.state.view)
            raise InputError(UNEXPECTED) from error

    if not _is_small_example(scene.state):
        return draw()

    def draw_in_turn() -> dict[str, Encoded]:
        with _TURN:
            return draw()

    return supply.cache.pictures((scene.state, *supply.own_data().items()), draw_in_turn)


def _first_that_draws(
    scene: Scene, supply: Supply, problem: str
) -> tuple[Scene, dict[str, Encoded]]:
    """Drop what a link got wrong. Failing that, keep its settings and say what is needed."""
    given = [key for key in _DROPPABLE if reset(scene.state, key) != scene.state]
    for keys in [*([key] for key in given), given]:
        simpler = scene_of(reset(scene.state, *keys), supply)
        with suppress(InputError):
            return simpler, _drawn(simpler, supply)
    return scene, _encode(notice_parts(problem))


def _exported(scene: Scene, kind: str) -> dict[str, Any]:
    if kind == "code":
        return {"dialog": code_dialog(scene)}
    if kind in ("svg", "png"):
        return {"image": {"format": kind, "figure": paper_figure(scene)}}
    return {}
