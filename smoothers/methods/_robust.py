"""Robust fitting: rows with large residuals are down-weighted by Tukey's biweight.

The rounds and their thresholds are Cleveland's (1979), as R's `loess` has them.
"""

from typing import Any

import numpy as np

from smoothers._arrays import Floats
from smoothers._base.method import Method
from smoothers._cache import cached, cached_property
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.sums.all_rows import RowSums, sum_over_rows
from smoothers._engines.tree import Summand
from smoothers.errors import rows_in_words
from smoothers.inference.linear_fit import LinearFit
from smoothers.inference.outliers import spike_rows
from smoothers.selection.rules import choice_on
from smoothers.selection.scores import scores

_REWEIGHTINGS = 3
_MEDIANS_TO_CUTOFF = 6
_EXACT_UP_TO = 5000  # Distinct x. With more, the residuals that set the weights are interpolated.
_REJECTED = 1e-20  # Not zero, so that a window of rejected rows still has a mean.
_NEARLY_INTERPOLATING = 0.75  # df per row. benchmarks/constants.md measures it.


class RobustFit(LinearFit):
    """The curve of the reweighted sample. Its scores and σ̂ come from the pseudo-values."""

    def __init__(self, method: Method, sample: IndexedSample, warm_start: bool) -> None:
        self.original, self.warm_start = sample, warm_start
        trust, outcome = _reweighted(method, sample, warm_start)
        super().__init__(method, _with_trust(sample, trust))
        self.robustness_weights = np.ones(sample.n) if trust is None else trust
        self.notes = (f"{outcome} Its bands and scores are approximate.",)

    def __reduce__(self) -> tuple[Any, ...]:
        return RobustFit, (self.method, self.original, self.warm_start)

    @cached_property
    def noise_summand(self) -> Summand:
        """A row that is trusted less is no noisier for it."""
        return self.sample.summand(self.sample.weights / self.original.weights)

    @cached_property
    def sums(self) -> RowSums:
        scored = self.method._scored(self.original)
        return sum_over_rows(self.method._engine(scored), scored)


def _reweighted(
    method: Method, sample: IndexedSample, warm_start: bool
) -> tuple[Floats | None, str]:
    """How far each row is trusted after the last round, and a sentence on that."""
    trust = None
    if warm_start and len(spikes := spike_rows(sample)):
        trust = np.where(np.isin(np.arange(sample.n), spikes), _REJECTED, 1)
    if warm_start and scores(sample, method).df > _NEARLY_INTERPOLATING * sample.n:
        return trust, "The curve is too rough to tell an outlier from a bend, so it is not robust."
    for _ in range(_REWEIGHTINGS):
        residuals = _residuals(method, sample, trust)
        if not (cutoff := _cutoff(residuals, sample)):
            return trust, "Most residuals are zero, so robust reweighting stopped early."
        trust = _biweight(residuals / cutoff)
    lowered = rows_in_words(int(np.sum(np.asarray(trust) < 0.5)))
    return trust, f"Robust loess gave {lowered} under half weight."


def _with_trust(sample: IndexedSample, trust: Floats | None) -> IndexedSample:
    return sample if trust is None else sample.with_y(sample.y, sample.weights * trust)


def _residuals(method: Method, sample: IndexedSample, trust: Floats | None) -> Floats:
    reweighted, design = _with_trust(sample, trust), sample.design
    engine = method._engine(reweighted)
    if len(design) <= _EXACT_UP_TO:
        fitted = engine.evaluate(design.x, [reweighted.response]).sums[0]
        return sample.centred_y - design.per_row(fitted)
    sums = sum_over_rows(engine, sample, with_norm=False, response=reweighted.response)
    return sample.centred_y - sums.fitted()


def _cutoff(residuals: Floats, sample: IndexedSample) -> float:
    """The residual that gets no weight, or zero where that is only rounding error."""
    sizes = np.abs(residuals)
    noticeable = 1e-7 * sizes.mean() + 1e-13 * sample.variance**0.5
    cutoff = _MEDIANS_TO_CUTOFF * float(np.median(sizes, overwrite_input=True))
    return cutoff if cutoff > noticeable else 0.0


def _biweight(u: Floats) -> Floats:
    squared = u * u
    weights = (1 - squared) ** 2
    weights[squared > 0.999**2] = _REJECTED
    weights[squared <= 0.001**2] = 1
    return weights


@cached()
def pseudo_values(sample: IndexedSample, linear: Method) -> IndexedSample:
    """A sample on which the linear fit behaves, to first order, as the robust one does here.

    Each y becomes the fit plus ψ(r) / mean ψ′ (Huber, 1981). One pilot fit serves every span,
    so that their scores can be compared.
    """
    tamed = sample
    for _ in range(2):
        pilot = choice_on(linear, tamed).smoother
        trust, _ = _reweighted(pilot, sample, warm_start=True)
        residuals = _residuals(pilot, sample, trust)
        if not (cutoff := _cutoff(residuals, sample)):
            break
        squared = np.minimum((residuals / cutoff) ** 2, 1)
        gain = np.mean((1 - squared) * (1 - 5 * squared))
        tamed = sample.with_y(sample.y - residuals * (1 - (1 - squared) ** 2 / gain))
    return tamed
