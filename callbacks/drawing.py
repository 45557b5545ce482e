"""From a state to its fragments, encoded once."""

import logging
import zlib
from typing import NamedTuple

import orjson

from callbacks.server.lane import Stopped, one_at_a_time
from callbacks.server.supply import Supply
from layouts.fragments import Fragments, frame_fragments, notice_fragments, panel_fragments
from layouts.panels.views import scene_of
from layouts.state.keys import OWN_DATA, State
from smoothers import InputError

UNEXPECTED = "This could not be drawn, through a fault in Smoothscope. Try other settings."
_SMALL = 1000  # Rows.
log = logging.getLogger("smoothscope")


class Encoded(NamedTuple):
    json: bytes
    digest: int


Picture = dict[str, Encoded]


def is_small_example(state: State) -> bool:
    return state.data not in OWN_DATA and state.n <= _SMALL


def picture(state: State, supply: Supply) -> Picture:
    """Those of small examples are kept, since a class asks for the same ones again and again."""
    if is_small_example(state):
        return supply.cache.result(_small_picture, state, supply)
    return _picture(state, supply)


def notice(state: State, supply: Supply, problem: str) -> Picture:
    """Words in place of the panels, with the controls that can put it right."""
    return _encode(notice_fragments(problem) | frame_fragments(scene_of(state, supply)))


def _small_picture(state: State, supply: Supply) -> Picture:
    with one_at_a_time():
        return _picture(state, supply)


def _picture(state: State, supply: Supply) -> Picture:
    scene = scene_of(state, supply)
    try:
        return _encode(panel_fragments(scene) | frame_fragments(scene))
    except (InputError, Stopped):
        raise
    except Exception as error:
        log.exception("Could not draw the %s view", state.view)
        raise InputError(UNEXPECTED) from error


def _encode(fragments: Fragments) -> Picture:
    encoded = {}
    for name, fragment in fragments.items():
        json = orjson.dumps(fragment, lambda one: one.to_plotly_json(), orjson.OPT_SERIALIZE_NUMPY)
        # A copy, since orjson leaves each result in a buffer of a kilobyte or more.
        encoded[name] = Encoded(bytes(memoryview(json)), zlib.crc32(json))
    return encoded
