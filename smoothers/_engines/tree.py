"""A binary tree over sorted x, in which a few proxy points stand in for all of a node's rows.

A node's proxies sit at Chebyshev points, and carry amounts that give the same sum as its rows
against any polynomial of degree under BLOCK. So a sum over a window costs log n, not n.

Nodes are numbered as in a heap: the root is 1, and node i has children 2i and 2i + 1. The bottom
level holds the points themselves, BLOCK to a node. Node 0 is empty, and pads ragged tables.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebvander

from smoothers._arrays import Floats, Ints
from smoothers._pauses import pause

BLOCK = 12
FIRST_PROXY_LEVEL = 2  # Lower down, proxies would save less than they cost to build.
PROXIES = chebpts1(BLOCK)
_MOMENTS_TO_PROXIES = np.linalg.inv(chebvander(PROXIES, BLOCK - 1))
_WIDEST_GAP = 0.25  # Proxies in a wider hole than this share of a node would lose precision.
_POINTS_IN_CACHE = 8192


@dataclass(eq=False)
class Summand:
    """An amount at each distinct x, such as Σ w or Σ w·y, with the summaries made of it."""

    values: Floats
    summaries: WeakKeyDictionary[object, Floats] = field(default_factory=WeakKeyDictionary)


class Tree:
    def __init__(self, x: Floats) -> None:
        self.size = len(x)
        self.levels = max(FIRST_PROXY_LEVEL, (-(-len(x) // BLOCK) - 1).bit_length())
        self.bottom = 1 << self.levels
        self._counts = [-(-len(x) // (BLOCK << level)) for level in range(self.levels + 1)]
        self._counts[0] = self._counts[FIRST_PROXY_LEVEL] << FIRST_PROXY_LEVEL
        self._starts = {0: 1}
        self.slot = np.zeros(2 * self.bottom, np.intp)  # Each node's row in the block tables.
        self.slot[self.bottom :][: self._counts[0]] = 1 + np.arange(self._counts[0])
        blocks = 1 + self._counts[0]
        for level in range(FIRST_PROXY_LEVEL, self.levels + 1):
            self._starts[level] = blocks
            self.slot[self._nodes(level)] = blocks + np.arange(self._counts[level])
            blocks += self._counts[level]
        self.x = np.full((blocks, BLOCK), x[-1])
        self.x.reshape(-1)[BLOCK:][: len(x)] = x
        self._place_proxies(x)

    def _nodes(self, level: int) -> slice:
        return slice(self.bottom >> level, (self.bottom >> level) + self._counts[level])

    def _place_proxies(self, x: Floats) -> None:
        self.left, self.right = np.zeros((2, self.bottom >> (FIRST_PROXY_LEVEL - 1)))
        # A node that cannot stand in for its rows counts as infinitely wide, so is always split.
        self.width = np.zeros(2 * self.bottom)
        self.width[len(self.left) : self.bottom] = np.inf
        starts = np.arange(0, len(x), BLOCK << FIRST_PROXY_LEVEL)
        steps = np.diff(x, append=x[-1])
        steps[starts[1:] - 1] = 0
        gaps = np.maximum.reduceat(steps, starts)
        for level in range(FIRST_PROXY_LEVEL, self.levels + 1):
            nodes, starts = self._nodes(level), np.arange(0, len(x), BLOCK << level)
            left, right = x[starts], x[np.append(starts[1:], len(x)) - 1]
            self.left[nodes], self.right[nodes] = left, right
            self.width[nodes] = np.where(gaps < _WIDEST_GAP * (right - left), right - left, np.inf)
            self.x[self.slot[nodes]] = self.spread(np.r_[nodes], PROXIES)
            gaps[:-1:2] = np.maximum(gaps[:-1:2], left[1::2] - right[:-1:2])
            gaps = np.maximum.reduceat(gaps, np.arange(0, len(gaps), 2))

    def spread(self, nodes: Ints, points: Floats) -> Floats:
        """Points in [-1, 1], mapped onto each node's stretch of x."""
        left, right = self.left[nodes, None], self.right[nodes, None]
        return left + (right - left) * ((points + 1) / 2)

    def unit(self, nodes: Ints, x: Floats) -> Floats:
        """The reverse of `spread`, with one row of x per node."""
        left, right = self.left[nodes, None], self.right[nodes, None]
        return np.clip((x - left) * (2 / np.where(right > left, right - left, 1)) - 1, -1, 1)

    def level(self, nodes: Ints) -> Ints:
        return self.levels + 1 - np.frexp(nodes)[1].astype(np.intp)

    def extent(self, nodes: Ints) -> tuple[Ints, Ints]:
        """The range of positions in x that each node covers."""
        level = self.level(nodes)
        start = ((nodes << level) - self.bottom) * BLOCK
        return np.minimum(start, self.size), np.minimum(start + (BLOCK << level), self.size)

    def tables(self, summands: Sequence[Summand]) -> list[Floats]:
        """For each summand, its amounts at the points in `self.x`. New summands share one pass."""
        if new := [summand for summand in dict.fromkeys(summands) if self not in summand.summaries]:
            amounts = np.zeros((len(new), *self.x.shape))
            for table, summand in zip(amounts, new, strict=True):
                table.reshape(-1)[BLOCK:][: self.size] = summand.values
            for level in range(FIRST_PROXY_LEVEL, self.levels + 1):
                self._gather(level, amounts)
            for table, summand in zip(amounts, new, strict=True):
                summand.summaries[self] = table
        return [summand.summaries[self] for summand in summands]

    def _gather(self, level: int, amounts: Floats) -> None:
        """Fill one level's proxies from the nearest level below that holds points."""
        drop = FIRST_PROXY_LEVEL if level == FIRST_PROXY_LEVEL else 1
        nodes, step = np.r_[self._nodes(level)], _POINTS_IN_CACHE // (BLOCK << drop)
        for parents in np.split(nodes, range(step, len(nodes), step)):
            pause()
            children = self.slot[(parents[:, None] << drop) + np.arange(1 << drop)]
            x = self.x.take(children, axis=0).reshape(len(parents), -1)
            below = amounts.take(children, axis=1).reshape(len(amounts), len(parents), -1)
            moments = below.swapaxes(0, 1) @ chebvander(self.unit(parents, x), BLOCK - 1)
            amounts[:, self.slot[parents]] = moments.swapaxes(0, 1) @ _MOMENTS_TO_PROXIES

    def cut_at(self, places: Floats) -> Ints:
        """The slots of the fewest nodes that cover all x, with none reaching across a place."""
        x, nodes, whole = self.x.reshape(-1)[BLOCK:], np.array([1]), []
        while len(nodes):
            start, stop = self.extent(nodes)
            after, before = (
                np.searchsorted(places, x[start], "right"),
                np.searchsorted(places, x[stop - 1]),
            )
            cut = ((after < before) | np.isinf(self.width[nodes])) & (nodes < self.bottom)
            whole.append(nodes[~cut & (start < stop)])
            nodes = (2 * nodes[cut & (start < stop), None] + [0, 1]).ravel()
        return self.slot[np.concatenate(whole)]

    def spanning(self, start: Ints, stop: Ints) -> Ints:
        """Per row, the fewest nodes that together hold the bottom blocks from start up to stop.

        As in a segment tree, each level gives at most two: the first and the last node inside the
        range, where its sibling lies outside and so their parent cannot serve. The rest are 0.
        """
        longest = max(1, int((stop - start).max()))
        blocks_per_node = 2 ** np.arange(longest.bit_length())[:, None]
        first = -(-(self.bottom + start) // blocks_per_node)  # Rounded up.
        last = (self.bottom + stop) // blocks_per_node - 1
        any_inside = first <= last
        is_right_child, is_left_child = (first & 1) == 1, (last & 1) == 0
        from_left = np.where(any_inside & is_right_child, first, 0)
        from_right = np.where(any_inside & is_left_child, last, 0)
        return np.vstack([from_left, from_right]).T

    def narrow(self, nodes: Ints, widest: Floats) -> Ints:
        """Split each row's nodes until none is wider than its limit; return their slots."""
        while (wide := self.width.take(nodes) > widest[:, None]).any():
            right_children = _packed(np.where(wide, 2 * nodes + 1, 0))
            nodes = np.hstack([np.where(wide, 2 * nodes, nodes), right_children])
        return _packed(self.slot.take(nodes))


def _packed(table: Ints) -> Ints:
    """Without the columns that only pad, once each row's zeros are moved to the front."""
    table = np.ascontiguousarray(table)
    table.sort(axis=1)
    return table[:, table.any(axis=0).argmax() :]
