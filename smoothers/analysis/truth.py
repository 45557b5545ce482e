"""Exact bias and variance against a known truth, from the weights and not by simulation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtrit
from scipy.stats import chi2

from smoothers._arrays import Floats, as_floats
from smoothers._engines.sums.all_rows import sum_over_rows
from smoothers._engines.tree import Summand
from smoothers.errors import InputError
from smoothers.fit import Fit
from smoothers.sample import Sample
from smoothers.smoother import Smoother

Curve = Callable[[Floats], Floats]
FRESH_SAMPLES = 40


@dataclass(frozen=True)
class BiasVariance:
    """At each point asked for. `mse` is about the truth; a new row adds the noise variance."""

    truth: Floats
    bias: Floats
    variance: Floats

    @property
    def expected(self) -> Floats:
        return self.truth + self.bias

    @property
    def mse(self) -> Floats:
        return self.bias**2 + self.variance


class Risk(NamedTuple):
    """Averages over the sample's x: numbers for one smoother, or arrays for several."""

    squared_bias: Any
    variance: Any
    risk: Any  # The expected squared error on a new row.
    expected_training: Any
    expected_sigma_squared: Any


class Experiment:
    """A sample's x, a true curve and a noise level: all that the error of a smoother depends on."""

    def __init__(self, sample: Sample, truth: Curve, noise_sd: float) -> None:
        if not 0 <= noise_sd < np.inf:
            raise InputError(f"noise_sd is {noise_sd:g}. It must be zero or more.")
        self.truth, self.noise_sd = truth, noise_sd
        values = np.broadcast_to(as_floats(truth(sample.x), "truth"), sample.n)
        if np.isnan(values).any():
            raise InputError(f"The truth is undefined at x = {sample.x[np.isnan(values)][0]:g}.")
        self.noiseless = sample.revalued(values)

    def pointwise(self, smoother: Smoother, at: ArrayLike) -> BiasVariance:
        sample = self.noiseless
        fit = Fit(smoother, sample)

        def moments(x: Floats) -> Floats:
            found = fit.engine.evaluate(x, [sample.response], [sample.weight])
            return np.vstack([found.sums + sample.centre, found.squares * self.noise_sd**2])

        expected, variance = fit.along(at, moments)
        truth = self.truth(as_floats(at, "at")) + np.zeros_like(expected)
        return BiasVariance(truth, expected - truth, variance)

    def averaged(self, smoother: Smoother) -> Risk:
        sample, noise = self.noiseless, self.noise_sd**2
        sums = sum_over_rows(smoother.engine(sample), sample, unseen_noise=noise)
        squared_bias, variance = sums.rss / sample.n, noise * sums.norm / sample.n
        training = squared_bias + noise * sums.residual_df / sample.n
        sigma_squared = training * sample.n / max(sums.residual_df, 1e-7)
        return Risk(
            squared_bias, variance, squared_bias + variance + noise, training, sigma_squared
        )

    def coverage(self, fit: Fit, errors: BiasVariance, level: float) -> Floats:
        """How often the textbook band holds the truth, with σ̂² as a scaled chi-square.

        Bias shifts the band, and also widens it by inflating σ̂.
        """
        if not self.noise_sd or not fit.sums.residual_df > 1e-7:
            return np.full_like(errors.bias, np.nan)
        degrees = fit.sums.residual_df if fit.sample.n > 300 else fit.t_degrees
        spread = chi2.ppf((np.arange(32) + 0.5) / 32, degrees) / degrees
        inflation = self.averaged(fit.smoother).expected_sigma_squared / self.noise_sd**2
        half = stdtrit(degrees, (1 + level) / 2) * np.sqrt(inflation - 1 + spread)[:, None]
        shift = errors.bias / np.sqrt(errors.variance)
        return (ndtr(half - shift) - ndtr(-half - shift)).mean(axis=0)

    def fresh_fits(self, smoother: Smoother, at: ArrayLike) -> Floats:
        """Fits to fresh noise at the same x: one row each, and the same samples every time."""
        fit = Fit(smoother, self.noiseless)
        return fit.along(at, lambda x: fit.engine.evaluate(x, self._fresh).sums + fit.sample.centre)

    def fresh_sample(self, number: int) -> Floats:
        """The mean y at each distinct x, in one of those samples."""
        return self._fresh[number].values / self.noiseless.weight.values + self.noiseless.centre

    @cached_property
    def _fresh(self) -> list[Summand]:
        sample, random = self.noiseless, np.random.default_rng(0)
        spread = self.noise_sd * np.sqrt(sample.weight.values)
        count = int(np.clip(8e6 // len(spread), 4, FRESH_SAMPLES))  # Each holds a full column.
        draws = (random.standard_normal(len(spread)) for _ in range(count))
        return [Summand(sample.response.values + spread * draw) for draw in draws]


def bias_variance(
    smoother: Smoother, x: ArrayLike, truth: Curve, noise_sd: float, at: ArrayLike
) -> BiasVariance:
    """The exact bias, variance and MSE at `at`, for y = truth(x) + independent noise.

    A robust smoother is not linear, so its plain counterpart is measured.
    """
    sample = Sample(x, np.zeros(np.shape(x)))
    return Experiment(sample, truth, noise_sd).pointwise(smoother, at)
