import pytest

from smoothers.data import EXAMPLES, read_table
from smoothers.data.examples import FOLDER

ROWS = {"mcycle": 133, "faithful": 272, "nile": 100, "co2": 468, "exa": 256, "cars": 50}


@pytest.mark.parametrize("key", EXAMPLES)
def test_example_is_complete_and_numeric(key):
    example = EXAMPLES[key]
    frame = example.frame()
    assert list(frame.columns) == [example.x, example.y]
    assert frame.select_dtypes("number").dropna().shape == (ROWS[key], 2)


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_example_reads_the_same_as_an_upload(example):
    table = read_table(FOLDER / example.file)
    assert table.frame.equals(example.frame())
    assert (table.x, table.y, table.notes, table.offers) == (example.x, example.y, (), ())
