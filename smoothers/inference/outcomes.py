"""Which family y belongs to, and the sums that its likelihood needs."""

import numpy as np

from smoothers._arrays import Floats
from smoothers._base.method import Method
from smoothers._cache import cached, cached_property
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.reweighting import mean_at, working_sums
from smoothers._engines.tree import Summand
from smoothers._engines.working import WorkingSample, in_strips
from smoothers.errors import InputError
from smoothers.families import BINOMIAL, FAMILIES, Family
from smoothers.inference.dependence import dependence

PRIOR_ROWS = 1.0
_FEWEST_COUNTS = 20  # Fewer whole numbers are more often an exercise than a count.
_SMALL_COUNT = 3
_EVENTS_PER_DF, _DF_ALWAYS_ALLOWED = 3, 8
_JUST_INSIDE = 1e-7  # Keeps η finite where every y is 0.


def _are_whole(values: Floats) -> bool:
    return all(np.abs(part - part.round()).max() < 1e-6 for part in (values[:100], values))


@cached()
def recognised(sample: IndexedSample) -> str:
    """Counts are told from other whole numbers, such as ages or wages, by their zeros and ones."""
    lowest, highest = sample.centre + sample.centred_y.min(), sample.centre + sample.centred_y.max()
    if lowest < 0 or lowest == highest:
        return "gaussian"
    y = sample.y
    if highest <= 1:
        is_binomial = _are_whole(y) or (_are_totals(sample) and _are_whole(y * _totals(sample)))
        return "binomial" if is_binomial else "gaussian"
    reaches_zero = lowest == 0 and y[y > 0].min() <= _SMALL_COUNT
    is_count = reaches_zero and sample.n >= _FEWEST_COUNTS and _are_whole(y)
    return "poisson" if is_count else "gaussian"


def _totals(sample: IndexedSample) -> Floats:
    return sample.mean_weight * sample.weights


def _are_totals(sample: IndexedSample) -> bool:
    return sample.mean_weight > 1 and _are_whole(_totals(sample))


def family_name(method: Method, sample: IndexedSample) -> str:
    if method.family == "auto":
        return "gaussian" if method.is_robust else recognised(sample)
    return method.family or "gaussian"


class Outcomes:
    """y, drawn towards its mean as if by `prior_rows` more rows (Clogg and others, 1991)."""

    def __init__(self, sample: IndexedSample, family: Family, prior_rows: float) -> None:
        _check_possible(sample.y, family)
        self.family, self.rows = family, in_strips(sample)
        self.weight = self.rows.weight.values
        self.means = np.clip(self.rows.means + self.rows.centre, family.lowest, family.highest)
        self.is_binary = family is BINOMIAL and _are_whole(sample.y)
        has_totals = family is BINOMIAL and not self.is_binary and _are_totals(sample)
        self.trials = sample.mean_weight if has_totals else 1.0  # To a row, on average.
        trials = sample.n * self.trials
        self.mean = (self.trials * self.weight @ self.means + 0.5) / (trials + 1)
        pull = prior_rows / (trials + prior_rows) + _JUST_INSIDE
        self.total = Summand(self.weight * (self.means + pull * (self.mean - self.means)))
        self.least_dispersion = 1.0
        if not (self.is_binary or has_totals):  # Scores and other shares may vary far less.
            noise = dependence(self.rows).independent_variance
            self.least_dispersion = min(1, noise / float(family.variance(np.array(self.mean))))
        # A rougher curve can part the ones from the zeros, and leave no deviance to judge it by.
        events = min(np.count_nonzero(sample.y > 0), np.count_nonzero(sample.y < family.highest))
        self.most_df = max(events / _EVENTS_PER_DF, _DF_ALWAYS_ALLOWED)

    @property
    def first_guess(self) -> Floats:
        return self.family.link((self.total.values + self.mean) / (self.weight + 1))

    def working(self, weight: Floats, total: Floats) -> WorkingSample:
        sample = WorkingSample(self.rows, weight, total)
        sample.dispersion_known, sample.most_df = self.is_binary, self.most_df
        sample.least_variance = self.least_dispersion / (self.trials * sample.mean_weight)
        return sample

    def working_at(self, eta: Floats) -> WorkingSample:
        return self.working(*working_sums(self.family, self.weight, self.total.values, eta))

    def deviance(self, eta: Floats) -> float:
        """Of the rows, from η at each distinct x."""
        between = self.weight @ self.family.deviance(self.means, mean_at(self.family, eta))
        return float(between) + self._deviance_within

    @cached_property
    def _deviance_within(self) -> float:
        rows = self.rows
        y = np.clip(rows.y, self.family.lowest, self.family.highest)
        return float(rows.weights @ self.family.deviance(y, rows.design.per_row(self.means)))


@cached()
def outcomes(sample: IndexedSample, name: str, prior_rows: float) -> Outcomes:
    return Outcomes(sample, FAMILIES[name], prior_rows)


def _check_possible(y: Floats, family: Family) -> None:
    if len(impossible := y[(y < family.lowest - 1e-9) | (y > family.highest + 1e-9)]):
        needs = (
            "For yes or no, y must be 0 or 1, or a share of a total"
            if family is BINOMIAL
            else "A count cannot be below 0"
        )
        raise InputError(f"A value of y is {impossible[0]:g}. {needs}. Choose another family.")
