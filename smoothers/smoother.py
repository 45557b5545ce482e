"""What every method has in common: frozen settings, one of which is the amount of smoothing."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from numpy.typing import ArrayLike

from smoothers._base.method import Method
from smoothers._base.settings import Menu
from smoothers._engines.indexed import IndexedSample
from smoothers.errors import InputError, check_choice
from smoothers.families import FAMILIES
from smoothers.fit import Fit
from smoothers.inference.likelihood import solved
from smoothers.inference.linear_fit import LinearFit
from smoothers.inference.outcomes import family_name
from smoothers.sample import Sample, indexed
from smoothers.selection.rules import choose


@dataclass(frozen=True)
class Smoother(Method):
    """The base of every method: a frozen dataclass of settings.

    Once its smoothing is set, a smoother is linear: its estimate at x₀ is Σ lᵢ(x₀) yᵢ, with
    weights that do not depend on y. docs/architecture.md shows how to write one.

    Parameters
    ----------
    family : {"gaussian", "binomial", "poisson", "auto"}, optional
        Whether y is a measurement, a yes or no, or a count. The last two are fitted by likelihood,
        so the curve and its band stay possible. "auto" tells from y. None does so too if the
        default rule chooses the smoothing, and otherwise means least squares.

    Attributes
    ----------
    title : str
        Its name in a menu.
    parameter : str
        The field that sets the amount of smoothing. It may grow with smoothness or with roughness.
    label : str
        That field's name on the slider.
    in_x_units : bool
        Whether that field is a length along x.
    settings : tuple of Setting
        The other fields that the page offers. The page leaves the rest at their defaults.
    formula : str
        What it computes, in TeX.
    default_rule : str
        The name of the rule that chooses its smoothing by default.
    """

    label: ClassVar[str]
    in_x_units: ClassVar[bool] = False
    formula: ClassVar[str]
    default_rule: ClassVar[str] = "Corrected GCV"

    def __post_init__(self) -> None:
        check_choice("family", self.family or "auto", ("auto", *FAMILIES))
        for setting in self.settings:
            if isinstance(setting, Menu):
                check_choice(setting.field, getattr(self, setting.field), setting.choices)

    def fit(
        self,
        x: ArrayLike | Sample,
        y: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        subject: ArrayLike | None = None,
    ) -> Fit[Self]:
        """Fit the curve. Smoothing left as None is chosen as by `select`.

        Parameters
        ----------
        x : array_like or Sample
            The predictor; or a whole `Sample`, which spares a sort when fitting many times.
        y, weights, subject : array_like
            As for `Sample`. Leave them out when x is one.

        Returns
        -------
        Fit
            Its `smoother` holds the smoothing that was used.

        Examples
        --------
        >>> from smoothers import KNearest
        >>> float(KNearest(2).fit([1, 2, 4], [10, 20, 60]).predict(1.4))
        15.0
        """
        sample = _as_sample(x, y, weights, subject)
        if self.value is None:
            choice = choose(self, sample)
            smoother, reason = choice.smoother, choice.reason
        else:
            smoother, reason = self._with_room(indexed(sample), 0), ""
        return Fit(smoother, sample, smoother._solve(indexed(sample)), reason)

    def _solve(self, sample: IndexedSample) -> LinearFit:
        return solved(self, sample)

    @property
    def linear(self) -> Self:
        """Itself, without any reweighting that makes it nonlinear in y: robustness or a family."""
        return replace(self, family="gaussian") if self.family else self

    @property
    def formulas(self) -> tuple[str, ...]:
        """Its formula and any that it rests on, such as its kernel's, in TeX."""
        return (self.formula,)

    @property
    def has_plug_in(self) -> bool:
        """Whether `select` can choose its smoothing by "plugin"."""
        return False

    def in_r(self, sample: Sample) -> str | None:
        """R code for the same curve.

        Parameters
        ----------
        sample : Sample
            The rows, which the code expects in `x`, `y` and `w`.

        Returns
        -------
        str or None
            Code that leaves the curve at the points `at` in `fit`; None if R lacks the method.
        """
        is_least_squares = family_name(self, indexed(sample)) == "gaussian"
        return self._in_r(sample) if is_least_squares else None

    def _in_r(self, sample: Sample) -> str | None:
        return None


def _as_sample(
    x: ArrayLike | Sample, y: ArrayLike | None, weights: ArrayLike | None, subject: ArrayLike | None
) -> Sample:
    if isinstance(x, Sample):
        if not (y is None and weights is None and subject is None):
            raise InputError("A Sample holds its own y and weights, so pass it alone.")
        return x
    if y is None:
        raise InputError(f"fit needs x and y, or a Sample(x, y), not one {type(x).__name__}.")
    return Sample(x, y, weights, subject)
