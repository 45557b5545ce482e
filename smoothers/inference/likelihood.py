"""A fit to 0/1 outcomes or counts. It is the linear fit to its own working sample."""

from typing import Any

import numpy as np
from scipy.interpolate import PchipInterpolator

from smoothers._arrays import Floats, Ints
from smoothers._base.method import Method
from smoothers._cache import cached, cached_property
from smoothers._engines.engine import Engine
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.local.engine import LocalEngine
from smoothers._engines.local.likelihood import local_likelihood
from smoothers._engines.reweighting import maximise
from smoothers._engines.working import WorkingSample
from smoothers.inference.linear_fit import LinearFit, Scores
from smoothers.inference.noise import NORMAL
from smoothers.inference.outcomes import PRIOR_ROWS, Outcomes, family_name, outcomes

_FEWEST_PROBES, _PROBES_PER_WINDOW = 150, 8  # These bound the work of finding the deviance.


def solved(method: Method, sample: IndexedSample) -> LinearFit:
    """By least squares or by likelihood, as the method's family asks."""
    if (name := family_name(method, sample)) == "gaussian":
        return LinearFit(method, sample)
    known = outcomes(sample, name, PRIOR_ROWS if method._is_guarded else 0)
    return (LocalLikelihoodFit if method._is_local else LikelihoodFit)(method, sample, known)


class LikelihoodFit(LinearFit):
    """Penalised likelihood (O'Sullivan, Yandell and Raynor, 1986)."""

    sample: WorkingSample

    def __init__(self, method: Method, original: IndexedSample, outcomes: Outcomes) -> None:
        self.method, self.original, self.outcomes = method, original, outcomes
        self.family = outcomes.family
        super().__init__(method, outcomes.working_at(self.eta))
        self.noise_unit = (self.sample.mean_weight * outcomes.trials) ** 0.5

    def __reduce__(self) -> tuple[Any, ...]:
        return solved, (self.method, self.original)

    @cached_property
    def eta(self) -> Floats:
        """At each distinct x."""
        known, method = self.outcomes, self.method

        def least_squares(weight: Floats, total: Floats) -> Floats:
            return LinearFit(method, known.working(weight, total)).curve(known.rows.design.x)

        return maximise(
            self.family, known.weight, known.total.values, least_squares, known.first_guess
        )

    @cached_property
    def scores(self) -> Scores:
        """Leaving a row out adds its squared Pearson residual times 1 / (1 − Sᵢᵢ)² − 1, nearly."""
        sums, n = self.sums, self.sample.n
        training = self.outcomes.deviance(self.eta) / n
        optimism = max(sums.loocv - sums.rss / n, 0) * self.sample.mean_weight
        spare = 1 - sums.df / n
        gcv = training / spare**2 if spare > 1e-7 else np.inf
        if self.sample.dispersion_known:  # Each df costs 2, whatever the deviance (Wood, 2017).
            gcv = training + 2 * sums.df / n
        return Scores(sums.df, training, training + optimism, gcv)

    @property
    def share_explained(self) -> float:
        known, n = self.outcomes, self.sample.n
        null = known.deviance(np.full(len(known.weight), self.family.link(known.mean))) / (n - 1)
        spare = self.sums.residual_df
        is_defined = spare > 1e-7 and known.rows.variance > 0
        return 1 - known.deviance(self.eta) / spare / null if is_defined else np.nan

    def pearson_residuals(self, rows: Ints) -> Floats:
        """At some of the sorted rows."""
        known = self.outcomes
        mean = self.on_y_scale(self.eta[known.rows.design.starts.searchsorted(rows, "right") - 1])
        y, trials = known.rows.centred_y[rows] + known.rows.centre, known.rows.weights[rows]
        return (y - mean) * np.sqrt(known.trials * trials / self.family.variance(mean))

    @property
    def sigma(self) -> float:
        least = self.sample.least_variance**0.5
        return least if self.sample.dispersion_known else max(super().sigma, least)

    @cached_property
    def t_degrees(self) -> float:
        return NORMAL if self.sample.dispersion_known else super().t_degrees

    @cached_property
    def plain(self) -> Engine:
        """The method's weights on the real rows, as least squares would have them."""
        return self.method._engine(self.outcomes.rows)

    def refined(self, limits: Floats, at: Floats, curve: Floats, times: Floats) -> Floats:
        """The score interval (Wilson, 1927), in the form that Newcombe (2001) gives it on a link.

        Where events are few, centre ± t · se can reach from 0 to 1. And a steep curve can seem
        surer that there are none than the rows nearby allow, so those set a least width.
        """
        norm = self.plain.evaluate(at, [], [self.outcomes.rows.weight]).squares[0]
        dispersion = self.noise.variance(at) * self.sample.mean_weight
        least = times * np.sqrt(dispersion * norm / self.family.variance(self.on_y_scale(curve)))
        lower, upper = limits - curve
        reach = np.array([np.minimum(lower, -least), np.maximum(upper, least)])
        return curve + 2 * np.arcsinh(reach / 2)


class LocalLikelihoodFit(LikelihoodFit):
    """Each window has its own likelihood. The working sample gives only df and the bands."""

    plain: LocalEngine

    def _fitted(self, at: Floats, along: Floats | None = None) -> Floats:
        return local_likelihood(self.plain, self.family, self.outcomes.total, at, along)

    @cached(size=2)
    def _recently_fitted(self, at: bytes) -> Floats:
        """One picture asks for the curve and then for its band."""
        return self._fitted(np.frombuffer(at))

    def curve(self, at: Floats, centred: Floats | None = None) -> Floats:
        return self._recently_fitted(at.tobytes())[0].copy()

    def slope(self, at: Floats) -> Floats:
        if not self.plain.degree:
            return super().slope(at)
        return self._recently_fitted(at.tobytes())[1].copy()

    def local_polynomial(self, x0: float, x: Floats) -> Floats:
        return self._fitted(np.full(len(x), x0), x)[0]

    @cached_property
    def curve_at_every_x(self) -> Floats:
        return self._fitted(self.outcomes.rows.design.x)[0]

    @cached_property
    def eta(self) -> Floats:
        """Read at several places in each window's width, and joined up."""
        design, smoothness = self.outcomes.rows.design, self.plain.smoothness
        if smoothness.steps and not self.plain.degree:  # A staircase, but one that is cheap.
            return self.family.link(self.plain.evaluate(design.x, [self.outcomes.total]).sums[0])
        windows = np.array([design.range / smoothness.width, len(design.row_x) / smoothness.rows])
        across, among = np.maximum(_PROBES_PER_WINDOW * windows, _FEWEST_PROBES).astype(int)
        if across + among >= len(design):
            return self.curve_at_every_x
        evenly = design.nearest(np.linspace(design.x[0], design.x[-1], across))
        probes = np.union1d(evenly, design.row_x[:: 1 + len(design.row_x) // among])
        return PchipInterpolator(probes, self._fitted(probes)[0])(design.x)
