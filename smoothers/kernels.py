"""The kernels, each integrating to one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from smoothers._arrays import Floats


@dataclass(frozen=True)
class Kernel:
    """K(u) = height · profile(|u|). A compact kernel is zero beyond |u| = 1."""

    height: float
    profile: Callable[[Floats], Floats]
    formula: str
    power: float = np.inf  # Its degree as a polynomial in |u|.
    kinked: bool = False  # Odd powers of |u| make it a different polynomial on each side.
    compact: bool = True

    def __call__(self, u: Floats) -> Floats:
        distance = np.abs(u)
        if not self.compact:
            return self.height * self.profile(distance)
        return np.where(distance <= 1, self.height * self.profile(np.minimum(distance, 1)), 0)


def _cube(values: Floats) -> Floats:
    return values * values * values  # Many times faster than ** 3.


KERNELS = {
    "epanechnikov": Kernel(3 / 4, lambda u: 1 - u * u, r"\tfrac34(1-u^2)", power=2),
    "gaussian": Kernel(
        (2 * np.pi) ** -0.5, lambda u: np.exp(-u * u / 2), r"e^{-u^2/2}/\sqrt{2\pi}", compact=False
    ),
    "tricube": Kernel(
        70 / 81, lambda u: _cube(1 - _cube(u)), r"\tfrac{70}{81}(1-|u|^3)^3", power=9, kinked=True
    ),
    "uniform": Kernel(1 / 2, np.ones_like, r"\tfrac12", power=0),
    "triangular": Kernel(1, lambda u: 1 - u, r"1-|u|", power=1, kinked=True),
    "biweight": Kernel(15 / 16, lambda u: (1 - u * u) ** 2, r"\tfrac{15}{16}(1-u^2)^2", power=4),
    "triweight": Kernel(35 / 32, lambda u: _cube(1 - u * u), r"\tfrac{35}{32}(1-u^2)^3", power=6),
    "cosine": Kernel(
        np.pi / 4, lambda u: np.cos(np.pi / 2 * u), r"\tfrac{\pi}{4}\cos\tfrac{\pi u}{2}"
    ),
}


@cache
def moment(kernel: Kernel, power: int, squared: bool = False) -> float:
    """∫ uᵖ K(u) du, or ∫ uᵖ K(u)² du, for an even power."""
    nodes, weights = np.polynomial.legendre.leggauss(48)
    reach = 1 if kernel.compact else 10
    u = (nodes + 1) * reach / 2
    return float(reach * weights @ (u**power * kernel(u) ** (2 if squared else 1)))


def peak(kernel: Kernel, degree: int) -> float:
    """The equivalent kernel's height away from the edges: df ≈ peak · range / bandwidth."""
    if degree < 2:
        return kernel.height
    return kernel.height / (1 - moment(kernel, 2) ** 2 / moment(kernel, 4))
