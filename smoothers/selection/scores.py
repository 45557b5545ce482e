"""Scores that estimate prediction error, at one smoothing or along a range of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smoothers._arrays import Floats, Ints, as_floats
from smoothers._cache import Memo
from smoothers._engines.sums.all_rows import EXACT_UP_TO, sum_over_rows
from smoothers.inference.dependence import dependence
from smoothers.inference.outliers import without_spikes
from smoothers.sample import Sample

if TYPE_CHECKING:
    from smoothers.smoother import Smoother

_FIRST_REACH = 100
_SURCHARGE = 0.3  # On GCV's price of 2 per df, because its chance minima are all on the rough side.


class Scores(NamedTuple):
    df: float
    training: float
    loocv: float
    gcv: float


def scores(smoother: "Smoother", sample: Sample) -> Scores:
    def compute() -> Scores:
        sums = sum_over_rows(smoother.engine(sample), sample, with_norm=False)
        return Scores(sums.df, sums.rss / sample.n, sums.loocv, sums.gcv)

    return sample.remember("scores", lambda: Memo(4096))(smoother, compute)


@dataclass(frozen=True)
class ScoreCurve:
    """Scores at each of `values`, computed when first asked for. All are in units of y²."""

    smoother: "Smoother"
    sample: Sample
    values: Floats

    @cached_property
    def _table(self) -> Floats:
        rows = [scores(self.smoother.with_value(float(v)), self.sample) for v in self.values]
        return np.array(rows).reshape(-1, len(Scores._fields)).T

    @property
    def df(self) -> Floats:
        return self._table[0]

    @property
    def training(self) -> Floats:
        return self._table[1]

    @property
    def loocv(self) -> Floats:
        return self._table[2]

    @property
    def gcv(self) -> Floats:
        return self._table[3]

    @property
    def aicc(self) -> Floats:
        """exp(AICc − 1), for Hurvich, Simonoff and Tsai's corrected AIC."""
        return _penalised(self.training, _aicc_penalty(self.df, self.sample.n))

    @cached_property
    def auto(self) -> Floats:
        """GCV with tr SR for tr S, lone outliers tamed, and a guard against interpolating."""
        tamed, _ = without_spikes(self.sample)
        curve = self if tamed is self.sample else ScoreCurve(self.smoother, tamed, self.values)
        noise, df = dependence(tamed), curve.df
        spent = noise.inflation(len(tamed.design) / df) * df / tamed.n
        with np.errstate(invalid="ignore", divide="ignore"):
            price = _SURCHARGE * spent - 2 * np.log1p(-spent)
            return _penalised(curve.training, price + _guard(df, tamed.n / noise.repeats))

    def minima(self, score: str) -> Ints:
        """The places in `values` of a score's local minima, lowest first, without mere jitter."""
        heights = getattr(self, score)
        padded = np.pad(heights, 2, constant_values=np.inf)
        lowest = np.lib.stride_tricks.sliding_window_view(padded, 5).argmin(axis=1) == 2
        places = np.flatnonzero(lowest & np.isfinite(heights))
        return places[np.argsort(heights[places], kind="stable")]


def _aicc_penalty(df: Floats, rows: float) -> Floats:
    spare = rows - df - 2
    return np.where(spare > 0, 2 * (df + 1) / np.maximum(spare, 1e-9), np.inf)


def _guard(df: Floats, rows: float) -> Floats:
    """Next to nothing, until few residuals are left to judge by: then GCV is mostly chance."""
    per_residual = df / np.maximum(rows - df, 1)
    return _aicc_penalty(df, rows) - 2 * per_residual + 0.1 * per_residual**2


def _penalised(training: Floats, log_penalty: Floats) -> Floats:
    usable = log_penalty < 100
    return np.where(usable, training * np.exp(np.where(usable, log_penalty, 0)), np.inf)


def first_reach(sample: Sample) -> float:
    """The df up to which a scan starts out: all of them, where that is cheap."""
    return 2 * len(sample.design) if len(sample.design) <= EXACT_UP_TO else _FIRST_REACH


def score_curve(
    smoother: "Smoother", sample: Sample, values: ArrayLike | None = None
) -> ScoreCurve:
    """df, LOOCV, GCV and the other scores at each value; by default, from rough to smooth."""
    sample = smoother.scored(sample)
    if values is None:
        values = smoother.scale(sample, first_reach(sample)).grid()
    return ScoreCurve(smoother, sample, as_floats(values, "values").reshape(-1))
