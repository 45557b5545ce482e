"""How each thing that a person does turns one state into the next."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import Any

from callbacks import gestures
from callbacks.opening import checked, opened, with_subject
from layouts.controls.data import SIZES, filter_values
from layouts.controls.smoother import SLIDER_STEPS
from layouts.lessons.reading import step_beside
from layouts.panels.compare import NONE_SHOWN
from layouts.panels.views import VIEWS
from layouts.plotting.text import parse_duration, rounded
from layouts.scene import Scene
from layouts.state.keys import MOST_DF, MOST_REPEATS, OWN_DATA, State
from layouts.state.link import parsed, reset
from layouts.state.parsers import number, one_of, text
from layouts.state.settings import (
    OF_ONE_METHOD,
    SETTINGS,
    SIZED_TO_THE_DATA,
    check_free_of_settings,
)
from layouts.state.source import READ_KEYS
from smoothers import InputError, Switch
from smoothers.data import TRUTHS, Recipe, number_or_date

_SMOOTHING = ("smooth", "df", *SIZED_TO_THE_DATA)
_ON_THE_PLOT = ("exclude", "edits", "xrange", "yrange")
_COLUMNS = (
    *(field.name for field in fields(Recipe)),
    "focus",
    "versus",
    "truth",
    "page",
    "means",
    "tracks",
)
_DATA = (*_COLUMNS, *READ_KEYS.values(), *_SMOOTHING, *_ON_THE_PLOT, "x0", "tool", "family")
# What stops making sense when a key changes.
_RESETS: dict[str, tuple[str, ...]] = {
    "data": _DATA,
    "x": (*_SMOOTHING, *_ON_THE_PLOT, "x0", "logx"),
    "y": ("exclude", "edits", "yrange", "yes", "total", "means"),
    "yes": ("exclude", "edits", "yrange"),
    "total": ("exclude", "edits", "yrange"),
    "family": ("yrange",),
    "logx": (*_SMOOTHING, "xrange", "x0"),
    "logy": ("yrange",),
    **dict.fromkeys(("n", "seed", "spread"), ("exclude", "edits")),
    **dict.fromkeys(
        ("sheet", "separator", "header", "encoding", "wide"),
        (*_COLUMNS, *_SMOOTHING, *_ON_THE_PLOT, "x0"),
    ),
    "type": (*_SMOOTHING, *_ON_THE_PLOT, "x0"),
    "filter": ("keep", "drop", "low", "high"),
    **dict.fromkeys(("keep", "drop", "low", "high"), ("xrange", "yrange", "x0")),
    "group": ("focus", "versus"),
    "method": OF_ONE_METHOD,
    "by": ("smooth", "df"),
    "smooth": ("df",),
    "df": ("smooth",),
    "view": ("part", "panel", "hide", "show", "tool", "drawn"),
    "part": ("panel", "hide", "show", "drawn"),
    "edge": ("x0", "xrange", "yrange"),
    "lesson": ("step", "band", "scores", "explain", "panel", "hide"),
}


def with_key(state: State, key: str, given: Any) -> State:
    value = parsed(key, given)
    if value == state.get(key) and key != "by":
        return state
    return reset(state, *_RESETS.get(key, ())).but(**{key: value})


def _slide(scene: Scene, place: Any) -> State:
    value = scene.scale.value(number(0, SLIDER_STEPS)(place) / SLIDER_STEPS)
    return with_key(scene.state, "smooth", scene.short(value))


def _type(scene: Scene, typed: Any) -> State:
    typed = text(typed).strip()
    if not typed:
        return reset(scene.state, "smooth", "df")
    if "df" in typed.lower():
        return with_key(scene.state, "df", typed.lower().replace("df", "").strip(" =") or "?")
    state, timed = scene.state, scene.dataset.dated and scene.template.in_x_units
    if scene.dataset.dated and typed[-1].isalpha() and not timed:
        # A length of time is the width of a window, which only a local polynomial has.
        state, timed = with_key(state, "method", "local"), True

    def amount(words: str) -> float:
        return number_or_date(scene.typed(words), dated=False)

    return with_key(state, "smooth", parse_duration(typed, amount) if timed else amount(typed))


def _automatic(scene: Scene, ticked: Any) -> State:
    return reset(scene.state, "smooth", "df") if ticked else gestures.frozen(scene)


def _method(scene: Scene, method: Any) -> State:
    """Keeps the df, unless the smoothing is automatic."""
    state = with_key(scene.state, "method", method)
    if state.smooth is None or state.method == scene.state.method:
        return state
    try:
        return with_key(state, "df", min(max(rounded(scene.fit.df), 1), MOST_DF))
    except InputError:
        return reset(state, "smooth")


def _with_switches_kept(scene: Scene, state: State) -> State:
    """Taking over from the default rule must not switch off what it had switched on."""
    if not (scene.state.automatic and not state.automatic and scene.rule == "auto"):
        return state
    unset = [
        key
        for key, one in SETTINGS.items()
        if isinstance(one, Switch) and one.with_automatic and state.get(key) is None
    ]
    return state.but(**dict.fromkeys(unset, True))


def _with_family_kept(before: State, state: State) -> State:
    """A file's y goes on being recognised, whatever the smoothing. A new y is recognised afresh."""
    if state.data not in OWN_DATA or state.data != before.data:
        return state
    was_recognised = before.family is None and before.automatic and before.by == "auto"
    leaves_default = was_recognised and not (state.automatic and state.by == "auto")
    is_new = (state.y, state.total, state.sheet) != (before.y, before.total, before.sheet)
    return state.but(family="auto") if leaves_default or is_new else state


