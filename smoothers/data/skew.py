"""Which axes would show more on a log scale."""

import numpy as np

from smoothers._arrays import Floats
from smoothers._cache import cached
from smoothers.data.dataset import Dataset

_CROWDED = 0.15  # The share of an axis that three quarters of the rows may be left with.


@cached()
def skewed_axes(dataset: Dataset) -> list[str]:
    """Of "x" and "y", those with most rows at the low end, where a log would lose no row.

    Parameters
    ----------
    dataset : Dataset
        The rows.
    """
    open_to_logs = {
        "x": not (dataset.recipe.logx or dataset.dated),
        "y": not dataset.recipe.logy and dataset.family == "gaussian",
    }
    return [
        axis
        for axis, is_open in open_to_logs.items()
        if is_open and _gains_from_a_log(getattr(dataset, axis)[dataset.used])
    ]


def _gains_from_a_log(values: Floats) -> bool:
    marks = np.quantile(values, [0, 0.75, 1])
    if not 0 < marks[0] < marks[1]:
        return False
    plain, logged = ((m[1] - m[0]) / (m[2] - m[0]) for m in (marks, np.log(marks)))
    return bool(plain < _CROWDED and logged > 2 * plain)
