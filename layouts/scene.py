"""A model with its axes and its probe. Panels read it, so no two of them can disagree."""

from typing import Self

import numpy as np

from layouts.plotting.axis import Axis, Kind
from layouts.plotting.points import MOST_POINTS
from layouts.plotting.style import Style
from layouts.plotting.text import duration, figure, rounded_within
from layouts.state.keys import State
from layouts.state.model import Model, Supply
from smoothers import InputError, Sample
from smoothers.analysis import (
    EquivalentKernel,
    Floats,
    binned_means,
    cached,
    cached_property,
    points_across,
)
from smoothers.data import Dataset, ReadOptions, in_standard_form

_FURTHEST = 1e6  # In ranges of x.
_RARE = 0.3


class Scene(Model):
    def __init__(
        self, state: State, supply: Supply, probe_at_edge: bool = False, for_paper: bool = False
    ) -> None:
        super().__init__(state, supply)
        self.probe_at_edge, self.for_paper = probe_at_edge, for_paper

    def but(self, **changes: object) -> Self:
        state = self.state.but(**changes)
        return type(self)(state, self.supply, self.probe_at_edge, self.for_paper)

    @cached_property
    def style(self) -> Style:
        state = self.state
        if self.for_paper:
            return Style(live=False, hidden=state.hide)
        return Style(dark=state.theme == "dark", large=state.present, hidden=state.hide)

    @cached_property
    def x_axis(self) -> Axis:
        dataset = self.unedited.dataset
        ends = [end for series in dataset.series for end in series.sample.ends]
        kind: Kind = "date" if dataset.dated else "log" if self.state.logx else "linear"
        axis = Axis(self.source.label(dataset.recipe.x), min(ends), max(ends), kind)
        for end in self.state.xrange or ():
            self._near_enough(end)
        return axis.padded(0.015, 0.015).showing(self.state.xrange)

    @property
    def y_name(self) -> str:
        dataset, recipe = self.dataset, self.dataset.recipe
        if recipe.total:
            return f"{recipe.y} / {recipe.total}"
        return f"{recipe.y} = {dataset.answers[0]}" if dataset.answers else recipe.y

    @cached_property
    def y_axis(self) -> Axis:
        dataset = self.unedited.dataset
        low, high = _ends_of_y(dataset)
        if self.family == "binomial" and dataset.is_yes_no:
            low, high = _chances_worth_showing(dataset)
        axis = Axis(self.y_name, low, high, "log" if self.state.logy else "linear")
        axis, edited = axis.padded(0.07, 0.07), [y for edit in self.state.edits for y in edit[2:3]]
        if not all(axis.low <= y <= axis.high for y in edited):
            axis = axis.showing((min(low, *edited), max(high, *edited))).padded(0.07, 0.07)
        return axis.showing(self.state.yrange)

    @cached_property
    def x0(self) -> float:
        if self.state.x0 is not None:
            return self._near_enough(self.state.x0)
        if self.probe_at_edge:
            left, right = self.sample.ends
            return right if self.state.edge == "right" else left
        return _two_fifths_along(self.unedited.sample)

    @cached_property
    def kernel(self) -> EquivalentKernel:
        return EquivalentKernel(self.fit, self.x0)

    def _near_enough(self, x: float) -> float:
        left, right = self.sample.ends
        if abs(x - left) > _FURTHEST * (right - left):
            raise InputError(f"{x:g} is too far from the data to draw. Choose a nearer x.")
        return x

    @property
    def visible_ends(self) -> tuple[float, float]:
        left, right = np.clip([self.x_axis.low, self.x_axis.high], *self.sample.ends)
        return left, right

    @property
    def editable(self) -> bool:
        return len(self.source.frame) <= MOST_POINTS

    @cached_property
    def excluded_places(self) -> tuple[Floats, Floats]:
        """Those that the axes no longer reach wait at the edge, where a box can bring them back."""
        dataset, state = self.dataset, self.state
        x, y = dataset.x[dataset.excluded], dataset.y[dataset.excluded]
        if state.xrange or state.yrange:
            return x, y
        across, up = self.x_axis.padded(-0.007, -0.007), self.y_axis.padded(-0.02, -0.02)
        return x.clip(across.low, across.high), y.clip(up.low, up.high)

    def short(self, value: float, digits: int = 4) -> float:
        """An amount of smoothing in few digits, which still holds as many whole neighbours."""
        return rounded_within(value, self.scale.step, digits)

    def value_text(self, value: float, digits: int = 4) -> str:
        """An amount of smoothing as it can be typed, with its unit if it is a length of time."""
        if self.template.in_x_units and self.dataset.dated:
            return duration(value, digits)
        return f"{self.short(value, digits):.12g}" if value < 10**digits else f"{value:.0f}"

    def tidy(self, value: float, squared: bool = False) -> float:
        """An amount in y's units, or their square, with rounding error as the zero that it is."""
        height = np.ptp(_ends_of_y(self.dataset))
        return 0.0 if abs(value) <= (1e-14 * height**2 if squared else 1e-10 * height) else value

    def score_text(self, score: float) -> str:
        return figure(self.tidy(score, squared=True), 4)

    def typed(self, words: str, dated: bool = False) -> str:
        """A number or a date, typed as the file writes them, in the form that a link holds."""
        table = self.source.table
        return in_standard_form(words, dated, table.options if table else ReadOptions())

    def grid(self, count: int = 401, axis: Axis | None = None) -> Floats:
        """Points across the data in view. A zoom may look beyond the data."""
        if axis is None and self.state.xrange:
            return points_across(self.sample, *self.state.xrange, count)
        axis = axis or self.x_axis
        low, high = np.clip([axis.low, axis.high], *self.sample.ends)
        return points_across(self.sample, low, high, count)


@cached()
def _ends_of_y(dataset: Dataset) -> tuple[float, float]:
    used = dataset.y[dataset.used]
    return float(used.min()), float(used.max())


def _chances_worth_showing(dataset: Dataset) -> tuple[float, float]:
    """From 0 to 1, unless one outcome is so rare that its curve would be lost along an edge."""
    means = [binned_means(series.sample, "binomial") for series in dataset.series]
    most, least = max(one.upper.max() for one in means), min(one.lower.min() for one in means)
    if min(most, 1 - least) > _RARE:
        return 0, 1
    return (0, 1.25 * most) if most <= _RARE else (1 - 1.25 * (1 - least), 1)


@cached()
def _two_fifths_along(sample: Sample) -> float:
    return float(sample.x[sample.n * 2 // 5])
