"""Local likelihood (Tibshirani and Hastie, 1987): in each window, η is a polynomial.

The mean is smooth in x, so the tree's proxies stand in for the rows here too.
"""

import numpy as np

from smoothers._arrays import Floats
from smoothers._engines.local.cover import cover
from smoothers._engines.local.engine import POINTS_PER_PASS, LocalEngine
from smoothers._engines.local.solve import Frame, gather, in_parts, least_squares, polynomial
from smoothers._engines.reweighting import maximise
from smoothers._engines.tree import Summand
from smoothers.families import Family


def local_likelihood(
    engine: LocalEngine, family: Family, total: Summand, at: Floats, along: Floats | None = None
) -> Floats:
    """η and its slope, for the window at each sorted point. `total` is Σ w·y.

    They are read at the points themselves, or at their partners in `along`.
    """
    design, size = engine.sample.design, engine.degree + 1
    tables = [design.tree.x, *design.tree.tables([engine.sample.weight, total])]
    found = np.empty((2, len(at)))
    for start in range(0, len(at), POINTS_PER_PASS):
        batch = slice(start, start + POINTS_PER_PASS)
        frame = engine.frame(at[batch])
        slots = cover(design, at[batch], frame.window, engine.degree, False)
        coefficients = np.empty((size, len(slots)))
        for part, blocks in in_parts(slots):
            x, weights, totals = (gather(table, blocks) for table in tables)
            coefficients[:, part] = _fitted(frame.part(part), size, family, x, weights, totals)
        v = frame.x0 if along is None else frame.measure(along[batch, None])[:, 0]
        found[:, batch] = [np.vecdot(coefficients.T, frame.target(v, size, d).T) for d in (0, 1)]
    return found


def _fitted(
    frame: Frame, size: int, family: Family, x: Floats, weight: Floats, total: Floats
) -> Floats:
    """The coefficients for each window; NaN for one that holds no rows."""
    v = frame.measure(x)
    kernel = frame.kernel(v)
    weight, total = kernel * weight, kernel * total
    held = weight.sum(axis=1)
    level = family.link(np.divide(total.sum(axis=1), held, np.full(len(v), 0.5), where=held > 0))
    coefficients = np.pad(level[None], [(0, size - 1), (0, 0)])

    def fit(working: Floats, totals: Floats) -> Floats:
        moments = [totals.sum(axis=1)]
        for _ in range(1, size):
            moments.append(np.vecdot(totals, v))
            totals = totals * v
        coefficients[:] = least_squares(working, v, np.array(moments))[0]
        return polynomial(coefficients, v)

    if size > 1:
        maximise(family, weight, total, fit, level[:, None])
    return np.where(held > 0, coefficients, np.nan)
