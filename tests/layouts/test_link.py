import re
from pathlib import Path

import pytest

from layouts.state.keys import KEYS, State
from layouts.state.link import from_link, to_link
from tests.visitor import Visitor


def test_every_kind_of_value_survives_a_link():
    state = State().but(
        data="upload",
        x="a&b=c #%",
        keep=("x,y", "é"),
        exclude=((0.1, 1e12, -3, 4),),
        separator="\t",
        edits=((3,), (4, 0.25, -1)),
        smooth=0.1 + 0.2,
        wide=False,
        degree=0,
        xrange=(1, 2),
        robust=True,
    )
    assert from_link(to_link(state), State()) == (state, [])


def test_a_link_is_short_and_restores_the_same_picture(visitor):
    visitor.open("").change(
        data="bumps", resample=1, method="loess", smoothing=99, probe=0.61234567
    )
    assert re.fullmatch(
        r"data=bumps&seed=2&method=loess&widen=1&smooth=[\d.]+&x0=0\.6123", visitor.link
    )
    restored = Visitor(visitor.supply).open(visitor.link).fragments
    assert restored == {name: visitor.fragments[name] for name in restored}
    assert "panel.fit.data" in restored


@pytest.mark.parametrize(
    "bad",
    [
        "n=1e9",
        "kernel=box",
        "degree=1.5",
        "view=nope",
        "lesson=nope",
        "xrange=2,1",
        "colour=red",
        "smooth=-1",
        "level=nan",
        "knots=999999",
        "x=nope",
    ],
)
def test_a_bad_value_falls_back_with_a_note(visitor, bad):
    visitor.open(f"data=line&{bad}")
    assert visitor.message
    assert visitor.link == "data=line"
    assert visitor.trace("Fit")


def test_a_key_that_does_not_suit_the_data_falls_back_alone(visitor):
    assert visitor.open("data=cars&smooth=5&x0=9&weight=nope").link == "data=cars&smooth=5&x0=9"


def test_the_manual_describes_every_key():
    manual = (Path(__file__).parents[2] / "docs" / "links.md").read_text("utf-8")
    assert [key for key in KEYS if f"`{key}`" not in manual] == []
