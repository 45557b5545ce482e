"""The adaptive spline beyond a hundred df: one banded spline, which stiffens where x is sparse.

With so many df the data leave little doubt about λ, so averaging would gain nothing.
"""

import numpy as np
from scipy.interpolate import PchipInterpolator

from smoothers._arrays import Floats
from smoothers._cache import cached, cached_property
from smoothers._engines.adaptive.basis import QuantileBasis
from smoothers._engines.adaptive.engine import VaryingPenalty
from smoothers._engines.design import Design
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.spline.banded import band_of
from smoothers._engines.spline.basis import Problem
from smoothers._engines.spline.engine import SplineEngine
from smoothers._engines.tree import Summand
from smoothers._engines.widths import width_for_df

# Between the usual spline's and a window of neighbours'. benchmarks/constants.md measures it.
_STIFFENING = 2.0
_DF_PER_KNOT_TRIED = (0.15, 0.27, 0.45, 0.8, 3)


class _StiffenedBasis(QuantileBasis):
    @cached_property
    def costs(self) -> Floats:
        return self.layout.spacing((self.knots[:-1] + self.knots[1:]) / 2) ** _STIFFENING

    @cached_property
    def penalty_rows(self) -> Floats:
        return super().penalty_rows * np.sqrt(self.costs)[:, None, None]


class FineEngine(VaryingPenalty, SplineEngine):
    pass


class _Penalties:
    """The λ that spends a given df on one basis, read between a few that were tried."""

    def __init__(self, basis: _StiffenedBasis, weight: Summand) -> None:
        self.problem, summary = Problem(basis, weight), basis.summary(weight)
        lengths = basis.lengths_for_df(weight, basis.costs)
        tried = [width_for_df(lengths, 1, per * len(lengths)) ** 4 for per in _DF_PER_KNOT_TRIED]
        tried = [tried[0] * 1e3, *tried, tried[-1] / 1e3]
        gram = band_of(summary) * [1, 2, 2, 2]
        spent = [np.vdot(SplineEngine(self.problem, weight, t).factor.inverse, gram) for t in tried]
        rising = np.maximum.accumulate(np.clip(spent, 2, basis.size))  # Whatever the rounding.
        self._log_df, distinct = np.unique(np.log(rising), return_index=True)
        self._log_penalty = PchipInterpolator(self._log_df, np.log(tried)[distinct])

    def for_df(self, df: float) -> float:
        return float(np.exp(self._log_penalty(np.clip(np.log(df), *self._log_df[[0, -1]]))))


@cached()
def _basis(design: Design, knots: int) -> _StiffenedBasis:
    return _StiffenedBasis(design, knots)


@cached()
def _penalties(sample: IndexedSample, knots: int) -> _Penalties:
    basis = _basis(sample.design, knots)
    basis.summarise([sample.weight, sample.response])
    return _Penalties(basis, sample.weight)


def fine_engine(sample: IndexedSample, knots: int, df: float) -> FineEngine:
    penalties = _penalties(sample, knots)
    return FineEngine(penalties.problem, sample.weight, penalties.for_df(df))
