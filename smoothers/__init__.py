"""Linear smoothers on one predictor: exact, and as quick at a million rows as at a thousand."""

from smoothers.analysis.truth import bias_variance
from smoothers.automatic import smooth
from smoothers.errors import InputError
from smoothers.fit import Fit
from smoothers.methods import AdaptiveSpline, KNearest, LocalPolynomial, Loess, SmoothingSpline
from smoothers.sample import Sample
from smoothers.selection.rules import select, with_df
from smoothers.selection.scores import score_curve

__all__ = [
    "AdaptiveSpline",
    "Fit",
    "InputError",
    "KNearest",
    "LocalPolynomial",
    "Loess",
    "Sample",
    "SmoothingSpline",
    "bias_variance",
    "score_curve",
    "select",
    "smooth",
    "with_df",
]