def _data(scene: Scene, key: Any) -> State:
    """A simulation's noise says nothing of the noise in other data."""
    state = with_key(scene.state, "data", key)
    if state is scene.state:
        return state
    if state.data in OWN_DATA:
        state = state.opening(state.data)
    elif scene.state == scene.state.opening(scene.state.data):
        state = reset(state, "method", "explain")  # Nobody chose these: the file opened on them.
    else:
        state = reset(state, "explain")
    return state if state.data in TRUTHS else with_subject(reset(state, "noise"), scene.supply)


def _upload(scene: Scene, replaces_lost: Any) -> State:
    """A file that replaces an expired one keeps the settings; any other starts afresh."""
    if scene.state.data == "upload" and replaces_lost:
        return scene.state
    state = reset(scene.state, *_DATA, "noise", "lesson", "step").opening("upload")
    return with_subject(state, scene.supply)


def _log(key: str, scene: Scene, ticked: Any) -> State:
    state = with_key(scene.state, key, ticked)
    if state is scene.state:
        return state
    return gestures.relogged(state, ("logx", "logy").index(key), getattr(state, key))


def _view(scene: Scene, key: Any) -> State:
    """A zoom carries over, except to or from a view that looks at a place of its own."""
    state = with_key(scene.state, "view", one_of(VIEWS)(key))
    apart = state.view != scene.state.view and (
        scene.probe_at_edge or VIEWS[state.view].probe_at_edge
    )
    return reset(state, "xrange", "yrange", "x0") if apart else state


def _at(scene: Scene, typed: Any) -> State:
    typed = scene.typed(text(typed), scene.dataset.dated)
    return with_key(scene.state, "x0", scene.x_axis.parse(typed) if typed else None)


def _limit(key: str, scene: Scene, typed: Any) -> State:
    dated = scene.state.filter not in scene.source.numbers
    return with_key(scene.state, key, scene.typed(text(typed or ""), dated))


def _filter_by(key: str, scene: Scene, chosen: Any) -> State:
    if key == "keep" and chosen and set(chosen) == set(filter_values(scene)):
        chosen = None
    if chosen and len(chosen) > MOST_REPEATS:
        raise InputError(
            f"Choose at most {MOST_REPEATS} values to keep, or at most {MOST_REPEATS} to leave out."
        )
    return with_key(scene.state, key, chosen)


def _listed(key: str, scene: Scene, typed: Any) -> State:
    return with_key(
        scene.state, key, [one.strip() for one in text(typed).split(";") if one.strip()]
    )


def _types(scene: Scene, pairs: Any) -> State:
    """A column that has become text can no longer be x, y or the weight, nor have limits."""
    state = with_key(scene.state, "type", pairs)
    changed = {pair.rpartition(":")[0] for pair in set(state.type) ^ set(scene.state.type)}
    source = scene.but(type=state.type).source
    allowed = {"x": source.numbers_and_dates, "y": source.outcomes}
    allowed |= {"weight": source.numbers, "total": source.numbers}
    state = reset(state, *(key for key in allowed if state.get(key) not in allowed[key]))
    return reset(state, "keep", "drop", "low", "high") if state.filter in changed else state


def _play(scene: Scene, _: Any) -> State:
    """One more fresh sample, and after the last, all of them again."""
    drawn = (scene.state.drawn or 0) + 1
    return scene.state.but(drawn=drawn if drawn <= scene.experiment.fresh_count else None)


def _turn(scene: Scene, way: Any) -> State:
    state = scene.state
    if state.lesson is None:
        return state
    key, step = step_beside(state.lesson, state.step, number(-1, 1, whole=True)(way))
    return opened(f"lesson={key}&step={step}", state, State())[0]


def _toggle(scene: Scene, key: Any) -> State:
    state = scene.state
    flipped = {"present": not state.present, "theme": "light" if state.theme == "dark" else "dark"}
    return with_key(state, key, flipped[one_of(flipped)(key)])


ACTIONS: dict[str, Callable[[Scene, Any], State]] = {
    "smoothing": _slide,
    "typed": _type,
    "automatic": _automatic,
    "method": _method,
    "data": _data,
    "upload": _upload,
    "view": _view,
    "logx": partial(_log, "logx"),
    "logy": partial(_log, "logy"),
    "toggle": _toggle,
    "redraw": lambda s, _: s.state,
    "size": lambda s, place: with_key(s.state, "n", SIZES[number(0, len(SIZES) - 1, True)(place)]),
    "sigma": lambda s, typed: with_key(s.state, "noise", typed),
    "resample": lambda s, _: with_key(s.state, "seed", s.state.seed + 1),
    "markers": partial(_listed, "missing"),
    "kept": partial(_listed, "keep"),
    "keep": partial(_filter_by, "keep"),
    "drop": partial(_filter_by, "drop"),
    "low": partial(_limit, "low"),
    "high": partial(_limit, "high"),
    "show": lambda s, keys: with_key(s.state, "show", keys or [NONE_SHOWN]),
    "type": _types,
    "at": _at,
    "play": _play,
    "turn": _turn,
    **gestures.ACTIONS,
}
check_free_of_settings([*ACTIONS, "open", "export"])


def changed(scene: Scene, name: str, value: Any) -> State:
    try:
        state = (
            ACTIONS[name](scene, value) if name in ACTIONS else with_key(scene.state, name, value)
        )
    except InputError:
        raise
    except (ValueError, TypeError) as error:  # From a parser, on a value that no control sends.
        raise InputError(f"{name} cannot be {value!r:.40}: {error}.") from None
    return checked(_with_family_kept(scene.state, _with_switches_kept(scene, state)))[0]
