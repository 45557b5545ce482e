"""Scores that estimate prediction error, at one smoothing or along a range of them."""

from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from smoothers._arrays import Floats, Ints, as_floats
from smoothers._base.method import Method
from smoothers._cache import cached, cached_property
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.sums.all_rows import EXACT_UP_TO, sum_over_rows
from smoothers.inference.dependence import dependence
from smoothers.inference.likelihood import solved
from smoothers.inference.linear_fit import Scores, scores_from
from smoothers.inference.outcomes import family_name
from smoothers.inference.outliers import without_spikes
from smoothers.sample import Sample, indexed
from smoothers.selection.linearising import linearised

S = TypeVar("S", bound=Method, covariant=True)
T = TypeVar("T", bound=Method)

# benchmarks/constants.md measures these.
_FIRST_REACH = 100
_SURCHARGE = 0.3  # On GCV's price of 2 per df, because its chance minima are all on the rough side.
_GUARD_GROWTH = 0.1


@cached(size=4096)
def scores(sample: IndexedSample, method: Method) -> Scores:
    if family_name(method, sample) != "gaussian":
        return solved(method, sample).scores
    return scores_from(sum_over_rows(method._engine(sample), sample, with_norm=False))


class ScoreCurve(Generic[S]):
    """Scores along a range of smoothings, as `score_curve` returns them.

    They are computed when first asked for, and are in units of y².

    Attributes
    ----------
    smoother : Smoother
        The method.
    values : ndarray
        The amounts of smoothing. Each score has one entry for each.
    """

    def __init__(self, smoother: S, _sample: IndexedSample, values: Floats) -> None:
        self.smoother, self._sample, self.values = smoother, _sample, values

    def __repr__(self) -> str:
        return f"<ScoreCurve: {self.smoother.name}, {len(self.values)} values>"

    @property
    def smoothers(self) -> list[S]:
        """The method at each of the values."""
        return [self.smoother.with_value(float(value)) for value in self.values]

    @cached_property
    def _table(self) -> Floats:
        rows = [scores(self._sample, smoother) for smoother in self.smoothers]
        return np.array(rows).reshape(-1, len(Scores._fields)).T

    @property
    def df(self) -> Floats:
        """tr S."""
        return self._table[0]

    @property
    def training(self) -> Floats:
        """RSS / n."""
        return self._table[1]

    @property
    def loocv(self) -> Floats:
        """The mean of (rᵢ / (1 − Sᵢᵢ))², without any lone row far from the rest."""
        return self._table[2]

    @property
    def gcv(self) -> Floats:
        """(RSS / n) / (1 − df / n)² (Craven and Wahba, 1979)."""
        return self._table[3]

    @property
    def aicc(self) -> Floats:
        """exp(AICc − 1), for the corrected AIC of Hurvich, Simonoff and Tsai (1998)."""
        penalty = _aicc_penalty(self.df, self._sample.n)
        if linearised(self.smoother, self._sample).dispersion_known:
            return self.training + penalty
        return _penalised(self.training, penalty)

    @cached_property
    def auto(self) -> Floats:
        """The default rule's score: GCV with tr SR for tr S (Altman, 1990).

        R is the noise's correlation matrix. Lone outliers are tamed, and interpolation costs more.
        """
        tamed, _ = without_spikes(linearised(self.smoother, self._sample))
        plain = replace(self.smoother, family=None)
        curve = self if tamed is self._sample else ScoreCurve(plain, tamed, self.values)
        noise, df = dependence(tamed), curve.df
        spent = noise.inflation(len(tamed.design) / df) * df / tamed.n
        with np.errstate(invalid="ignore", divide="ignore"):
            price = _SURCHARGE * spent - 2 * np.log1p(-spent)
            score = _penalised(curve.training, price + _guard(df, tamed.n / noise.repeats))
        if family_name(self.smoother, self._sample) == "gaussian" or not 0 < score.min() < np.inf:
            return score
        # The working sample's units are not the deviance's, so line the two up at the best fit.
        return score * self.gcv[score.argmin()] / score.min()

    def minima(self, score: str) -> Ints:
        """The places in `values` of a score's local minima, lowest first, without mere jitter.

        Parameters
        ----------
        score : {"loocv", "gcv", "aicc", "auto"}
            Which score.
        """
        heights = getattr(self, score)
        padded = np.pad(heights, 2, constant_values=np.inf)
        lowest = np.lib.stride_tricks.sliding_window_view(padded, 5).argmin(axis=1) == 2
        places = np.flatnonzero(lowest & np.isfinite(heights))
        return places[np.argsort(heights[places], kind="stable")]

    def _at(self, values: ArrayLike) -> "ScoreCurve[S]":
        return ScoreCurve(self.smoother, self._sample, np.array(values))


def _aicc_penalty(df: Floats, rows: float) -> Floats:
    spare = rows - df - 2
    return np.where(spare > 0, 2 * (df + 1) / np.maximum(spare, 1e-9), np.inf)


def _guard(df: Floats, rows: float) -> Floats:
    """Next to nothing, until few residuals are left to judge by: then GCV is mostly chance."""
    per_residual = df / np.maximum(rows - df, 1)
    return _aicc_penalty(df, rows) - 2 * per_residual + _GUARD_GROWTH * per_residual**2


def _penalised(training: Floats, log_penalty: Floats) -> Floats:
    usable = log_penalty < 100
    return np.where(usable, training * np.exp(np.where(usable, log_penalty, 0)), np.inf)


def first_reach(sample: IndexedSample) -> float:
    """The df up to which a scan starts out: all of them, where that is cheap."""
    reach = 2 * len(sample.design) if len(sample.design) <= EXACT_UP_TO else _FIRST_REACH
    return min(reach, sample.most_df)


def score_curve(smoother: T, sample: Sample, values: ArrayLike | None = None) -> ScoreCurve[T]:
    """df, LOOCV, GCV and the other scores along a range of smoothings.

    Parameters
    ----------
    smoother : Smoother
        The method.
    sample : Sample
        The rows.
    values : array_like, optional
        The amounts of smoothing. By default, a grid from rough to smooth.

    Examples
    --------
    >>> from smoothers import KNearest
    >>> score_curve(KNearest(), Sample(np.arange(12) ** 2, np.ones(12)), [2, 3, 6]).df.round(6)
    array([6., 4., 2.])
    """
    scored = smoother._scored(indexed(sample))
    if values is None:
        working = linearised(smoother, scored)
        values = smoother._scale(working, first_reach(working)).grid()
    return ScoreCurve(smoother, scored, as_floats(values, "values").reshape(-1))
