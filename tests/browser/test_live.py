import socket

import pytest

from benchmarks.driving import SERVE, grab_slider, serving


@pytest.mark.parametrize(
    "link", ["n=100", "n=1000000", "view=boundary", "n=6000&method=loess&robust=1"]
)
def test_the_picture_follows_a_drag_and_settles_on_its_last_value(new_tab, link):
    tab = new_tab().open(link)
    for panel in tab.page.locator(".panel").all():
        tab.count_redraws(panel.get_attribute("data-panel"))
    left, width, height = grab_slider(tab.page)
    for step in range(60):
        tab.page.mouse.move(left + width * (0.3 + step / 120), height)
        tab.page.wait_for_timeout(25)
    during = tab.page.evaluate("redraws")
    tab.page.mouse.up()
    assert min(during.values()) >= 5
    assert not tab.settled().page.is_checked("#automatic input")
    name = "Degree 1" if "boundary" in link else "Fit"
    fresh = new_tab().open(f"{link}&smooth={tab.keys['smooth']}")
    assert tab.curve(name) == fresh.curve(name)
    places = [
        one.page.get_attribute("#smoothing [role=slider]", "aria-valuenow") for one in (tab, fresh)
    ]
    assert places[0] == places[1]


def test_a_slow_server_shows_progress_and_the_latest_value_wins(tab):
    tab.open("smooth=0.1")
    held = []
    tab.page.route("**/_dash-update-component*", lambda route: held.append(route), times=1)
    tab.page.focus("#smoothing [role=slider]")
    for key in ("Home", "ArrowRight", "End"):
        tab.page.keyboard.press(key)
        tab.page.wait_for_timeout(50)
    tab.page.get_by_text("Working…").wait_for()
    held[0].continue_()
    assert float(tab.settled().keys["smooth"]) > 1.9
    assert tab.text("#status") == ""


def test_the_probe_moves_by_drag_by_key_and_by_typing(tab):
    tab.open().drag((0.2, 0), (0.7, 0))
    assert float(tab.keys["x0"]) == pytest.approx(0.7, abs=0.005)
    tab.page.keyboard.press("ArrowRight")
    assert float(tab.settled().keys["x0"]) == pytest.approx(0.717, abs=0.005)
    assert "extrapolated" in tab.type("at", "1.05").text("#readout")


def test_a_click_on_the_score_curve_chooses_the_smoothing(tab):
    tab.open().page.mouse.click(*tab.pixel(0.5, 0.15, "scores"))
    assert float(tab.settled().page.input_value("#typed")) == pytest.approx(0.5, rel=0.03)


def test_a_click_near_a_marked_point_lands_on_it(tab):
    x, y = tab.open("view=bias").page.evaluate(
        "smoothscope.fragments['panel.u-curve.data'].map((t) => [t.x[0], t.y[0]]).at(-1)"
    )
    across, down = tab.pixel(x, y, "u-curve")
    tab.page.mouse.click(across + 2, down)
    assert float(tab.settled().keys["smooth"]) == pytest.approx(x, rel=1e-3)


def test_a_bad_value_is_explained_beside_the_last_good_picture(tab):
    before = tab.open("method=knn").curve()
    assert "there are 150 rows" in tab.type("typed", "500").text("#message")
    assert tab.curve() == before
    assert tab.type("typed", "20").text("#message") == ""


def test_controls_follow_the_method(tab):
    tab.open("smooth=0.1").choose("method", "Smoothing spline")
    assert tab.page.is_visible("#knots")
    assert not tab.page.is_visible("#kernel")
    assert float(tab.keys["df"]) == pytest.approx(9, abs=0.5)
    tab.choose("method", "Loess").page.locator("#degree label", has_text="0").click()
    assert tab.settled().keys["degree"] == "0"
    chosen = tab.page.locator("#degree label:has(:checked)")
    assert chosen.evaluate("(label) => getComputedStyle(label).color") == "rgb(255, 255, 255)"


def test_zoom_exclude_and_restore(tab):
    tab.open("data=cars").page.locator("#tool label", has_text="Exclude").click()
    assert "Left out 1 row" in tab.settled().drag((22, 125), (25, 110)).text("#readout")
    assert "Left out" not in tab.click("Restore points").text("#readout")
    tab.page.locator("#tool label", has_text="Zoom").click()
    low, high = map(float, tab.settled().drag((10, 20), (20, 80)).keys["xrange"].split(","))
    assert (low, high) == pytest.approx((10, 20), abs=0.1)
    assert "xrange" in tab.type("typed", "3").keys
    tab.page.mouse.dblclick(*tab.pixel(15, 50))
    assert "xrange" not in tab.settled().keys


def test_points_can_be_moved_added_removed_and_put_back(tab):
    before = tab.open("data=cars&view=inside&tool=move&smooth=5").curve()
    assert tab.drag((24, 120), (24, 20)).curve()[-1] < before[-1] - 5
    for tool, place in [("Add", (5, 100)), ("Remove", (14, 80))]:
        tab.page.locator("#tool label", has_text=tool).click()
        tab.settled().page.mouse.click(*tab.pixel(*place))
    assert tab.settled().page.evaluate("smoothscope.link").count("edits=") == 3
    assert tab.click("Undo edits").curve() == before


def test_fresh_samples_can_be_played(tab):
    tab.open("view=bias").page.get_by_role("button", name="Play").click()
    tab.page.wait_for_function("() => smoothscope.key('drawn') >= 3")
    tab.page.get_by_role("button", name="Pause").click()
    drawn = int(tab.settled().keys["drawn"])
    assert (3 <= drawn < 40, f"{drawn} fits to fresh samples" in tab.text(".legend")) == (
        True,
        True,
    )


def test_the_page_says_when_the_server_is_gone_and_recovers(new_tab):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        command = (*SERVE, str(spare.getsockname()[1]))
    with serving(command) as (address, _):
        tab = new_tab(address).open("data=nile&degree=2")
    tab.page.fill("#typed", "12")
    tab.page.keyboard.press("Enter")
    tab.page.get_by_text("The connection to the server is lost").wait_for()
    with serving(command):
        assert tab.settled().keys == {"data": "nile", "degree": "2", "widen": "1", "smooth": "12"}
        assert tab.text("#status") == ""
    tab.expect_failed_requests()


def test_the_back_button_undoes_a_change_of_data(tab):
    before = tab.open("data=nile").type("typed", "9").curve()
    tab.choose("data", "Motorcycle crash").page.go_back()
    assert tab.settled().keys == {"data": "nile", "widen": "1", "smooth": "9"}
    assert tab.curve() == before


def test_slow_figures_wait_for_the_end_of_a_drag(tab):
    left, width, height = grab_slider(tab.open("n=100000&view=compare").page)
    tab.page.mouse.move(left + width / 2, height)
    assert "…" in tab.settled().text("#readout")
    tab.page.mouse.up()
    assert "…" not in tab.settled().text("#readout")
