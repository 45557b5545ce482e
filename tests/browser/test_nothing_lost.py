"""Files, settings and the history survive what people really do."""

import pytest

from layouts.lessons.reading import lessons
from tests.browser.test_looks import visit
from tests.layouts.test_views import PAGES

CALLBACK = "**/_dash-update-component*"
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
CUT_OFF = """() => [...document.querySelectorAll("nav, main, aside, .readout, td, .panel-head p,"
        + "[aria-label=Turns]")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.dataset.panel ?? box.localName)"""


@pytest.fixture
def files(tmp_path):
    for name, rows in (("first", 40), ("second", 60)):
        lines = [f"{i},{(i * 7) % 11 + i / 5}" for i in range(rows)]
        (tmp_path / f"{name}.csv").write_text("\n".join([f"{name} x,{name} y", *lines]))
    return tmp_path / "first.csv", tmp_path / "second.csv"


def y_title(tab):
    return tab.page.text_content("#fit-plot .ytitle")


def share_link(tab):
    tab.from_menu("Share", "Share with this data…").click("Make the link")
    link = tab.text("#link")
    tab.click("Close")
    return link


def test_a_share_link_opens_in_a_tab_at_that_address_and_strands_nothing(new_tab, files):
    owner, guest = new_tab().open().upload(files[0]), new_tab().open().upload(files[1])
    link = share_link(owner)
    assert guest.keys == owner.keys
    guest.page.evaluate("(link) => { location.href = link; }", link)
    assert (y_title(guest.settled()), "#" in guest.page.url) == ("first y", False)
    assert guest.page.get_by_role("button", name="Remove second.csv").is_visible()
    assert y_title(guest.click("second.csv")) == "second y"
    assert guest.page.get_by_role("button", name="Remove first.csv").count() == 0


def test_each_file_keeps_its_settings(tab, files):
    tab.open("kernel=gaussian").upload(files[0]).choose("method", "Loess").type("typed", "0.5")
    first = tab.keys
    assert "kernel" not in first
    assert tab.choose("data", "Motorcycle crash").choose("data", "first.csv").keys == first
    second = tab.upload(files[1]).keys
    tab.page.go_back()
    assert (tab.settled().keys, y_title(tab)) == (first, "first y")
    tab.page.go_forward()
    tab.settled().page.reload()
    assert (tab.settled().keys, y_title(tab)) == (second, "second y")
    assert tab.click("Remove first.csv").text("#files") == ""
    assert y_title(tab) == "second y"


def test_a_copied_tab_does_not_delete_the_originals_file(tab, files):
    tab.open().upload(files[0])
    with tab.page.expect_popup() as popup:
        tab.page.evaluate("open(location.href)")
    popup.value.wait_for_selector("body[data-ready]")
    popup.value.set_input_files("input[type=file]", files[1])
    popup.value.get_by_role("button", name="first.csv", exact=True).wait_for()
    popup.value.close()
    tab.page.reload()
    assert y_title(tab.settled()) == "first y"


def test_fast_back_and_forward_keep_the_history_and_the_theme(tab):
    tab.open().click("Boundary").click("Compare").click("Switch between light and dark")
    assert tab.click("Inside").click("Switch between light and dark").keys["view"] == "inside"
    held = []
    tab.page.route(CALLBACK, lambda route: held.append(route), times=1)
    tab.page.go_back()
    tab.page.go_back()
    tab.page.get_by_text("Working…").wait_for()
    held[0].continue_()
    assert tab.settled().keys == {"data": "sine", "view": "boundary"}
    for view in ("compare", "inside"):
        tab.page.go_forward()
        assert tab.settled().keys == {"data": "sine", "view": view}


