import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smoothers.data.reading.numbers import common_unit, evident_mark, parse, to_numbers


@pytest.mark.parametrize(
    ("cell", "mark", "number"),
    [
        ("-.30", ".", -0.3),
        ("1e-04", ".", 1e-4),
        ("1,5E+03", ",", 1500),
        ("1,234,567.5", ".", 1234567.5),
        ("12,34,567", ".", 1234567),
        ("1.135.124,50", ",", 1135124.5),
        ("1\u202f234,5", ",", 1234.5),
        ("1’234.5", ".", 1234.5),
        ("−3.5", ".", -3.5),
        ("１２", ".", 12),
        ("($1,200)", ".", -1200),
        ("-£5", ".", -5),
        ("5,50-", ",", -5.5),
        ("12,5 %", ",", 12.5),
        ("3 EUR", ".", 3),
        ("81.3 ep", ".", 81.3),
        ("81.3 [r]", ".", 81.3),
        ("4.4(P)", ".", 4.4),
        (" $-  ", ".", 0),
        ("2.5D-03", ".", 0.0025),
        ('="2.5"', ".", 2.5),
        ("81²", ".", 81),
        ("1,5", ".", None),
        ("0,123", ".", None),
        ("01.02.2020", ",", None),
        ("1-2", ".", None),
        ("<5", ".", None),
        ("5k", ".", None),
        ("1_000", ".", None),
    ],
)
def test_spellings(cell, mark, number):
    assert parse(cell, mark) == number
    assert to_numbers(pd.Series([cell]), mark).dropna().tolist() == [number] * (number is not None)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1), st.sampled_from([".,", ",.", ", "]))
def test_formatted_numbers_read_back(cents, marks):
    cells = [f"{n / 100:,.2f}".translate(str.maketrans(".,", marks)) for n in cents]
    assert to_numbers(pd.Series(cells), marks[0]).tolist() == [n / 100 for n in cents]


@pytest.mark.parametrize(
    ("cells", "mark"),
    [(["1,234", "1,5"], ","), (["0.123"], "."), (["1.234.567"], ","), (["1,234", "7"], None)],
)
def test_evident_mark(cells, mark):
    assert evident_mark(cells) == mark


def test_only_a_shared_unit_is_dropped():
    assert common_unit(["5 mm", "7mm"]) == "mm"
    assert common_unit(["5 kg", "300 g"]) == ""


PIECES = st.sampled_from([*"0123789.,-+e $%()−²", "000", " p", "[3]", " m2", "\n"])


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(st.lists(PIECES, max_size=6).map("".join), max_size=30),
    st.sampled_from(".,"),
    st.sampled_from(["", "m2"]),
)
def test_a_column_reads_as_its_cells_do(cells, mark, unit):
    one_by_one = pd.Series([parse(cell, mark, unit) for cell in cells], dtype=float)
    assert to_numbers(pd.Series(cells, dtype=object), mark, unit).equals(one_by_one)
