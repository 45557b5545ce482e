"""What pressing and dragging on a plot does. Places arrive as Plotly measures them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from layouts.panels.smoothing_plot import on_axis
from layouts.plotting.text import rounded
from layouts.scene import Scene
from layouts.state.keys import MOST_REPEATS, State, number, numbers
from layouts.state.link import as_text, parsed, reset
from smoothers import InputError
from smoothers._scale import Scale
from smoothers.analysis.smoothing import DRAWN_SCORES

_SNAP = 0.012  # As a share of the axis.


def frozen(scene: Scene) -> State:
    """The same smoothing, no longer following the data."""
    return scene.state.but(smooth=rounded(scene.smoother.value or 0, 8), df=None)


def short(scale: Scale, value: float) -> float:
    """Rounded for the link, but never so far as to lose a whole neighbour."""
    return rounded(value, 8 if scale.step else 4)


def _probe(scene: Scene, place: Any) -> State:
    return scene.state.but(x0=scene.x_axis.from_pointer(number()(place)))


def _pick(scene: Scene, place: Any) -> State:
    """Within the range shown, and exactly on a minimum when close to one."""
    curve, scale = scene.curve, scene.scale
    places = on_axis(scene, curve.values)
    place = float(np.clip(number()(place), places[0], places[-1]))
    minima = np.concatenate([curve.minima(score) for score in (*DRAWN_SCORES, "auto")])
    near = minima[np.abs(places[minima] - place) < _SNAP * np.ptp(places)]
    value = short(scale, scale.from_axis(place * np.log(10) if scale.logarithmic else place))
    if len(near):
        value = rounded(curve.values[near[np.abs(places[near] - place).argmin()]], 8)
    return scene.state.but(smooth=value, df=None)


def _box(scene: Scene, corners: Any) -> tuple[float, ...]:
    left, right, bottom, top = numbers(4)(as_text(corners))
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
    touched = np.zeros_like(inside)
    touched[dataset.excluded] = inside[dataset.excluded]
    return scene.state.but(
        exclude=tuple(b for b in boxes if not (dataset.in_boxes([b]) & touched).any())
    )


def _one_more(items: tuple[Any, ...], item: Any, remedy: str) -> tuple[Any, ...]:
    if len(items) >= MOST_REPEATS:
        raise InputError(f"A link holds at most {MOST_REPEATS} of these. {remedy} to start again.")
    return (*items, item)


def _edit(scene: Scene, edit: Any) -> State:
    """[row, x, y] moves a row, counting from 1, or with row 0 adds one; [row] removes it."""
    if not scene.editable:
        raise InputError("Points can be edited only in small samples.")
    row, *place = numbers(1, 3)(as_text(edit))
    index = row - 1 if row else float(len(scene.dataset.x))
    if place:
        place = [scene.x_axis.from_pointer(place[0]), scene.y_axis.from_pointer(place[1])]
    edits = scene.state.edits
    if place and not row:
        place.append(float(scene.series.rows.min()))
    elif place and edits and edits[-1][0] == index and len(edits[-1]) == 3:
        edits = edits[:-1]  # The same point, further along its drag.
    return frozen(scene).but(edits=_one_more(edits, (index, *place), "Undo the edits"))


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
    "edit": _edit,
    "move": _edit,  # The same, but the browser may skip to the latest.
}
