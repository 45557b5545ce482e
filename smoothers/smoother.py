"""What every method has in common: frozen settings, one of which is the amount of smoothing."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np

from smoothers._engines.engine import Engine
from smoothers._scale import Scale
from smoothers.errors import InputError
from smoothers.fit import Fit
from smoothers.kernels import KERNELS
from smoothers.sample import Sample
from smoothers.selection.rules import select


@dataclass(frozen=True)
class Smoother(ABC):
    title: ClassVar[str]
    parameter: ClassVar[str]  # The field that sets the amount of smoothing.
    label: ClassVar[str]  # Its name on a control.
    in_x_units: ClassVar[bool] = False
    formula: ClassVar[str]  # TeX.
    default_rule: ClassVar[str] = "Corrected GCV"

    @property
    def value(self) -> float | None:
        return getattr(self, self.parameter)

    def has(self, setting: str) -> bool:
        return any(field.name == setting for field in fields(self))

    def with_value(self, value: float | None) -> Self:
        return replace(self, **{self.parameter: value})

    def fit(self, sample: Sample) -> Fit:
        """Fit the sample. Smoothing left as None is chosen by `select`."""
        if not isinstance(sample, Sample):
            raise InputError(f"fit needs a Sample(x, y), not a {type(sample).__name__}.")
        return (select(self, sample) if self.value is None else self)._fit(sample)

    def _fit(self, sample: Sample) -> Fit:
        return Fit(self, sample)

    @abstractmethod
    def engine(self, sample: Sample) -> Engine: ...

    @abstractmethod
    def less_biased(self, sample: Sample) -> Engine:
        """An engine with much less bias and a little more variance, to centre a band on."""

    @abstractmethod
    def scale(self, sample: Sample, df: float) -> Scale:
        """The values from one that spends roughly `df` up to the smoothest of any use."""

    def for_automatic(self) -> Self:
        """Itself, with the settings left open that an automatic fit needs turned on."""
        return replace(self, **{"widen": True}) if getattr(self, "widen", False) is None else self

    def adapted_to(self, sample: Sample) -> Self:
        """Itself, with whatever it learns from a sample other than the amount of smoothing."""
        return self

    def own_choice(self, sample: Sample) -> Self | None:
        """Its automatic smoothing, if it has a better way to find that here than a search."""
        return None

    def with_room(self, sample: Sample, df: float) -> Self:
        """Itself, with any default lifted that would stop it from spending `df` freely."""
        return self

    def scored(self, sample: Sample) -> Sample:
        """The sample on which its scores are computed."""
        return sample

    @property
    def name(self) -> str:
        return self.title

    @property
    def kernel_formula(self) -> str:
        if (kernel := KERNELS.get(getattr(self, "kernel", ""))) is None:
            return ""
        return f"K(u)={kernel.formula}" + r"\quad\text{for }|u|\le1" * kernel.compact

    @property
    def has_plug_in(self) -> bool:
        return False

    def in_r(self, sample: Sample) -> str | None:
        """R code that turns x, y, w and `at` into the same curve, `fit`, if R has the method."""
        return None

    def plug_in(self, sample: Sample) -> float:
        raise InputError("The plug-in rule is for local polynomials of degree 1. Try another rule.")

    def details(self, sample: Sample) -> dict[str, float]:
        """What the settings come to on this sample."""
        return {}

    def _chosen(self) -> float:
        if self.value is None:
            raise InputError(f"{self.parameter} is not set. Give a value, or choose one by select.")
        return self.value


def check_positive(name: str, value: Any) -> None:
    if value is not None and not (isinstance(value, Real) and 0 < float(value) < np.inf):
        raise InputError(f"{name} is {value!r}. It must be a number above zero.")


def check_choice(name: str, value: Any, choices: Any) -> None:
    if value not in list(choices):
        raise InputError(f"{name} is {value!r}. Use one of: {', '.join(map(str, choices))}.")
