"""Weighted least squares in many windows at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smoothers._arrays import Floats, Ints
from smoothers._engines.local.windows import Window
from smoothers._engines.tree import BLOCK
from smoothers._pauses import pause

# Larger temporaries leave the cache, and cost a page fault each time that they are allocated.
_AMOUNTS_AT_ONCE = 15_000
_SINGULAR = 1e-10  # A power of x adds nothing when this little of it is new.


class Frame(NamedTuple):
    """Windows, with x measured in bandwidths from the row nearest to each x₀.

    Measuring from a row, not from x₀, keeps the equations well conditioned in gaps and beyond
    the data.
    """

    window: Window
    anchor: Floats
    x0: Floats  # In these units.

    def part(self, points: Ints) -> "Frame":
        arrays = {k: v[points] for k, v in vars(self.window).items() if isinstance(v, np.ndarray)}
        return Frame(replace(self.window, **arrays), self.anchor[points], self.x0[points])  # type: ignore[arg-type]

    def measure(self, x: Floats) -> Floats:
        v = x - self.anchor[:, None]
        v /= self.window.radius[:, None]
        return v

    def kernel(self, v: Floats) -> Floats:
        u = v - self.x0[:, None]
        return self.window.weights(np.abs(u, out=u), np.abs(self.x0))

    def target(self, v: Floats, size: int, derivative: int = 0) -> Floats:
        """What each power of x contributes to the value, or a derivative, at v."""
        powers = np.vander(v, size, increasing=True).T
        for _ in range(derivative):
            powers = np.roll(powers, 1, axis=0) * np.arange(size)[:, None] / self.window.radius
        return powers


class Tables(NamedTuple):
    """The tree's blocks of points, and the amounts at them."""

    x: Floats
    weight: Floats
    sums: Sequence[Floats]
    squares: Sequence[Floats]


class Solution(NamedTuple):
    totals: Floats  # One row for each of the sums, and then for each of the squares.
    coefficients: Floats  # Of the polynomial that turns K into the weights.
    rank: Ints


def solve(
    frame: Frame, slots: Ints, tables: Tables, target: Floats, without: Floats | None
) -> Solution:
    """Each point's rows are the blocks in its row of `slots`, less any at its x in `without`."""
    summands = [*tables.sums, *tables.squares]
    found = Solution(
        np.empty((len(summands), len(slots))), np.empty_like(target), np.empty(len(slots), np.intp)
    )
    for part, blocks in in_parts(slots):
        local = frame.part(part)
        x, weight = gather(tables.x, blocks), gather(tables.weight, blocks)
        v = local.measure(x)
        shape = local.kernel(v)
        if without is not None:
            shape[x == without[part, None]] = 0
        coefficients, found.rank[part] = least_squares(shape * weight, v, target[:, part])
        found.coefficients[:, part] = coefficients
        shape *= polynomial(coefficients, v)
        for row, table in enumerate(summands):
            if row == len(tables.sums):
                shape *= shape
            amounts = weight if table is tables.weight else gather(table, blocks)
            found.totals[row, part] = np.vecdot(shape, amounts)
    return found


def in_parts(slots: Ints) -> Iterator[tuple[Ints, Ints]]:
    """A few points at a time, with their blocks. Points with as many blocks need no padding."""
    used = np.count_nonzero(slots, axis=1)
    waiting = np.argsort(-used, kind="stable")
    while len(waiting):
        pause()
        width = max(used[waiting[0]], 1)
        step = 1 + _AMOUNTS_AT_ONCE // (width * BLOCK)
        part, waiting = waiting[:step], waiting[step:]
        yield part, slots[part, -width:]


def gather(table: Floats, blocks: Ints) -> Floats:
    return table.take(blocks, axis=0).reshape(len(blocks), -1)


def polynomial(coefficients: Floats, v: Floats) -> Floats:
    """One polynomial per row of v, by Horner's rule and in place."""
    if len(coefficients) == 1:
        return coefficients[0, :, None]
    values = v * coefficients[-1, :, None]
    for coefficient in coefficients[-2:0:-1]:
        values += coefficient[:, None]
        values *= v
    values += coefficients[0, :, None]
    return values


def least_squares(weights: Floats, v: Floats, target: Floats) -> tuple[Floats, Ints]:
    """Solve (XᵀWX) a = target per row, stopping at the first power that the rows cannot carry."""
    size = len(target)
    moments = np.empty((2 * size - 1, len(v)))
    moments[0] = weights.sum(axis=1)
    for power in range(1, len(moments)):
        moments[power] = np.vecdot(weights, v)
        if power < len(moments) - 1:
            weights *= v
    solution, rank = np.zeros_like(target), np.zeros(len(v), np.intp)
    orthogonal: list[tuple[Floats, Floats]] = []
    for power in range(size):
        products = moments[power : power + size]
        polynomial = np.zeros_like(target)
        polynomial[power] = 1
        for lower, scaled in orthogonal:
            polynomial -= lower * (products * scaled).sum(axis=0)
        norm = (products * polynomial).sum(axis=0)
        usable = (rank == power) & (norm > _SINGULAR * products[power] + 1e-130)
        rank += usable
        orthogonal.append((polynomial, polynomial / np.where(usable, norm, np.inf)))
        solution += orthogonal[-1][1] * (polynomial * target).sum(axis=0)
    return solution, rank
