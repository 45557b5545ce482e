"""One call for a first curve."""

from numpy.typing import ArrayLike

from smoothers.fit import Fit
from smoothers.methods import AdaptiveSpline
from smoothers.sample import Sample


def smooth(x: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> Fit:
    """The adaptive spline with everything chosen from the data: the curve that a file opens on."""
    return AdaptiveSpline().fit(Sample(x, y, weights))
