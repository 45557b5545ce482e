"""Every view, method, kernel and action through the callback, slowest first."""

import io
import tempfile
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchmarks.browser import PAGES
from benchmarks.timing import DESIGNS, data, print_table
from callbacks.opening import opened
from callbacks.protocol import Box, Change, Request
from callbacks.respond import respond
from callbacks.server.cache import Cache
from callbacks.server.supply import Supply
from callbacks.server.uploads import Uploads, token_of
from layouts.export.tables import TABLES, as_csv
from layouts.panels.views import scene_of
from smoothers import KERNELS, METHODS

SIZES = (100, 1000, 3000, 10**5, 10**6)
SETTINGS = [
    *(f"method={method}" for method in METHODS),
    *(f"kernel={kernel}" for kernel in list(KERNELS)[1:]),
    "degree=3",
    "textbook=1",
    "group=group",
    "method=loess&robust=1",
    *list(PAGES.values())[1:],
]
MOVES = {"rough end": 0, "middle": 125, "smooth end": 250}
_WORST_SHOWN = 12


class Timing(NamedTuple):
    action: str
    setting: str
    design: str
    rows: int
    ms: float


def _timings(supply: Supply, design: str, n: int) -> Iterator[Timing]:
    x, y = data(n, design)
    frame = pd.DataFrame({"x": x, "y": y, "other": -y, "group": np.resize(["a", "b", "c"], n)})
    body = frame.to_csv(index=False).encode()
    secret = supply.uploads.save("data.csv", io.BytesIO(body), len(body))
    token = token_of(secret)

    def timed(action: str, setting: str, name: str, value: Any) -> Timing:
        link, dragging = f"data=upload&x=x&y=y&{setting}", action.startswith("drag")
        request = Request(0, link, [Change(name, value)], token, dragging)
        start = time.perf_counter()
        if message := respond(request, supply).message:
            raise RuntimeError(f"{setting}, {design}, {n}: {message}")
        return Timing(action, setting, design, n, 1000 * (time.perf_counter() - start))

    yield timed("read and fit", "", "open", "data=upload&x=x&y=y")
    for setting in SETTINGS:
        yield timed("first choice", setting, "smoothing", 120)
        yield from (timed(f"drag: {name}", setting, "smoothing", to) for name, to in MOVES.items())
    yield timed("change column", "", "y", "other")
    yield timed("zoom", "", "zoom", Box(0.1, 0.3, -1, 1)._asdict())
    yield timed("export figure", "", "export", "svg")
    start, state = time.perf_counter(), opened("data=upload&x=x&y=y", supply.start, supply.start)[0]
    sum(map(len, as_csv(TABLES["rows"](scene_of(state, supply.for_browser(token))))))
    yield Timing("export rows", "", design, n, 1000 * (time.perf_counter() - start))
    supply.uploads.remove(secret)


def measure() -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        runs = (
            _timings(Supply(Uploads(Path(folder)), Cache()), *case)
            for case in product(DESIGNS, SIZES)
        )
        return pd.DataFrame([timing for run in runs for timing in run])


def main() -> None:
    timings = measure()
    summary = timings.groupby(["action", "rows"], sort=False).ms.agg(
        lambda ms: f"{ms.median():,.0f} / {ms.max():,.0f}"
    )
    cells = summary.unstack(sort=False)
    print_table(["Median / longest ms", *(f"{n:,}" for n in SIZES)], cells.itertuples())
    drags = timings[timings.action.str.startswith("drag")].sort_values("ms", ascending=False)
    worst = drags.drop_duplicates("setting").head(_WORST_SHOWN)
    print_table(["Slowest drags", "Setting", "x", "Rows", "ms"], worst.itertuples(index=False))
