"""Choosing the amount of smoothing: by a score, by a plug-in rule, or for a target df."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar, cast

import numpy as np
from scipy.optimize import brentq

from smoothers.dependence import dependence
from smoothers.errors import InputError
from smoothers.outliers import without_spikes
from smoothers.sample import Sample
from smoothers.scale import Scale
from smoothers.scores import first_reach, scores
from smoothers.search import search

if TYPE_CHECKING:
    from smoothers.smoother import Smoother

S = TypeVar("S", bound="Smoother")

RULES = {"auto": "Automatic", "loocv": "LOOCV", "gcv": "GCV", "aicc": "AICc", "plugin": "Plug-in"}
MOST_DF = 4000  # The most that is worth offering: rougher fits are no longer quick.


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
    found = search(smoother, sample, by)
    reason = _reason(sample, by)
    if found.end:
        reason += f" It lies at the {found.end} end of the range."
    if found.unresolved:
        reason += " The data hold finer structure than it could search for."
    return Choice(cast(S, found.smoother), found.scale, reason)


def _reason(sample: Sample, by: str) -> str:
    if by != "auto":
        return f"Chosen for the lowest {RULES[by]}."
    tamed, spikes = without_spikes(sample)
    noise = dependence(tamed)
    allowances = [
        f"serial correlation (ρ ≈ {noise.correlation:.2f})" * (noise.correlation > 0),
        f"repeated rows (×{noise.repeats:.2g})" * (noise.repeats >= 1.05),
        f"{spikes:,} gross outlier{'s' * (spikes > 1)}" * (spikes > 0),
    ]
    if found := " and ".join(filter(None, allowances)):
        return f"Chosen by corrected GCV, allowing for {found}."
    return "Chosen by corrected GCV; the noise looks independent."


def with_df(smoother: S, sample: Sample, df: float) -> S:
    """The smoother with this df, or the nearest where smoothing moves in whole neighbours."""
    if not 0 < df <= len(sample.sites):
        raise InputError(
            f"df is {df:g}. It must be above 0 and at most {len(sample.sites):,}, "
            "the number of distinct x."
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
