"""The direct plug-in bandwidth of Ruppert, Sheather and Wand (1995), for a local linear fit.

The constants are theirs, with the defaults of R's `KernSmooth::dpill`.
"""

from itertools import pairwise

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.polynomial.chebyshev import chebvander

from smoothers._arrays import Floats
from smoothers._cache import cached
from smoothers._engines.design import Design
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.local.engine import LocalEngine
from smoothers._engines.local.windows import FixedWidth
from smoothers._engines.sums.all_rows import sum_over_rows
from smoothers.errors import InputError
from smoothers.kernels import KERNELS, Kernel, moment

_GAUSSIAN = KERNELS["gaussian"]
_NOISE_CONSTANT = (4 * (1 / 2 + 2 * 2**0.5 - 4 / 3**0.5) / (2 * np.pi) ** 0.5) ** (1 / 9)
_GRID = 401


def plug_in_bandwidth(sample: IndexedSample, kernel: Kernel) -> float:
    """The bandwidth of `KernSmooth::dpill`, converted from the Gaussian to this kernel."""
    if len(sample.design) < 10 or sample.weighted:
        raise InputError("The plug-in rule needs at least 10 distinct x, and no weights.")
    shape = moment(kernel, 0, squared=True) / moment(kernel, 2) ** 2
    return shape ** (1 / 5) * _canonical_bandwidth(sample)


@cached()
def _canonical_bandwidth(sample: IndexedSample) -> float:
    # Trimming and blocking can part tied rows, so take those in the caller's order, as R does.
    order = (
        np.lexsort((sample.design.order, sample.design.row_x))
        if sample.design.tied
        else slice(None)
    )
    kept = slice(sample.n // 100, sample.n - sample.n // 100)
    x, y = sample.design.row_x[kept], sample.centred_y[order][kept]
    length, rows = x[-1] - x[0], len(x)
    unit = (x - x[0]) / (length or 1)
    trimmed = IndexedSample(Design(unit, np.arange(rows)), y, None)
    with np.errstate(all="ignore"):
        variance, product = _quartic_blocks(unit, y)
        constant = (3 / 8 if product < 0 else 15 / 16) / np.pi**0.5
        curvature = _curvature(
            trimmed, _usable(constant * variance / abs(product) / rows) ** (1 / 7)
        )
        width = _NOISE_CONSTANT * _usable(variance / curvature / rows) ** (2 / 9)
        pilot = sum_over_rows(LocalEngine(trimmed, FixedWidth(_GAUSSIAN, width), 1), trimmed)
        variance = np.divide(pilot.rss, pilot.residual_df)
        return float(length * _usable(variance / curvature / rows) ** (1 / 5))


def _usable(ratio: float) -> float:
    if not 0 < ratio < np.inf:
        raise InputError("The plug-in rule finds no noise or no curvature here. Try another rule.")
    return ratio


def _quartic_blocks(x: Floats, y: Floats) -> tuple[float, float]:
    """The noise variance and the mean of f″ f⁗, from quartics in blocks chosen by Mallows' Cp."""
    rows, fits = len(x), []
    for count in range(1, max(min(rows // 20, 5), 1) + 1):
        edges = [*range(0, rows // count * count, rows // count), rows]
        fits.append(np.sum([_quartic(x[a:b], y[a:b]) for a, b in pairwise(edges)], axis=0))
    rss, products = np.array(fits).T
    spare = rows - 5 * np.arange(1, len(rss) + 1)
    best = np.argmin(rss / (rss[-1] / spare[-1]) - 2 * spare)
    return rss[best] / spare[best], products[best] / rows


def _quartic(x: Floats, y: Floats) -> tuple[float, float]:
    domain = [x[0], max(x[-1], x[0] + 1e-9)]
    vandermonde = chebvander((x - x[0]) * (2 / (domain[1] - x[0])) - 1, 4)
    gram = vandermonde.T @ vandermonde
    quartic = Chebyshev(np.linalg.lstsq(gram, y @ vandermonde)[0], domain)
    residuals = y - vandermonde @ quartic.coef
    return residuals @ residuals, quartic.deriv(2).coef @ gram[0, :3] * quartic.deriv(4).coef[0]


def _curvature(sample: IndexedSample, bandwidth: float) -> float:
    """The mean of f″² over the rows, leaving out 5% of the range at each end."""
    grid, inner = np.linspace(0, 1, _GRID), slice(_GRID // 20 - 1, _GRID - _GRID // 20)
    engine = LocalEngine(sample, FixedWidth(_GAUSSIAN, bandwidth), 3)
    second = engine.evaluate(
        grid[inner] - sample.design.origin, [sample.response], derivative=2
    ).sums[0]
    x = sample.design.row_x + sample.design.origin
    cell, beyond = np.divmod(np.clip(x * (_GRID - 1), 0, _GRID - 1), 1)
    cell = cell.astype(np.intp)
    rows = np.bincount(cell, 1 - beyond, _GRID + 1) + np.bincount(cell + 1, beyond, _GRID + 1)
    return np.nansum(second**2 * rows[inner]) / sample.n
