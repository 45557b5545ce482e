"""The adaptive spline, which suits skewed, clumped and unevenly noisy data."""

from dataclasses import dataclass, field, replace
from typing import Self

from smoothers._engines.adaptive.engine import BlendEngine
from smoothers._engines.adaptive.fine import fine_engine
from smoothers._engines.adaptive.modes import FREE, weighted_basis
from smoothers._engines.engine import Engine
from smoothers._scale import Scale
from smoothers.fit import Fit
from smoothers.inference.dependence import dependence
from smoothers.inference.outliers import without_spikes
from smoothers.sample import Sample
from smoothers.selection.blending import Blend
from smoothers.selection.learning import MOST_BLENDED_KNOTS, knots_for, learn
from smoothers.smoother import Smoother, check_positive

_STIFFEST = 20
_UNDERSMOOTHING = 1.65  # The band is centred on a fit with this many times the df.


@dataclass(frozen=True)
class AdaptiveSpline(Smoother):
    """An average of penalised splines, weighted by how well each explains the data.

    The curve stiffens where x is sparse or the noise is large, and loosens where the data bend.
    A larger stiffness is smoother: the fit spends about 2 + 1 / stiffness df.

    How the splines are blended is learnt from y. The smoother that `select` returns, and a fit's
    own, carry that `blend` with them, so on other data they are linear smoothers like the rest.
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

    def adapted_to(self, sample: Sample) -> Self:
        return replace(self, blend=learn(sample).blend)

    def own_choice(self, sample: Sample) -> Self | None:
        blend, complete = learn(sample)
        # The likelihood takes too much of a sharp curve for correlated noise; a score does not.
        if not complete or dependence(without_spikes(sample)[0]).correlation:
            return None
        return self.with_value(blend.stiffness)

    def _fit(self, sample: Sample) -> Fit:
        return Fit(self.with_room(sample, 0), sample)

    def with_room(self, sample: Sample, df: float) -> Self:
        return self if self.blend else self.adapted_to(sample)

    def engine(self, sample: Sample) -> Engine:
        stiffness, blend = self._chosen(), self.blend or learn(sample).blend
        df = FREE + 1 / stiffness
        knots = max(knots_for(sample, df), min(blend.knots, len(sample.design)))
        if knots > MOST_BLENDED_KNOTS:
            return fine_engine(sample, knots, df)
        return BlendEngine(weighted_basis(sample, knots, blend.profile), blend, stiffness)

    def less_biased(self, sample: Sample) -> Engine:
        df = _UNDERSMOOTHING * (FREE + 1 / self._chosen())
        return self.with_value(1 / (df - FREE)).engine(sample)

    def scale(self, sample: Sample, df: float) -> Scale:
        return Scale(1 / max(min(df, len(sample.design)) - FREE, 0.5), _STIFFEST)
