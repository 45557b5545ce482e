"""One estimate taken apart: its window, its weights and the polynomial behind it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from smoothers._arrays import Floats
from smoothers.fit import Fit


class EquivalentKernel:
    """The weights behind the estimate at x₀, as a function of x (Hastie and Loader, 1993).

    Unlike `Fit.equivalent_kernel`, it does not visit every row.

    Parameters
    ----------
    fit : Fit
        The curve.
    x0 : float or date
        Where the estimate is made.

    Attributes
    ----------
    reach : float
        The distance from x₀ beyond which the weights are too small to see.
    kernel_name : str
        What `raw_kernel` is called for this method.

    Examples
    --------
    A local line's weights sum to one, and balance about x₀ even at an edge.

    >>> from smoothers import LocalPolynomial
    >>> fit = LocalPolynomial(4).fit(range(20), np.zeros(20))
    >>> np.round(EquivalentKernel(fit, 0).moments(2), 2).tolist()
    [1.0, 0.0, -0.79]
    """

    def __init__(self, fit: Fit, x0: Any) -> None:
        self._sample, self._linear = fit.sample, fit._linear
        self._at = fit.sample._position(x0)
        self.reach, self.kernel_name = self._linear.engine.neighbourhood(self._at[0])

    def weights(self, x: ArrayLike) -> Floats:
        """The weight that a row of average precision would get.

        Parameters
        ----------
        x : array_like
            Where that row would lie.
        """
        return self._sample._along(x, lambda x: self._linear.engine.shape(self._at, x)[0])

    def raw_kernel(self, x: ArrayLike) -> Floats:
        """The symmetric kernel that the weights start from, on the same scale.

        For a spline it is the one that they tend to (Silverman, 1984).

        Parameters
        ----------
        x : array_like
            Where a row would lie.
        """
        return self._sample._along(x, lambda x: self._linear.engine.raw_kernel(self._at[0], x))

    def polynomial(self, x: ArrayLike) -> Floats | None:
        """The polynomial fitted in the window, or None if the method fits none.

        Parameters
        ----------
        x : array_like
            Where to evaluate it.
        """
        points = self._sample._positions(x)
        values = self._linear.local_polynomial(self._at[0], points.ravel())
        return None if values is None else self._linear.on_y_scale(values.reshape(points.shape))

    def x_in_reach(self, most: int = 1000) -> Floats:
        """The distinct x within `reach` of x₀, from the left.

        Parameters
        ----------
        most : int
            How many to give at most.
        """
        design = self._linear.sample.design
        start, stop = design.within(self._at, np.array([self.reach]))[:, 0]
        return design.x[start : min(stop, start + most)] + design.origin

    def moments(self, highest: int = 4) -> list[float]:
        """Σ lᵢ (xᵢ − x₀)ᵏ, with rounding error given as the zero that it is.

        The bias starts with the first derivative whose sum is not zero. This visits every row in
        the window.

        Parameters
        ----------
        highest : int
            The last k, counting from 0.
        """
        rows, engine = self._linear.sample, self._linear.engine
        inside = slice(*rows.design.within(self._at, engine.reach(self._at))[:, 0])
        x = rows.design.x[inside]
        terms: Any = engine.shape(self._at, x)[0] * rows.weight.values[inside]
        sums = []
        for _ in range(highest + 1):
            total = float(terms.sum()) if len(x) else np.nan
            sums.append(0.0 if abs(total) < 1e-8 * np.abs(terms).sum() else total)
            terms = terms * (x - self._at)
        return sums


def edge_zones(fit: Fit) -> list[tuple[float, float]]:
    """The stretches of x, at the left and at the right, where the window runs over the edge.

    Parameters
    ----------
    fit : Fit
        The curve.
    """
    zones = []
    for edge, inwards in zip(fit.sample.ends, (1, -1), strict=True):
        depth = EquivalentKernel(fit, edge).reach
        for _ in range(3):  # A window of neighbours narrows as it moves in.
            depth = (depth + EquivalentKernel(fit, edge + inwards * depth).reach) / 2
        left, right = np.clip(sorted([edge, edge + inwards * depth]), *fit.sample.ends)
        zones.append((float(left), float(right)))
    return zones
