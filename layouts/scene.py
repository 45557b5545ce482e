"""An analysis with its axes and its probe. Views read it, so no two of them can disagree."""

from collections.abc import Callable
from functools import cached_property
from typing import Self

import numpy as np

from layouts.plotting.axis import Axis, Kind
from layouts.plotting.points import MOST_POINTS
from layouts.plotting.style import Style
from layouts.plotting.text import duration
from layouts.state.keys import State
from layouts.state.model import Analysis, Supply
from smoothers import InputError
from smoothers._arrays import Floats

_FURTHEST = 1e6  # In ranges of x.


class Scene(Analysis):
    def __init__(
        self, state: State, supply: Supply, rest: Callable[["Scene"], float] | None = None
    ) -> None:
        """`rest` gives the place of a probe that has not been moved."""
        super().__init__(state, supply)
        self.rest = rest
        self.style = Style(dark=state.theme == "dark", large=state.present)

    def but(self, **changes: object) -> Self:
        other = super().but(**changes)
        other.rest, other.style = self.rest, self.style
        return other

    @cached_property
    def x_axis(self) -> Axis:
        dataset = self.unedited.dataset
        ends = [end for series in dataset.series for end in series.sample.ends]
        kind: Kind = "date" if dataset.dated else "log" if self.state.logx else "linear"
        axis = Axis(self.source.label(dataset.recipe.x), min(ends), max(ends), kind)
        for end in self.state.xrange or ():
            self._near_enough(end)
        return axis.padded(0.015, 0.015).showing(self.state.xrange)

    @cached_property
    def y_axis(self) -> Axis:
        dataset = self.unedited.dataset
        low, high = dataset.remember("heights", lambda: _ends(dataset.y[dataset.used]))
        axis = Axis(dataset.recipe.y, low, high, "log" if self.state.logy else "linear")
        axis, edited = axis.padded(0.07, 0.07), [y for edit in self.state.edits for y in edit[2:3]]
        if not all(axis.low <= y <= axis.high for y in edited):
            axis = axis.showing((min(low, *edited), max(high, *edited))).padded(0.07, 0.07)
        return axis.showing(self.state.yrange)

    @cached_property
    def x0(self) -> float:
        if self.state.x0 is not None:
            return self._near_enough(self.state.x0)
        if self.rest is not None:
            return self.rest(self)
        sites = self.unedited.sample.design
        return float(sites.row_x[len(sites.row_x) * 2 // 5] + sites.origin)

    def _near_enough(self, x: float) -> float:
        if abs(x - self.sample.design.origin) > _FURTHEST * self.sample.design.range:
            raise InputError(f"{x:g} is too far from the data to draw. Choose a nearer x.")
        return x

    @property
    def visible_ends(self) -> tuple[float, float]:
        left, right = np.clip([self.x_axis.low, self.x_axis.high], *self.sample.ends)
        return left, right

    @property
    def editable(self) -> bool:
        return len(self.source.frame) <= MOST_POINTS

    def value_text(self, value: float, digits: int = 4) -> str:
        """An amount of smoothing, with its unit where it is a length of time."""
        if self.template.in_x_units and self.dataset.dated:
            return duration(value, digits)
        return f"{value:.{digits}g}" if value < 10**digits else f"{value:.0f}"

    def grid(self, count: int = 401, axis: Axis | None = None) -> Floats:
        """Points across the view: evenly spaced, with more where the rows crowd together."""
        axis, (left, right), sites = axis or self.x_axis, self.sample.ends, self.sample.design
        low, high = np.clip([axis.low, axis.high], left, right)
        if self.state.xrange and axis is self.x_axis:
            low, high = axis.low, axis.high
        start, stop = np.searchsorted(sites.x, np.array([low, high]) - sites.origin)
        rows = sites.x[start : stop : 1 + (stop - start) * 5 // count] + sites.origin
        return np.union1d(np.linspace(low, high, count - len(rows)), rows)


def _ends(values: Floats) -> tuple[float, float]:
    return float(values.min()), float(values.max())
