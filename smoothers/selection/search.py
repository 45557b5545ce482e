"""The search for the smoothing that a score favours."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from smoothers._arrays import Floats
from smoothers._base.method import Method
from smoothers._base.scale import Scale
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.sums.all_rows import EXACT_UP_TO
from smoothers.inference.dependence import dependence
from smoothers.inference.outliers import without_spikes
from smoothers.selection.linearising import linearised
from smoothers.selection.scores import ScoreCurve, first_reach, scores

# These bound the work.
_USUAL_REACH = 4000  # In df.
# With up to this many distinct x, the search goes further while the score is far above noise.
_SEARCHED_IN_FULL = 100_000
_FEW_ENOUGH_TO_TRY_ALL = 300
# benchmarks/constants.md measures these.
_FAR_ABOVE = 1.5
_VALLEY_DEPTH = 12.0  # In units of deviance.


class Found(NamedTuple):
    smoother: Method
    scale: Scale
    end: str  # "rough" or "smooth" if the score is lowest at that end of the scale.
    unresolved: bool  # A fit too rough to search for would score much better.


def search(smoother: Method, sample: IndexedSample, by: str) -> Found:
    working = linearised(smoother, sample)
    grid, scale = _scan(replace(smoother, family=None), working, by)
    if working is not sample and by != "auto":  # Only the range was wanted: score the deviance.
        scanned = replace(grid.smoother, family=smoother.family)
        grid = ScoreCurve(scanned, sample, np.array(scale.grid()))
    curve = _refine(grid, scale, by)
    best = _lowest(curve, by)
    end = {0: "rough", len(curve.values) - 1: "smooth"}.get(best, "")
    value = float(curve.values[best])
    if by == "auto" and not end:
        value = _middle_of_valley(curve, scale)
    unresolved = len(working.design) > _SEARCHED_IN_FULL and (
        _heights(curve, by)[best] > _FAR_ABOVE * _floor(curve, by)
    )
    chosen = replace(curve.smoother.with_value(value), family=smoother.family)
    return Found(chosen, scale, end, bool(unresolved))


def _heights(curve: ScoreCurve, by: str) -> Floats:
    """Scores with rounding error levelled, so that of several perfect fits the smoothest wins."""
    return np.maximum(getattr(curve, by), 1e-13 * curve._sample.variance + 1e-300)


def _height(curve: ScoreCurve, by: str, value: float) -> float:
    return float(_heights(curve._at([value]), by)[0])


def _lowest(curve: ScoreCurve, by: str) -> int:
    return len(curve.values) - 1 - int(_heights(curve, by)[::-1].argmin())


def _scan(smoother: Method, sample: IndexedSample, by: str) -> tuple[ScoreCurve, Scale]:
    """Scan a grid, and go on to rougher fits, or more knots, while those might score better."""
    reach, most, needed, candidate = first_reach(sample), _USUAL_REACH, 0.0, smoother
    rounds, furthest = {}, min(2 * len(sample.design), sample.most_df)
    while True:
        scale = candidate._scale(sample, reach)
        curve = _contenders(ScoreCurve(candidate, sample, np.array(scale.grid())), by)
        best = _lowest(curve, by)
        height, floor = _heights(curve, by)[best], _floor(curve, by)
        rounds[candidate] = height, curve, scale
        if height > _FAR_ABOVE * floor and len(sample.design) <= _SEARCHED_IN_FULL:
            most = 2 * len(sample.design)
        wanting = best == 0 or height > floor
        further = max(reach, min(4 * reach, most, furthest)) if wanting else reach
        needed = max(needed, min(curve.df[0], reach) if wanting else curve.df[best])
        roomier = smoother._with_room(sample, needed)
        if (further, roomier) == (reach, candidate):
            enough = min(height for height, _, _ in rounds.values()) * (1 + 1 / sample.n)
            # The first that is as good, so that a default stands unless it costs something.
            return next(done[1:] for done in rounds.values() if done[0] <= enough)
        reach, candidate = further, roomier


def _contenders(curve: ScoreCurve, by: str) -> ScoreCurve:
    """Up to where the residuals alone exceed the best score, since they only grow from there."""
    smoother, sample = curve.smoother, curve._sample
    if len(sample.design) <= EXACT_UP_TO or len(sample.design.isolated):
        return curve
    best, beaten = np.inf, 0
    for place, value in enumerate(curve.values):
        best = min(best, _height(curve, by, value))
        beaten += scores(_judged(sample, by), smoother.with_value(value)).training > best
        if beaten == 3:
            return curve._at(curve.values[: place + 1])
    return curve


def _judged(sample: IndexedSample, by: str) -> IndexedSample:
    return without_spikes(sample)[0] if by == "auto" else sample


def _floor(curve: ScoreCurve, by: str) -> float:
    """The least that a fit beyond the rough end could be trusted to score: noise, plus its df."""
    noise = dependence(_judged(curve._sample, by))
    if by != "auto":
        noise = noise._replace(
            repeats=1, correlation=0, doubt=0, variance=noise.independent_variance, subjects=None
        )
    return noise.ceiling(curve._sample, curve.df[0])


def _refine(curve: ScoreCurve, scale: Scale, by: str) -> ScoreCurve:
    """The curve with more values around each minimum that could turn out lowest."""
    values, heights = curve.values, _heights(curve, by)
    tried, best = set(values.tolist()), heights.min()

    def height(axis: float) -> float:
        tried.add(value := scale.from_axis(axis))
        return min(_height(curve, by, value), 1e6 * best) / best

    if scale.step and by != "auto" and curve._sample.n <= _FEW_ENOUGH_TO_TRY_ALL:
        fewest, most = sorted(round(end / scale.step) for end in values[[0, -1]])
        counts = range(fewest, min(most, curve._sample.n) + 1)
        tried.update(count * scale.step for count in counts)
    for place in curve.minima(by)[:3]:
        around = slice(max(place - 1, 0), place + 2)
        if 0 < place < len(values) - 1 and 2 * heights[place] - heights[around].max() <= best:
            minimize_scalar(
                height,
                bounds=(scale.to_axis(values[place - 1]), scale.to_axis(values[place + 1])),
                options={"xatol": scale.doubling / (15 if by == "auto" else 300)},
            )
    return curve._at(sorted(tried, key=scale.to_axis))


def _middle_of_valley(curve: ScoreCurve, scale: Scale) -> float:
    """The mean over the lowest valley, weighted by likelihood. Its very bottom is mostly chance."""
    sample, heights, best = curve._sample, _heights(curve, "auto"), _lowest(curve, "auto")
    noise = dependence(_judged(sample, "auto"))
    rows = sample.n / noise.marginal_inflation(len(sample.design) / curve.df[best])
    deviance = rows * (np.log(heights) - np.log(heights[best]))
    ridges = np.cumsum(deviance > _VALLEY_DEPTH)
    weights = np.exp(-deviance / 2) * np.abs(np.gradient(np.log(curve.df)))
    weights[ridges != ridges[best]] = 0
    weights[best] += 1e-9  # For where df does not change at all.
    return scale.from_axis(np.average([scale.to_axis(v) for v in curve.values], weights=weights))
