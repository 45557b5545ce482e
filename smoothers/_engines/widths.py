"""How wide a window spends a given df."""

import numpy as np
from scipy.optimize import brentq

from smoothers._arrays import Floats


def width_for_df(lengths: Floats, counts: Floats | int, df: float) -> float:
    """A first guess at the window width that spends `df` on stretches of x of these lengths.

    A stretch uses length / width degrees of freedom, but never more than one. So gaps and far
    outliers count once, however wide they are.
    """
    available = float(np.sum(counts * np.ones_like(lengths)))
    target = -available * np.expm1(-min(df / available, 3))

    def surplus(log_width: float) -> float:
        return float(np.sum(-counts * np.expm1(-lengths / np.exp(log_width)))) - target

    widest = np.log(2 * np.sum(counts * lengths) / target)
    return float(np.exp(brentq(surplus, np.log(lengths.min()) - 2, widest, xtol=1e-12)))
