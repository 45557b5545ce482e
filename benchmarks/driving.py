"""Starting the product and a browser, for the benchmarks and the browser tests."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parents[1]
SERVE = (sys.executable, str(ROOT / "app.py"), "--no-browser", "--port")
_BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@contextmanager
def serving(
    command: Sequence[str] = (*SERVE, "0"), folder: Path | str = ROOT, **settings: str
) -> Iterator[tuple[str, int]]:
    """Run a server that prints its address; give that address and its process id."""
    with tempfile.TemporaryDirectory() as uploads:
        environment = os.environ | {"SMOOTHSCOPE_UPLOADS": uploads} | settings
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=environment, cwd=folder
        ) as server:
            try:
                found = (re.search(r"http://[\d.]+:\d+", line) for line in server.stdout or ())
                yield next(filter(None, found)).group() + "/", server.pid
            finally:
                server.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on the PATH, or else the one that `playwright install chromium` fetches."""
    path = next(filter(None, map(shutil.which, _BROWSERS)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def settle(page: Page) -> None:
    """Wait until every change has been answered and drawn."""
    for _ in range(2):  # A control reports its change a frame or two after the event.
        page.evaluate(
            "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 40)))"
        )
        page.wait_for_function(
            """() => window.smoothscope?.idle?.() && !smoothscope.transferring
                && document.body.hasAttribute("data-ready")
                && [...document.querySelectorAll(".panel")].every(
                    (panel) => panel.querySelector(".js-plotly-plot")?.data)
                && [...document.querySelectorAll(".readout")].every((one) => one.firstChild)"""
        )


def grab_slider(page: Page, slider: str = "smoothing") -> tuple[float, float, float]:
    """Press on the thumb; give the track's left end, its width and its height on the page."""
    track, thumb = (
        page.locator(f"#{slider} {part}").bounding_box()
        for part in (".dash-slider-track", "[role=slider]")
    )
    assert track and thumb
    middle = thumb["y"] + thumb["height"] / 2
    page.mouse.move(thumb["x"] + thumb["width"] / 2, middle)
    page.mouse.down()
    return track["x"], track["width"], middle
