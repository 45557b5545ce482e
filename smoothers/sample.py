"""A sample: checked, sorted and indexed once, then shared by every fit."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from smoothers._arrays import LARGEST, Floats, Ints, as_floats, holds_dates
from smoothers._cache import Memo
from smoothers._engines.design import Design
from smoothers._engines.tree import Summand
from smoothers.errors import InputError


class Powers(NamedTuple):
    """Σ v, Σ v·y and Σ v·y² for some row weight v: enough to sum any squared residual."""

    total: Summand
    times_y: Summand
    times_y_squared: Summand


class Sample:
    """Pairs (x, y), with optional weights.

    Weights are precisions, rescaled to average one. A row with a missing value or a weight of
    zero is left out, and counted in `dropped`. x may hold dates, which count in days.
    """

    def __init__(self, x: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> None:
        self.dated = holds_dates(x)
        all_x = _column(x, "x")
        all_y = _column(y, "y", len(all_x))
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
        self.order: Ints = _sorting_order(all_x)[: self.n]  # The caller's row of each sorted row.
        self.design = Design(all_x[self.order])
        self._hold(all_y[self.order], None if all_weights is None else all_weights[self.order])

    def _hold(self, y: Floats, weights: Floats | None) -> None:
        self.centre = float(np.median(y[:: 1 + self.n // 1000]))
        self.centred_y = y - self.centre
        self.weighted = weights is not None and bool(np.ptp(weights) > 0)
        self.weights: Floats = np.broadcast_to(1.0, self.n)
        if weights is not None and self.weighted:
            self.weights = np.maximum(weights / weights.mean(), 1 / LARGEST)
        self.remember = Memo()

    def revalued(self, y: Floats, weights: Floats | None = None) -> "Sample":
        """The same x with other y, and perhaps other weights, both given in sorted order."""
        other = object.__new__(Sample)
        for name in ("dated", "n", "dropped", "order", "design"):
            setattr(other, name, getattr(self, name))
        other._hold(y, self.weights if weights is None else weights)
        if weights is None:
            other.weight, other.weight_squared = self.weight, self.weight_squared
        other.count = self.count
        return other

    @property
    def x(self) -> Floats:
        """The rows in use, sorted by x."""
        return self.design.row_x + self.design.origin

    @property
    def y(self) -> Floats:
        return self.centred_y + self.centre

    @property
    def ends(self) -> tuple[float, float]:
        return self.design.x[0] + self.design.origin, self.design.x[-1] + self.design.origin

    @cached_property
    def is_series(self) -> bool:
        """x is dates, moves in nearly equal steps, or came in order with one row at each."""
        gaps, steps = np.diff(self.design.row_x[:10_000]), np.diff(self.order)
        even = np.mean(np.abs(gaps / self.design.usual_gap - 1) < 0.2) > 0.8
        in_order = not self.design.tied and ((steps > 0).all() or (steps < 0).all())
        return bool(self.dated or even or in_order)

    def in_row_order(self, per_sorted_row: Floats, missing: float = np.nan) -> Floats:
        """One value per row given, with `missing` for the rows left out."""
        values = np.full(self.n + self.dropped, float(missing))
        values[self.order] = per_sorted_row
        return values

    def summand(self, per_row: Floats) -> Summand:
        """Σ w · value at each distinct x: what an engine needs in order to smooth the values."""
        return Summand(self.design.pooled(per_row * self.weights if self.weighted else per_row))

    @cached_property
    def count(self) -> Summand:
        return Summand(self.design.pooled(np.broadcast_to(1.0, self.n)))

    @cached_property
    def weight(self) -> Summand:
        return Summand(self.design.pooled(self.weights)) if self.weighted else self.count

    @cached_property
    def weight_squared(self) -> Summand:
        return self.summand(self.weights) if self.weighted else self.count

    @cached_property
    def response(self) -> Summand:
        return self.summand(self.centred_y)

    @cached_property
    def powers(self) -> Powers:
        return Powers(self.weight, self.response, self.summand(self.centred_y**2))

    @cached_property
    def powers_weighted_twice(self) -> Powers:
        if not self.weighted:
            return self.powers
        once = self.weights * self.centred_y
        return Powers(self.weight_squared, self.summand(once), self.summand(once * self.centred_y))

    @cached_property
    def means(self) -> Floats:
        pooled = self.design.tied or self.weighted
        return self.response.values / self.weight.values if pooled else self.centred_y

    @cached_property
    def spread_within(self) -> Floats:
        """Σ w (y − the mean at its x)², at each distinct x."""
        if not self.design.tied:
            return np.broadcast_to(0.0, self.n)
        return self.summand((self.centred_y - self.design.per_row(self.means)) ** 2).values

    @cached_property
    def heaviest_weight(self) -> float:
        return float(self.weights.max()) if self.weighted else 1.0

    @cached_property
    def centred_mean(self) -> float:
        return float(self.response.values.sum() / self.n)

    @cached_property
    def variance(self) -> float:
        return float(self.summand((self.centred_y - self.centred_mean) ** 2).values.sum() / self.n)


def _column(values: ArrayLike, name: str, length: int | None = None) -> Floats:
    column = as_floats(values, name)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.ndim != 1:
        raise InputError(f"{name} has shape {column.shape}. It must be one column of values.")
    if length is not None and len(column) != length:
        raise InputError(f"x has {length} rows but {name} has {len(column)}. They must be equal.")
    return column


def _sorting_order(x: Floats) -> Ints:
    return np.arange(len(x)) if (x[1:] >= x[:-1]).all() else np.argsort(x)
