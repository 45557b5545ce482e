"""An axis: values in the units fitted, shown as numbers, dates or powers of ten."""

import base64
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from layouts.plotting.text import figure, literal
from smoothers import InputError
from smoothers.analysis import Floats
from smoothers.data import as_dates, number_or_date

Kind = Literal["linear", "log", "date"]
_MS_PER_DAY = 86_400_000
_LIMITS = {"linear": (-np.inf, np.inf), "log": (-300, 300), "date": (-719_000, 2_932_000)}


def packed(values: Floats) -> dict[str, str]:
    """Plotly's form for an array in base64. float32 would be too coarse for large offsets."""
    return {
        "dtype": "f8",
        "bdata": base64.b64encode(np.ascontiguousarray(values, "<f8").data).decode(),
    }


def doubled_to_hold(usual: float, needed: float) -> float:
    """An axis's reach that holds still, except to double when its curve would leave it."""
    return float(usual * 2 ** np.ceil(np.log2(np.fmax(needed / usual, 1))))


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    kind: Kind = "linear"
    options: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def width(self) -> float:
        return self.high - self.low

    def showing(self, limits: tuple[float, float] | None) -> "Axis":
        return self if limits is None else replace(self, low=limits[0], high=limits[1])

    def padded(self, below: float, above: float) -> "Axis":
        width = self.width or abs(self.low) or 1
        return self.showing((self.low - below * width, self.high + above * width))

    def shown(self, values: Any) -> Any:
        """Values in the data's own units."""
        if self.kind == "linear":
            return values
        values = np.clip(values, *_LIMITS[self.kind])
        return 10.0**values if self.kind == "log" else as_dates(values)

    def series(self, values: Floats) -> Any:
        # Plotly reads a number on a date axis in the browser's time zone, so dates go as text.
        if self.kind == "date":
            return np.datetime_as_string(self.shown(values)).tolist()
        return packed(self.shown(values))

    def point(self, value: float) -> float | str:
        return str(self.shown(value)) if self.kind == "date" else float(self.shown(value))

    def from_pointer(self, place: float) -> float:
        """A place as Plotly measures it, rounded to well under a pixel to keep links short."""
        value = place / _MS_PER_DAY if self.kind == "date" else place
        return round(value, 4 - int(np.floor(np.log10(self.width))))

    def to_pointer(self, value: float) -> float:
        return float(value * _MS_PER_DAY if self.kind == "date" else value)

    def text(self, value: float, digits: int = 4) -> str:
        if not np.isfinite(value):
            return "–"
        if self.kind == "date":
            days = self.width * 10 ** (4 - digits)
            unit: Any = "D" if days > 60 else "m" if days > 0.1 else "ms"
            return str(np.datetime_as_string(self.shown(value), unit)).replace("T", " ")
        if self.kind == "log":
            return figure(self.shown(value), digits)
        # Enough digits to tell places on this axis apart, however large its offset.
        digits += int(np.floor(np.log10(abs(value) or 1)) - np.floor(np.log10(self.width)))
        written = figure(value, min(max(digits, 2), 15))
        return written.replace(",", "") if abs(value) < 10_000 else written

    def parse(self, typed: str) -> float:
        value = number_or_date(typed, dated=self.kind == "date")
        if self.kind != "log":
            return value
        if value <= 0:
            raise InputError(f"{typed} has no place on a log axis. Use a number above zero.")
        return float(np.log10(value))

    def layout(self, zoom: float = 1) -> dict[str, Any]:
        ends = [
            self.point(end) if self.kind == "date" else float(end) for end in (self.low, self.high)
        ]
        size = zoom * float(np.interp(len(self.title), [30, 55], [13, 9]))
        title = {"text": literal(self.title), "standoff": 6, "font": {"size": size}}
        scale: dict[str, Any] = {"type": self.kind, "range": ends, "minorloglabels": "complete"}
        if self.kind == "log" and 1 <= (decades := abs(self.width)) < 8:
            scale["dtick"] = "D2" if decades < 2.5 else 1  # Plotly would label every digit.
        return scale | {"title": title, **self.options}
