"""Exact bias and variance against a known truth, from the weights and not by simulation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri, ndtr, stdtrit

from smoothers._arrays import Floats, as_floats
from smoothers._cache import cached, cached_property, state_without_caches
from smoothers._engines.engine import Engine
from smoothers._engines.sums.all_rows import sum_over_rows
from smoothers._engines.tree import Summand
from smoothers.analysis.smoothing import nearest_df
from smoothers.errors import InputError
from smoothers.fit import Fit
from smoothers.methods import SmoothingSpline
from smoothers.sample import Sample, indexed
from smoothers.smoother import Smoother

Curve = Callable[[Floats], Floats]
FRESH_SAMPLES = 40
_MOST_FRESH_VALUES = 8_000_000  # Each fresh sample holds a full column.


@dataclass(frozen=True)
class BiasVariance:
    """A smoother's error at each point asked for.

    Attributes
    ----------
    truth : ndarray
        The true curve.
    bias : ndarray
        Σ lᵢ f(xᵢ) − f(x₀).
    variance : ndarray
        σ² Σ lᵢ² / wᵢ.
    """

    truth: Floats
    bias: Floats
    variance: Floats

    @property
    def expected(self) -> Floats:
        """The mean of the fit over all samples."""
        return self.truth + self.bias

    @property
    def mse(self) -> Floats:
        """The mean squared error about the truth. A new row adds the noise variance."""
        return self.bias**2 + self.variance


class Risk(NamedTuple):
    """Averages over the sample's x: numbers for one smoother, or arrays for several.

    Attributes
    ----------
    squared_bias, variance
        Of the fit.
    risk
        Their sum and the noise variance: the expected squared error on a new row.
    expected_training, expected_sigma_squared
        The means of RSS / n and of σ̂² over all samples.
    """

    squared_bias: Any
    variance: Any
    risk: Any
    expected_training: Any
    expected_sigma_squared: Any


class Experiment:
    """A sample's x, a true curve and a noise level: all that the error of a smoother depends on.

    The formulas are those of any linear smoother (Hastie and Tibshirani, 1990). A robust one is
    not linear, so its plain counterpart is measured.

    Parameters
    ----------
    sample : Sample
        Its x and its weights are used, and not its y.
    truth : callable
        The true curve, as a function of an array of x.
    noise_sd : float
        The standard deviation of independent noise.
    """

    def __init__(self, sample: Sample, truth: Curve, noise_sd: float) -> None:
        if not 0 <= noise_sd < np.inf:
            raise InputError(f"noise_sd is {noise_sd:g}. It must be zero or more.")
        self.sample, self.truth, self.noise_sd = sample, truth, noise_sd
        values = np.broadcast_to(as_floats(truth(sample.x), "truth"), sample.n)
        if np.isnan(values).any():
            raise InputError(f"The truth is undefined at x = {sample.x[np.isnan(values)][0]:g}.")
        self._noiseless = indexed(sample).with_y(values)

    __getstate__ = state_without_caches

    def pointwise(self, smoother: Smoother, at: ArrayLike) -> BiasVariance:
        """The bias and the variance along x.

        Parameters
        ----------
        smoother : Smoother
            With its smoothing set.
        at : array_like
            The points.
        """
        rows, engine = self._noiseless, self._engine(smoother)

        def moments(x: Floats) -> Floats:
            found = engine.evaluate(x, [rows.response], [rows.weight])
            return np.vstack([found.sums + rows.centre, found.squares * self.noise_sd**2])

        expected, variance = self.sample._along(at, moments)
        truth = self.truth(as_floats(at, "at")) + np.zeros_like(expected)
        return BiasVariance(truth, expected - truth, variance)

    @cached(size=256)
    def averaged(self, smoother: Smoother) -> Risk:
        """The same, averaged over the rows.

        Parameters
        ----------
        smoother : Smoother
            With its smoothing set.
        """
        rows, noise = self._noiseless, self.noise_sd**2
        sums = sum_over_rows(self._engine(smoother), rows, unseen_noise=noise)
        squared_bias, variance = sums.rss / rows.n, noise * sums.norm / rows.n
        training = squared_bias + noise * sums.residual_df / rows.n
        sigma_squared = training * rows.n / max(sums.residual_df, 1e-7)
        risk = squared_bias + variance + noise
        return Risk(squared_bias, variance, risk, training, sigma_squared)

    def coverage(self, fit: Fit, errors: BiasVariance, level: float = 0.95) -> Floats:
        """How often the textbook band holds the truth, with σ̂² as a scaled chi-square.

        Bias shifts the band, and also widens it by inflating σ̂.

        Parameters
        ----------
        fit : Fit
            On this experiment's sample.
        errors : BiasVariance
            From `pointwise`, for that fit's smoother. The answer is at the same points.
        level : float
            Of the band.
        """
        linear = fit._linear
        if not self.noise_sd or not linear.sums.residual_df > 1e-7:
            return np.full_like(errors.bias, np.nan)
        degrees = linear.sums.residual_df if fit.sample.n > 300 else linear.t_degrees
        spread = chdtri(degrees, (np.arange(32) + 0.5) / 32) / degrees
        inflation = self.averaged(fit.smoother).expected_sigma_squared / self.noise_sd**2
        half = stdtrit(degrees, (1 + level) / 2) * np.sqrt(inflation - 1 + spread)[:, None]
        shift = errors.bias / np.sqrt(errors.variance)
        return (ndtr(half - shift) - ndtr(-half - shift)).mean(axis=0)

    @property
    def fresh_count(self) -> int:
        """How many fresh samples there are: 40, or fewer above 200,000 distinct x."""
        return int(np.clip(_MOST_FRESH_VALUES // self.sample.n_distinct, 4, FRESH_SAMPLES))

    def fresh_fits(self, smoother: Smoother, at: ArrayLike) -> Floats:
        """Fits to fresh noise at the same x: one row each, and the same samples every time.

        Parameters
        ----------
        smoother : Smoother
            With its smoothing set.
        at : array_like
            The points.
        """
        engine, centre = self._engine(smoother), self._noiseless.centre
        return self.sample._along(at, lambda x: engine.evaluate(x, self._fresh).sums + centre)

    def fresh_sample(self, number: int) -> tuple[Floats, Floats]:
        """The distinct x, and the mean y at each, in one of those samples.

        Parameters
        ----------
        number : int
            Its row in `fresh_fits`.
        """
        rows = self._noiseless
        means = self._fresh[number].values / rows.weight.values + rows.centre
        return rows.design.x + rows.design.origin, means

    def _engine(self, smoother: Smoother) -> Engine:
        return smoother._engine(self._noiseless)

    @cached_property
    def _fresh(self) -> list[Summand]:
        rows, random = self._noiseless, np.random.default_rng(0)
        spread = self.noise_sd * np.sqrt(rows.weight.values)
        draws = (random.standard_normal(len(spread)) for _ in range(self.fresh_count))
        return [Summand(rows.response.values + spread * draw) for draw in draws]


def pilot_experiment(sample: Sample) -> Experiment:
    """A stand-in for the truth that real data do not come with.

    The truth is a smoothing spline with a quarter more df than the automatic one, plus one, so
    that it keeps the bends that a fit would flatten. Its σ̂ is the noise.

    Parameters
    ----------
    sample : Sample
        The rows.
    """
    automatic = SmoothingSpline(family="gaussian").fit(sample)
    df = min(1.25 * automatic.df + 1, max(sample.n_distinct / 2, 2.1))
    pilot = nearest_df(sample, automatic.smoother, max(df, automatic.df)).fit(sample)
    return Experiment(sample, pilot.predict, float(np.nan_to_num(pilot.sigma)))


def bias_variance(
    smoother: Smoother, x: ArrayLike, truth: Curve, noise_sd: float, at: ArrayLike
) -> BiasVariance:
    """The exact bias, variance and MSE, for y = truth(x) + independent noise.

    Parameters
    ----------
    smoother : Smoother
        With its smoothing set. Its `linear` counterpart, by plain least squares, is measured.
    x : array_like
        Where the rows lie.
    truth : callable
        The true curve, as a function of an array of x.
    noise_sd : float
        The noise's standard deviation.
    at : array_like
        The points at which to give the error.

    Examples
    --------
    The mean of four rows has a quarter of the noise variance, and misses a slope at an edge.

    >>> from smoothers import KNearest
    >>> error = bias_variance(KNearest(4), range(10), lambda x: x, 1, at=0)
    >>> float(error.bias), float(error.variance)
    (1.5, 0.25)
    """
    return Experiment(Sample(x, np.zeros(np.shape(x))), truth, noise_sd).pointwise(smoother, at)
