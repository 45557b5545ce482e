"""A sample: checked, sorted and indexed once, then shared by every fit."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from smoothers._arrays import Floats, Ints, as_dates, as_floats, holds_dates
from smoothers._cache import cached_property, state_without_caches
from smoothers._engines.design import Design
from smoothers._engines.indexed import IndexedSample
from smoothers._yes_no import yes_or_no
from smoothers.errors import InputError


class Sample:
    """Pairs (x, y), ready for any number of fits.

    Building it takes a sort. After that, a fit costs about the same at any size.

    Parameters
    ----------
    x : array_like
        Numbers, or dates, which count in days since 1970.
    y : array_like
        Numbers, or text with two values, such as yes and no. A row whose x or y is missing is
        left out.
    weights : array_like, optional
        Precisions: a row of weight 2 has half the noise variance. They are rescaled to average
        one. A row whose weight is zero or missing is left out.
    subject : array_like, optional
        Labels for whom or what each row was measured on, where several rows share one. A row
        with a missing label is a subject of its own.

    Attributes
    ----------
    n : int
        The rows in use.
    dropped : int
        The rows left out.
    dated : bool
        Whether x holds dates.
    order : ndarray
        For each row in use, in order of x, its place among the rows given.

    Examples
    --------
    >>> Sample([3, 1, 2, 2], [9, 1, 4, float("nan")])
    <Sample: 3 rows, x from 1 to 3, 1 left out>
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        weights: ArrayLike | None = None,
        subject: ArrayLike | None = None,
    ) -> None:
        self.dated = holds_dates(x)
        all_x = _column(x, "x")
        all_y = _outcome(y, len(all_x))
        usable = ~(np.isnan(all_x) | np.isnan(all_y))
        all_weights = None if weights is None else _column(weights, "weights", len(all_x))
        if all_weights is not None:
            if (all_weights < 0).any():
                lowest = np.nanmin(all_weights)
                raise InputError(f"A weight is {lowest:g}. Weights must be zero or more.")
            usable &= all_weights > 0
        self.n = int(usable.sum())
        self.dropped = len(all_x) - self.n
        if self.n < 2:
            raise InputError(
                f"A curve needs at least 2 rows with both x and y; there are {self.n}."
            )
        all_x[~usable] = np.inf
        self.order: Ints = _sorting_order(all_x)[: self.n]
        self._indexed = IndexedSample(
            Design(all_x[self.order], self.order),
            all_y[self.order],
            None if all_weights is None else all_weights[self.order],
            None if subject is None else _subject_codes(subject, len(all_x), self.order),
        )

    __getstate__ = state_without_caches

    def __repr__(self) -> str:
        return f"<Sample: {self._description()}>"

    @property
    def x(self) -> Floats:
        """The x of the rows in use, sorted."""
        return self._indexed.design.row_x + self._indexed.design.origin

    @property
    def y(self) -> Floats:
        """Their y, in the same order."""
        return self._indexed.y

    @property
    def weights(self) -> Floats:
        """Their weights, in the same order. They average one."""
        return self._indexed.weights

    @property
    def family(self) -> str:
        """What y looks like: "gaussian", "binomial" or "poisson"."""
        return self._indexed.family

    @property
    def n_distinct(self) -> int:
        """How many distinct x there are."""
        return len(self._indexed.design)

    @property
    def ends(self) -> tuple[float, float]:
        """The least and the greatest x."""
        design = self._indexed.design
        return design.x[0] + design.origin, design.x[-1] + design.origin

    def _description(self) -> str:
        first, last = (
            np.datetime_as_string(as_dates(end), "auto") if self.dated else f"{end:.6g}"
            for end in self.ends
        )
        facts = [f"{self.n:,} rows", f"x from {first} to {last}"]
        if self._indexed.weighted:
            facts.append("weighted")
        if self.dropped:
            facts.append(f"{self.dropped:,} left out")
        return ", ".join(facts)

    def _holding(self, other: IndexedSample) -> "Sample":
        """The same rows, with other y."""
        twin = copy(self)
        twin._indexed = other
        return twin

    @cached_property
    def _is_series(self) -> bool:
        """x is dates, moves in nearly equal steps, or came in order with one row at each."""
        design = self._indexed.design
        gaps, steps = np.diff(design.row_x[:10_000]), np.diff(self.order)
        even = np.mean(np.abs(gaps / design.usual_gap - 1) < 0.2) > 0.8
        in_order = not design.tied and ((steps > 0).all() or (steps < 0).all())
        return bool(self.dated or even or in_order)

    def _in_row_order(self, per_sorted_row: Floats, missing: float = np.nan) -> Floats:
        """One value per row given, with `missing` for the rows left out."""
        values = np.full(self.n + self.dropped, float(missing))
        values[self.order] = per_sorted_row
        return values

    def _positions(self, at: ArrayLike) -> Floats:
        """Points in the user's units, as the engines measure them."""
        if holds_dates(at) and not self.dated:
            raise InputError("The points are dates, but the sample's x holds numbers.")
        return np.asarray(as_floats(at, "at") - self._indexed.design.origin)

    def _position(self, x0: Any) -> Floats:
        """The same for exactly one point."""
        point = self._positions(x0).reshape(-1)
        if point.size != 1 or np.isnan(point[0]):
            raise InputError(f"x0 is {x0!r}. It must be one value.")
        return point

    def _along(self, at: ArrayLike, compute: Callable[[Floats], Floats]) -> Floats:
        """Run `compute` on the points as engines take them; answer in the order asked."""
        x = self._positions(at)
        known = ~np.isnan(x)
        points, back = np.unique(x[known], return_inverse=True)
        answers = compute(points if len(points) else np.zeros(1))
        result = np.full(answers.shape[:-1] + x.shape, np.nan)
        result[..., known] = answers[..., back]
        return result[()]


def indexed(sample: Sample) -> IndexedSample:
    if not isinstance(sample, Sample):
        raise InputError(f"This needs a Sample(x, y), not a {type(sample).__name__}.")
    return sample._indexed


def _column(values: ArrayLike, name: str, length: int | None = None) -> Floats:
    column = as_floats(values, name)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise InputError(f"{name} has shape {column.shape}. It must be one column of values.")
    if length is not None and len(column) != length:
        raise InputError(f"x has {length} rows but {name} has {len(column)}. They must be equal.")
    return column


def _outcome(y: ArrayLike, length: int) -> Floats:
    try:
        return _column(y, "y", length)
    except InputError:
        if np.shape(np.asarray(y, object)) != (length,) or not (answers := yes_or_no(y)):
            raise
    return answers.values


def _subject_codes(subject: ArrayLike, length: int, order: Ints) -> Ints:
    import pandas as pd  # Here, since it takes longer to import than all the rest.

    if np.shape(subject) != (length,):
        raise InputError(f"x has {length} rows but subject has shape {np.shape(subject)}.")
    codes = pd.Series(subject).factorize()[0][order]
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]


def _sorting_order(x: Floats) -> Ints:
    return np.arange(len(x)) if (x[1:] >= x[:-1]).all() else np.argsort(x)