def swipe(tab, start, end):
    touch = tab.page.context.new_cdp_session(tab.page)
    for step in range(11):
        x, y = (a + (b - a) * step / 10 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    tab.page.wait_for_timeout(150)  # So that it is no fling.
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return tab.settled()


@pytest.mark.parametrize(
    ("link", "panel"), [("", "fit"), ("", "scores"), ("view=inside&tool=add", "influence")]
)
def test_a_finger_scrolls_without_changing_the_model_and_a_tap_changes_it(new_tab, link, panel):
    tab = new_tab(**PHONE).open(link)
    before, graph = tab.keys, tab.page.locator(f"[data-panel={panel}] .graph")
    graph.evaluate("(graph) => graph.scrollIntoView({ block: 'center' })")
    top, place = tab.page.evaluate("scrollY"), graph.bounding_box()
    x, y = place["x"] + 250, place["y"] + 150
    swipe(tab, (x, y), (x + 5, y + (100 if top > 100 else -100)))
    assert (tab.keys, abs(tab.page.evaluate("scrollY") - top) > 50) == (before, True)
    graph.tap(position={"x": 250, "y": 150})
    assert tab.settled().keys != before


def test_a_sideways_finger_drags_the_probe(new_tab):
    tab = new_tab(**PHONE).open()
    swipe(tab, tab.pixel(0.3, 0), tab.pixel(0.8, 0))
    assert float(tab.keys["x0"]) == pytest.approx(0.8, abs=0.01)


def test_quick_page_downs_all_count_and_stop_play(tab):
    tab.open("lesson=bias-variance").page.get_by_role("button", name="Play").click()
    tab.page.evaluate(
        "for (const _ of '123') dispatchEvent.call(document, new KeyboardEvent('keydown', "
        "{ key: 'PageDown' }))"
    )
    assert lessons()["bias-variance"].steps[3].title in tab.settled().text("#lesson")
    assert tab.text("#play") == "▶ Play"


def test_a_request_that_always_fails_is_given_up(tab):
    def gateway(route):
        if "loess" in route.request.post_data:
            return route.fulfill(status=504)
        return route.continue_()

    tab.open().page.route(CALLBACK, gateway)
    tab.choose("method", "Loess")
    assert ("was undone" in tab.text("#message"), tab.text("#method")) == (True, "Local polynomial")
    assert tab.click("Inside").keys["view"] == "inside"
    tab.expect_failed_requests()


def test_formulas_still_load_after_an_outage(tab):
    tab.open().page.context.set_offline(True)
    tab.page.click("[data-panel=fit] [data-do=formula]")
    tab.page.get_by_text("could not be reached").wait_for()
    tab.page.context.set_offline(False)
    tab.page.click("[data-panel=fit] [data-do=formula]")
    tab.page.wait_for_selector("#formula mjx-container > svg")
    tab.expect_failed_requests()


def test_several_groups_of_a_large_sample_are_all_drawn(tab, tmp_path):
    lines = [f"{i / 3},{i % 3 * 5 + i * 37 % 11 / 5},{'abc'[i % 3]}" for i in range(6000)]
    (tmp_path / "groups.csv").write_text("\n".join(["x,y,g", *lines]))
    tab.open().upload(tmp_path / "groups.csv").page.evaluate("smoothscope.change('group', 'g')")
    colours = tab.settled().page.evaluate("""async () => {
        const [drawn, ...others] = document.querySelectorAll("#fit-plot image");
        const image = Object.assign(new Image(), { src: drawn.href.baseVal });
        await image.decode();
        const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
        canvas.drawImage(image, 0, 0);
        const { data } = canvas.getImageData(0, 0, image.width, image.height);
        const strongest = new Set();
        for (let i = 0; i < data.length; i += 4) {
            const rgb = [...data.slice(i, i + 3)];
            if (data[i + 3]) strongest.add(rgb.indexOf(Math.max(...rgb)));
        }
        return [others.length, [...strongest].sort()];
    }""")
    assert colours == [0, [0, 1, 2]]


@pytest.mark.parametrize("present", [0, 1])
def test_nothing_is_cut_off_on_a_small_projector(new_tab, present):
    tab = new_tab(viewport={"width": 1024, "height": 768}).open(f"present={present}")
    assert {page: cut for page in PAGES if (cut := visit(tab, page).page.evaluate(CUT_OFF))} == {}
