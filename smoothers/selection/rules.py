"""Choosing the amount of smoothing: by a score, by a plug-in rule, or for a target df."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar, cast

import numpy as np
from scipy.optimize import brentq

from smoothers._scale import Scale
from smoothers.errors import InputError
from smoothers.inference.dependence import dependence
from smoothers.inference.outliers import without_spikes
from smoothers.sample import Sample
from smoothers.selection.scores import first_reach, scores
from smoothers.selection.search import search
from smoothers.selection.second_opinion import second_opinion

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

    Only "auto" allows for serial correlation, repeated rows and gross outliers, and widens a
    local window where x is sparse.
    """
    return choose(smoother, sample, by).smoother


def choose(smoother: S, sample: Sample, by: str = "auto") -> Choice[S]:
    if by not in RULES:
        raise InputError(f"by is {by!r}. Use one of: {', '.join(RULES)}.")
    smoother = (smoother.for_automatic() if by == "auto" else smoother).with_value(None)
    sample = smoother.scored(sample)
    if by == "plugin":
        chosen = smoother.with_value(smoother.plug_in(sample))
        reason = "Chosen by the Ruppert–Sheather–Wand plug-in rule."
        return Choice(chosen, smoother.scale(sample, first_reach(sample)), reason)
    smoother = smoother.adapted_to(sample)
    if by != "auto":
        return _searched(smoother, sample, by)
    if own := smoother.own_choice(sample):
        reason = _with_allowances("Chosen by restricted likelihood", sample)
        choice = Choice(own, smoother.scale(sample, first_reach(sample)), reason)
    else:
        choice = _searched(smoother, sample, by)
    if (value := second_opinion(choice.smoother, sample, choice.scale)) is None:
        return choice
    reason = "Chosen to follow the rows as a whole, since a few of them would decide a score."
    return Choice(choice.smoother.with_value(value), choice.scale, reason)


def _searched(smoother: S, sample: Sample, by: str) -> Choice[S]:
    found = search(smoother, sample, by)
    reason = f"Chosen for the lowest {RULES[by]}."
    if by == "auto":
        reason = _with_allowances("Chosen by corrected GCV", sample)
    if found.end:
        reason += f" It lies at the {found.end} end of the range."
    if found.unresolved:
        reason += " The data hold finer structure than it could search for."
    return Choice(cast(S, found.smoother), found.scale, reason)


def _with_allowances(rule: str, sample: Sample) -> str:
    """Only what was found is named: finding nothing does not show that rows are independent."""
    tamed, spikes = without_spikes(sample)
    noise, allowances = dependence(tamed), []
    if noise.correlation > 0:
        # Rows in a cross-section have no order in time, but may still resemble their neighbours.
        kind = "serial correlation" if sample.is_series else "likeness between neighbouring rows"
        allowances.append(f"{kind} (ρ ≈ {noise.correlation:.2f})")
    if noise.repeats >= 1.05:
        allowances.append(f"repeated rows (×{noise.repeats:.2g})")
    if spikes:
        allowances.append("1 gross outlier" if spikes == 1 else f"{spikes:,} gross outliers")
    return f"{rule}, allowing for {' and '.join(allowances)}." if allowances else f"{rule}."


def with_df(smoother: S, sample: Sample, df: float) -> S:
    """The smoother with this df, or the nearest where smoothing moves in whole neighbours."""
    if not 0 < df <= len(sample.design):
        raise InputError(
            f"df is {df:g}. It must be above 0 and at most {len(sample.design):,}, "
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
