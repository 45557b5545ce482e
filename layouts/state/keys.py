"""The page's whole state. Each field is a key of its link, with the parser that bounds it."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from layouts.state.centiles import percentages
from layouts.state.parsers import Key, Parser, flag, number, numbers, one_of, span, text
from layouts.state.settings import SETTING_KEYS, check_free_of_settings
from smoothers import BAND_KINDS, FAMILIES, METHODS, RULES
from smoothers.analysis import FRESH_SAMPLES
from smoothers.data import EXAMPLES, NOISES, SPREADS, TRUTHS

MOST_ROWS = 1_000_000
MOST_DF = 4000  # Rougher fits are no longer quick.
MOST_REPEATS = 50
OWN_DATA = ("upload", "file")


def key(default: Any, parse: Parser, repeats: bool = False) -> Any:
    return field(default=default, metadata={"key": Key(default, parse, repeats)})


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
    yes: str | None = key(None, text)
    total: str | None = key(None, text)
    family: str | None = key(None, one_of(("auto", *FAMILIES)))
    weight: str | None = key(None, text)
    group: str | None = key(None, text)
    subject: str | None = key(None, text)
    focus: str | None = key(None, text)
    versus: str | None = key(None, text)
    filter: str | None = key(None, text)
    keep: tuple[str, ...] = key((), text, repeats=True)
    drop: tuple[str, ...] = key((), text, repeats=True)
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
    type: tuple[str, ...] = key((), text, repeats=True)
    standins: bool = key(False, flag)
    wide: bool | None = key(None, flag)

    method: str = key("local", one_of(METHODS))
    settings: tuple[tuple[str, Any], ...] = ()  # The keys that the methods declare, where set.
    smooth: float | None = key(None, number())
    df: float | None = key(None, number(1, MOST_DF))
    by: str = key("auto", one_of(RULES))
    band: str = key("confidence", one_of(("none", *BAND_KINDS)))
    level: float = key(0.95, number(0.5, 0.999))
    textbook: bool = key(False, flag)
    line: bool = key(False, flag)
    means: bool | None = key(None, flag)
    tracks: bool = key(False, flag)
    centiles: tuple[float, ...] = key((), percentages)

    explain: bool = key(True, flag)
    scores: bool = key(True, flag)
    view: str = key("fit", text)
    part: str | None = key(None, text)
    panel: tuple[str, ...] = key((), text, repeats=True)
    hide: tuple[str, ...] = key((), text, repeats=True)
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

    def get(self, name: str) -> Any:
        if name in SETTING_KEYS:
            return dict(self.settings).get(name, SETTING_KEYS[name].default)
        return getattr(self, name)

    def but(self, **changes: Any) -> "State":
        asked = dict(self.settings)
        asked |= {name: changes.pop(name) for name in SETTING_KEYS if name in changes}
        given = [pair for pair in sorted(asked.items()) if pair[1] != SETTING_KEYS[pair[0]].default]
        return replace(self, settings=tuple(given), **changes)

    def opening(self, data: str) -> "State":
        """How a person's own data are first shown. A link spells it out, so no default changes."""
        plain = replace(self, view="fit", part=None, panel=(), hide=(), show=(), drawn=None)
        first = replace(plain, method="adaptive", settings=(), by="auto", family="auto")
        return replace(first, data=data, explain=False)

    @property
    def band_kind(self) -> str:
        """Exports give a band even when none is drawn."""
        return "confidence" if self.band == "none" else self.band

    @property
    def automatic(self) -> bool:
        return self.smooth is None and self.df is None


def _keys() -> dict[str, Key]:
    check_free_of_settings(one.name for one in fields(State))
    keys: dict[str, Key] = {}
    for one in fields(State):
        if one.name == "settings":
            keys |= SETTING_KEYS
        elif one.metadata:
            keys[one.name] = one.metadata["key"]
    return keys


KEYS = _keys()
