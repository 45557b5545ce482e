"""What the scripts assume of Dash, of Plotly and of the server, against the running page."""

import json
import re
from dataclasses import fields

import pytest

from benchmarks.driving import ROOT
from callbacks.protocol import Box, Change, Reply, Request
from callbacks.respond import MOST_CHANGES

ASSETS = ROOT / "assets"
# A grid line is drawn at each tick, which gives a known value's place without any private name.
AT_FIRST_TICK = """() => {
    const graph = document.querySelector("#fit-plot .graph");
    const middle = (line) => {
        const { x, y, width, height } = graph.querySelector(line).getBoundingClientRect();
        return [x + width / 2, y + height / 2];
    };
    const pointer = { clientX: middle(".xgrid")[0], clientY: middle(".ygrid")[1] };
    const label = (tick) => graph.querySelector(tick).textContent;
    return {
        ...smoothscope.plotly.locate(graph, pointer),
        ticks: [label(".xtick"), label(".ytick")],
        ends: smoothscope.plotly.ends(graph, "x"),
    };
}"""
PIXELS = "([x, y]) => smoothscope.plotly.pixels(document.querySelector('#fit-plot .graph'), x, y)"


@pytest.mark.parametrize(
    ("link", "x_at_tick", "ends"),
    [
        ("xrange=3,27", lambda x: x, [3, 27]),
        ("logx=1&xrange=0.55,1.5", lambda x: 10**x, [0.55, 1.5]),
    ],
)
def test_pointers_and_points_are_placed_where_plotly_draws_them(tab, link, x_at_tick, ends):
    found = tab.open(f"data=cars&yrange=5,130&{link}").page.evaluate(AT_FIRST_TICK)
    x, y = map(float, found["ticks"])
    assert found["inside"]
    assert (x_at_tick(found["x"]), found["y"]) == pytest.approx((x, y), rel=0.01)
    assert found["ends"] == pytest.approx(ends)
    pixels = tab.page.evaluate(PIXELS, [x, y])
    assert pixels == pytest.approx({key: found[key] for key in ("across", "down")}, abs=1)


def test_every_borrowed_class_and_variable_exists(tab):
    rules = re.sub(r"/\*.*?\*/", "", (ASSETS / "adapter.css").read_text("utf-8"))
    classes = {*re.findall(r"\.([a-z][\w-]+)", rules), "dash-dropdown-focus-target"}
    tab.open().page.click("#method")
    tab.page.wait_for_selector(".dash-dropdown-content")
    assert [name for name in classes if not tab.page.locator(f".{name}").count()] == []
    styles = tab.page.evaluate(
        "[...document.styleSheets].flatMap((s) => [...s.cssRules]).map((r) => r.cssText).join()"
    )
    used = set(re.findall(r"var\((--Dash[\w-]+)", styles))
    assert set(re.findall(r"--Dash[\w-]+", rules)) - used == set()


def test_only_the_adapter_borrows_names():
    borrowed = re.compile(r"dash[-_]\w|--Dash|js-plotly|nsewdrag|shapelayer")
    files = [path for path in ASSETS.glob("*.*") if borrowed.search(path.read_text("utf-8"))]
    assert sorted(path.name for path in files) == ["adapter.css", "adapter.js"]


def test_the_scripts_speak_in_the_declared_fields(tab):
    tab.open("tool=zoom")
    with tab.page.expect_response("**/_dash-update-component*") as exchange:
        tab.drag((0.2, -0.5), (0.6, 0.5))
    request = json.loads(exchange.value.request.post_data)["inputs"][0]["value"]
    assert set(request) == {field.name for field in fields(Request)}
    assert set(request["changes"][0]) == set(Change._fields)
    assert set(request["changes"][0]["value"]) == set(Box._fields)
    scripts = "".join(path.read_text("utf-8") for path in ASSETS.glob("*.js"))
    assert set(re.findall(r"\breply\??\.(\w+)", scripts)) == {field.name for field in fields(Reply)}


def test_no_change_is_lost_from_a_long_queue(tab):
    count = 2 * MOST_CHANGES + 5
    tab.open().page.evaluate("(n) => { while (n--) smoothscope.change('resample', 1); }", count)
    assert tab.settled().keys["seed"] == str(1 + count)
