"""Robust fitting: rows with large residuals are down-weighted by Tukey's biweight."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from smoothers._arrays import Floats
from smoothers._engines.sums.all_rows import RowSums, sum_over_rows
from smoothers._engines.tree import Summand
from smoothers.fit import Fit
from smoothers.inference.notes import notes_on, rows
from smoothers.inference.outliers import spike_rows
from smoothers.sample import Sample
from smoothers.selection.rules import select
from smoothers.selection.scores import scores

if TYPE_CHECKING:
    from smoothers.smoother import Smoother

_REWEIGHTINGS = 3
_EXACT_UP_TO = 5000  # Distinct x. With more, the residuals that set the weights are interpolated.
_REJECTED = 1e-20  # Not zero, so that a window of rejected rows still has a mean.
DOWN_WEIGHTED = 0.5


class RobustFit(Fit):
    """The curve of the reweighted sample. Its scores and σ̂ come from the pseudo-values."""

    def __init__(self, smoother: "Smoother", sample: Sample, warm_start: bool) -> None:
        self.original, self.stopped = sample, False
        self.trust: Floats = np.broadcast_to(1.0, sample.n)
        super().__init__(smoother, sample)
        if warm_start and len(spikes := spike_rows(sample)):
            self._refit(np.where(np.isin(np.arange(sample.n), spikes), _REJECTED, 1))
        # Close to interpolating, residuals are too small to tell an outlier from a bend.
        close = warm_start and scores(smoother, sample).df > 0.75 * sample.n
        for _ in range(_REWEIGHTINGS):
            residuals = self.residuals()
            if close or not (cutoff := _cutoff(residuals, sample)):
                self.stopped = True
                break
            self._refit(_biweight(residuals / cutoff))

    def _refit(self, trust: Floats) -> None:
        self.trust, sample = trust, self.original
        super().__init__(self.smoother, sample.revalued(sample.y, sample.weights * trust))

    def residuals(self) -> Floats:
        design = self.sample.design
        if len(design) <= _EXACT_UP_TO:
            fitted = self.engine.evaluate(design.x, [self.sample.response]).sums[0]
            return self.original.centred_y - design.per_row(fitted)
        sums = sum_over_rows(
            self.engine, self.original, with_norm=False, response=self.sample.response
        )
        return self.original.centred_y - sums.fitted()

    @cached_property
    def noise_summand(self) -> Summand:
        """A row that is trusted less is no noisier for it."""
        return self.sample.summand(self.sample.weights / self.original.weights)

    @cached_property
    def sums(self) -> RowSums:
        scored = self.smoother.scored(self.original)
        return sum_over_rows(self.smoother.engine(scored), scored)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        lowered = int(np.count_nonzero(self.trust < DOWN_WEIGHTED))
        outcome = f"Robust loess gave {rows(lowered)} under half weight."
        if self.stopped:
            outcome = "Most residuals are zero, so robust reweighting stopped early."
        return (*notes_on(self), f"{outcome} Its bands and scores are approximate.")


def _cutoff(residuals: Floats, sample: Sample) -> float:
    """Six times the median residual, or zero where that is only rounding error."""
    sizes = np.abs(residuals)
    noticeable = 1e-7 * sizes.mean() + 1e-13 * sample.variance**0.5
    cutoff = 6 * float(np.median(sizes, overwrite_input=True))
    return cutoff if cutoff > noticeable else 0.0


def _biweight(u: Floats) -> Floats:
    squared = u * u
    weights = (1 - squared) ** 2
    weights[squared > 0.999**2] = _REJECTED  # R's two thresholds.
    weights[squared <= 0.001**2] = 1
    return weights


def pseudo_values(linear: "Smoother", sample: Sample) -> Sample:
    """A sample on which the linear fit behaves, to first order, as the robust one does here.

    One pilot fit serves every span, so that their scores can be compared.
    """
    tamed = sample
    for _ in range(2):
        residuals = RobustFit(select(linear, tamed), sample, warm_start=True).residuals()
        if not (cutoff := _cutoff(residuals, sample)):
            break
        squared = np.minimum((residuals / cutoff) ** 2, 1)
        gain = np.mean((1 - squared) * (1 - 5 * squared))
        tamed = sample.revalued(sample.y - residuals * (1 - (1 - squared) ** 2 / gain))
    return tamed
