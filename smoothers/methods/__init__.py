"""The smoothing methods, one to a file."""

from smoothers.methods.adaptive import AdaptiveSpline
from smoothers.methods.loess import Loess
from smoothers.methods.nearest import KNearest
from smoothers.methods.polynomial import LocalPolynomial
from smoothers.methods.spline import SmoothingSpline
from smoothers.smoother import Smoother

METHODS: dict[str, type[Smoother]] = {
    "local": LocalPolynomial,
    "loess": Loess,
    "knn": KNearest,
    "spline": SmoothingSpline,
    "adaptive": AdaptiveSpline,
}
