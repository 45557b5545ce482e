"""The page's whole state. Each field is a key of its link, with the parser that bounds it."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from smoothers.analysis.truth import FRESH_SAMPLES
from smoothers.data import EXAMPLES
from smoothers.data.simulated import NOISES, SPREADS, TRUTHS
from smoothers.inference.bands import KINDS
from smoothers.kernels import KERNELS
from smoothers.methods import METHODS
from smoothers.selection.rules import MOST_DF, RULES

Parser = Callable[[str], Any]  # Raises a ValueError that says what would work.
MOST_ROWS = 1_000_000
MOST_KNOTS = 5_000
MOST_REPEATS = 50
OWN_DATA = ("upload", "file")


def one_of(choices: Iterable[str]) -> Parser:
    def parse(given: str) -> str:
        if given not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return given

    return parse


def number(low: float = -1e100, high: float = 1e100, whole: bool = False) -> Parser:
    def parse(given: str) -> float:
        try:
            value = float(given)
        except ValueError:
            value = math.nan
        if not low <= value <= high or (whole and value % 1):
            limits = f" from {low:,} to {high:,}" * (high < 1e100)
            raise ValueError(f"a {'whole ' * whole}number{limits}")
        return int(value) if whole else value

    return parse


def numbers(*counts: int) -> Parser:
    def parse(given: str) -> tuple[float, ...]:
        if len(parts := given.split(",")) not in counts:
            raise ValueError(f"{' or '.join(map(str, counts))} numbers with commas between")
        return tuple(map(number(), parts))

    return parse


def span(given: str) -> tuple[float, ...]:
    low, high = numbers(2)(given)
    if not high - low > 1e-13 * (abs(low) + abs(high)) + 1e-100:
        raise ValueError("a lower and a higher number")
    return low, high


def flag(given: str) -> bool:
    return one_of(("0", "1"))(given) == "1"


def text(given: str) -> str:
    if len(given) > 500 or re.search("[\ud800-\udfff]", given):
        raise ValueError("text of at most 500 characters")
    return given


def key(default: Any, parse: Parser, repeats: bool = False) -> Any:
    return field(default=default, metadata={"parse": parse, "repeats": repeats})


@dataclass(frozen=True)
class State:
    """None means that the data or the method decides. docs/links.md describes each key."""

    data: str = key("sine", one_of([*TRUTHS, *EXAMPLES, *OWN_DATA]))
    n: int = key(150, number(5, MOST_ROWS, whole=True))
    noise: float = key(0.3, number(0, 1_000_000))
    errors: str = key("constant", one_of(NOISES))
    spread: str = key("random", one_of(SPREADS))
    seed: int = key(1, number(0, 999_999_999, whole=True))
    truth: str | None = key(None, one_of(TRUTHS))

    x: str | None = key(None, text)
    y: str | None = key(None, text)
    weight: str | None = key(None, text)
    group: str | None = key(None, text)
    focus: str | None = key(None, text)
    filter: str | None = key(None, text)
    keep: tuple[str, ...] = key((), text, repeats=True)
    low: str | None = key(None, text)
    high: str | None = key(None, text)
    logx: bool = key(False, flag)
    logy: bool = key(False, flag)
    exclude: tuple[tuple[float, ...], ...] = key((), numbers(4), repeats=True)
    edits: tuple[tuple[float, ...], ...] = key((), numbers(1, 3, 4), repeats=True)

    sheet: str | None = key(None, text)
    separator: str | None = key(None, text)
    decimal: str | None = key(None, one_of((".", ",")))
    header: int | None = key(None, number(0, 100_000, whole=True))
    encoding: str | None = key(None, text)
    dates: str | None = key(None, one_of(("dmy", "mdy")))
    missing: tuple[str, ...] = key((), text, repeats=True)
    blank: tuple[str, ...] = key((), text, repeats=True)
    standins: bool = key(False, flag)
    wide: bool | None = key(None, flag)

    method: str = key("local", one_of(METHODS))
    kernel: str | None = key(None, one_of(KERNELS))
    degree: int | None = key(None, number(0, 3, whole=True))
    robust: bool = key(False, flag)
    widen: bool | None = key(None, flag)
    knots: int | None = key(None, number(4, MOST_KNOTS, whole=True))
    smooth: float | None = key(None, number())
    df: float | None = key(None, number(1, MOST_DF))
    by: str = key("auto", one_of(RULES))
    band: str = key("confidence", one_of(("none", *KINDS)))
    level: float = key(0.95, number(0.5, 0.999))
    textbook: bool = key(False, flag)

    explain: bool = key(True, flag)
    scores: bool = key(True, flag)
    view: str = key("fit", text)
    part: str | None = key(None, text)
    show: tuple[str, ...] = key((), text, repeats=True)
    x0: float | None = key(None, number())
    xrange: tuple[float, float] | None = key(None, span)
    yrange: tuple[float, float] | None = key(None, span)
    tool: str = key("probe", one_of(("probe", "zoom", "exclude", "move", "add", "remove")))
    edge: str = key("left", one_of(("left", "right")))
    drawn: int | None = key(None, number(1, FRESH_SAMPLES, whole=True))
    page: int = key(1, number(1, 1_000_000, whole=True))
    lesson: str | None = key(None, text)
    step: int = key(1, number(1, 99, whole=True))
    present: bool = key(False, flag)
    theme: str = key("light", one_of(("light", "dark")))

    draft: bool = False  # The pointer is still down. This alone is no key of a link.

    def but(self, **changes: Any) -> "State":
        return replace(self, **changes)

    def opening(self, data: str) -> "State":
        """How a person's own data are first shown. A link spells it out, so no default changes."""
        look = {"view": "fit", "part": None, "show": (), "drawn": None, "explain": False}
        return self.but(data=data, method="adaptive", robust=False, widen=None, by="auto", **look)

    @property
    def band_kind(self) -> str:
        """Exports give a band even when none is drawn."""
        return "confidence" if self.band == "none" else self.band

    @property
    def automatic(self) -> bool:
        return self.smooth is None and self.df is None
