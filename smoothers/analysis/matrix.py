"""The smoother matrix S, which turns y into the fitted values, and its diagonal."""

import numpy as np

from smoothers._arrays import Floats, Ints
from smoothers.errors import InputError
from smoothers.fit import Fit

_MOST_ROWS = 5000


def smoother_matrix(fit: Fit, rows: Ints | None = None) -> Floats:
    """Sᵢⱼ = lⱼ(xᵢ), with the rows in order of x. Row i is the equivalent kernel at xᵢ.

    Parameters
    ----------
    fit : Fit
        The curve.
    rows : array of int, optional
        Rising places in `fit.sample.x`, at most 5,000: the rows and columns to give. By default,
        all of them.

    Examples
    --------
    >>> from smoothers import KNearest
    >>> smoother_matrix(KNearest(2).fit([1, 2, 5], [0, 0, 0]))
    array([[0.5, 0.5, 0. ],
           [0.5, 0.5, 0. ],
           [0. , 0.5, 0.5]])
    """
    sample = fit._linear.sample
    rows = np.arange(sample.n) if rows is None else np.asarray(rows)
    if len(rows) > _MOST_ROWS:
        raise InputError(f"That is {len(rows):,} rows. Choose at most {_MOST_ROWS:,} by `rows`.")
    x = sample.design.row_x[rows]
    return fit._linear.engine.shape(x, x) * sample.weights[rows]


def leverage_at(fit: Fit, rows: Ints) -> Floats:
    """Sᵢᵢ at some rows. Unlike `Fit.leverage`, it does not visit the others.

    Parameters
    ----------
    fit : Fit
        The curve.
    rows : array of int
        Rising places in `fit.sample.x`.
    """
    sample = fit._linear.sample
    return fit._linear.engine.evaluate(sample.design.row_x[rows], []).own * sample.weights[rows]


def weights_in_fit(fit: Fit, rows: Ints) -> Floats:
    """The precision that a fit gives each of some rows, after any robust reweighting.

    Times `EquivalentKernel.weights`, this is the row's weight in an estimate.

    Parameters
    ----------
    fit : Fit
        The curve.
    rows : array of int
        Places in `fit.sample.x`.
    """
    return fit._linear.sample.weights[rows]
