"""What the adaptive spline learns from a sample, in three rounds: knots, noise and roughness."""

from typing import NamedTuple

import numpy as np

from smoothers._arrays import Floats, ranges
from smoothers._cache import cached
from smoothers._engines.adaptive.engine import Blend, BlendEngine
from smoothers._engines.adaptive.modes import FREE, Profile, weighted_basis
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.sums.all_rows import sum_over_rows
from smoothers.inference.dependence import Dependence, dependence
from smoothers.inference.outliers import without_spikes
from smoothers.selection.blending import blend_of

MOST_BLENDED_KNOTS = 192  # Bounds the work: the blend costs the cube of this.
_RANKS = np.linspace(0, 1, 25)
# benchmarks/constants.md measures these. Widths are shares of the rows.
_FEWEST_KNOTS = 24
_KNOTS_PER_DF = 2.0
_ROWS_PER_DF_SOUGHT = 200  # A large sample can show fine detail that is too faint to stand out.
_MANY_ROWS = 30
_MOST_DF_PER_ROW = 1 / 3
_ROWS_INSPECTED = 4000
_LEAST_SPARE = 0.05  # Of 1 − Sᵢᵢ, which divides a residual.
_NOISE_WIDTH = 0.35  # Times n^(−0.3).
_LEAST_NOISE_WIDTH = 0.03
_NOISE_FLOOR = 0.03  # Of the median variance, so that no quiet stretch takes all the weight.
_NOISE_SHRINKAGE = 0.5  # Of the variance that chance alone would give the log variances.
_BENDS_WIDTH = 1.5  # Over the df.
_LEAST_BENDS_WIDTH = 0.04
_TRUST_PER_DF = 0.3  # A curve with few df says little about where it bends.


class Learnt(NamedTuple):
    blend: Blend
    complete: bool  # False if the detail is too fine for the blend to set the df.


def knots_for(sample: IndexedSample, df: float) -> int:
    """Doubling keeps the bases few, so that a slider can reuse them."""
    doublings = np.ceil(np.log2(max(_KNOTS_PER_DF * df / _FEWEST_KNOTS, 1)))
    return int(min(_FEWEST_KNOTS * 2**doublings, len(sample.design)))


def learn(sample: IndexedSample) -> Learnt:
    tamed, _ = without_spikes(sample)
    return _learn(tamed)


@cached()
def _learn(sample: IndexedSample) -> Learnt:
    noise = dependence(sample)
    pilot, complete = _pilot(sample, noise)
    knots = min(knots_for(sample, pilot.df), MOST_BLENDED_KNOTS)
    profile = Profile() if sample.counts_trials else Profile(_precision(sample, pilot, noise))
    profile = profile._replace(firmness=_firmness(sample, blend_of(sample, noise, knots, profile)))
    blend = blend_of(sample, noise, knots, profile)
    # On a series, the prior that allows corners can explain every row and leave no noise at all.
    interpolates = sample.n >= _MANY_ROWS and blend.df > _MOST_DF_PER_ROW * sample.n
    return Learnt(blend, complete and not interpolates)


def favoured_engine(sample: IndexedSample, blend: Blend) -> BlendEngine:
    return BlendEngine(weighted_basis(sample, blend.knots, blend.profile), blend, blend.stiffness)


def _pilot(sample: IndexedSample, noise: Dependence) -> Learnt:
    """Doubles the knots while the curve uses them up, or leaves more than noise behind."""
    most = min(MOST_BLENDED_KNOTS, len(sample.design))
    knots = min(knots_for(sample, sample.n / _ROWS_PER_DF_SOUGHT), most)
    while True:
        blend = blend_of(sample, noise, knots, Profile())
        rss = sum_over_rows(favoured_engine(sample, blend), sample, with_norm=False).rss
        only_noise = rss / sample.n <= noise.ceiling(sample, 0)
        complete = knots == len(sample.design) or (only_noise and _KNOTS_PER_DF * blend.df <= knots)
        if complete or knots == most:
            return Learnt(blend, complete)
        knots = min(2 * knots, most)


def _nearness(ranks: Floats, width: float) -> Floats:
    return np.exp(-0.5 * ((ranks - _RANKS[:, None]) / width) ** 2) + 1e-200


def _precision(sample: IndexedSample, pilot: Blend, noise: Dependence) -> tuple[float, ...]:
    """One over the noise variance, from the absolute errors of leaving each row out."""
    starts = sample.design.starts
    picks = np.linspace(0, sample.n - 1, min(sample.n, _ROWS_INSPECTED))
    places, times = np.unique(np.searchsorted(starts, picks, "right") - 1, return_counts=True)
    start, stop = starts[places], starts[places + 1]
    found = favoured_engine(sample, pilot).evaluate(sample.design.x[places], [sample.response])
    rows, owner = ranges(start, stop), np.repeat(np.arange(len(places)), stop - start)
    weights = sample.weights[rows]
    residuals = (sample.centred_y[rows] - found.sums[0, owner]) * np.sqrt(weights)
    spare = np.maximum(1 - noise.repeats * weights * found.own[owner], _LEAST_SPARE)
    errors = np.abs(residuals) / spare

    count = min(len(picks), sample.n * noise.worth)
    width = max(_LEAST_NOISE_WIDTH, _NOISE_WIDTH * count**-0.3)
    near = _nearness((start + stop) / (2 * sample.n), width) * times
    variance = (near @ (np.bincount(owner, errors) / (stop - start)) / near.sum(axis=1)) ** 2
    logs = np.log(variance + _NOISE_FLOOR * np.median(variance) + 1e-9 * sample.variance + 1e-290)
    logs -= logs.mean()
    # Shrunk towards even noise. The log of a squared mean of n |z| has variance (2π − 4) / n.
    chance = (2 * np.pi - 4) / (count * width * 2 * np.pi**0.5)
    precision = np.exp(-logs * max(0, 1 - _NOISE_SHRINKAGE * chance / (logs.var() + 1e-290)))
    return tuple(precision / precision.mean())


def _firmness(sample: IndexedSample, blend: Blend) -> tuple[float, ...]:
    """Lower where the curve bends more than its leading prior expects, and higher where less."""
    weighted = weighted_basis(sample, blend.knots, blend.profile)
    prior, spent, shares = max(blend.parts, key=lambda part: sum(part.shares))
    modes = weighted.modes(prior.penalty)
    kept = np.average(modes.kept(prior.order, np.array(spent) / blend.stiffness), 0, shares)[FREE:]
    vectors = modes.vectors[:, FREE:]
    bends = modes.bends @ vectors
    seen = (bends @ (kept * (weighted.projection(sample.response) @ vectors))) ** 2
    ratios = seen / (bends**2 @ (kept**2 / np.maximum(1 - kept, 1e-6)) + 1e-290)
    width = max(_LEAST_BENDS_WIDTH, _BENDS_WIDTH / (FREE + kept.sum()))
    near = _nearness(weighted.basis.ranks[1:-1], width)
    roughness = near @ ratios / near.sum(axis=1) / (ratios.mean() + 1e-290)
    trust = _TRUST_PER_DF * kept.sum()
    return tuple((1 + trust) / (1 + trust * roughness))
