"""The adaptive spline, which suits skewed, clumped and unevenly noisy data."""

from dataclasses import dataclass, field, replace
from typing import Self

from numpy.typing import ArrayLike

from smoothers._base.scale import Scale
from smoothers._engines.adaptive.engine import Blend, BlendEngine
from smoothers._engines.adaptive.fine import fine_engine
from smoothers._engines.adaptive.modes import FREE, weighted_basis
from smoothers._engines.engine import Engine
from smoothers._engines.indexed import IndexedSample
from smoothers.errors import check_positive
from smoothers.fit import Fit
from smoothers.inference.dependence import dependence
from smoothers.inference.outliers import without_spikes
from smoothers.selection.learning import MOST_BLENDED_KNOTS, knots_for, learn
from smoothers.selection.linearising import linearised
from smoothers.smoother import Smoother

# benchmarks/constants.md measures these.
_STIFFEST = 20.0
_UNDERSMOOTHING = 1.65  # The band is centred on a fit with this many times the df.
# 0/1 rows say little, so their curve is stiff and hides more. docs/outcomes.md has the coverage.
_UNDERSMOOTHING_OF_CHANCES = 2.0


@dataclass(frozen=True)
class AdaptiveSpline(Smoother):
    """An average of penalised splines, weighted by how well each explains the data.

    The curve stiffens where x is sparse or the noise is large, and loosens where the data bend.
    Each spline is a P-spline (Eilers and Marx, 1996), and counts by its restricted likelihood
    (Wahba, 1985).

    Parameters
    ----------
    stiffness : float, optional
        Larger is smoother: the fit spends about 2 + 1 / stiffness df. None chooses it from the
        data.
    blend : optional
        How the splines are averaged, which is learnt from y. The smoother that `select` returns,
        and a fit's own, carry it with them, so on other data they are linear smoothers like the
        rest.
    family : str, optional
        As for `Smoother`.
    """

    stiffness: float | None = None
    blend: Blend | None = field(default=None, repr=False, kw_only=True)

    title = "Adaptive spline"
    parameter = "stiffness"
    label = "Stiffness"
    default_rule = "Likelihood"
    formula = (
        r"\hat f=\sum_j p_j\,\hat f_j,\qquad \hat f_j=\arg\min_f\ "
        r"\sum_i \frac{\big(y_i-f(x_i)\big)^2}{\sigma^2(x_i)}+\int\lambda_j(t)\,f''(t)^2\,dt"
    )

    def __post_init__(self) -> None:
        check_positive("stiffness", self.stiffness)
        super().__post_init__()

    @property
    def _is_guarded(self) -> bool:
        return True

    def _engine(self, sample: IndexedSample) -> Engine:
        stiffness, blend = self._chosen(), self.blend or learn(sample).blend
        df = FREE + 1 / stiffness
        knots = max(knots_for(sample, df), min(blend.knots, len(sample.design)))
        if knots > MOST_BLENDED_KNOTS:
            return fine_engine(sample, knots, df)
        return BlendEngine(weighted_basis(sample, knots, blend.profile), blend, stiffness)

    def _less_biased(self, sample: IndexedSample) -> Engine:
        times = _UNDERSMOOTHING_OF_CHANCES if sample.dispersion_known else _UNDERSMOOTHING
        df = times * (FREE + 1 / self._chosen())
        return self.with_value(1 / (df - FREE))._engine(sample)

    def _scale(self, sample: IndexedSample, df: float) -> Scale:
        return Scale(1 / max(min(df, len(sample.design)) - FREE, 0.5), _STIFFEST)

    def _adapted_to(self, sample: IndexedSample) -> Self:
        return replace(self, blend=learn(linearised(self, sample)).blend)

    def _own_choice(self, sample: IndexedSample) -> Self | None:
        blend, complete = learn(sample)
        # The likelihood takes too much of a sharp curve for correlated noise; a score does not.
        if not complete or dependence(without_spikes(sample)[0]).correlation:
            return None
        return self.with_value(blend.stiffness)

    def _with_room(self, sample: IndexedSample, df: float) -> Self:
        return self if self.blend else self._adapted_to(sample)


def smooth(
    x: ArrayLike,
    y: ArrayLike,
    weights: ArrayLike | None = None,
    family: str = "auto",
    subject: ArrayLike | None = None,
) -> Fit[AdaptiveSpline]:
    """A first curve: the adaptive spline, with everything chosen from the data.

    It is the curve that a file opens on.

    Parameters
    ----------
    x, y, weights, subject : array_like
        As for `Sample`. For successes out of a total, y is the share and the weight is the total.
    family : {"auto", "gaussian", "binomial", "poisson"}
        Whether y is a measurement, a yes or no, or a count. "auto" tells from its values.

    Examples
    --------
    >>> import numpy as np
    >>> x = np.linspace(0, 6, 300)
    >>> fit = smooth(x, np.sin(x) + np.random.default_rng(0).normal(0, 0.2, 300))
    >>> lower, upper = fit.band(2)
    >>> bool(lower < np.sin(2) < upper)
    True
    """
    return AdaptiveSpline(family=None if family == "auto" else family).fit(x, y, weights, subject)
