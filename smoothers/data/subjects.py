"""Which column, if any, names subjects whose rows hang together."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from smoothers._arrays import Floats, Ints
from smoothers._cache import cached
from smoothers._pauses import pause
from smoothers.data.dataset import Dataset

_NAME = re.compile(
    r"(?i:(?<![a-z])(id|subj|subject|patient|participant|person|child|animal|individual)(?![a-z]))"
    r"|[a-z](Id|ID)$"
)
_GROUPING = re.compile(
    r"(?i)(?<![a-z])(species|diet|sex|gender|group|treatment|arm|type|class|category"
    r"|hour|hr|day|weekday|week|month|quarter|season|year)(?![a-z])"
)
# These bound the work.
_FIRST_ROWS = 200
_MOST_COLUMNS = 6
_MOST_ROWS = 20_000
# These say what "plainly" means. Below them, the menu is still there.
_FEWEST_SUBJECTS = 5
_LEAST_ROWS_EACH = 1.5
_LEAST_MOVEMENT = 0.05  # The share of x's variance within subjects. Five blocks of x have 0.04.
_NEARLY_ALL = 0.95
_LEAST_CORRELATION = 0.1
_CHANCE = 1e-4
_ROWS_PER_STRETCH = 10


class _Rows(NamedTuple):
    """In the table's order. `subject` counts from 0, and `place` numbers the distinct x."""

    subject: Ints
    place: Ints
    y: Floats


@cached()
def likely_subject(dataset: Dataset) -> str | None:
    """The column that plainly names subjects whose rows hang together, if there is one.

    It must look like a label, be laid out as repeated measures are, and account for some of the
    scatter about the curve. A grouping such as species does only the last.

    Parameters
    ----------
    dataset : Dataset
        The rows, with x and y chosen.
    """
    found = {}
    for name in _candidates(dataset):
        pause()
        rows, named = _rows_of(dataset, name), bool(_NAME.search(name))
        if _are_followed(rows) and (named or _are_visits(rows)) and _hang_together(rows):
            # A subject's dose or weight passes too, but may not tell every subject apart.
            found[name] = named, dataset.frame[name].nunique()
    return max(found, key=found.__getitem__, default=None)


def _candidates(dataset: Dataset) -> list[str]:
    """Columns of labels: first those named as such, then those that come in runs."""
    recipe, promise = dataset.recipe, {}
    for name, column in dataset.frame.head(_FIRST_ROWS).items():
        values = column.to_numpy()
        is_measure = values.dtype.kind == "f" and np.any(values % 1 > 0)
        is_taken = name in (recipe.x, recipe.y, recipe.total, recipe.weight, recipe.group)
        if not (is_measure or is_taken or _GROUPING.search(str(name))):
            codes = pd.factorize(values)[0]
            changes = np.count_nonzero(np.diff(codes))
            # One run for each label, or no label twice yet, as when all first visits come first.
            promise[str(name)] = bool(_NAME.search(str(name))), changes == codes.max(), changes > 0
    return sorted(promise, key=promise.__getitem__, reverse=True)[:_MOST_COLUMNS]


def _rows_of(dataset: Dataset, name: str) -> _Rows:
    """In a long table, all the rows of some of the subjects, or some of the rows of a few."""
    codes = pd.factorize(dataset.frame[name])[0]
    rows = np.flatnonzero(dataset.used[: len(codes)] & (codes >= 0))
    step = min(1 + len(rows) // _MOST_ROWS, max(codes.max() // (4 * _FEWEST_SUBJECTS), 1))
    rows = rows[codes[rows] % step == 0]
    rows = rows[:: 1 + len(rows) // (2 * _MOST_ROWS)]
    place = np.unique(dataset.x[rows], return_inverse=True)[1]
    return _Rows(pd.factorize(codes[rows])[0], place, dataset.y[rows])


def _are_followed(rows: _Rows) -> bool:
    """Whether there are enough subjects, each seen along x. A copy of x, or its year, stays put."""
    count = rows.subject.max(initial=-1) + 1
    if count < _FEWEST_SUBJECTS or len(rows.y) < _LEAST_ROWS_EACH * count:
        return False
    moves = rows.place - _means(rows.place, rows.subject)
    return bool(moves.var() > _LEAST_MOVEMENT * rows.place.var())


def _are_visits(rows: _Rows) -> bool:
    """Whether each subject is seen once at an x: on one schedule, or listed in order of x."""
    order = np.argsort(rows.subject, kind="stable")
    subject, distinct = rows.subject[order], rows.place.max() + 1
    cells = len(np.unique(rows.subject * distinct + rows.place))
    if cells < _NEARLY_ALL * len(subject):
        return False
    on_one_schedule = 2 * cells > (subject[-1] + 1) * distinct
    in_runs = _NEARLY_ALL * np.count_nonzero(np.diff(rows.subject)) <= subject[-1]
    in_order = np.mean(np.diff(rows.place[order])[np.diff(subject) == 0] > 0) > _NEARLY_ALL
    return bool(on_one_schedule or (in_runs and in_order))


def _hang_together(rows: _Rows) -> bool:
    """By an analysis of variance (Fisher, 1925) of y's rank among the rows with about its x."""
    n, count = len(rows.y), rows.subject.max() + 1
    below = np.searchsorted(np.sort(rows.place), rows.place)
    stretch = below // max(_ROWS_PER_STRETCH, round(n**0.5))
    ranks = pd.Series(rows.y).groupby(stretch).rank().to_numpy()
    ranks = ranks / _means(ranks, stretch) - 1
    levels = _means(ranks, rows.subject)
    between = levels @ levels / (count - 1)
    within = np.sum((ranks - levels) ** 2) / (n - count) + 1e-12
    correlation = (between - within) / (between + (n / count - 1) * within)
    chance = fdtrc(count - 1, n - count, between / within)
    return bool(correlation > _LEAST_CORRELATION and chance < _CHANCE)


def _means(values: Floats, labels: Ints) -> Floats:
    """For each row, the mean over the rows with its label."""
    return np.bincount(labels, values)[labels] / np.bincount(labels)[labels]
