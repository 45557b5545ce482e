"""From a mouse move to the redraw, in Chromium, against a bare Dash page."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from playwright.sync_api import Page

from benchmarks.driving import chromium, grab_slider, serving, settle
from benchmarks.timing import data, milliseconds, print_table
from layouts.panels.views import VIEWS

PAGES = {
    f"{view.title}{f': {name}' if name else ''}": f"view={key}&part={part}"
    for key, view in VIEWS.items()
    for part, name in (view.tabs or {"": ""}).items()
    if key != "table"
}
SIZES = (200, 1000, 10**6)
_WATCH = """() => {
    window.lags = [];
    addEventListener("pointermove", () => lags.push({ start: performance.now() }), true);
    for (const graph of document.querySelectorAll(".js-plotly-plot")) {
        graph.on("plotly_react", () => {
            const lag = lags.at(-1) ?? {};
            lag.all = performance.now() - lag.start;
            if (graph.closest("#fit-plot")) lag.main ??= lag.all;
        });
    }
}"""


def lag(page: Page) -> tuple[float, float]:
    """Median ms until the main plot, and until every plot, has been redrawn."""
    left, width, height = grab_slider(page)
    page.evaluate(_WATCH)
    for step in range(21):
        page.mouse.move(left + width * (0.3 + step / 60), height)
        page.wait_for_function("() => lags.at(-1).main", polling=100, timeout=20_000)
        page.wait_for_timeout(100)
    page.mouse.up()
    lags = page.evaluate("lags")[2:]
    main, every = (statistics.median(one[key] for one in lags) for key in ("main", "all"))
    return main, every


def bare_lag(page: Page) -> float:
    with serving([sys.executable, "-m", "benchmarks.bare", "0"]) as (address, _):
        page.goto(address)
        page.wait_for_selector("#fit-plot .point")
        page.wait_for_timeout(500)
        return lag(page)[0]


def _drags(page: Page, address: str, bare: float) -> Iterator[list[object]]:
    for name, link in PAGES.items():
        cells = []
        for n in SIZES:
            page.goto(f"{address}?data=wave&n={n}&df=12&{link}")
            settle(page)
            cells.append("{:.1f} ({:.1f})".format(*(each / bare for each in lag(page))))
        yield [name, *cells]


def _waits(page: Page, address: str) -> Iterator[list[object]]:
    start = time.perf_counter()
    page.goto(address)
    settle(page)
    yield ["First picture", 1000 * (time.perf_counter() - start), ""]
    frame = pd.DataFrame(dict(zip("xy", data(10**6), strict=True)))
    with tempfile.TemporaryDirectory() as folder:
        for decimals in (6, 17):
            frame.round(decimals).to_csv(path := Path(folder) / "million.csv", index=False)
            name = f"A million-row CSV of {path.stat().st_size / 1e6:.0f} MB, chosen to fitted"
            wait = statistics.median(_upload(page, address, path) for _ in range(3))
            yield [name, wait, milliseconds(lambda _: pd.read_csv(path), 3)]


def _upload(page: Page, address: str, path: Path) -> float:
    page.goto(address)
    settle(page)
    page.evaluate(_WATCH.replace("pointermove", "change"))
    page.set_input_files("input[type=file]", path)
    return page.wait_for_function("() => lags[0]?.main", polling=200).json_value()


def main() -> None:
    with chromium() as browser, serving() as (address, _):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        print_table(["Wait", "ms", "`read_csv` ms"], _waits(page, address))
        bare = bare_lag(page)
        print(f"Lag of the main plot (and of the last plot) ÷ the bare page's {bare:.1f} ms.\n")
        print_table(["View", *(f"{n:,} rows" for n in SIZES)], _drags(page, address, bare))
