"""Everything that follows from one state. Views read it, so no two of them can disagree."""

from collections.abc import Callable
from dataclasses import fields
from functools import cached_property
from typing import Protocol, TypeVar

import numpy as np

from layouts.axis import Axis, Kind
from layouts.source import Source
from layouts.state import State
from layouts.style import Style
from layouts.text import duration
from smoothers import Fit, InputError, Sample
from smoothers.arrays import Floats
from smoothers.between import curve_through_minima, near_df
from smoothers.data.dataset import Dataset, Series
from smoothers.data.simulated import TRUTHS
from smoothers.methods import METHODS
from smoothers.pilot import pilot_experiment
from smoothers.scale import Scale
from smoothers.scores import ScoreCurve
from smoothers.selection import MOST_DF, Choice, choose, nearest_df
from smoothers.smoother import Smoother
from smoothers.truth import Experiment

T = TypeVar("T")
_FURTHEST = 1e6  # In ranges of x.
MOST_EDITABLE = 1000  # Rows; beyond this they are drawn as a density.


class Supply(Protocol):
    def source(self, state: State) -> Source: ...

    def dataset(self, state: State) -> Dataset: ...

    def own_data(self) -> dict[str, str]:
        """The names of the files on offer, by their value for the state's `data`."""


class Scene:
    def __init__(
        self, state: State, supply: Supply, rest: Callable[["Scene"], float] | None = None
    ) -> None:
        """`rest` gives the place of a probe that has not been moved."""
        self.state, self.supply, self.rest = state, supply, rest
        self.style = Style(dark=state.theme == "dark", large=state.present)

    def but(self, **changes: object) -> "Scene":
        other = Scene(self.state.but(**changes), self.supply, self.rest)
        other.style = self.style
        return other

    @cached_property
    def source(self) -> Source:
        return self.supply.source(self.state)

    @cached_property
    def dataset(self) -> Dataset:
        return self.supply.dataset(self.state)

    @property
    def unedited(self) -> "Scene":
        """Axes and the slider follow the rows as they were, so they hold still under a drag."""
        return self.but(edits=()) if self.state.edits else self

    @cached_property
    def series(self) -> Series:
        """The group that the probe, the scores and the other views are about."""
        every = self.dataset.series
        return next((series for series in every if series.label == self.state.focus), every[0])

    @property
    def sample(self) -> Sample:
        return self.series.sample

    @cached_property
    def template(self) -> Smoother:
        """The method with its settings, apart from the amount of smoothing."""
        method = METHODS[self.state.method]
        asked = {field.name: getattr(self.state, field.name, None) for field in fields(method)}
        return method(**{name: value for name, value in asked.items() if value is not None})

    @property
    def rule(self) -> str:
        usable = self.state.by != "plugin" or self.template.has_plug_in
        return self.state.by if usable else "auto"

    @cached_property
    def choice(self) -> Choice[Smoother]:
        series = self.unedited.series
        key = ("choice", self.template, self.rule)
        return series.remember(key, lambda: choose(self.template, series.sample, self.rule))

    @property
    def scale(self) -> Scale:
        return self.choice.scale

    @cached_property
    def smoother(self) -> Smoother:
        state, chosen = self.state, self.choice.smoother
        if state.smooth is not None:
            smoother = chosen.with_value(state.smooth)
            if state.smooth < self.scale.rough:
                self._check_roughness(smoother, state.smooth)
            return smoother
        if (df := state.df) is not None:
            key, scored = ("df", chosen, df), chosen.scored(self.sample)
            return self.series.remember(key, lambda: nearest_df(chosen, scored, df)[0])
        return chosen

    def _check_roughness(self, smoother: Smoother, value: float) -> None:
        """Bounds the work that one request can ask for."""
        scale = smoother.scale(self.sample, MOST_DF)
        leeway = 4 * scale.doubling * (len(self.sample.sites) < 5 * MOST_DF)
        if value < (least := scale.from_axis(scale.to_axis(scale.rough) - leeway)):
            raise InputError(
                f"A {smoother.parameter} of {value:g} is too small to draw for these data. "
                f"Use at least {least * 1.01:.3g}."
            )

    @cached_property
    def fit(self) -> Fit:
        return self.fit_of(self.smoother)

    def fit_of(self, smoother: Smoother) -> Fit:
        """The newest few are kept, for when only the probe moves."""
        return self.series.recent_fits(smoother, lambda: smoother.fit(self.sample))

    @cached_property
    def groups(self) -> list["Scene"]:
        every = self.dataset.series
        return [self if one is self.series else self.but(focus=one.label) for one in every]

    def remember(self, name: object, compute: Callable[[], T]) -> T:
        """For work that depends on the rows and the method, but not on the amount of smoothing."""
        return self.series.remember((name, self.choice.smoother, self.scale), compute)

    @property
    def curve(self) -> ScoreCurve:
        return self.remember("curve", lambda: curve_through_minima(self.choice, self.sample))

    def at_df(self, df: float) -> Smoother:
        """This method at about that df: quick enough for a drag, unlike a search."""
        smoother = near_df(self.curve, self.scale, df, lambda one: self.fit_of(one).df)
        return smoother or nearest_df(self.choice.smoother, self.sample, df)[0]

    @cached_property
    def truth(self) -> str | None:
        """The true curve's key, where it is known and the axes are those it was defined on."""
        unchanged = not (self.state.logx or self.state.logy or self.dataset.dated)
        return (self.source.truth or self.state.truth) if unchanged else None

    @cached_property
    def experiment(self) -> Experiment:
        def build() -> Experiment:
            if self.truth is None:
                return pilot_experiment(self.sample)
            return Experiment(self.sample, TRUTHS[self.truth].curve, self.state.noise)

        return self.series.remember(
            ("experiment", self.truth, self.truth and self.state.noise), build
        )

    @property
    def truth_name(self) -> str:
        return "Truth" if self.truth else "Pilot fit"

    @cached_property
    def x_axis(self) -> Axis:
        dataset = self.unedited.dataset
        ends = [end for series in dataset.series for end in series.sample.ends]
        kind: Kind = "date" if dataset.dated else "log" if self.state.logx else "linear"
        axis = Axis(dataset.recipe.x, min(ends), max(ends), kind)
        for end in self.state.xrange or ():
            self._near_enough(end)
        return axis.padded(0.015, 0.015).showing(self.state.xrange)

    @cached_property
    def y_axis(self) -> Axis:
        dataset = self.unedited.dataset
        low, high = dataset.remember("heights", lambda: _ends(dataset.y[dataset.used]))
        axis = Axis(dataset.recipe.y, low, high, "log" if self.state.logy else "linear")
        axis, edited = axis.padded(0.07, 0.07), [y for edit in self.state.edits for y in edit[2:]]
        if not all(axis.low <= y <= axis.high for y in edited):
            axis = axis.showing((min(low, *edited), max(high, *edited))).padded(0.07, 0.07)
        return axis.showing(self.state.yrange)

    @cached_property
    def x0(self) -> float:
        if self.state.x0 is not None:
            return self._near_enough(self.state.x0)
        if self.rest is not None:
            return self.rest(self)
        sites = self.unedited.sample.sites
        return float(sites.row_x[len(sites.row_x) * 2 // 5] + sites.origin)

    def _near_enough(self, x: float) -> float:
        if abs(x - self.sample.sites.origin) > _FURTHEST * self.sample.sites.range:
            raise InputError(f"{x:g} is too far from the data to draw. Choose a nearer x.")
        return x

    @property
    def visible_ends(self) -> tuple[float, float]:
        left, right = np.clip([self.x_axis.low, self.x_axis.high], *self.sample.ends)
        return left, right

    @property
    def editable(self) -> bool:
        return len(self.source.frame) <= MOST_EDITABLE

    def value_text(self, value: float, digits: int = 4) -> str:
        """An amount of smoothing, with its unit where it is a length of time."""
        if self.template.in_x_units and self.dataset.dated:
            return duration(value, digits)
        return f"{value:.{digits}g}" if value < 10**digits else f"{value:.0f}"

    def grid(self, count: int = 401, axis: Axis | None = None) -> Floats:
        """Points across the view: evenly spaced, with more where the rows crowd together."""
        axis, (left, right), sites = axis or self.x_axis, self.sample.ends, self.sample.sites
        low, high = np.clip([axis.low, axis.high], left, right)
        if self.state.xrange and axis is self.x_axis:
            low, high = axis.low, axis.high
        start, stop = np.searchsorted(sites.x, np.array([low, high]) - sites.origin)
        rows = sites.x[start : stop : 1 + (stop - start) * 5 // count] + sites.origin
        return np.union1d(np.linspace(low, high, count - len(rows)), rows)


def _ends(values: Floats) -> tuple[float, float]:
    return float(values.min()), float(values.max())
