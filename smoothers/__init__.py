"""Linear smoothers on one predictor: exact, and as quick at a million rows as at a thousand."""

from smoothers.automatic import smooth
from smoothers.errors import InputError
from smoothers.fit import Fit
from smoothers.methods import AdaptiveSpline, KNearest, LocalPolynomial, Loess, SmoothingSpline
from smoothers.sample import Sample
from smoothers.scores import score_curve
from smoothers.selection import select, with_df
from smoothers.truth import bias_variance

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
