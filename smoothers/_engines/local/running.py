"""A plain mean over a window, from running totals.

Its curve jumps at every row, so sums over the rows must read it at many points. This makes each
of them cheap.
"""

from collections.abc import Sequence

import numpy as np

from smoothers._arrays import Floats
from smoothers._engines.engine import Evaluation
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.local.windows import Window
from smoothers._engines.tree import Summand


def running_mean(
    sample: IndexedSample,
    at: Floats,
    window: Window,
    sums: Sequence[Summand],
    squares: Sequence[Summand],
) -> Evaluation:
    design = sample.design
    rim = window.reach if window.rim is None else np.maximum(window.rim, 0)
    share = np.ones(len(at)) if window.share is None else window.share
    outer, inner = design.within(at, window.reach), design.within(at, rim)
    inner[1] = np.where(rim > 0, inner[1], inner[0])

    def total(summand: Summand, rim_weight: Floats) -> Floats:
        if design not in summand.summaries:
            summand.summaries[design] = np.cumulative_sum(summand.values, include_initial=True)
        inside, whole = (
            np.diff(summand.summaries[design][ends], axis=0)[0] for ends in (inner, outer)
        )
        return inside + rim_weight * (whole - inside)

    rows = total(sample.weight, share)
    rows[outer[0] == outer[1]] = np.nan
    return Evaluation(
        np.reshape([total(summand, share) / rows for summand in sums], (-1, len(at))),
        np.reshape([total(summand, share**2) / rows**2 for summand in squares], (-1, len(at))),
        np.where(rim > 0, 1, share) / rows,
        np.zeros(len(at), bool),
    )
