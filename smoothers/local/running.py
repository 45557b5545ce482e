"""A plain mean over a window, from running totals.

Its curve jumps at every row, so sums over the rows must read it at many points. This makes each
of them cheap.
"""

from collections.abc import Sequence

import numpy as np

from smoothers.arrays import Floats
from smoothers.engine import Reading
from smoothers.local.windows import Window
from smoothers.sample import Sample
from smoothers.tree import Load


def read_mean(
    sample: Sample, at: Floats, window: Window, sums: Sequence[Load], squares: Sequence[Load]
) -> Reading:
    sites = sample.sites
    rim = window.reach if window.rim is None else np.maximum(window.rim, 0)
    share = np.ones(len(at)) if window.share is None else window.share
    outer, inner = sites.within(at, window.reach), sites.within(at, rim)
    inner[1] = np.where(rim > 0, inner[1], inner[0])

    def total(load: Load, rim_weight: Floats) -> Floats:
        if sites not in load.summaries:
            load.summaries[sites] = np.cumulative_sum(load.values, include_initial=True)
        inside, whole = (np.diff(load.summaries[sites][ends], axis=0)[0] for ends in (inner, outer))
        return inside + rim_weight * (whole - inside)

    rows = total(sample.weight, share)
    rows[outer[0] == outer[1]] = np.nan
    return Reading(
        np.reshape([total(load, share) / rows for load in sums], (-1, len(at))),
        np.reshape([total(load, share**2) / rows**2 for load in squares], (-1, len(at))),
        np.where(rim > 0, 1, share) / rows,
        np.zeros(len(at), bool),
    )
