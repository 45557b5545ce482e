"""How much each prior and each λ counts in the average, judged by how well it explains y."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, softmax

from smoothers._arrays import Floats
from smoothers._engines.adaptive.engine import Blend, Part
from smoothers._engines.adaptive.modes import FREE, Profile, WeightedBasis, weighted_basis
from smoothers._engines.adaptive.penalties import PRIORS, Prior
from smoothers._engines.indexed import IndexedSample
from smoothers.inference.dependence import Dependence

_NEGLIGIBLE = 1e-6
# benchmarks/constants.md measures these.
_TEMPERING = 0.5
_SAY_OF_CP = 0.125
_PRICE_OF_A_DF = 3.0  # Mallows's (1973) is 2, but chance favours the rougher of two fits.


class _Posterior(NamedTuple):
    """Over λ, for one prior."""

    spent: Floats
    shares: Floats
    log_evidence: float
    rss: float  # Of the mean fit.
    df: float
    variance: float


def blend_of(sample: IndexedSample, noise: Dependence, knots: int, profile: Profile) -> Blend:
    weighted = weighted_basis(sample, knots, profile)
    found = [_posterior(weighted, sample, noise, prior) for prior in PRIORS]
    variance = min(one.variance for one in found) * noise.repeats
    # No prior is true, so the evidence is tempered, and Mallows's Cp of the mean fit has a say.
    cp = np.array([one.rss / variance + _PRICE_OF_A_DF * one.df for one in found])
    scores = _TEMPERING * np.array([one.log_evidence for one in found]) - _SAY_OF_CP * cp
    shares = [share * one.shares for share, one in zip(softmax(scores), found, strict=True)]
    shares = [np.where(row > _NEGLIGIBLE, row, 0) for row in shares]
    total = sum(row.sum() for row in shares)
    mean = sum(row @ one.spent for row, one in zip(shares, found, strict=True)) / total
    parts = [
        Part(prior, tuple(one.spent[row > 0] / mean), tuple(row[row > 0] / total))
        for prior, row, one in zip(PRIORS, shares, found, strict=True)
        if row.any()
    ]
    return Blend(tuple(parts), profile, knots, float(1 / mean))


def _posterior(
    weighted: WeightedBasis, sample: IndexedSample, noise: Dependence, prior: Prior
) -> _Posterior:
    """From the restricted likelihood (Wahba, 1985), and a prior that is flat in log df."""
    modes = weighted.modes(prior.penalty)
    squares = (weighted.projection(sample.response) @ modes.vectors) ** 2
    if len(squares) <= FREE:
        return _Posterior(np.ones(1), np.ones(1), 0, 0, 0, 1)
    total = weighted.amounts(sample.powers.times_y_squared).sum()
    unexplained = max(total - squares.sum(), 0)
    # Dependent noise has more power in the smooth modes, and leaves less beyond them.
    power = noise.spectrum(np.pi * np.arange(len(squares)) / len(sample.design))
    rows = sample.n / noise.repeats
    beyond = max(rows - len(squares), 0) / max(sample.n - power.sum(), 0.02 * sample.n, 1)

    odds = modes.log_odds(prior.order)
    kept, dropped = expit(odds), expit(-odds)
    misfit = unexplained * beyond + dropped @ (squares / power)[FREE:] + 1e-13 * total + 1e-290
    spare = max(rows - FREE, 1)
    variance = misfit / spare
    if sample.counts_trials:
        most = sample.least_variance if sample.dispersion_known else np.inf
        variance = np.clip(variance, sample.least_variance, most)
    deviance = spare * np.log(variance) + misfit / variance - log_expit(-odds).sum(axis=1)
    spent = kept.sum(axis=1)
    log_df_step = np.vecdot(kept, dropped) / (FREE + spent) * (odds[1, 0] - odds[0, 0])
    logs = np.log(log_df_step) - deviance / 2
    shares = np.exp(logs - logs.max())
    log_evidence = logs.max() + np.log(shares.sum())
    shares /= shares.sum()
    rss = unexplained + (shares @ dropped) ** 2 @ squares[FREE:]
    df = shares @ kept @ power[FREE:] / noise.repeats
    return _Posterior(spent, shares, log_evidence, rss, df, shares @ variance)
