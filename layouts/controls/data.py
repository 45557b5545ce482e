"""The controls that choose the data, the rows and columns to use, and how a file is read."""

from collections.abc import Callable

import numpy as np

from layouts.controls.control import Control, Options, named
from layouts.scene import Scene
from layouts.state.keys import OWN_DATA
from layouts.state.link import as_text
from layouts.state.source import Source
from smoothers import InputError
from smoothers.analysis import cached
from smoothers.data import EXAMPLES, NOISES, SPREADS, TRUTHS, ReadOptions, labels

SIZES = (10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000, 3000, 10**4, 10**5, 10**6)
_MOST_NUMBERS_LISTED, _MOST_LABELS_LISTED = 24, 2000
_NONE = {"": "None"}


def _simulated(scene: Scene) -> bool:
    return scene.state.data in TRUTHS


def _own(scene: Scene) -> bool:
    return scene.state.data in OWN_DATA


def _has_more_columns(scene: Scene) -> bool:
    return _own(scene) or len(scene.source.columns) > 2


def _any_column(scene: Scene) -> Options:
    return _NONE | _columns(scene.source.columns)


def _may_log_y(scene: Scene) -> bool:
    return scene.state.logy or not (_simulated(scene) or scene.dataset.is_yes_no)


def _as_read(scene: Scene) -> ReadOptions:
    """The reader's options as it resolved them; unknown if it could not read the file."""
    try:
        return scene.source.table.options if scene.source.table else ReadOptions()
    except InputError:
        return ReadOptions()


def _sheets(scene: Scene) -> Options:
    try:
        table = scene.source.table
    except InputError:  # An empty sheet must not hide the way back.
        table = scene.but(sheet=None).source.table
    sheets = table.sheets if table else ()
    return _columns(list(sheets)) if len(sheets) > 1 else {}


def _data_sets(scene: Scene) -> Options:
    simulated = {key: f"Simulated: {truth.title}" for key, truth in TRUTHS.items()}
    return scene.supply.own_data() | simulated | {key: one.title for key, one in EXAMPLES.items()}


def _columns(names: list[str]) -> Options:
    return dict(zip(names, names, strict=True))


def filter_values(scene: Scene) -> Options:
    """The values to choose among, unless a range or typing suits the column better."""
    name, source = scene.state.filter, scene.source
    return _labels(source, name) if name in source.columns else {}


@cached()
def _labels(source: Source, name: str) -> Options:
    most = _MOST_NUMBERS_LISTED if name in source.numbers_and_dates else _MOST_LABELS_LISTED
    distinct = source.frame[name].drop_duplicates()
    return _columns(list(labels(distinct)[1])) if len(distinct) <= most else {}


def _by_range(scene: Scene) -> bool:
    return scene.state.filter in scene.source.numbers_and_dates and not filter_values(scene)


def _by_typing(scene: Scene) -> bool:
    is_column = scene.state.filter in scene.source.columns
    return is_column and not filter_values(scene) and not _by_range(scene)


def _limit_hint(words: str) -> Callable[[Scene], str]:
    return lambda scene: words if scene.state.filter in scene.source.numbers else "2020-04-15"


def _read_as(key: str, label: str, option: str, options: Options) -> Control:
    """An override for the reader, whose first choice says what was detected."""

    def choices(scene: Scene) -> Options:
        detected = getattr(_as_read(scene), option)
        found = options.get(detected, detected)
        known = found is not None and getattr(scene.state, key) is None
        return {"": f"Detected: {found}" if known else "Detect", **options}

    return Control(key, label, "menu", choices)


DATA = (
    Control("data", "Data set", "menu", _data_sets),
    Control(
        "sheet", "Sheet", "menu", _sheets, _sheets, lambda s: s.state.sheet or _as_read(s).sheet
    ),
    Control(
        "x",
        "x",
        "menu",
        lambda s: _columns(s.source.numbers_and_dates),
        _own,
        lambda s: s.state.x or s.source.x,
    ),
    Control(
        "y",
        "y",
        "menu",
        lambda s: _columns(s.source.outcomes),
        _own,
        lambda s: s.state.y or s.source.y,
    ),
)
SAMPLE = (
    Control(
        "size",
        lambda s: f"Rows · {s.state.n:,}",
        "slider",
        when=_simulated,
        value=lambda s: int(np.abs(np.subtract(SIZES, s.state.n)).argmin()),
        steps=(0, len(SIZES) - 1, 1),
    ),
    Control(
        "noise",
        lambda s: f"Noise σ · {s.state.noise:g}",
        "slider",
        when=_simulated,
        steps=(0, 1.5, 0.01),
    ),
    Control("spread", "Spread of x", "menu", named(SPREADS) | {"gap": "With a gap"}, _simulated),
    Control("errors", "Kind of noise", "menu", named(NOISES), _simulated),
)
ROWS = (
    Control("filter", "Filter by", "menu", _any_column, _has_more_columns),
    Control("keep", "Keep", "menus", filter_values, filter_values, hint="Every value"),
    Control("drop", "Leave out", "menus", filter_values, filter_values, hint="None"),
    Control(
        "kept",
        "Keep",
        "text",
        when=_by_typing,
        value=lambda s: "; ".join(s.state.keep),
        hint="Values, with ; between",
    ),
    Control("low", "From", "text", when=_by_range, hint=_limit_hint("Lowest")),
    Control("high", "To", "text", when=_by_range, hint=_limit_hint("Highest")),
    Control("group", "One curve per", "menu", _any_column, _has_more_columns),
    Control(
        "subject",
        "Repeated measures of",
        "menu",
        _any_column,
        lambda s: len(s.source.columns) > 2 or s.state.subject,
    ),
    Control("weight", "Weights", "menu", lambda s: _NONE | _columns(s.source.numbers), _own),
    Control(
        "logx",
        "Log x",
        "switch",
        when=lambda s: not _simulated(s) and (s.state.x or s.source.x) in s.source.numbers,
    ),
    Control("logy", "Log y", "switch", when=_may_log_y),
    Control(
        "truth",
        "Known truth",
        "menu",
        {"": "Unknown: use a pilot fit"} | {key: truth.title for key, truth in TRUTHS.items()},
        _own,
    ),
    Control(
        "sigma",
        "Known noise σ",
        "text",
        when=lambda s: not _simulated(s) and s.truth,
        value=lambda s: s.state.noise,
    ),
)
READING = (
    _read_as(
        "separator",
        "Separator",
        "separator",
        {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar"},
    ),
    _read_as("decimal", "Decimal mark", "decimal", {".": "point", ",": "comma"}),
    Control(
        "header",
        "Header on line (0 for none)",
        "text",
        hint=lambda s: as_text(_as_read(s).header_row or 0),
    ),
    _read_as(
        "encoding",
        "Encoding",
        "encoding",
        {
            name: name
            for name in (
                "utf-8",
                "utf-16",
                "utf-16-le",
                "cp1252",
                "cp1250",
                "cp1251",
                "shift_jis",
                "gb18030",
            )
        },
    ),
    _read_as("dates", "Date order", "date_order", {"dmy": "day first", "mdy": "month first"}),
    _read_as("wide", "x runs", "wide", {False: "down a column", True: "across the header"}),
    Control(
        "markers",
        "More missing markers",
        "text",
        value=lambda s: "; ".join(map(as_text, s.state.missing)),
        hint="Such as: -1; unknown",
    ),
    Control("standins", "Keep stand-ins such as −999", "switch"),
)
