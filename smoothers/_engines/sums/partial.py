"""Partial sums, each over one distinct x or one node of the tree."""

from typing import NamedTuple

from smoothers._arrays import Floats, Ints


class Values(NamedTuple):
    """The fit at some points. Leverages are per unit of a row's weight."""

    fit: Floats
    leverage: Floats
    norm: Floats  # ‖l‖²
    cv_fit: Floats
    cv_leverage: Floats
    lowered: Floats


class PartialSums(NamedTuple):
    """Sums over stretches of rows: one entry per node or distinct x."""

    first_place: Ints
    rows: Floats
    df: Floats
    norm: Floats  # Its share of tr SᵀS.
    rss: Floats
    press: Floats  # Squared leave-one-out errors, apart from those of isolated rows.
    lowered: Floats
    unpredicted: Floats
