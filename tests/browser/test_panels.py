from layouts.panels.views import PANELS

BOXES = """() => [...document.querySelectorAll(".graph")].map((graph) => {
    const [drawn, box] = [graph.querySelector("svg"), graph].map((e) => e.getBoundingClientRect());
    return { fills: Math.abs(drawn.width - box.width) + Math.abs(drawn.height - box.height) < 2,
             height: box.height };
})"""


def test_every_panel_can_be_on_show_at_once(tab):
    tab.open("&".join(f"panel={name}" for name in PANELS))
    shown = [one.get_attribute("data-panel") for one in tab.page.locator("#view > *").all()]
    assert (shown, tab.text("#message")) == (list(PANELS), "")
    boxes = tab.page.evaluate(BOXES)
    assert len(boxes) > 20
    assert all(box["fills"] and box["height"] > 150 for box in boxes)
    assert tab.click("Inside").page.locator(".graph").count() == 3
    assert tab.page.locator("[data-panel=influence] #fit-plot").count() == 1


def test_plots_follow_the_window(tab):
    before = tab.open().page.evaluate(BOXES)
    tab.page.set_viewport_size({"width": 1100, "height": 900})
    after = tab.settled().page.evaluate(BOXES)
    assert all(box["fills"] for box in after)
    assert after[0]["height"] > before[0]["height"] + 50


def test_a_readout_keeps_the_focus_through_a_redraw(tab):
    tab.open("view=table").page.get_by_role("button", name="Next").focus()
    for page in ("2", "3"):
        tab.page.keyboard.press("Enter")
        assert tab.settled().keys["page"] == page
    assert tab.page.get_by_role("button", name="Next").is_disabled()
    assert tab.page.get_by_role("button", name="First").is_enabled()
