"""The design: the distinct values of x. Pooling tied rows first makes every method cheaper."""

import numpy as np

from smoothers._arrays import Floats, Ints
from smoothers._cache import cached_property, state_without_caches
from smoothers._engines.tree import Tree
from smoothers.errors import InputError

_TIED = 1e-8  # As a share of the usual gap: rows this close differ by rounding alone.


class Design:
    """Sorted x, measured from its median so that a large offset costs no precision."""

    def __init__(self, sorted_x: Floats, order: Ints, origin: float | None = None) -> None:
        self.order = order  # For each sorted row, its place among those that the user gave.
        self.origin = float(sorted_x[len(sorted_x) // 2]) if origin is None else origin
        self.row_x = sorted_x - self.origin
        self.range = float(self.row_x[-1] - self.row_x[0])
        if self.range < 1e-100:
            raise InputError(f"Every x is {self.origin:g}. A curve needs at least two distinct x.")
        gaps = np.diff(self.row_x)
        positive = gaps if gaps.all() else gaps[gaps > 0]
        self.usual_gap = float(np.median(positive[:: 1 + len(positive) // 1000]))
        self.resolution = max(_TIED * self.usual_gap, 1e-30 * self.range)
        # The i-th distinct x has the sorted rows from starts[i] up to starts[i + 1].
        self.starts = np.flatnonzero(np.r_[True, gaps > self.resolution, True])
        self.tied = len(self.starts) <= len(sorted_x)
        self.x = self.row_x[self.starts[:-1]] if self.tied else self.row_x
        self.row_x = self.per_row(self.x)

    __getstate__ = state_without_caches

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.x)

    def pooled(self, per_row: Floats) -> Floats:
        return np.add.reduceat(per_row, self.starts[:-1]) if self.tied else per_row

    def per_row(self, per_x: Floats) -> Floats:
        return np.repeat(per_x, np.diff(self.starts)) if self.tied else per_x

    def nearest(self, at: Floats, other: bool = False) -> Floats:
        """The x nearest to each point; with `other`, the nearest that is not the point itself."""
        above = np.searchsorted(self.x, at)
        left, right = self.x[above - 1], self.x.take(above + other, mode="wrap")
        return np.where(np.abs(at - left) <= np.abs(right - at), left, right)

    def within(self, at: Floats, distance: Floats) -> Ints:
        """The start and the stop of the x no further than this from each point."""
        start = np.searchsorted(self.x, at - distance)
        return np.array([start, np.searchsorted(self.x, at + distance, side="right")])

    def rank(self, at: Floats) -> Floats:
        """The share of the rows below each x, with half of its own; linear in between."""
        after = np.searchsorted(self.x, at).clip(1, len(self) - 1)
        low, high = (self.starts[i] + self.starts[i + 1] for i in (after - 1, after))
        along = np.clip((at - self.x[after - 1]) / (self.x[after] - self.x[after - 1]), 0, 1)
        return (low + along * (high - low)) / (2 * len(self.row_x))

    def rounding(self, at: Floats, distance: Floats) -> Floats:
        """How far two distances from `at` may differ and still be equal in other units."""
        of_offset = min(1e-15 * abs(self.origin), 1e-3 * self.usual_gap)
        return of_offset + 1e-15 * (np.abs(at) + distance)

    @cached_property
    def isolated(self) -> Ints:
        """Lone rows further from any other than the middle 90% of x is wide."""
        tail = len(self) // 20
        gaps = np.diff(np.r_[self.x[: tail + 1], self.x[-tail - 1 :]])
        far = np.r_[True, gaps > gaps[tail], True]
        ends = np.r_[: tail + 1, len(self) - tail - 1 : len(self)][far[:-1] & far[1:]]
        return ends[self.starts[ends + 1] - self.starts[ends] == 1]

    @cached_property
    def bulk(self) -> tuple[float, float]:
        """The ends of x without the isolated rows."""
        inner = np.delete(self.x, self.isolated)
        return float(inner[0]), float(inner[-1])


def distance_to_nth(sorted_x: Floats, at: Floats, count: int) -> Floats:
    """The distance from each point to its count-th nearest value, by bisection."""
    count = min(count, len(sorted_x))
    last = len(sorted_x) - count
    start = np.maximum(np.searchsorted(sorted_x, at) - count, 0)
    for bit in reversed(range(count.bit_length())):
        trial = np.minimum(start + (1 << bit), last)
        closer = sorted_x[trial + count - 1] - at < at - sorted_x[trial - 1]
        start = np.where(closer, trial, start)
    return np.maximum(at - sorted_x[start], sorted_x[start + count - 1] - at)
