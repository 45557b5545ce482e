"""What an engine answers about the weights l(x₀). Everything else is written on top of this.

Engines take x as `Design` holds it, measured from its origin, and see each row's weight as
lᵢ = wᵢ · shape(x₀, xᵢ).
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from smoothers._arrays import Bools, Floats, Ints
from smoothers._engines.tree import Summand


class Evaluation(NamedTuple):
    """One column per point x₀; NaN where the window holds no rows."""

    sums: Floats  # Σ shape · summand, one row per summand.
    squares: Floats  # Σ shape² · summand, one row per summand.
    own: Floats  # shape(x₀, x₀): the leverage of a row there, per unit of its weight.
    lowered: Bools  # The window had too few distinct x for the degree.


class Smoothness(NamedTuple):
    """The fit is close to one polynomial over a stretch no wider, and no fuller, than this."""

    width: float
    rows: float
    steps: bool = False  # It jumps as each row enters the window.
    cusps: bool = False  # It has a corner at each row.


class Neighbourhood(NamedTuple):
    """How a method sees the data from one x₀."""

    reach: float  # Beyond this distance, weights are too small to see.
    kernel_name: str


class Engine(Protocol):
    @property
    def smoothness(self) -> Smoothness: ...

    @property
    def for_loocv(self) -> "Engine":
        """The engine whose rᵢ / (1 − Sᵢᵢ) equals a refit without row i."""

    def evaluate(
        self,
        at: Floats,
        sums: Sequence[Summand],
        squares: Sequence[Summand] = (),
        derivative: int = 0,
    ) -> Evaluation:
        """Sums over the rows for the estimate, or a derivative, at each of the sorted points."""

    def shape(self, x0: Floats, x: Floats, derivative: int = 0) -> Floats:
        """The weight that a row of unit precision at x gets, or gets in a slope: a row per x₀."""

    def reach(self, at: Floats) -> Floats:
        """A distance from each point beyond which every weight is zero."""

    def left_out(self, places: Ints, summand: Summand) -> Floats:
        """The estimate at each of these x without its own rows, for where the shortcut is 0 / 0."""

    def unsupported(self, at: Floats) -> Bools:
        """Where no row is near enough for the estimate to mean much."""

    def neighbourhood(self, x0: float) -> Neighbourhood: ...

    def raw_kernel(self, x0: float, x: Floats) -> Floats:
        """The symmetric kernel that `shape` starts from, or tends to, on the same scale."""

    def local_polynomial(self, x0: float, x: Floats) -> Floats | None:
        """The polynomial fitted in the window at x₀, along x, if the method fits one."""
