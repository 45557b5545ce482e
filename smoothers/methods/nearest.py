"""k nearest neighbours."""

from dataclasses import dataclass

from smoothers._base.scale import Scale
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.local.engine import LocalEngine
from smoothers._engines.local.windows import Neighbours
from smoothers.errors import InputError, check_positive
from smoothers.smoother import Smoother

# In the same window a quadratic would make the band half as wide again. benchmarks/constants.md
# measures it.
_BAND_WINDOW = 1.2


@dataclass(frozen=True)
class KNearest(Smoother):
    """The weighted mean of the k nearest y (Stone, 1977).

    Rows tied at the k-th distance share the places that are left. The curve is a staircase, and
    is flat near each end of the data.

    Parameters
    ----------
    k : int, optional
        How many rows. Larger is smoother. None chooses it from the data.
    family : str, optional
        As for `Smoother`.
    """

    k: int | None = None

    title = "k nearest neighbours"
    parameter = "k"
    label = "Neighbours k"
    _is_local = True
    formula = r"\hat f(x_0)=\frac1k\sum_{x_i\in N_k(x_0)} y_i"

    def __post_init__(self) -> None:
        check_positive("k", self.k)
        if self.k is not None:
            if self.k != int(self.k):
                raise InputError(f"k is {self.k:g}. It must be a whole number.")
            object.__setattr__(self, "k", int(self.k))
        super().__post_init__()

    def _engine(self, sample: IndexedSample) -> LocalEngine:
        if (k := int(self._chosen())) > sample.n:
            raise InputError(f"k is {k:,} but there are {sample.n:,} rows. Use at most that many.")
        return LocalEngine(sample, Neighbours(k), degree=0)

    def _less_biased(self, sample: IndexedSample) -> LocalEngine:
        wider = min(round(_BAND_WINDOW * self._chosen()), sample.n)
        return self.with_value(wider)._engine(sample).of_higher_order()

    def _scale(self, sample: IndexedSample, df: float) -> Scale:
        reachable = max(2, min(df, len(sample.design)))
        return Scale(max(1, int(sample.n / reachable)), sample.n, step=1)
