"""One request, one reply: apply the changes to the state, and send the parts that now differ."""

import logging
import zlib
from contextlib import suppress
from typing import Any

import orjson

from callbacks.changes import changed, opened, scene_of
from callbacks.supply import Supply
from layouts.code import code_dialog
from layouts.link import reset, to_link
from layouts.parts import frame_parts, paper_figure, picture_parts
from layouts.scene import Scene
from layouts.state import State
from smoothers import InputError

_MOST_CHANGES = 20
_UNEXPECTED = "This could not be drawn, through a fault in Smoothscope. Try other settings."
log = logging.getLogger("smoothscope")


def respond(request: Any, supply: Supply) -> dict[str, Any]:
    """`request` holds the state's `link`, the `changes` since, and digests of the parts `shown`."""
    request = request if isinstance(request, dict) else {}
    supply, shown = supply.for_browser(request.get("token")), _field(request, "shown", dict)
    state, messages = opened(_field(request, "link", str), State(), supply.start)
    export = ""
    for change in _field(request, "changes", list)[:_MOST_CHANGES]:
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
    scene, reply = scene_of(state, supply), {"id": request.get("id")}
    parts, problem = _attempt(scene)
    if problem:
        messages.append(problem)
        if "grid" not in shown:  # There is no last good picture to leave in place.
            scene, parts = _first_that_draws(scene)
    elif export:
        with suppress(InputError):
            reply |= _exported(scene, export)
    parts |= frame_parts(scene)
    encoded = {
        name: orjson.dumps(part, _component, orjson.OPT_SERIALIZE_NUMPY)
        for name, part in parts.items()
    }
    digests = {name: zlib.crc32(part) for name, part in encoded.items()}
    fresh = {
        name: orjson.Fragment(part)
        for name, part in encoded.items()
        if shown.get(name) != digests[name]
    }
    return reply | {
        "link": to_link(scene.state),
        "message": " ".join(dict.fromkeys(messages)),
        "lost": state.data == "upload" and "upload" not in supply.own_data(),
        # Already JSON, for the digests; as a string, Dash does not walk through it again.
        "parts": orjson.dumps(fresh).decode(),
        "digests": {name: digests[name] for name in fresh},
    }


def _field(request: dict[str, Any], name: str, kind: type) -> Any:
    return request[name] if isinstance(request.get(name), kind) else kind()


def _component(component: Any) -> Any:
    return component.to_plotly_json()


def _attempt(scene: Scene) -> tuple[dict[str, Any], str]:
    """The picture, or why there is none."""
    try:
        return picture_parts(scene), ""
    except InputError as error:
        return {}, str(error)
    except Exception:
        log.exception("Could not draw the %s view", scene.state.view)
        return {}, _UNEXPECTED


def _first_that_draws(scene: Scene) -> tuple[Scene, dict[str, Any]]:
    """Drop what a link got wrong. Failing that, keep its settings beside the opening picture."""
    state = scene.state
    for keys in (
        ("smooth", "df", "by", "knots"),
        ("exclude", "edits", "xrange", "yrange", "x0"),
        ("weight", "group", "filter", "logx", "logy", "x", "y"),
    ):
        simpler = scene_of(state := reset(state, *keys), scene.supply)
        if parts := _attempt(simpler)[0]:
            return simpler, parts
    opening = scene_of(State(theme=state.theme), scene.supply)
    return scene, frame_parts(opening) | picture_parts(opening)


def _exported(scene: Scene, kind: str) -> dict[str, Any]:
    if kind == "code":
        return {"dialog": code_dialog(scene)}
    return {"image": {"format": "svg" if kind == "svg" else "png", "figure": paper_figure(scene)}}
