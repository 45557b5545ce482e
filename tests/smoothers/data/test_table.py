import json
from dataclasses import asdict

import pytest

from smoothers.data import ReadOptions
from smoothers.errors import InputError


def test_options_survive_json():
    options = ReadOptions(separator=";", header_row=0, missing=("a", -1), missing_in=(("y", -1.0),))
    assert {ReadOptions(**json.loads(json.dumps(asdict(options))))} == {options}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("sheet", 1),
        *(("separator", value) for value in ("", ",,", '"', "\n", "5", 5)),
        ("decimal", ";"),
        *(("header_row", value) for value in (-1, 1.5, "2", True)),
        *(("encoding", value) for value in ("nonsense", "zlib", "unicode_escape", "\0", 8)),
        ("date_order", "ymd"),
        *(("missing", value) for value in ("NA", None, [None], [10**400], ["\ud800"])),
        *(("missing_in", value) for value in (["y"], [["y", "z"]])),
        ("keep_stand_ins", "yes"),
        ("wide", 1),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_bad_options_are_named(name, value):
    with pytest.raises(InputError, match=f"option {name} is .* must be"):
        ReadOptions(**{name: value})
