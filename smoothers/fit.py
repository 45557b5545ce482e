"""A smoother applied to a sample: everything that follows from the weights l(x₀)."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from smoothers._arrays import Bools, Floats, as_dates, as_floats
from smoothers._base.method import Method
from smoothers._cache import cached_property, state_without_caches
from smoothers._engines.sums.exact import refitted_press
from smoothers.families import FAMILIES
from smoothers.inference import bands
from smoothers.inference.hypotheses import HypothesisTest
from smoothers.inference.linear_fit import LinearFit
from smoothers.inference.notes import notes_on
from smoothers.sample import Sample

if TYPE_CHECKING:
    import pandas as pd

S = TypeVar("S", bound=Method, covariant=True)


class _Report(str):
    """Text that a notebook shows as it is, without quotes or escapes."""

    __repr__ = str.__str__


class Fit(Generic[S]):
    """A fitted curve, as `Smoother.fit` and `smooth` return it.

    Results are computed when first asked for. Points may be given in any order and shape, as
    numbers or, if x holds dates, as dates. S below is the matrix of the weights at the rows.

    Attributes
    ----------
    smoother : Smoother
        The method, with the smoothing that was used.
    sample : Sample
        The rows.
    """

    def __init__(self, smoother: S, sample: Sample, _linear: LinearFit, _reason: str) -> None:
        self.smoother, self.sample = smoother, sample
        self._linear, self._reason = _linear, _reason

    __getstate__ = state_without_caches

    def __repr__(self) -> str:
        return f"<Fit: {self._heading()}, {self.df:.3g} df, {self.sample.n:,} rows>"

    def predict(self, at: ArrayLike) -> Floats:
        """The estimate, Σ lᵢ(x₀) yᵢ. It is NaN where a compact kernel's window holds no rows.

        Parameters
        ----------
        at : array_like
            The points x₀.
        """
        return self._linear.on_y_scale(self.sample._along(at, self._linear.curve))

    def slope(self, at: ArrayLike) -> Floats:
        """A local polynomial's β₁ (a local line's, for local means), or a spline's derivative.

        Parameters
        ----------
        at : array_like
            The points x₀.
        """
        return self._stretch(at) * self.sample._along(at, self._linear.slope)

    def standard_error(self, at: ArrayLike, textbook: bool = False) -> Floats:
        """The standard error of the estimate, allowing for uneven and correlated noise.

        Parameters
        ----------
        at : array_like
            The points x₀.
        textbook : bool
            Give σ̂ ‖l(x₀)‖, which assumes independent noise of constant size, as R's `loess` does.
        """
        error = self.sample._along(at, lambda x: bands.standard_error(self._linear, x, textbook))
        return self._stretch(at) * error

    def band(
        self, at: ArrayLike, level: float = 0.95, kind: str = "confidence", textbook: bool = False
    ) -> tuple[Floats, Floats]:
        """Lower and upper limits that allow for bias, and for uneven and correlated noise.

        Bias is corrected as by Calonico, Cattaneo and Farrell (2018), so the limits are not
        symmetric about the curve. No band holds at a jump in the truth.

        Parameters
        ----------
        at : array_like
            The points x₀.
        level : float
            The coverage aimed at, between 0 and 1.
        kind : {"confidence", "prediction", "simultaneous"}
            What it should hold: the true curve at each point, a new row, or the whole true
            curve at once, by the tube formula (Hotelling, 1939; Sun and Loader, 1994).
        textbook : bool
            Give estimate ± t · σ̂ ‖l‖ (Cleveland and Devlin, 1988), which allows for none of them.
        """
        lower, upper = self.sample._along(
            at, lambda x: bands.band(self._linear, x, level, kind, textbook)
        )
        if kind == "prediction":  # No link reaches a count of 0, so these are on y's scale already.
            return lower, upper
        return self._linear.on_y_scale(lower), self._linear.on_y_scale(upper)

    def slope_band(self, at: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """Pointwise limits for the slope of the curve as smoothed, so with no bias correction.

        Parameters
        ----------
        at : array_like
            The points x₀.
        level : float
            The coverage aimed at, between 0 and 1.
        """
        limits = self.sample._along(at, lambda x: bands.slope_band(self._linear, x, level))
        lower, upper = self._stretch(at) * limits
        return lower, upper

    def test(self, hypothesis: str) -> HypothesisTest:
        """Whether the truth could be a flat line, or a straight one, whatever the smoothing.

        It allows for uneven noise and for subjects. docs/questions.md gives its size and power.

        Parameters
        ----------
        hypothesis : {"flat", "straight"}
            For 0/1 outcomes and counts, straight means straight in the log odds or the log mean.
        """
        return HypothesisTest(hypothesis, self.sample, self._linear)

    def equivalent_kernel(self, x0: Any) -> Floats:
        """Each row's weight lᵢ in one estimate, in the order given; zero for rows left out.

        Parameters
        ----------
        x0 : float or date
            Where the estimate is made.
        """
        rows = self._linear.sample
        shape = self._linear.engine.shape(self.sample._position(x0), rows.design.x)[0]
        return self.sample._in_row_order(rows.design.per_row(shape) * rows.weights, missing=0)

    def extrapolated(self, at: ArrayLike) -> Bools:
        """Whether each point lies beyond the data.

        Parameters
        ----------
        at : array_like
            The points x₀.
        """
        x, known = self.sample._positions(at), self._linear.sample.design.x
        return (x < known[0]) | (x > known[-1])

    def unsupported(self, at: ArrayLike) -> Bools:
        """Whether each point is too far from any row for the estimate to mean much.

        Parameters
        ----------
        at : array_like
            The points x₀.
        """
        return self.sample._along(at, self._linear.engine.unsupported) > 0

    @cached_property
    def fitted(self) -> Floats:
        """The estimate at each row, in the order given; NaN for rows that were left out."""
        curve = self._linear.on_y_scale(self._linear.curve_at_every_x)
        return self.sample._in_row_order(self._linear.sample.design.per_row(curve))

    @cached_property
    def residuals(self) -> Floats:
        """y less `fitted`, in the same order."""
        return self.sample._in_row_order(self.sample.y) - self.fitted

    @cached_property
    def leverage(self) -> Floats:
        """Sᵢᵢ, the weight of each row in its own estimate, in the same order."""
        rows = self._linear.sample
        own = rows.design.per_row(self._linear.at_every_x.own)
        return self.sample._in_row_order(own * rows.weights)

    @cached_property
    def robustness_weights(self) -> Floats | None:
        """How far a robust fit trusts each row, from 0 to 1, in the same order; otherwise None."""
        weights = self._linear.robustness_weights
        return None if weights is None else self.sample._in_row_order(weights)

    @property
    def family(self) -> str:
        """What y was taken for: "gaussian", "binomial" or "poisson"."""
        return next(name for name, family in FAMILIES.items() if family is self._linear.family)

    @property
    def df(self) -> float:
        """The degrees of freedom, tr S."""
        return self._linear.sums.df

    @property
    def sigma(self) -> float:
        """σ̂, the root of RSS / (n − 2 tr S + tr SᵀS) (Cleveland, 1979).

        For 0/1 outcomes and counts, its square is the dispersion: how many times more the rows
        vary than the family says.
        """
        return self._linear.sigma * self._linear.noise_unit

    @property
    def gcv(self) -> float:
        """(RSS / n) / (1 − df / n)² (Craven and Wahba, 1979), or the same with the deviance."""
        return self._linear.scores.gcv

    @cached_property
    def loocv(self) -> float:
        """The mean squared error of refitting without each row in turn.

        In other families it is the mean deviance, approximated without refitting.
        """
        linear, rows = self._linear, self.sample.n
        if self.family != "gaussian":
            return linear.scores.loocv
        isolated = linear.sample.design.isolated
        extra = refitted_press(linear.engine, linear.sample, isolated)[0].sum()
        return float(linear.sums.loocv * (rows - len(isolated)) + extra) / rows

    @property
    def details(self) -> dict[str, float]:
        """What the settings come to on this sample, such as a spline's λ and knot count."""
        return self.smoother._details(self._linear.sample)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Sentences on anything that a reader of the curve should know."""
        return tuple(notes_on(self._linear, self.sample.dropped))

    def summary(self) -> str:
        """The method, the sample, the scores and the notes, as text.

        Examples
        --------
        >>> from smoothers import Loess
        >>> Loess(0.8, degree=1).fit(range(9), [0, 2, 3, 5, 4, 6, 5, 8, 7]).summary()
        Loess, span 0.8
        9 rows, x from 0 to 8
        df 3.183, σ̂ 0.9744, LOOCV 1.373, GCV 1.387, neighbours 7
        """
        figures = {"df": self.df, "σ̂": self.sigma, "LOOCV": self.loocv, "GCV": self.gcv}
        lines = [
            self._heading(),
            self.sample._description(),
            ", ".join(f"{name} {value:.4g}" for name, value in (figures | self.details).items()),
            self._reason,
            *self.notes,
        ]
        return _Report("\n".join(line for line in lines if line))

    def to_frame(
        self,
        at: ArrayLike | None = None,
        level: float = 0.95,
        kind: str = "confidence",
        textbook: bool = False,
    ) -> "pd.DataFrame":
        """The curve as a table, with columns x, fit, standard_error, lower and upper.

        Parameters
        ----------
        at : array_like, optional
            The points, one to a row. By default, 401 from one end of the data to the other.
        level, kind, textbook
            As for `band`.
        """
        import pandas as pd  # Here, since it takes longer to import than all the rest.

        points = np.linspace(*self.sample.ends, 401) if at is None else at
        estimate, error, lower, upper = (
            np.ravel(column)
            for column in (
                self.predict(points),
                self.standard_error(points, textbook),
                *self.band(points, level, kind, textbook),
            )
        )
        x = as_floats(points, "at").ravel()
        shown = as_dates(x) if self.sample.dated else x
        return pd.DataFrame(
            {"x": shown, "fit": estimate, "standard_error": error, "lower": lower, "upper": upper}
        )

    def _stretch(self, at: ArrayLike) -> Floats | float:
        """How far y moves for each unit on the link's scale."""
        return 1.0 if self.family == "gaussian" else self._linear.family.variance(self.predict(at))

    def _heading(self) -> str:
        heading = f"{self.smoother.name}, {self.smoother.parameter} {self.smoother.value:.4g}"
        return heading if self.family == "gaussian" else f"{heading}, {self.family}"
