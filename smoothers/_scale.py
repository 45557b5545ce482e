"""The range of a smoothing parameter, from rough to smooth, as sliders and searches walk it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from smoothers._arrays import Floats


@dataclass(frozen=True)
class Scale:
    rough: float
    smooth: float
    logarithmic: bool = True
    step: float | None = None  # Where only multiples of this differ, such as whole neighbours.
    doubling: float = float(np.log(2))  # How far along the axis the window doubles in width.

    def to_axis(self, value: float) -> float:
        return math.log(value) if self.logarithmic else value

    def from_axis(self, place: float) -> float:
        value = float(np.exp(place)) if self.logarithmic else float(place)
        return value if self.step is None else max(1, round(value / self.step)) * self.step

    def position(self, value: float) -> float:
        """0 at the rough end and 1 at the smooth end."""
        rough, smooth = self.to_axis(self.rough), self.to_axis(self.smooth)
        return (self.to_axis(value) - rough) / (smooth - rough)

    def value(self, position: float) -> float:
        rough, smooth = self.to_axis(self.rough), self.to_axis(self.smooth)
        return self.from_axis(rough + position * (smooth - rough))

    def grid(self, per_doubling: int = 3) -> list[float]:
        """Rising values. They are spaced from the smooth end, so a longer scale adds to them."""
        step = self.doubling / per_doubling
        rough, smooth = self.to_axis(self.rough), self.to_axis(self.smooth)
        return sorted(
            {self.from_axis(place) for place in np.arange(smooth, rough - step / 2, -step)}
        )


def width_for_df(lengths: Floats, counts: Floats | int, df: float) -> float:
    """A first guess at the window width that spends `df` on stretches of x of these lengths.

    A stretch uses length / width degrees of freedom, but never more than one. So gaps and far
    outliers count once, however wide they are.
    """
    available = float(np.sum(counts * np.ones_like(lengths)))
    target = -available * np.expm1(-min(df / available, 3))

    def surplus(log_width: float) -> float:
        return float(np.sum(-counts * np.expm1(-lengths / np.exp(log_width)))) - target

    widest = np.log(2 * np.sum(counts * lengths) / target)
    return float(np.exp(brentq(surplus, np.log(lengths.min()) - 2, widest, xtol=1e-12)))
