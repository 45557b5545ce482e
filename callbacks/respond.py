"""One request, one reply: apply the changes to the state, and send the fragments that differ."""

import logging
import zlib
from contextlib import suppress
from threading import Lock
from typing import NamedTuple

import orjson

from callbacks.changes import changed
from callbacks.opening import opened
from callbacks.protocol import Change, Image, Reply, Request
from callbacks.server.cache import Cache
from callbacks.server.supply import Supply
from layouts.export.code import code_dialog
from layouts.export.figure import paper_figure
from layouts.fragments import Fragments, frame_fragments, notice_fragments, panel_fragments
from layouts.panels.views import scene_of
from layouts.scene import Scene
from layouts.state.keys import OWN_DATA, State
from layouts.state.link import reset, to_link
from layouts.state.settings import SIZED_TO_THE_DATA
from smoothers import InputError
from smoothers.analysis import cached

MOST_CHANGES = 20
UNEXPECTED = "This could not be drawn, through a fault in Smoothscope. Try other settings."
# The keys of a link that can be wrong for the data, though each is within its own bounds.
_DROPPABLE = (
    *("smooth", "df", "by", *SIZED_TO_THE_DATA, "exclude", "edits", "xrange", "yrange", "x0"),
    *("weight", "group", "filter", "logx", "logy", "x", "y"),
)
_SMALL = 1000  # Rows.
_MOST_PICTURES = 1500  # About 0.1 MB each.
# Threads that pass the interpreter back and forth at every small NumPy call run at half the speed.
_TURN = Lock()
log = logging.getLogger("smoothscope")


class Encoded(NamedTuple):
    json: bytes
    digest: int


def respond(request: Request, supply: Supply) -> Reply:
    supply, changes = supply.for_browser(request.token), request.changes[:MOST_CHANGES]
    state, messages, export = _apply(request.link, changes, supply)
    state = state.but(draft=request.dragging and not _is_small_example(state))
    reply = Reply(request.id, "", len(changes), draft=state.draft)
    scene = scene_of(state, supply)
    try:
        fragments = _drawn(scene, supply)
        if export == "code":
            reply.dialog = code_dialog(scene)
        elif export in ("svg", "png"):
            reply.image = Image(format=export, figure=paper_figure(scene))
    except InputError as error:
        messages.append(str(error))
        fragments = {}
        # With no last good picture of these data to leave in place, show what can be shown.
        if "view" not in request.shown or Change("upload", True) in changes:
            scene, fragments = _first_that_draws(scene, supply, str(error))
        reply.stale = not fragments
        fragments = fragments | _encode(frame_fragments(scene))
    fresh = {name: one for name, one in fragments.items() if request.shown.get(name) != one.digest}
    reply.link, reply.message = to_link(scene.state), " ".join(dict.fromkeys(messages))
    reply.lost = state.data == "upload" and supply.upload is None
    reply.digests = {name: one.digest for name, one in fresh.items()}
    reply.fragments = orjson.dumps(
        {name: orjson.Fragment(one.json) for name, one in fresh.items()}
    ).decode()
    return reply


def _apply(link: str, changes: list[Change], supply: Supply) -> tuple[State, list[str], str]:
    """The state after the changes, why any were refused, and the export asked for."""
    (state, messages), export = opened(link, State(), supply.start), ""
    for name, value in changes:
        try:
            if name == "open":
                state, notes = opened(str(value), state, supply.start)
                messages += notes
            elif name == "export":
                export = str(value)
            else:
                state = changed(scene_of(state, supply), name, value)
        except InputError as error:
            messages.append(str(error))
    return state, messages, export


def _encode(fragments: Fragments) -> dict[str, Encoded]:
    encoded = {}
    for name, fragment in fragments.items():
        json = orjson.dumps(fragment, lambda one: one.to_plotly_json(), orjson.OPT_SERIALIZE_NUMPY)
        encoded[name] = Encoded(json, zlib.crc32(json))
    return encoded


def _is_small_example(state: State) -> bool:
    return state.data not in OWN_DATA and state.n <= _SMALL


def _drawn(scene: Scene, supply: Supply) -> dict[str, Encoded]:
    if _is_small_example(scene.state):
        return _small_example(supply.cache, supply, scene.state)
    return _draw(scene)


@cached(size=_MOST_PICTURES)
def _small_example(cache: Cache, supply: Supply, state: State) -> dict[str, Encoded]:
    """Kept with the cache, since a class asks for the same ones again and again."""
    with _TURN:
        return _draw(scene_of(state, supply))


def _draw(scene: Scene) -> dict[str, Encoded]:
    try:
        return _encode(panel_fragments(scene) | frame_fragments(scene))
    except InputError:
        raise
    except Exception as error:
        log.exception("Could not draw the %s view", scene.state.view)
        raise InputError(UNEXPECTED) from error


def _first_that_draws(
    scene: Scene, supply: Supply, problem: str
) -> tuple[Scene, dict[str, Encoded]]:
    """Drop what a link got wrong. Failing that, keep its settings and say what is needed."""
    given = [key for key in _DROPPABLE if reset(scene.state, key) != scene.state]
    for keys in [*([key] for key in given), given]:
        simpler = scene_of(reset(scene.state, *keys), supply)
        with suppress(InputError):
            return simpler, _drawn(simpler, supply)
    return scene, _encode(notice_fragments(problem))
