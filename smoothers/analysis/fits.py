"""Fits for a picture that is redrawn many times a second."""

from smoothers._cache import cached, has_result
from smoothers.fit import Fit
from smoothers.inference.linear_fit import Scores
from smoothers.sample import Sample, indexed
from smoothers.smoother import Smoother


def _fits_kept(sample: Sample) -> int:
    return 2 if sample.n > 100_000 else 16  # A robust fit holds whole columns.


@cached(_fits_kept)
def recent_fit(sample: Sample, smoother: Smoother) -> Fit[Smoother]:
    """`smoother.fit(sample)`, with the newest few kept so that their sums are made once.

    Parameters
    ----------
    sample : Sample
        The rows.
    smoother : Smoother
        The method.
    """
    return smoother.fit(sample)


def quick_fit(sample: Sample, smoother: Smoother) -> Fit[Smoother]:
    """As `recent_fit`, but a robust fit not yet made gives way to a linear stand-in.

    A robust fit visits every row. The stand-in is the linear fit to its pseudo-values, which
    agrees with it to first order, has the same scores, and costs the same at any size.

    Parameters
    ----------
    sample, smoother
        As for `recent_fit`.
    """
    if has_result(recent_fit, sample, smoother):
        return recent_fit(sample, smoother)
    return linear_stand_in(sample, smoother)


def linear_stand_in(sample: Sample, smoother: Smoother) -> Fit[Smoother]:
    if not smoother.is_robust:
        return recent_fit(sample, smoother)
    fit = smoother.linear.fit(sample._holding(smoother._scored(indexed(sample))))
    fit.sample = sample  # So that its residuals are those of the real rows.
    return fit


def fit_scores(fit: Fit) -> Scores:
    """A fit's df, training error, LOOCV and GCV, as they stand on a score curve.

    Parameters
    ----------
    fit : Fit
        The curve.
    """
    return fit._linear.scores


def relearnt(smoother: Smoother, sample: Sample) -> Smoother:
    """The same smoothing, with all else that the method learns from y learnt afresh.

    Parameters
    ----------
    smoother : Smoother
        One chosen on other rows. Of the built-in methods, only `AdaptiveSpline` changes.
    sample : Sample
        The rows to learn from.
    """
    return smoother._adapted_to(indexed(sample))
