"""Where along x to evaluate a curve, found without a visit to every row."""

from itertools import pairwise

import numpy as np

from smoothers._arrays import Floats
from smoothers._cache import cached
from smoothers.sample import Sample, indexed


def points_across(sample: Sample, low: float, high: float, count: int = 401) -> Floats:
    """Sorted points: evenly spaced, with about a fifth of them where the rows crowd together.

    Parameters
    ----------
    sample : Sample
        The rows.
    low, high : float
        The first and the last point.
    count : int
        The most points to give.
    """
    design = indexed(sample).design
    start, stop = np.searchsorted(design.x, np.array([low, high]) - design.origin)
    at_rows = design.x[start : stop : 1 + (stop - start) * 5 // count] + design.origin
    return np.union1d(np.linspace(low, high, count - len(at_rows)), at_rows)


@cached()
def extreme_rows(sample: Sample, low: float, high: float, strips: int) -> Floats:
    """The x of the highest and the lowest mean y in each strip: the outline of a rough curve.

    Parameters
    ----------
    sample : Sample
        The rows.
    low, high : float
        The stretch of x.
    strips : int
        How many strips of equal width to cut it into.
    """
    design, means = indexed(sample).design, indexed(sample).means
    edges = np.unique(np.searchsorted(design.x, np.linspace(low, high, strips + 1) - design.origin))
    places = [
        start + pick(means[start:stop])
        for start, stop in pairwise(edges)
        for pick in (np.argmin, np.argmax)
    ]
    return design.x[np.array(places, np.intp)] + design.origin
