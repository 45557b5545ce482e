"""k nearest neighbours."""

from dataclasses import dataclass

from smoothers._engines.local.engine import LocalEngine
from smoothers._engines.local.windows import Neighbours
from smoothers._scale import Scale
from smoothers.errors import InputError
from smoothers.inference.bands import of_higher_order
from smoothers.sample import Sample
from smoothers.smoother import Smoother, check_positive


@dataclass(frozen=True)
class KNearest(Smoother):
    """The weighted mean of the k nearest y. Rows tied at the k-th distance share what is left.

    A larger k is smoother. The curve is a staircase, and is flat near each end of the data.
    """

    k: int | None = None

    title = "k nearest neighbours"
    parameter = "k"
    label = "Neighbours k"
    formula = r"\hat f(x_0)=\frac1k\sum_{x_i\in N_k(x_0)} y_i"

    def __post_init__(self) -> None:
        check_positive("k", self.k)
        if self.k is not None:
            if self.k != int(self.k):
                raise InputError(f"k is {self.k:g}. It must be a whole number.")
            object.__setattr__(self, "k", int(self.k))

    def engine(self, sample: Sample) -> LocalEngine:
        if (k := int(self._chosen())) > sample.n:
            raise InputError(f"k is {k:,} but there are {sample.n:,} rows. Use at most that many.")
        return LocalEngine(sample, Neighbours(k), degree=0)

    def less_biased(self, sample: Sample) -> LocalEngine:
        # In the same window a quadratic would make the band half as wide again.
        wider = min(round(1.2 * self._chosen()), sample.n)
        return of_higher_order(KNearest(wider).engine(sample))

    def scale(self, sample: Sample, df: float) -> Scale:
        return Scale(max(1, int(sample.n / max(2, min(df, len(sample.design))))), sample.n, step=1)
