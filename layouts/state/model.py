"""The data, the smoother and the truth that one state asks for."""

import statistics
from dataclasses import replace
from typing import Protocol, Self

from layouts.state.keys import MOST_DF, State
from layouts.state.settings import key_of
from layouts.state.source import Source
from smoothers import METHODS, Choice, Fit, InputError, Sample, Scale, ScoreCurve, Smoother, choose
from smoothers.analysis import (
    Experiment,
    cached,
    cached_property,
    matching_df,
    nearest_df,
    pilot_experiment,
    quick_fit,
    recent_fit,
    relearnt,
    searched_curve,
    smoothing_scale,
)
from smoothers.data import TRUTHS, Dataset, Series

_ROBUST_IS_LIVE_UP_TO = 2000  # Rows.
_ALL_IS_LIVE_UP_TO = 50_000
_ANY_DF_UP_TO = 20_000  # Distinct x.


class OnlyForMeasurements(InputError):
    """A panel has no meaning for this family, and says so in its place."""


class Supply(Protocol):
    def source(self, state: State) -> Source: ...

    def dataset(self, state: State) -> Dataset: ...

    def own_data(self) -> dict[str, str]:
        """The names of the files on offer, by their value for the state's `data`."""


class Model:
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
        named = [series for series in every if series.label == self.state.focus]
        usual = statistics.median(series.sample.n for series in every)
        return next(series for series in [*named, *every] if named or series.sample.n >= usual / 2)

    @property
    def sample(self) -> Sample:
        return self.series.sample

    @cached_property
    def groups(self) -> list[Self]:
        every = self.dataset.series
        return [self if one is self.series else self.but(focus=one.label) for one in every]

    @cached_property
    def template(self) -> Smoother:
        """The method with its settings, apart from the amount of smoothing."""
        method = METHODS[self.state.method]
        asked = {one.field: self.state.get(key_of(one)) for one in method.settings}
        template = method(**{name: value for name, value in asked.items() if value is not None})
        # Smoothing that a link gives keeps its textbook meaning, unless the link says otherwise.
        by_default = self.state.automatic and self._rule(template) == "auto"
        return self._with_family(template.with_switches_set(by_default), by_default)

    def _with_family(self, template: Smoother, by_default: bool) -> Smoother:
        """One family for all the groups, which each might otherwise recognise differently."""
        is_evident = self.source.family or self.dataset.answers or self.state.total
        family = self.state.family or ("auto" if by_default or is_evident else "gaussian")
        if family == "auto" or self.state.logy:
            family = "gaussian" if template.is_robust else self.unedited.dataset.family
        goes_unsaid = family == self.unedited.sample.family == "gaussian"
        return template if goes_unsaid else replace(template, family=family)

    @property
    def family(self) -> str:
        return self.template.family or "gaussian"

    @property
    def rule(self) -> str:
        return self._rule(self.template)

    def _rule(self, smoother: Smoother) -> str:
        usable = self.state.by != "plugin" or smoother.has_plug_in
        return self.state.by if usable else "auto"

    @cached_property
    def choice(self) -> Choice[Smoother]:
        return _choice(self.unedited.sample, self.template, self.rule)

    @property
    def scale(self) -> Scale:
        return self.choice.scale

    @property
    def curve(self) -> ScoreCurve[Smoother]:
        return searched_curve(self.sample, self.choice)

    @cached_property
    def smoother(self) -> Smoother:
        state, chosen = self.state, self.choice.smoother
        if state.edits:
            chosen = relearnt(chosen, self.sample)
        if state.smooth is not None:
            smoother = chosen.with_value(state.smooth)
            if self.scale.position(state.smooth) < 0:
                self._check_roughness(smoother, state.smooth)
            return smoother
        if state.df is None:
            return chosen
        self.check_cost(state.df, len(self.dataset.series))
        smoother = nearest_df(self.unedited.sample, self.choice.smoother, state.df)
        return relearnt(smoother, self.sample) if state.edits else smoother

    def check_cost(self, df: float, curves: int) -> None:
        """In a large sample a curve costs about as much as its df."""
        if self.sample.n_distinct > _ANY_DF_UP_TO and curves > 1 and df * curves > MOST_DF:
            raise InputError(
                f"{curves} curves of {df:,.0f} df each would take too long on this many rows. "
                f"Smooth to {MOST_DF // curves:,} df or fewer."
            )

    def _check_roughness(self, smoother: Smoother, value: float) -> None:
        """Bounds the work that one request can ask for."""
        scale = smoothing_scale(self.sample, smoother, MOST_DF)
        leeway = 4 * scale.doubling if self.sample.n_distinct < _ANY_DF_UP_TO else 0
        roughest = scale.from_axis(scale.to_axis(scale.rough) - leeway)
        if scale.to_axis(value) < scale.to_axis(roughest):
            fault, bound = ("small", "least") if value < roughest else ("large", "most")
            safe = roughest * (1.01 if value < roughest else 0.99)
            raise InputError(
                f"A {smoother.parameter} of {value:g} is too {fault} to draw for these data. "
                f"Use at {bound} {safe:.3g}."
            )

    @cached_property
    def fit(self) -> Fit[Smoother]:
        return self.fit_of(self.smoother)

    @cached_property
    def why_unfitted(self) -> str:
        """A group that is too small for the smoothing must not keep the others from theirs."""
        try:
            self.fit_of(self.smoother)
        except InputError as error:
            return f"“{self.series.label}” has no curve. {error}"
        return ""

    @property
    def fitted_groups(self) -> list[Self]:
        """The one in focus always counts, so that its error is not passed over."""
        return [group for group in self.groups if group is self or not group.why_unfitted]

    def fit_of(self, smoother: Smoother) -> Fit[Smoother]:
        return (quick_fit if self.is_approximate else recent_fit)(self.sample, smoother)

    @property
    def is_approximate(self) -> bool:
        """A robust fit visits every row, so during a drag its linear stand-in is drawn."""
        robust = self.template.is_robust
        return robust and self.state.draft and self.sample.n > _ROBUST_IS_LIVE_UP_TO

    @property
    def defers_slow_figures(self) -> bool:
        """During a drag in a large sample, they wait for its end."""
        return self.state.draft and self.sample.n > _ALL_IS_LIVE_UP_TO

    def at_df(self, df: float) -> Smoother:
        return matching_df(self.sample, self.choice, df, corrected=not self.defers_slow_figures)

    @cached_property
    def truth(self) -> str | None:
        """The true curve's key, where it is known and the axes are those it was defined on."""
        unchanged = not (self.state.logx or self.state.logy or self.dataset.dated)
        known = self.source.truth or self.state.truth
        return known if known and unchanged and self.family == "gaussian" else None

    @property
    def truth_name(self) -> str:
        return "Truth" if self.truth else "Pilot fit"

    def check_measured(self, what: str) -> None:
        if self.family != "gaussian":
            kind = "counts" if self.family == "poisson" else "yes/no outcomes or shares"
            raise OnlyForMeasurements(f"{what} only for measurements, not for {kind}.")

    @cached_property
    def experiment(self) -> Experiment:
        self.check_measured("Bias and variance are worked out")
        if self.truth is None:
            return _pilot_experiment(self.sample)
        return _known_experiment(self.sample, self.truth, self.state.noise)


@cached(size=48)
def _choice(sample: Sample, template: Smoother, rule: str) -> Choice[Smoother]:
    return choose(template, sample, rule)


_pilot_experiment = cached()(pilot_experiment)


@cached(size=4)
def _known_experiment(sample: Sample, truth: str, noise_sd: float) -> Experiment:
    return Experiment(sample, TRUTHS[truth].curve, noise_sd)
