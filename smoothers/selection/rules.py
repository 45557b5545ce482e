"""Choosing the amount of smoothing, by the default rule, a score or the plug-in."""

from dataclasses import dataclass, replace
from typing import Generic, TypeVar, cast

from smoothers._base.method import Method
from smoothers._base.scale import Scale
from smoothers._engines.indexed import IndexedSample
from smoothers.errors import check_choice
from smoothers.inference.dependence import dependence
from smoothers.inference.outcomes import family_name
from smoothers.inference.outliers import without_spikes
from smoothers.sample import Sample, indexed
from smoothers.selection.linearising import linearised
from smoothers.selection.scores import first_reach
from smoothers.selection.search import search
from smoothers.selection.second_opinion import second_opinion

S = TypeVar("S", bound=Method)

RULES = {"auto": "Automatic", "loocv": "LOOCV", "gcv": "GCV", "aicc": "AICc", "plugin": "Plug-in"}


@dataclass(frozen=True)
class Choice(Generic[S]):
    """What `choose` found.

    Attributes
    ----------
    smoother : Smoother
        The method, with its smoothing set.
    scale : Scale
        The range that was searched.
    reason : str
        A sentence on the rule, and on what it allowed for.
    """

    smoother: S
    scale: Scale
    reason: str


def select(smoother: S, sample: Sample, by: str = "auto") -> S:
    """The smoother, with its smoothing chosen from the data.

    Parameters
    ----------
    smoother : Smoother
        The method. Any smoothing that it has is replaced.
    sample : Sample
        The rows.
    by : {"auto", "loocv", "gcv", "aicc", "plugin"}
        The rule. Only "auto" allows for serial correlation, repeated rows and gross outliers, and
        widens a local window where x is sparse. "gcv" is Craven and Wahba's (1979), "aicc" is
        Hurvich, Simonoff and Tsai's (1998), and "plugin" is Ruppert, Sheather and Wand's (1995),
        for local lines only.

    Examples
    --------
    >>> from smoothers import KNearest
    >>> select(KNearest(), Sample(range(8), [0, 0, 0, 0, 5, 5, 5, 5]), by="loocv")
    KNearest(k=2)
    """
    return choose(smoother, sample, by).smoother


def choose(smoother: S, sample: Sample, by: str = "auto") -> Choice[S]:
    """As `select`, with the range that was searched and the reason for the choice.

    Parameters
    ----------
    smoother, sample, by
        As for `select`.
    """
    check_choice("by", by, RULES)
    return choice_on(smoother, indexed(sample), by, sample._is_series)


def choice_on(
    method: S, sample: IndexedSample, by: str = "auto", is_series: bool = False
) -> Choice[S]:
    method = (method.with_switches_set(True) if by == "auto" else method).with_value(None)
    if method.family is None and by == "auto":
        name = family_name(replace(method, family="auto"), sample)
        method = method if name == "gaussian" else replace(method, family=name)
    rows = method._scored(sample)
    sample = linearised(method, rows)
    if by == "plugin":
        chosen = method.with_value(method._plug_in(sample))
        reason = "Chosen by the Ruppert–Sheather–Wand plug-in rule."
        return Choice(chosen, method._scale(sample, first_reach(sample)), reason)
    method = method._adapted_to(rows)
    if by != "auto":
        return _searched(method, rows, by, f"Chosen for the lowest {RULES[by]}.")
    allowances = _allowances(sample, is_series)
    if own := method._own_choice(sample):
        reason = f"Chosen by restricted likelihood{allowances}."
        choice = Choice(own, method._scale(sample, first_reach(sample)), reason)
    else:
        choice = _searched(method, rows, by, f"Chosen by corrected GCV{allowances}.")
    if (value := second_opinion(choice.smoother, sample, choice.scale)) is None:
        return choice
    reason = "Chosen to follow the rows as a whole, since a few of them would decide a score."
    return Choice(choice.smoother.with_value(value), choice.scale, reason)


def _searched(method: S, sample: IndexedSample, by: str, reason: str) -> Choice[S]:
    found = search(method, sample, by)
    if found.end:
        reason += f" It lies at the {found.end} end of the range."
    if found.unresolved:
        reason += " The data hold finer structure than it could search for."
    return Choice(cast(S, found.smoother), found.scale, reason)


def _allowances(sample: IndexedSample, is_series: bool) -> str:
    """Only what was found is named: finding nothing does not show that rows are independent."""
    tamed, spikes = without_spikes(sample)
    noise, found = dependence(tamed), []
    if noise.correlation > 0:
        # Rows in a cross-section have no order in time, but may still resemble their neighbours.
        kind = "serial correlation" if is_series else "likeness between neighbouring rows"
        found.append(f"{kind} (ρ ≈ {noise.correlation:.2f})")
    if noise.subjects:
        found.append(f"rows that belong to {noise.subjects.count:,} subjects")
    elif noise.repeats >= 1.05:
        found.append(f"repeated rows (×{noise.repeats:.2g})")
    if spikes:
        found.append("1 gross outlier" if spikes == 1 else f"{spikes:,} gross outliers")
    return f", allowing for {' and '.join(found)}" if found else ""
