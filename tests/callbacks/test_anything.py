"""Whatever is asked, the answer is a picture or a clear message, and never a fault."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callbacks.changes import ACTIONS
from callbacks.protocol import Box, MovedPoint, Point, Request
from callbacks.respond import respond
from layouts.state.keys import KEYS
from smoothers import BAND_KINDS, FAMILIES, KERNELS, METHODS, RULES
from smoothers.data import EXAMPLES, NOISES, SPREADS, TRUTHS
from tests.layouts.test_views import PAGES
from tests.visitor import Visitor

EXTREMES = st.sampled_from(
    [0, 1, -1, 0.5, 2, 3, 7, 40, 1e-300, 1e-12, 1e12, 1e99, -1e99, 0.01, 0.2]
)
JSON = st.recursive(
    st.none() | st.booleans() | EXTREMES | st.text(max_size=6),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=5,
)
GESTURES = st.one_of(
    st.fixed_dictionaries(dict.fromkeys(kind._fields, EXTREMES))
    for kind in (Box, Point, MovedPoint)
)
SETTINGS = st.fixed_dictionaries(
    {"method": st.sampled_from(list(METHODS))},
    optional={
        "kernel": st.sampled_from(list(KERNELS)),
        "degree": st.integers(0, 3),
        "by": st.sampled_from(list(RULES)),
        "band": st.sampled_from(BAND_KINDS),
        "knots": st.sampled_from([4, 9, 5000]),
        **dict.fromkeys(["robust", "textbook", "logx", "logy"], st.integers(0, 1)),
        "family": st.sampled_from(["auto", *FAMILIES]),
        "centiles": st.sampled_from(["50", "0.1,99.9"]),
        **dict.fromkeys(["line", "means", "tracks"], st.integers(0, 1)),
        **dict.fromkeys(["smooth", "df", "x0"], EXTREMES),
        **dict.fromkeys(
            ["xrange", "yrange"],
            st.lists(EXTREMES, min_size=2, max_size=2).map(lambda e: f"{min(e)},{max(e)}"),
        ),
    },
)
SAMPLES = st.fixed_dictionaries(
    {"data": st.sampled_from([*TRUTHS, *EXAMPLES]), "n": st.sampled_from([5, 6, 12, 40])},
    optional={
        "noise": EXTREMES,
        "spread": st.sampled_from(list(SPREADS)),
        "errors": st.sampled_from(list(NOISES)),
    },
)
CELLS = EXTREMES | st.integers(0, 3) | st.sampled_from(["", "NA", "a", "2020-01-02"])


def check(visitor):
    """A fault raises, through the handler in conftest.py."""
    if visitor.panels == ["notice"]:
        assert visitor.message or "only for measurements" in visitor.readout
    else:
        assert visitor.has_drawn_every_panel()


def test_a_fault_in_a_panel_fails_these_tests(visitor, monkeypatch):
    monkeypatch.setattr("layouts.panels.layers.kernel_axis", lambda *kernels: 1 / 0)
    with pytest.raises(AssertionError, match="Could not draw the fit view"):
        visitor.open("n=21&seed=987")


def link_of(*keys):
    return "&".join(
        f"{key}={value}".replace("+", "") for group in keys for key, value in group.items()
    )


@settings(max_examples=300)
@given(SAMPLES, SETTINGS, st.sampled_from(PAGES))
def test_any_state(shared_supply, sample, chosen, page):
    check(Visitor(shared_supply).open(f"{link_of(sample, chosen)}&{page}"))


@settings(max_examples=200)
@given(
    st.lists(
        st.tuples(st.sampled_from([*ACTIONS, *KEYS, "open", "export"]), JSON | GESTURES).map(list),
        max_size=4,
    )
)
def test_any_changes(shared_supply, changes):
    check(Visitor(shared_supply).open("n=20").send(changes))


@settings(max_examples=200)
@given(
    st.lists(st.tuples(CELLS, CELLS, CELLS), max_size=12),
    SETTINGS,
    st.sampled_from(PAGES),
    st.sampled_from(["", "weight=c", "group=c&versus=1", "filter=c&low=1", "subject=c", "total=c"]),
)
def test_any_table(shared_supply, rows, chosen, page, third):
    visitor = Visitor(shared_supply).open("n=20")
    check(visitor.upload("\n".join(",".join(map(str, row)) for row in ["abc", *rows])))
    check(visitor.open(f"data=upload&{link_of(chosen)}&{page}&{third}"))
    shared_supply.uploads.remove(visitor.secret)


@pytest.mark.parametrize(
    "request_", [None, [], {"link": 3, "changes": "x", "shown": [], "token": {}}]
)
def test_a_malformed_request_gets_the_opening_picture(shared_supply, request_):
    assert respond(Request.from_json(request_), shared_supply).link == "data=sine"
