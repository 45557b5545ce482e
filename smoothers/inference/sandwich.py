"""The variance of Σ lᵢ yᵢ when only subjects are independent: Σ (Σ lᵢ rᵢ)² over the subjects.

That is the sandwich of Liang and Zeger (1986). With few subjects it is too small and unsteady, so
it is scaled up and given degrees of freedom, in the manner of Bell and McCaffrey (2002).
benchmarks/subjects.py measures the coverage that results.
"""

from collections.abc import Callable

import numpy as np

from smoothers._arrays import Floats
from smoothers._engines.engine import Engine
from smoothers.inference.subjects import Subjects, quadratic

_POINTS = 64  # It is worked out at so many strips and so many even steps, and read in between.
_FEWEST_DEGREES = 4.0  # Where the subjects nearby give fewer, those elsewhere make up the rest.


class Sandwich:
    """For one engine's estimate, or its slope. `row_variance` gives one row's along x.

    If `relative`, the sandwich only says by how much the subjects multiply the variance (Kish,
    1965). That suits 0/1 outcomes and counts, where a stretch with no events has no scatter.
    """

    def __init__(
        self,
        subjects: Subjects,
        engine: Engine,
        derivative: int,
        row_variance: Callable[[Floats], Floats],
        relative: bool,
    ) -> None:
        x = subjects.x
        at = np.union1d(x[:: 1 + len(x) // _POINTS], np.linspace(x[0], x[-1], _POINTS))
        shape = engine.shape(at, x, derivative)
        norm = shape**2 @ subjects.weight
        known = norm > 0  # A narrow window may hold no rows.
        self._at, shape = at[known], shape[known] / np.sqrt(norm[known, None])

        # How many subjects of equal say the estimate rests on (Satterthwaite, 1946).
        count = np.maximum(1 / quadratic(shape**2, subjects.pairs), 1 + 1e-9)
        measured, one_row = quadratic(shape, subjects.products), row_variance(self._at)
        # The angles between neighbouring estimates add up to the tube formula's path.
        cosines = np.vecdot(shape[1:] @ subjects.products, shape[:-1])
        cosines /= np.sqrt(np.abs(measured[1:] * measured[:-1])) + 1e-290
        self.path = float(np.arccos(cosines.clip(-1, 1)).sum())
        if relative:
            measured = one_row * (measured + 1e-290) / (shape**2 @ subjects.own_products + 1e-290)
        else:
            measured /= 1 - np.maximum(1 / count, subjects.leverage)  # The pilot took that share.
        # What it would be, if any two rows of a subject were equally alike.
        together = quadratic(shape, subjects.pairs) - shape**2 @ subjects.own_pairs
        modelled = one_row * (1 + subjects.correlation * together)
        nearby, most = count - 1, subjects.count - 1
        trust = np.minimum(nearby / min(_FEWEST_DEGREES, most), 1)
        self._degrees = np.minimum(1 / (trust**2 / nearby + (1 - trust) ** 2 / most), most)
        self._variance = np.maximum(trust * measured + (1 - trust) * modelled, 0)

    def variance(self, at: Floats) -> Floats:
        """Per unit of ‖l‖²."""
        return self._read(at, self._variance)

    def degrees(self, at: Floats) -> Floats:
        return self._read(at, self._degrees)

    def _read(self, at: Floats, values: Floats) -> Floats:
        return np.interp(at, self._at, values) if len(values) else np.full(len(at), np.nan)
