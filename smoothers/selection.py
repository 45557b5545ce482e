"""Choosing the amount of smoothing: by a score, by a plug-in rule, or for a target df."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from smoothers.dependence import dependence
from smoothers.errors import InputError
from smoothers.outliers import without_spikes
from smoothers.sample import Sample
from smoothers.scale import Scale
from smoothers.scores import ScoreCurve, first_reach, scores

if TYPE_CHECKING:
    from smoothers.smoother import Smoother

S = TypeVar("S", bound="Smoother")

RULES = {"auto": "Automatic", "loocv": "LOOCV", "gcv": "GCV", "aicc": "AICc", "plugin": "Plug-in"}
MOST_DF = 4000
_FEW_ENOUGH_TO_TRY_ALL = 300


@dataclass(frozen=True)
class Choice(Generic[S]):
    smoother: S
    scale: Scale  # The range that was searched.
    reason: str


def select(smoother: S, sample: Sample, by: str = "auto") -> S:
    """The smoother with its smoothing chosen by "auto", "loocv", "gcv", "aicc" or "plugin".

    Only "auto" allows for serial correlation, repeated rows and gross outliers.
    """
    return choose(smoother, sample, by).smoother


def choose(smoother: S, sample: Sample, by: str = "auto") -> Choice[S]:
    if by not in RULES:
        raise InputError(f"by is {by!r}. Use one of: {', '.join(RULES)}.")
    smoother, sample = smoother.with_value(None), smoother.scored(sample)
    if by == "plugin":
        chosen = smoother.with_value(smoother.plug_in(sample))
        reason = "Chosen by the Ruppert–Sheather–Wand plug-in rule."
        return Choice(chosen, smoother.scale(sample, first_reach(sample)), reason)
    curve, scale = _scan(smoother, sample, by)
    value = _refine(curve, scale, by)
    reason = _reason(sample, by)
    if value in (curve.values[0], curve.values[-1]):
        reason += (
            f" It lies at the {'smooth' if value > curve.values[0] else 'rough'} end of the range."
        )
    return Choice(curve.smoother.with_value(value), scale, reason)  # type: ignore[arg-type]


def _heights(curve: ScoreCurve, by: str) -> np.ndarray:
    """Scores with rounding error levelled, so that of several perfect fits the smoothest wins."""
    floor = 1e-13 * curve.sample.variance + 1e-300
    return np.maximum(getattr(curve, by), floor)


def _lowest(curve: ScoreCurve, by: str) -> int:
    return len(curve.values) - 1 - int(_heights(curve, by)[::-1].argmin())


def _scan(smoother: "Smoother", sample: Sample, by: str) -> tuple[ScoreCurve, Scale]:
    """Scan a grid, and go on to rougher fits, or more knots, while those might score better."""
    reach, needed, candidate = first_reach(sample), 0.0, smoother
    rounds = []
    while True:
        scale = candidate.scale(sample, reach)
        curve = ScoreCurve(candidate, sample, np.array(scale.grid()))
        best = _lowest(curve, by)
        rounds.append((_heights(curve, by)[best], curve, scale))
        wanting = best == 0 or _rougher_could_win(curve, by, rounds[-1][0])
        further = max(reach, min(4 * reach, MOST_DF, 2 * len(sample.sites))) if wanting else reach
        needed = max(needed, min(curve.df[0] if wanting else curve.df[best], MOST_DF))
        roomier = smoother.with_room(sample, needed)
        if (further, roomier) == (reach, candidate):
            lowest = min(height for height, _, _ in rounds)
            # The first round that is as good, so that a default stands unless it costs something.
            return next(done[1:] for done in rounds if done[0] <= lowest * (1 + 1 / sample.n))
        reach, candidate = further, roomier


def _rougher_could_win(curve: ScoreCurve, by: str, best: float) -> bool:
    """No fit scores under the noise variance plus the price of its df."""
    sample, spent = curve.sample, curve.df[0]
    noise = dependence(without_spikes(sample)[0] if by == "auto" else sample)
    variance = noise.variance if by == "auto" else noise.independent_variance
    inflation = noise.inflation(len(sample.sites) / spent) if by == "auto" else 1
    floor = variance * (1 + inflation * spent / sample.n + 4 * (inflation / sample.n) ** 0.5)
    return bool(best > floor + 1e-9 * sample.variance)


def _refine(curve: ScoreCurve, scale: Scale, by: str) -> float:
    """Search between the grid's neighbours of each minimum that could turn out lowest."""
    values, heights = curve.values, _heights(curve, by)
    tried = dict(zip(values.tolist(), heights.tolist(), strict=True))

    def height(value: float) -> float:
        one = ScoreCurve(curve.smoother, curve.sample, np.array([value]))
        return tried.setdefault(value, float(_heights(one, by)[0]))

    if scale.step and by != "auto" and curve.sample.n <= _FEW_ENOUGH_TO_TRY_ALL:
        for steps in range(round(values[0] / scale.step), curve.sample.n + 1):
            height(steps * scale.step)
    best = heights.min()
    for place in curve.minima(by)[:3]:
        around = slice(max(place - 1, 0), place + 2)
        if 0 < place < len(values) - 1 and 2 * heights[place] - heights[around].max() <= best:
            minimize_scalar(
                lambda axis: min(height(scale.from_axis(axis)), 1e300) / (4 * best),
                bounds=[scale.to_axis(value) for value in values[around][::2]],
                options={"xatol": scale.doubling / (30 if by == "auto" else 300)},
            )
    return min(tried, key=lambda value: (tried[value], -value))


