"""The sums that df, σ̂ and the scores are made of, over single sites or whole nodes of the tree."""

from typing import NamedTuple

from smoothers.arrays import Floats, Ints


class Values(NamedTuple):
    """The fit at some points. Leverages are per unit of a row's weight."""

    fit: Floats
    leverage: Floats
    norm: Floats  # ‖l‖²
    cv_fit: Floats
    cv_leverage: Floats
    lowered: Floats


class Pieces(NamedTuple):
    """Sums over stretches of rows: one entry per node or site."""

    first_site: Ints
    rows: Floats
    df: Floats
    norm: Floats  # Its share of tr SᵀS.
    rss: Floats
    press: Floats  # Squared leave-one-out errors, apart from those of isolated rows.
    lowered: Floats
    unpredicted: Floats
