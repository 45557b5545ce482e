import pytest

from smoothers.data import EXAMPLES, Dataset, Recipe, read_table
from smoothers.data.examples import FOLDER

ROWS = {"mcycle": 133, "faithful": 272, "nile": 100, "co2": 468, "exa": 256, "cars": 50}
ROWS |= {"pima": 532, "discoveries": 100, "chicks": 578}


@pytest.mark.parametrize("key", EXAMPLES)
def test_example_is_complete_and_numeric(key):
    example = EXAMPLES[key]
    frame = example.frame()
    assert list(frame.columns[:2]) == [example.x, example.y]
    dataset = Dataset(frame, Recipe(example.x, example.y))
    assert (len(frame), dataset.series[0].sample.n) == (ROWS[key], ROWS[key])
    assert dataset.family == (example.family or "gaussian")


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_example_reads_the_same_as_an_upload(example):
    table = read_table(FOLDER / example.file)
    assert table.frame[list(table.in_file)].to_dict() == example.frame().to_dict()
    assert (table.x, table.y, table.offers) == (example.x, example.y, ())
    assert [note for note in table.notes if "rows were numbered" not in note] == []
