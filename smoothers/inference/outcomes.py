"""The sums that a likelihood needs, made once for each sample."""

import numpy as np

from smoothers._arrays import Floats
from smoothers._base.method import Method
from smoothers._cache import cached, cached_property
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.reweighting import mean_at, working_sums
from smoothers._engines.tree import Summand
from smoothers._engines.working import WorkingSample, in_strips
from smoothers.errors import InputError
from smoothers.families import BINOMIAL, FAMILIES, Family, are_totals, are_whole
from smoothers.inference.dependence import dependence

PRIOR_ROWS = 1.0  # For a guarded fit: it keeps a curve from leaping to 0 or 1.
_EVENTS_PER_DF = 10  # As Peduzzi and others (1996) advise for logistic regression.
_DF_ALWAYS_ALLOWED = 8
_JUST_INSIDE = 1e-7  # Keeps η finite where every y is 0.


def family_name(method: Method, sample: IndexedSample) -> str:
    if method.family == "auto":
        return "gaussian" if method.is_robust else sample.family
    return method.family or "gaussian"


class Outcomes:
    """y, drawn towards its mean as if by `prior_rows` more rows (Clogg and others, 1991)."""

    def __init__(self, sample: IndexedSample, family: Family, prior_rows: float) -> None:
        _check_possible(sample.y, family)
        self.family, self.rows = family, in_strips(sample)
        self.weight = self.rows.weight.values
        self.means = np.clip(self.rows.means + self.rows.centre, family.lowest, family.highest)
        self.is_binary = family is BINOMIAL and are_whole(sample.y)
        has_totals = family is BINOMIAL and not self.is_binary and are_totals(sample.given_weights)
        self.trials = sample.mean_weight if has_totals else 1.0  # To a row, on average.
        trials = sample.n * self.trials
        self.mean = (self.trials * self.weight @ self.means + 0.5) / (trials + 1)
        pull = prior_rows / (trials + prior_rows) + _JUST_INSIDE
        self.total = Summand(self.weight * (self.means + pull * (self.mean - self.means)))
        self.counts_trials, self.least_dispersion = self.is_binary or has_totals, 1.0
        if not self.counts_trials:  # Scores and other shares may vary far less.
            noise = dependence(self.rows).independent_variance
            self.least_dispersion = min(1, noise / float(family.variance(np.array(self.mean))))
        # A rougher curve can part the ones from the zeros, and leave no deviance to judge it by.
        events = float(trials * min(self.mean, family.highest - self.mean))
        self.most_df = max(events / _EVENTS_PER_DF, _DF_ALWAYS_ALLOWED)

    @property
    def first_guess(self) -> Floats:
        return self.family.link((self.total.values + self.mean) / (self.weight + 1))

    def working(self, weight: Floats, total: Floats) -> WorkingSample:
        sample = WorkingSample(self.rows, weight, total)
        sample.counts_trials, sample.dispersion_known = self.counts_trials, self.is_binary
        sample.most_df = self.most_df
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
