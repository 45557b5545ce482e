"""Choose, for each window, the blocks of rows and proxies that stand for everything in it."""

import numpy as np

from smoothers._arrays import Floats, Ints
from smoothers._engines.design import Design, distance_to_nth
from smoothers._engines.local.windows import Window
from smoothers._engines.tree import BLOCK

# In bandwidths. A Gaussian window ends anywhere between the two, at weights under 1e-13.
_GAUSSIAN_REACH = (7.8, 10.0)
_GAUSSIAN_NODE = 1.6
_COMPACT_NODE = 0.4
_CHEAPER_THAN_CHOOSING = 25_000  # Up to this many pairs of a point and an x, take every row.


def cover(design: Design, x0: Floats, window: Window, degree: int, split_centre: bool) -> Ints:
    """One row of slots in the tree's tables per x₀."""
    tree, kernel = design.tree, window.kernel
    if len(x0) * len(design) <= _CHEAPER_THAN_CHOOSING:
        every = tree.slot[tree.bottom :][: -(-len(design) // BLOCK)]
        return np.broadcast_to(every, (len(x0), len(every)))
    if kernel.compact:
        first, last = _blocks_within(design, x0, window.reach)
        exact = 2 * (kernel.power + degree) < BLOCK
        widest = np.full(len(x0), design.range) if exact else _COMPACT_NODE * window.radius
        whole, start, stop = [first, last], first + 1, last
    else:
        start, stop, widest = _gaussian_blocks(design, x0, window.radius, degree)
        whole = []
    pieces = [(start, stop)]
    if split_centre or kernel.kinked:
        centre = np.minimum(np.searchsorted(design.x, x0), len(design) - 1) // BLOCK
        pieces = [(start, np.minimum(centre, stop)), (np.maximum(centre + 1, start), stop)]
        whole.append(np.where((start <= centre) & (centre < stop), centre, -1))
    if kernel.compact:
        whole[1] = np.where(last > first, last, -1)
    # A block that an edge or a kink cuts through is no polynomial, so it keeps its own rows.
    cut = [np.where(block >= 0, block + tree.bottom, 0)[:, None] for block in whole]
    return tree.narrow(np.hstack([*cut, *(tree.spanning(*piece) for piece in pieces)]), widest)


def _blocks_within(design: Design, x0: Floats, distance: Floats) -> tuple[Ints, Ints]:
    start, stop = design.within(x0, distance)
    first = np.minimum(start, len(design) - 1)
    return first // BLOCK, np.maximum(stop - 1, first) // BLOCK


def _gaussian_blocks(
    design: Design, x0: Floats, bandwidth: Floats, degree: int
) -> tuple[Ints, Ints, Floats]:
    """With no edge to respect, the window ends on the roundest block, so needs fewer nodes."""
    # In a gap the fit rests on the nearest few x, however little they weigh.
    needed = distance_to_nth(design.x, x0, degree + 2) * (1 + 1e-12)
    (first, last), (earliest, latest) = (
        _blocks_within(design, x0, np.hypot(needed, reach * bandwidth)) for reach in _GAUSSIAN_REACH
    )
    latest = np.where(latest == (len(design) - 1) // BLOCK, design.tree.bottom - 1, latest)
    down, up = np.frexp(first - earliest + 1)[1] - 1, np.frexp(latest - last + 1)[1] - 1
    start = np.where(earliest == 0, 0, first >> down << down)
    widest = _GAUSSIAN_NODE * bandwidth / (1 + needed / bandwidth)
    return start, ((last >> up) + 1) << up, widest
