"""What the methods with a kernel and a degree share."""

from smoothers._base.settings import Menu, Switch
from smoothers._engines.indexed import IndexedSample
from smoothers._engines.local.engine import LocalEngine
from smoothers._engines.local.widened import widened
from smoothers._engines.local.windows import FixedWidth, Span
from smoothers.kernels import KERNELS

KERNEL = Menu("kernel", "Kernel", tuple(KERNELS))
DEGREE = Menu("degree", "Degree", (0, 1, 2, 3))
WIDEN = Switch("widen", "Widen where sparse", with_automatic=True)


def local_engine(
    sample: IndexedSample, rule: FixedWidth | Span, degree: int, widen: bool | None
) -> LocalEngine:
    degree = int(degree)
    return LocalEngine(sample, widened(rule, degree, sample.design) if widen else rule, degree)


def kernel_formula(name: str) -> str:
    kernel = KERNELS[name]
    support = r"\quad\text{for }|u|\le1" if kernel.compact else ""
    return f"K(u)={kernel.formula}{support}"


def with_widening_note(r_code: str, widen: bool | None) -> str:
    if not widen:
        return r_code
    return f"# R does not widen its window, so it differs where x is sparse.\n{r_code}"
