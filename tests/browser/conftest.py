import pytest

from benchmarks.driving import chromium, serving
from tests.browser.tab import Tab


@pytest.fixture(scope="package")
def address():
    with serving() as (address, _):
        yield address


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_tab(browser, address):
    """Each is a separate browser. None may log an error, or ask another host for anything."""
    tabs = []

    def make(at=address, **options):
        tabs.append(Tab(browser, at, **options))
        return tabs[-1]

    yield make
    for tab in tabs:
        tab.page.context.close()
        assert tab.errors == []
        assert [
            url for url in tab.requests if not url.startswith((tab.address, "data:", "blob:"))
        ] == []


@pytest.fixture
def tab(new_tab):
    return new_tab()