def _reason(sample: Sample, by: str) -> str:
    if by != "auto":
        return f"Chosen for the lowest {RULES[by]}."
    tamed, spikes = without_spikes(sample)
    noise = dependence(tamed)
    allowances = [
        f"serial correlation (ρ ≈ {noise.correlation:.2f})" * (noise.correlation > 0),
        f"repeated rows (×{noise.repeats:.2g})" * (noise.repeats > 1),
        f"{spikes:,} gross outlier{'s' * (spikes > 1)}" * (spikes > 0),
    ]
    if found := " and ".join(filter(None, allowances)):
        return f"Chosen by corrected GCV, allowing for {found}."
    return "Chosen by corrected GCV; the noise looks independent."


def with_df(smoother: S, sample: Sample, df: float) -> S:
    """The smoother with this df, or the nearest where smoothing moves in whole neighbours."""
    if not 0 < df <= len(sample.sites):
        raise InputError(
            f"df is {df:g}. It must be above 0 and at most {len(sample.sites):,}, the number of distinct x."
        )
    nearest, reached = nearest_df(smoother, sample, df)
    if not reached and abs((limit := scores(nearest, sample).df) - df) > 0.01:
        side = "least" if limit > df else "most"
        raise InputError(f"df is {df:g}, but this smoother spends at {side} {limit:.4g} here.")
    return nearest


def nearest_df(smoother: S, sample: Sample, df: float) -> tuple[S, bool]:
    """The smoother whose df is nearest, and whether the target lies within its range."""
    smoother = smoother.with_room(sample, df)
    scale = smoother.scale(sample, np.inf)
    beyond = 0 if scale.step else 4 * scale.doubling
    roughest, smoothest = scale.to_axis(scale.rough) - beyond, scale.to_axis(scale.smooth) + beyond
    tried: dict[float, float] = {}

    def surplus(axis: float) -> float:
        value = scale.from_axis(axis)
        return tried.setdefault(value, np.log(scores(smoother.with_value(value), sample).df / df))

    here = scale.to_axis(smoother.scale(sample, df).rough)
    step = np.copysign(scale.doubling, surplus(here))
    while (there := float(np.clip(here + step, roughest, smoothest))) != here:
        if surplus(there) * step <= 0:
            brentq(surplus, here, there, xtol=0.1 / sample.n if scale.step else 1e-8, disp=False)
            break
        here = there
    return smoother.with_value(min(tried, key=lambda value: abs(tried[value]))), there != here
