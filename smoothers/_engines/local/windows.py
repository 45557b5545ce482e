"""Windows: which rows count at each x₀, and by how much, before any polynomial is fitted."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from smoothers._arrays import Floats
from smoothers._engines.design import Design, distance_to_nth
from smoothers._engines.engine import Smoothness
from smoothers.kernels import KERNELS, Kernel

# Past this many neighbours, one more moves LOOCV by far less than the accuracy promised for it.
_ONE_MORE_IS_NOTHING = 1000


@dataclass(frozen=True)
class Window:
    kernel: Kernel
    radius: Floats  # The bandwidth at each x₀.
    reach: Floats  # The distance beyond which a compact kernel gives nothing.
    rim: Floats | None = None  # Rows from this distance on get only `share` of their weight.
    share: Floats | None = None

    def weights(self, u: Floats, nearest: Floats) -> Floats:
        """K(u) up to a factor per x₀, given |u| with one row per x₀ and its nearest row's |u|."""
        if not self.kernel.compact:
            # Relative to the nearest row, or every weight would underflow in a gap.
            exponent = (nearest[:, None] ** 2 - u * u) * 0.5
            return np.exp(np.clip(exponent, -340, 40, out=exponent), out=exponent)
        weights = self.kernel.profile(u.clip(0, 1))
        weights *= u <= (self.reach / self.radius)[:, None]
        if self.rim is not None and self.share is not None:
            on_rim = u >= (self.rim / self.radius)[:, None]
            np.multiply(weights, self.share[:, None], out=weights, where=on_rim)
        return weights


class WindowRule(ABC):
    """All that tells one local method from another."""

    @property
    @abstractmethod
    def smoothness(self) -> Smoothness: ...

    @abstractmethod
    def at(self, design: Design, x0: Floats, nearest: Floats) -> Window:
        """The window at each x₀, given the x nearest to it."""

    def for_loocv(self, design: Design) -> "WindowRule":
        """The rule that gives each row the window it would have if it were left out."""
        return self

    def for_degree(self, degree: int) -> "WindowRule":
        """The rule for a polynomial of another degree."""
        return self


def _smoothness(kernel: Kernel, width: float, rows: float) -> Smoothness:
    return Smoothness(width, rows, steps=kernel.power == 0, cusps=kernel.power == 1)


def window_of(design: Design, x0: Floats, kernel: Kernel, radius: Floats) -> Window:
    """Rows exactly on the edge are in if the kernel has weight there, whatever the rounding."""
    radius = np.clip(radius, design.resolution, 1e9 * design.range)
    slack = np.minimum(design.rounding(x0, radius), radius / 2)
    return Window(kernel, radius, radius + slack if kernel.power == 0 else radius - slack)


@dataclass(frozen=True)
class FixedWidth(WindowRule):
    kernel: Kernel
    bandwidth: float

    @property
    def smoothness(self) -> Smoothness:
        return _smoothness(
            self.kernel, self.bandwidth * (1.4 if self.kernel.compact else 2.4), np.inf
        )

    def at(self, design: Design, x0: Floats, nearest: Floats) -> Window:
        return window_of(design, x0, self.kernel, np.full(len(x0), self.bandwidth))


@dataclass(frozen=True)
class Span(WindowRule):
    """Out to the q-th nearest row; past a span of 1, the furthest row's distance times √span."""

    kernel: Kernel
    span: float
    count: int

    @property
    def smoothness(self) -> Smoothness:
        return _smoothness(self.kernel, np.inf, self.count / 2)

    def at(self, design: Design, x0: Floats, nearest: Floats) -> Window:
        radius = distance_to_nth(design.row_x, x0, self.count) * max(self.span, 1) ** 0.5
        window = window_of(design, x0, self.kernel, radius)
        if not self.kernel.compact:
            return window
        # Where every neighbour lies on the edge the kernel gives them nothing: count them equally.
        bare = np.abs(nearest - x0) > window.reach
        return replace(
            window,
            radius=np.where(bare, 2 * window.radius, window.radius),
            reach=np.where(bare, 2 * window.radius - window.reach, window.reach),
        )

    def for_loocv(self, design: Design) -> "Span":
        if self.count > _ONE_MORE_IS_NOTHING and not design.tied:
            return self
        rows = len(design.row_x)
        return replace(self, count=min(rows, max(1, rows_in_span(self.span, rows - 1)) + 1))


def rows_in_span(span: float, rows: int) -> int:
    return int(min(span, 1) * rows + 1e-5)


@dataclass(frozen=True)
class Neighbours(WindowRule):
    """The nearest rows, equally. Those tied at the last distance share the places that are left."""

    count: int

    @property
    def smoothness(self) -> Smoothness:
        return _smoothness(KERNELS["uniform"], np.inf, self.count / 2)

    def at(self, design: Design, x0: Floats, nearest: Floats) -> Window:
        radius = distance_to_nth(design.row_x, x0, self.count)
        window = window_of(design, x0, KERNELS["uniform"], radius)
        rim = radius - (window.reach - window.radius)
        inside = np.where(rim > 0, rows_within(design, x0, rim), 0)
        tied = rows_within(design, x0, window.reach) - inside
        return replace(window, rim=rim, share=(self.count - inside) / tied)

    def for_loocv(self, design: Design) -> "Neighbours":
        if self.count > _ONE_MORE_IS_NOTHING and not design.tied:
            return self
        return Neighbours(min(self.count + 1, len(design.row_x)))


def rows_within(design: Design, x0: Floats, distance: Floats) -> Floats:
    start, stop = design.starts[design.within(x0, distance)]
    return stop - start
