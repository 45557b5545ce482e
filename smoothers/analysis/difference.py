"""The difference between two curves, with its band."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smoothers._arrays import Bools, Floats, as_floats
from smoothers.analysis.grids import points_across
from smoothers.errors import InputError
from smoothers.fit import Fit
from smoothers.sample import indexed

_ROUNDING = 1e-10  # Of the curves' height. Noiseless curves this close are the same.


class Stretch(NamedTuple):
    """A stretch of x over which two curves clearly differ.

    Attributes
    ----------
    start, stop : float
        Its ends. Dates count in days since 1970.
    higher : bool
        Whether the first curve is the higher one.
    """

    start: float
    stop: float
    higher: bool


class Difference:
    """One curve less another, as `difference` returns it.

    Attributes
    ----------
    a, b : Fit
        The curves.
    ends : tuple of float
        The least and the greatest x that both samples reach. Beyond them, one is extrapolated.
    """

    def __init__(self, a: Fit, b: Fit) -> None:
        for fit in (a, b):
            if not isinstance(fit, Fit):
                raise InputError(f"A difference needs two fits, not a {type(fit).__name__}.")
        if a.sample.dated != b.sample.dated:
            raise InputError("One curve's x holds dates and the other's numbers. They must agree.")
        self.a, self.b = a, b
        firsts, lasts = zip(a.sample.ends, b.sample.ends, strict=True)
        self.ends: tuple[float, float] = max(firsts), min(lasts)
        if self.ends[0] >= self.ends[1]:
            raise InputError("The two curves share no stretch of x, so they cannot be compared.")

    def __repr__(self) -> str:
        return f"<Difference: {self.a!r} less {self.b!r}>"

    def predict(self, at: ArrayLike) -> Floats:
        """a − b, on y's own scale.

        Parameters
        ----------
        at : array_like
            The points x₀.
        """
        return self.a.predict(at) - self.b.predict(at)

    def band(
        self, at: ArrayLike, level: float = 0.95, kind: str = "confidence", textbook: bool = False
    ) -> tuple[Floats, Floats]:
        """Lower and upper limits, which allow for all that each curve's own band does.

        The distances from each curve to its limits add in squares, side by side (Zou and Donner,
        2008), so a lopsided band stays lopsided. For the simultaneous kind, that blends the two
        tube multipliers by each curve's share of the variance.

        Parameters
        ----------
        at, level, kind, textbook
            As for `Fit.band`. A prediction band is for one new row of a, less one of b.
        """
        a, b = self.a.predict(at), self.b.predict(at)
        (a_low, a_high), (b_low, b_high) = (
            fit.band(at, level, kind, textbook) for fit in (self.a, self.b)
        )
        return a - b - np.hypot(a - a_low, b_high - b), a - b + np.hypot(a_high - a, b - b_low)

    def supported(self, at: ArrayLike) -> Bools:
        """Whether both curves have rows around each point.

        Parameters
        ----------
        at : array_like
            The points x₀.
        """
        x, (low, high) = as_floats(at, "at"), self.ends
        return (low <= x) & (x <= high) & ~_in_a_gap(self.a, at) & ~_in_a_gap(self.b, at)

    def stretches(
        self, at: ArrayLike | None = None, level: float = 0.95, textbook: bool = False
    ) -> list[Stretch]:
        """Where the simultaneous band excludes zero, and both curves have rows, from left to right.

        Parameters
        ----------
        at : array_like, optional
            The points to look at. By default, enough to follow both curves between `ends`.
        level, textbook
            As for `band`.
        """
        if at is None:
            count = max(401, int(4 * max(self.a.df, self.b.df)))
            at = points_across(self.a.sample, *self.ends, count)
        x = np.unique(as_floats(at, "at"))
        lower, upper = self.band(x, level, "simultaneous", textbook)
        rounding = _ROUNDING * np.fmax.reduce(np.abs(self.a.predict(x)), initial=0)
        supported = self.supported(x)
        return sorted(
            Stretch(start, stop, higher)
            for higher, margin in [(True, lower), (False, -upper)]
            for start, stop in _above_zero(x, np.where(supported, margin - rounding, np.nan))
        )


def difference(a: Fit, b: Fit) -> Difference:
    """The first curve less the second, such as one group's less another's.

    The two samples are taken to be independent. If the same subjects are in both, and a subject
    that is high in one is high in the other, the band is wider than it need be.

    Parameters
    ----------
    a, b : Fit
        The curves, by any methods. Their ranges of x must overlap.

    Examples
    --------
    >>> from smoothers import smooth
    >>> x, noise = np.linspace(0, 1, 200), np.random.default_rng(0).normal(0, 0.1, (2, 200))
    >>> gap = difference(smooth(x, 2 * x + noise[0]), smooth(x, 1 + noise[1]))
    >>> [(round(one.start, 1), round(one.stop, 1), one.higher) for one in gap.stretches()]
    [(0.0, 0.5, False), (0.5, 1.0, True)]
    """
    return Difference(a, b)


def _in_a_gap(fit: Fit, at: ArrayLike) -> Bools:
    """The usual step between visits is no gap, or it would cut a stretch into many."""
    design, x = indexed(fit.sample).design, fit.sample._positions(at)
    return fit.unsupported(at) & (np.abs(x - design.nearest(x)) > design.usual_gap)


def _above_zero(x: Floats, values: Floats) -> list[tuple[float, float]]:
    """Each run's ends, carried on to where the line to the next point crosses zero."""

    def end(inside: int, outside: int) -> float:
        if outside not in range(len(x)) or not np.isfinite(values[outside]):
            return float(x[inside])
        return float(np.interp(0, values[[outside, inside]], x[[outside, inside]]))

    edges = np.flatnonzero(np.diff(np.r_[False, values > 0, False])).reshape(-1, 2)
    return [(end(start, start - 1), end(stop - 1, stop)) for start, stop in edges.tolist()]
