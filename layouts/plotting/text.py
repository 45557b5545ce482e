"""Numbers and lengths of time as people read and type them, and users' text kept as text."""

import html
import math
import re
import string
from collections.abc import Callable

from smoothers import InputError

_DAYS_IN = {
    "year": 365.25,
    "month": 365.25 / 12,
    "week": 7,
    "day": 1,
    "hour": 1 / 24,
    "minute": 1 / 1440,
    "second": 1 / 86_400,
}
_SHORT = {"": "day", "yr": "year", "wk": "week", "hr": "hour"}


def figure(value: float, digits: int = 3, decimals: int = 0) -> str:
    """This many significant digits or more, with an exponent only for extreme sizes.

    Values under one get at least `decimals` places.
    """
    if not math.isfinite(value):
        return "–"
    if not value:
        return "0"
    if 1e-5 <= abs(value) < 1e10:
        places = digits - 1 - math.floor(math.log10(abs(rounded(value, digits))))
        written = f"{value:,.{max(places, decimals if abs(value) < 1 else 0)}f}"
    else:
        written = f"{value:.{digits}g}"
    return written.replace("-", "−")


def rounded(value: float, digits: int = 4) -> float:
    return float(f"{value:.{digits}g}")


def rounded_within(value: float, step: float | None, digits: int) -> float:
    """Rounded, upwards or to more digits if need be, so that it holds as many whole steps."""
    if not step or value <= 0:
        return rounded(value, digits)
    for more in range(digits, 15):
        nearest, unit = rounded(value, more), 10 ** (math.floor(math.log10(value)) + 1 - more)
        for short in (nearest, rounded(nearest + unit, more)):
            if math.floor(short / step + 1e-6) == math.floor(value / step + 1e-6):
                return short
    return value


def duration(days: float, digits: int = 4) -> str:
    unit = next((u for u in ("year", "day", "hour", "minute") if days >= 2 * _DAYS_IN[u]), "second")
    return f"{rounded(days / _DAYS_IN[unit], digits):g} {unit}s"


def parse_duration(typed: str, number: Callable[[str], float]) -> float:
    """A length such as "14 days", "2 w" or "1.5 years" in days, as a bare number is too."""
    amount = typed.strip().rstrip(string.ascii_letters)
    unit = typed.strip()[len(amount) :].lower()
    stem = unit.removesuffix("s") or unit
    stem = _SHORT.get(stem, stem)
    if len(matches := [days for name, days in _DAYS_IN.items() if name.startswith(stem)]) != 1:
        raise InputError(f"“{typed}” is not a length of time, such as 14 days or 6 months.")
    return number(amount) * matches[0]


def literal(words: str) -> str:
    """For Plotly, which would otherwise follow links, styles, templates and TeX in a label."""
    words = re.sub(r"[\x00-\x1f\x7f\ufffe\uffff]", " ", words)  # No SVG may hold these.
    return html.escape(words, quote=False).replace("%", "&#37;").replace("$", "&#36;")
