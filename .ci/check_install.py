"""Check that an installed `smoothscope` command serves its assets, lessons and examples."""

import sys
import tempfile

from benchmarks.driving import chromium, serving, settle

command = [sys.argv[1], "--no-browser", "--port", "0"]
with (
    tempfile.TemporaryDirectory() as elsewhere,
    serving(command, elsewhere, PYTHONPATH="") as (address, _),
    chromium() as browser,
):
    page = browser.new_page()
    for link, words in [
        ("data=faithful", "Eruption length"),
        ("lesson=splines", "Splines and df · 1 of"),
    ]:
        page.goto(f"{address}?{link}")
        settle(page)
        assert words in page.inner_text("#page"), link
        assert page.inner_text("#message") == "", link
print("The installed command works.")
