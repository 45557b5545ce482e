"""One estimate taken apart: its window, its weights and the polynomial behind it."""

from typing import Any

import numpy as np

from smoothers._arrays import Floats
from smoothers.fit import Fit


class Probe:
    """Takes sorted points in x's own units, and never visits all the rows unless asked to."""

    def __init__(self, fit: Fit, x0: float) -> None:
        self.fit, self.x0, self._origin = fit, x0, fit.sample.design.origin
        self._at = x0 - self._origin
        self.reach, self.kernel_name = fit.engine.neighbourhood(self._at)

    def across(self, low: float, high: float, count: int = 161) -> Floats:
        """Points that show the kernel well: across the view, close in, and each side of an edge."""
        steps = np.r_[np.linspace(-1.6, 1.6, count - 44), np.outer([-1, 1], [0.9999, 1.0001]).flat]
        points = np.union1d(np.linspace(low, high, 40), self.x0 + self.reach * steps)
        return points[(low <= points) & (points <= high)]

    def weights(self, x: Floats) -> Floats:
        """The equivalent kernel: the weight that a row of average precision would get."""
        return self.fit.engine.shape(np.array([self._at]), x - self._origin)[0]

    def raw_kernel(self, x: Floats) -> Floats:
        return self.fit.engine.raw_kernel(self._at, x - self._origin)

    def polynomial(self, x: Floats) -> Floats | None:
        centred = self.fit.engine.local_polynomial(self._at, x - self._origin)
        return None if centred is None else centred + self.fit.sample.centre

    def moments(self, highest: int = 4) -> list[float]:
        """Σ lᵢ (xᵢ − x₀)ᵏ for k from 0 up, with rounding error shown as the zero that it is."""
        sample, at = self.fit.sample, np.array([self._at])
        rows = slice(*sample.design.within(at, self.fit.engine.reach(at))[:, 0])
        x = sample.design.x[rows]
        terms: Any = self.fit.engine.shape(at, x)[0] * sample.weight.values[rows]
        sums = []
        for _ in range(highest + 1):
            total = float(terms.sum()) if len(x) else np.nan
            sums.append(0.0 if abs(total) < 1e-8 * np.abs(terms).sum() else total)
            terms = terms * (x - self._at)
        return sums
