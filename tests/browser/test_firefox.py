"""A short journey in Firefox, with cookies blocked, which also makes its storage throw."""

import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
BLOCK_ALL_COOKIES = {"network.cookie.cookieBehavior": 2}


@pytest.fixture
def firefox(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    browser = Marionette(
        bin=FIREFOX,
        port=port,
        headless=True,
        prefs=BLOCK_ALL_COOKIES,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
    )
    browser.start_session({"strictFileInteractability": False})
    yield browser
    browser.cleanup()


@pytest.mark.skipif(not FIREFOX, reason="needs Firefox")
def test_a_journey(firefox, address, tmp_path):
    def run(script):
        return firefox.execute_script(f"return {script}", sandbox=None)

    def until(script):
        Wait(firefox, timeout=30).until(lambda _: run(script), message=script)

    firefox.set_window_rect(width=1366, height=900)
    firefox.navigate(address)
    until("document.querySelectorAll('.graph .scatterlayer .js-line').length > 4")
    assert (
        run("(() => { try { return !sessionStorage; } catch { return 'throws'; } })()") == "throws"
    )

    firefox.find_element(By.CSS_SELECTOR, "#smoothing [role=slider]").send_keys(Keys.END)
    until("smoothscope.key('smooth') > 1.9")
    firefox.find_element(By.CSS_SELECTOR, "#fit-plot .graph").click()
    until("Math.abs(smoothscope.key('x0') - 0.47) < 0.03")

    (tmp_path / "mine.csv").write_text(
        "age,height\n" + "\n".join(f"{i},{i**0.5}" for i in range(40))
    )
    firefox.find_element(By.CSS_SELECTOR, "input[type=file]").send_keys(str(tmp_path / "mine.csv"))
    until("document.querySelector('#readout').textContent.includes('“height” starts from')")
    firefox.find_element(By.ID, "tab-table").click()
    until("document.querySelector('#readout').textContent.includes('mine.csv: 40 rows')")
    run("history.back()")
    until("document.querySelector('#fit-plot .ytitle')?.textContent === 'height'")
    assert run("document.getElementById('message').textContent") == ""
