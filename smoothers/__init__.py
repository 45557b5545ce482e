"""Linear smoothers on one predictor: exact, and as quick at a million rows as at a thousand.

`smooth(x, y)` gives a first curve, and `Loess().fit(x, y)` one by a method that you choose.
`smoothers.analysis` has the numbers behind the page's panels, `smoothers.data` reads files, and
`smoothers.sklearn` has an estimator for scikit-learn.
"""

from smoothers._base.scale import Scale
from smoothers._base.settings import Menu, Number, Setting, Switch
from smoothers.analysis.centiles import QuantileCurves, quantile_curves
from smoothers.analysis.difference import Difference, Stretch, difference
from smoothers.analysis.truth import bias_variance
from smoothers.errors import InputError
from smoothers.families import FAMILIES, Family
from smoothers.fit import Fit
from smoothers.inference.bands import BAND_KINDS
from smoothers.inference.hypotheses import HypothesisTest
from smoothers.kernels import KERNELS
from smoothers.methods import (
    METHODS,
    AdaptiveSpline,
    KNearest,
    LocalPolynomial,
    Loess,
    SmoothingSpline,
)
from smoothers.methods._windowed import DEGREE, KERNEL
from smoothers.methods.adaptive import smooth
from smoothers.sample import Sample
from smoothers.selection.rules import RULES, Choice, choose, select
from smoothers.selection.scores import ScoreCurve, score_curve
from smoothers.selection.target_df import with_df
from smoothers.smoother import Smoother

__version__ = "0.1.0"

__all__ = [
    "BAND_KINDS",
    "DEGREE",
    "FAMILIES",
    "KERNEL",
    "KERNELS",
    "METHODS",
    "RULES",
    "AdaptiveSpline",
    "Choice",
    "Difference",
    "Family",
    "Fit",
    "HypothesisTest",
    "InputError",
    "KNearest",
    "LocalPolynomial",
    "Loess",
    "Menu",
    "Number",
    "QuantileCurves",
    "Sample",
    "Scale",
    "ScoreCurve",
    "Setting",
    "Smoother",
    "SmoothingSpline",
    "Stretch",
    "Switch",
    "bias_variance",
    "choose",
    "difference",
    "quantile_curves",
    "score_curve",
    "select",
    "smooth",
    "with_df",
]
