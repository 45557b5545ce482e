"""What the library asks of a method. Fits, scores and bands are written once, on top of this."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

from smoothers._base.scale import Scale
from smoothers._base.settings import Setting, Switch
from smoothers._engines.engine import Engine
from smoothers._engines.indexed import IndexedSample
from smoothers.errors import InputError


@dataclass(frozen=True)
class Method(ABC):
    """The part of `Smoother` that fitting and choosing rest on, kept apart so that they can."""

    family: str | None = field(default=None, kw_only=True)

    title: ClassVar[str]
    parameter: ClassVar[str]
    settings: ClassVar[tuple[Setting, ...]] = ()
    _is_local: ClassVar[bool] = False  # Its engine is a `LocalEngine`.

    def __init_subclass__(cls) -> None:
        cls.__repr__ = Method._written_out  # type: ignore[method-assign,assignment]

    def _written_out(self) -> str:
        """As a dataclass prints, but with the family last, and only where it is set."""
        family, *own = (one.name for one in fields(self) if one.repr)
        shown = [*own, family] if self.family else own
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in shown)})"

    @property
    def is_robust(self) -> bool:
        """Whether it down-weights rows with large residuals."""
        return False

    @property
    def name(self) -> str:
        """What it is called with these settings, such as "Local linear"."""
        return self.title

    @property
    def value(self) -> float | None:
        """The amount of smoothing, or None if that is still to be chosen."""
        return getattr(self, self.parameter)

    def with_value(self, value: float | None) -> Self:
        """The same settings with another amount of smoothing.

        Parameters
        ----------
        value : float or None
            The bandwidth, span, k, spar or stiffness. None leaves it to be chosen.
        """
        return self._with({self.parameter: value})

    def with_switches_set(self, automatic: bool) -> Self:
        """The same, with the switches that follow the default rule no longer None.

        Parameters
        ----------
        automatic : bool
            Whether the default rule chooses the smoothing, which turns them on.
        """
        unset = [
            one.field
            for one in self.settings
            if isinstance(one, Switch) and one.with_automatic and getattr(self, one.field) is None
        ]
        return self._with(dict.fromkeys(unset, automatic))

    def _with(self, changes: dict[str, Any]) -> Self:
        return replace(self, **changes)

    # A method must give these three. The library calls them; users have no need to.

    @abstractmethod
    def _engine(self, sample: IndexedSample) -> Engine:
        """Its weights on this sample."""

    @abstractmethod
    def _less_biased(self, sample: IndexedSample) -> Engine:
        """An engine with much less bias and a little more variance, to centre a band on."""

    @abstractmethod
    def _scale(self, sample: IndexedSample, df: float) -> Scale:
        """The values from one that spends roughly `df` to the smoothest of any use."""

    # It may give any of these.

    @property
    def _is_guarded(self) -> bool:
        """Whether it may leave its textbook form, to stay sensible where rows say little."""
        return False

    def _adapted_to(self, sample: IndexedSample) -> Self:
        """Itself, with whatever it learns from a sample other than the amount of smoothing."""
        return self

    def _own_choice(self, sample: IndexedSample) -> Self | None:
        """Its automatic smoothing, if it has a better way to find that here than a search."""
        return None

    def _with_room(self, sample: IndexedSample, df: float) -> Self:
        """Itself, with any default lifted that would stop it from spending `df` freely."""
        return self

    def _scored(self, sample: IndexedSample) -> IndexedSample:
        """The sample on which its scores are computed."""
        return sample

    def _plug_in(self, sample: IndexedSample) -> float:
        raise InputError(
            "The plug-in rule is for local polynomials of degree 1, on measurements. "
            "Try another rule."
        )

    def _details(self, sample: IndexedSample) -> dict[str, float]:
        """What the settings come to on this sample."""
        return {}

    def _chosen(self) -> float:
        if self.value is None:
            raise InputError(f"{self.parameter} is not set. Give a value, or choose one by select.")
        return self.value
