"""The data, the fit and the truth that follow from one state."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import cached_property
from typing import Protocol, Self, TypeVar

from layouts.state.keys import State
from layouts.state.source import Source
from smoothers import Fit, InputError, Sample
from smoothers._scale import Scale
from smoothers.analysis.risk import pilot_experiment
from smoothers.analysis.smoothing import curve_through_minima, near_df
from smoothers.analysis.truth import Experiment
from smoothers.data.dataset import Dataset, Series
from smoothers.data.simulated import TRUTHS
from smoothers.methods import METHODS
from smoothers.selection.rules import MOST_DF, Choice, choose, nearest_df
from smoothers.selection.scores import ScoreCurve
from smoothers.smoother import Smoother

T = TypeVar("T")
_ROBUST_IS_LIVE_UP_TO = 2000  # Rows.
_ALL_IS_LIVE_UP_TO = 50_000


class Supply(Protocol):
    def source(self, state: State) -> Source: ...

    def dataset(self, state: State) -> Dataset: ...

    def own_data(self) -> dict[str, str]:
        """The names of the files on offer, by their value for the state's `data`."""


class Analysis:
    def __init__(self, state: State, supply: Supply) -> None:
        self.state, self.supply = state, supply

    def but(self, **changes: object) -> Self:
        return type(self)(self.state.but(**changes), self.supply)

    @cached_property
    def source(self) -> Source:
        return self.supply.source(self.state)

    @cached_property
    def dataset(self) -> Dataset:
        return self.supply.dataset(self.state)

    @property
    def unedited(self) -> Self:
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
        template = method(**{name: value for name, value in asked.items() if value is not None})
        if not template.has("widen") or self.state.widen is not None:
            return template
        # Smoothing that a link gives keeps its textbook meaning, unless the link says to widen.
        by_default_rule = self._rule_for(template) == "auto"
        return replace(template, **{"widen": self.state.automatic and by_default_rule})

    @property
    def rule(self) -> str:
        return self._rule_for(self.template)

    def _rule_for(self, smoother: Smoother) -> str:
        usable = self.state.by != "plugin" or smoother.has_plug_in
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
        if state.edits:
            chosen = chosen.adapted_to(self.sample)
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
        leeway = 4 * scale.doubling * (len(self.sample.design) < 5 * MOST_DF)
        if value < (least := scale.from_axis(scale.to_axis(scale.rough) - leeway)):
            raise InputError(
                f"A {smoother.parameter} of {value:g} is too small to draw for these data. "
                f"Use at least {least * 1.01:.3g}."
            )

    @cached_property
    def fit(self) -> Fit:
        return self.fit_of(self.smoother)

    @property
    def hurried(self) -> bool:
        """During a drag in a large sample, figures that are slow to get wait for its end."""
        return self.state.draft and self.sample.n > _ALL_IS_LIVE_UP_TO

    @property
    def is_draft(self) -> bool:
        """A robust fit visits every row, so during a drag its linear stand-in is drawn."""
        robust = self.template.scored(self.sample) is not self.sample
        return robust and self.state.draft and self.sample.n > _ROBUST_IS_LIVE_UP_TO

    def fit_of(self, smoother: Smoother) -> Fit:
        """The newest few are kept, for when only the probe moves."""
        if self.is_draft and smoother not in self.series.recent_fits:
            return Fit(smoother, smoother.scored(self.sample))
        return self.series.recent_fits(smoother, lambda: smoother.fit(self.sample))

    @cached_property
    def groups(self) -> list[Self]:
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

        def df_of(smoother: Smoother) -> float:
            return df if self.hurried else self.fit_of(smoother).df

        smoother = near_df(self.curve, self.scale, df, df_of)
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
