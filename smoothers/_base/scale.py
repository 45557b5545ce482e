"""The range of a smoothing parameter, from rough to smooth, as sliders and searches walk it."""

import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scale:
    """The useful range of a smoothing parameter, which may grow or shrink towards smoothness.

    Searches walk it along an axis that always runs from rough to smooth.

    Parameters
    ----------
    rough, smooth : float
        The values at its two ends.
    logarithmic : bool
        Whether equal ratios, and not equal differences, change the fit by as much.
    step : float, optional
        Where only multiples of this differ, such as whole neighbours.
    doubling : float
        How far along the axis the window doubles in width.
    """

    rough: float
    smooth: float
    logarithmic: bool = True
    step: float | None = None
    doubling: float = math.log(2)

    @property
    def _direction(self) -> int:
        return 1 if self.rough <= self.smooth else -1

    def to_axis(self, value: float) -> float:
        """A value's place on the axis.

        Parameters
        ----------
        value : float
            An amount of smoothing.
        """
        return self._direction * (math.log(value) if self.logarithmic else value)

    def from_axis(self, place: float) -> float:
        """The reverse of `to_axis`.

        Parameters
        ----------
        place : float
            A place on the axis.
        """
        place *= self._direction
        return self.nearest(float(np.exp(place)) if self.logarithmic else float(place))

    def nearest(self, value: float) -> float:
        """The nearest value that the parameter can take.

        Parameters
        ----------
        value : float
            An amount of smoothing.
        """
        if self.step is None:
            return value
        steps = round(value / self.step)
        return (max(steps, 1) if self.logarithmic else steps) * self.step

    def position(self, value: float) -> float:
        """A value's place on a slider: 0 at the rough end, and 1 at the smooth end.

        Parameters
        ----------
        value : float
            An amount of smoothing.
        """
        rough, smooth = self.to_axis(self.rough), self.to_axis(self.smooth)
        return (self.to_axis(value) - rough) / (smooth - rough)

    def value(self, position: float) -> float:
        """The reverse of `position`.

        Parameters
        ----------
        position : float
            From 0 to 1.
        """
        rough, smooth = self.to_axis(self.rough), self.to_axis(self.smooth)
        return self.from_axis(rough + position * (smooth - rough))

    def grid(self, per_doubling: int = 3) -> list[float]:
        """Values from rough to smooth, spaced from the smooth end so a longer scale adds to them.

        Parameters
        ----------
        per_doubling : int
            How many for each doubling of the window.
        """
        step = self.doubling / per_doubling
        rough, smooth = self.to_axis(self.rough), self.to_axis(self.smooth)
        places = np.arange(smooth, rough - step / 2, -step)
        return sorted({self.from_axis(place) for place in places}, key=self.to_axis)
