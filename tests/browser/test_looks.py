import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from layouts.lessons.reading import lessons
from tests.layouts.test_views import PAGES

SPILLS = """() => [...document.querySelectorAll("html, main, aside, #readout, .panel-head p")]
    .filter((b) => b.scrollWidth > b.clientWidth + 1 || b.scrollHeight > b.clientHeight + 1)
    .map((box) => box.id || box.textContent.slice(0, 40))"""
TYPESET = "([where, n]) => document.querySelectorAll(`${where} mjx-container > svg`).length === n"
TEX = "(at) => window.MathJax?.startup.document.getMathItemsWithin(at).map((m) => m.math) ?? []"


def visit(tab, link):
    tab.page.evaluate("(link) => smoothscope.change('open', link)", link)
    return tab.settled()


def test_no_view_needs_scrolling_on_a_laptop(tab):
    tab.open()
    assert {
        page: spills for page in PAGES if (spills := visit(tab, page).page.evaluate(SPILLS))
    } == {}


def test_nothing_runs_off_the_side_of_a_phone(new_tab):
    tab = new_tab(viewport={"width": 390, "height": 800}).open()
    assert {
        visit(tab, page).page.evaluate("document.documentElement.scrollWidth") for page in PAGES
    } == {390}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(tab, theme):
    tab.open(f"theme={theme}").page.evaluate(
        "document.querySelectorAll('.fold').forEach((fold) => (fold.open = true))"
    )
    for link in [*PAGES, "data=mcycle&method=loess", f"lesson={next(iter(lessons()))}"]:
        found = Axe().run(visit(tab, link).page).response["violations"]
        serious = [
            (one["id"], one["nodes"][0]["html"])
            for one in found
            if one["impact"] in ("serious", "critical")
        ]
        assert serious == [], link


def assert_typeset(page, where, source):
    expected = [" ".join(tex.split()) for tex in re.findall(r"\$+([^$]+)\$+", source)]
    page.wait_for_function(TYPESET, arg=[where, len(expected)])
    assert page.locator(f"{where} [data-mml-node=merror], {where} [fill=red]").count() == 0
    assert "$" not in page.inner_text(where)
    assert sorted(" ".join(tex.split()) for tex in page.evaluate(TEX, where)) == sorted(expected)


def test_every_step_of_every_lesson_opens_with_its_formulas(tab):
    tab.open().from_menu("Lessons", f"1. {next(iter(lessons().values())).title}")
    for lesson in lessons().values():
        for step in lesson.steps:
            assert step.title in tab.settled().text("#lesson h2")
            assert_typeset(tab.page, "#lesson", step.text + step.question + step.answer)
            assert (tab.text("#message"), tab.page.locator("#lesson details[open]").count()) == (
                "",
                0,
            )
            if step.question:
                tab.page.click("#lesson summary")
            tab.page.keyboard.press("PageDown")


def test_every_plots_formula_renders(tab):
    tab.open()
    seen = set()
    for link in [*PAGES, "method=loess", "method=knn", "method=spline", "kernel=gaussian"]:
        for panel in visit(tab, link).page.evaluate("smoothscope.fragments.view.panels"):
            if (formula := panel.get("formula")) and formula not in seen:
                seen.add(formula)
                tab.page.click(f"[data-panel={panel['name']}] [data-do=formula]")
                assert_typeset(tab.settled().page, "#formula", formula)
                tab.click("Close")
    assert len(seen) > 12


def test_presenting_enlarges_the_type_and_hides_what_is_not_needed(tab):
    size = "parseFloat(getComputedStyle(document.querySelector('#fit-plot .xtick text')).fontSize)"
    small = tab.open().page.evaluate(size)
    assert tab.click("Present").page.evaluate(size) > 1.3 * small
    assert (tab.page.is_visible("#smoothing"), tab.page.is_visible("#data")) == (True, False)
    assert tab.click("Switch between light and dark").keys == {
        "data": "sine",
        "present": "1",
        "theme": "dark",
    }
