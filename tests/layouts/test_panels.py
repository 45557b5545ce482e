import subprocess
import sys
from pathlib import Path

import pytest

from callbacks.server.cache import Cache
from callbacks.server.supply import Supply
from layouts.panels.panel import Chart
from layouts.panels.views import PANELS, VIEWS
from tests.visitor import Visitor

ROOT = Path(__file__).parents[2]
PARTS = [part for view in VIEWS.values() for part in view.parts]
SETTINGS = ["", "method=loess&robust=1&by=aicc&drawn=2", "edits=3,0.5,2&exclude=0,0.1,-9,9"]


def test_no_two_panels_share_a_name_and_each_has_its_place():
    assert all(PANELS[one.name] is one for part in PARTS for one in part.panels)
    for part in PARTS:
        areas = {name for row in part.grid.split('"')[1::2] for name in row.split()}
        assert areas <= {one.name for one in part.panels}


@pytest.mark.parametrize("name", PANELS)
def test_any_panel_can_be_shown_alone_and_exported(visitor, name):
    visitor.open(f"panel={name}")
    assert (visitor.message, visitor.panels) == ("", [name])
    assert visitor.has_drawn_every_panel()
    assert visitor.change(export="svg").reply.image["figure"]["data"]


def marks(chart):
    drawn = chart.plot.marks
    return len(drawn.traces) + len(drawn.shapes) + len(drawn.labels) + len(drawn.images)


@pytest.mark.parametrize("name", PANELS)
def test_each_layer_hides_something_and_together_they_hide_all(visitor, name):
    scene = visitor.open("").scene
    whole = PANELS[name].draw(scene)
    if not isinstance(whole, Chart):
        assert whole
        return
    for layer in whole.plot.layers:
        assert marks(PANELS[name].draw(scene.but(hide=(layer,)))) < marks(whole), layer
    bare = PANELS[name].draw(scene.but(hide=tuple(whole.plot.layers)))
    assert not bare.plot.marks.legend
    assert marks(bare) == (2 if "xaxis2" in bare.plot.figure()["layout"] else 0)


def test_the_manual_names_every_panel_and_layer(visitor):
    manual, names = (ROOT / "docs" / "links.md").read_text("utf-8"), set(PANELS)
    for link in SETTINGS:
        scene = visitor.open(link).scene
        drawn = [panel.draw(scene) for panel in PANELS.values()]
        names |= {layer for one in drawn if isinstance(one, Chart) for layer in one.plot.layers}
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_an_unknown_panel_is_left_out_and_a_new_view_starts_afresh(visitor):
    visitor.open("panel=nope&panel=slope&hide=band")
    assert ("no panel 'nope'" in visitor.message, visitor.panels) == (True, ["slope"])
    assert visitor.change(view="inside").link == "data=sine&view=inside"


def test_what_one_visitor_asked_for_never_changes_anothers_picture(shared_supply):
    def after(*links):
        supply = Supply(shared_supply.uploads, Cache())
        return [Visitor(supply).open(link) for link in links][-1].fragments

    plain = "view=boundary&kernel=gaussian"
    assert after(f"{plain}&x0=1.5", f"{plain}&edge=right", plain) == after(plain)


def test_a_new_method_and_a_new_panel_need_one_entry_each():
    """In a process of its own, since the tables are read once."""
    ran = subprocess.run(
        [sys.executable, "-m", "tests.layouts.extended"], cwd=ROOT, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
