"""What pressing and dragging on a plot does. Places arrive as Plotly measures them."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from callbacks.protocol import Box, MovedPoint, Point
from layouts.panels.smoothing_plot import on_axis
from layouts.plotting.text import rounded
from layouts.scene import Scene
from layouts.state.keys import MOST_REPEATS, State
from layouts.state.link import parsed, reset
from layouts.state.parsers import number
from smoothers import InputError

T = TypeVar("T", Box, Point, MovedPoint)


def frozen(scene: Scene) -> State:
    """The same smoothing, no longer following the data."""
    return scene.state.but(smooth=scene.short(scene.smoother.value or 0, 8), df=None)


def _probe(scene: Scene, place: Any) -> State:
    return scene.state.but(x0=scene.x_axis.from_pointer(number()(place)))


def _pick(scene: Scene, place: Any) -> State:
    """Within the range shown."""
    places = on_axis(scene, scene.curve.values)
    place = float(np.clip(number()(place), places.min(), places.max()))
    value = scene.scale.nearest(10**place if scene.scale.logarithmic else place)
    return scene.state.but(smooth=scene.short(value), df=None)


def _read(kind: type[T], sent: Any) -> T:
    return kind(*map(number(), kind(**sent)))


def _box(scene: Scene, corners: Any) -> tuple[float, ...]:
    left, right, bottom, top = _read(Box, corners)
    across, up = scene.x_axis.from_pointer, scene.y_axis.from_pointer
    return (*sorted([across(left), across(right)]), *sorted([up(bottom), up(top)]))


def _zoom(scene: Scene, corners: Any) -> State:
    if corners is None:
        return reset(scene.state, "xrange", "yrange")
    box = _box(scene, corners)
    state = scene.state.but(xrange=parsed("xrange", box[:2]), yrange=parsed("yrange", box[2:]))
    if box[0] <= scene.x0 <= box[1]:
        return state
    return state.but(x0=rounded((box[0] + box[1]) / 2, 15))  # The probe comes along.


def _select(scene: Scene, corners: Any) -> State:
    """A box round rows that are all left out already restores them; any other leaves them out."""
    dataset, box, boxes = scene.dataset, _box(scene, corners), scene.state.exclude
    inside = dataset.in_boxes([box])
    if (inside & dataset.used).any():
        return scene.state.but(exclude=_one_more(boxes, box, "Restore the points"))
    (x, y), (left, right, bottom, top) = scene.excluded_places, box
    touched = np.zeros_like(inside)
    drawn_inside = (left <= x) & (x <= right) & (bottom <= y) & (y <= top)
    touched[dataset.excluded] = drawn_inside | inside[dataset.excluded]
    return scene.state.but(
        exclude=tuple(b for b in boxes if not (dataset.in_boxes([b]) & touched).any())
    )


def _one_more(items: tuple[Any, ...], item: Any, remedy: str) -> tuple[Any, ...]:
    if len(items) >= MOST_REPEATS:
        raise InputError(f"A link holds at most {MOST_REPEATS} of these. {remedy} to start again.")
    return (*items, item)


def _in_data_units(scene: Scene, x: float, y: float) -> tuple[float, float]:
    return scene.x_axis.from_pointer(x), scene.y_axis.from_pointer(y)


def _edited(scene: Scene, edits: tuple[Any, ...], edit: tuple[float, ...]) -> State:
    if not scene.editable:
        raise InputError("Points can be edited only in small samples.")
    return scene.state.but(edits=_one_more(edits, edit, "Undo the edits"))


def _add(scene: Scene, point: Any) -> State:
    row, like = float(len(scene.dataset.x)), float(scene.series.rows.min())
    place = _in_data_units(scene, *_read(Point, point))
    return _edited(scene, scene.state.edits, (row, *place, like))


def _move(scene: Scene, point: Any) -> State:
    (row, x, y), edits = _read(MovedPoint, point), scene.state.edits
    if edits and edits[-1][0] == row - 1 and len(edits[-1]) == 3:
        edits = edits[:-1]  # The same point, further along its drag.
    return _edited(scene, edits, (row - 1, *_in_data_units(scene, x, y)))


def _remove(scene: Scene, row: Any) -> State:
    return _edited(scene, scene.state.edits, (number()(row) - 1,))


def relogged(state: State, axis: int, logged: bool) -> State:
    """The same points left out and edited, once x (axis 0) or y (axis 1) gains or loses its log."""

    def moved(values: tuple[float, ...], places: tuple[int, ...]) -> tuple[float, ...]:
        return tuple(convert(v) if at in places else v for at, v in enumerate(values))

    def convert(value: float) -> float:
        return rounded(np.log10(max(value, 1e-99)) if logged else 10 ** min(value, 99), 10)

    return state.but(
        exclude=tuple(moved(box, (2 * axis, 2 * axis + 1)) for box in state.exclude),
        edits=tuple(moved(edit, (1 + axis,)) for edit in state.edits),
    )


ACTIONS: dict[str, Callable[[Scene, Any], State]] = {
    "probe": _probe,
    "pick": _pick,
    "zoom": _zoom,
    "select": _select,
    "add": _add,
    "move": _move,
    "remove": _remove,
}
