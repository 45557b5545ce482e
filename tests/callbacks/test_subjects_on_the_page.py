"""A file of repeated measures: what it opens on, what is said and drawn, and what is exported."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.subjects import AT, draw
from callbacks.server.cache import Cache
from callbacks.server.supply import Supply
from callbacks.server.uploads import Uploads
from layouts.export.code import python_code
from smoothers import AdaptiveSpline, Sample
from smoothers.data import Dataset, Recipe, likely_subject
from tests.visitor import Visitor, values, words_in


def table(design="shared-levels", count=12, name="mouse"):
    x, y, subject = draw(design, count, 0)
    labels = {name: [f"m{one}" for one in subject], "cage": subject % 2}
    return pd.DataFrame({"x": x, "y": y, **labels})


def found_in(frame):
    return likely_subject(Dataset(frame, Recipe("x", "y")))


@pytest.mark.parametrize("design", ["shared-levels", "random-slopes", "dropout", "shared-ar1"])
def test_subjects_are_known_by_their_layout(design):
    assert found_in(table(design, 20)) == "mouse"


def test_shuffled_rows_at_random_times_need_a_telling_name():
    frame = table("random-levels").sample(frac=1, random_state=0)
    assert found_in(frame) is None
    assert found_in(frame.rename(columns={"mouse": "mouse_id"})) == "mouse_id"


def test_rows_that_do_not_hang_together_are_left_alone():
    assert found_in(table("no-effect", name="id")) is None


def test_a_grouping_is_no_subject():
    frame = table(count=40)
    level = frame.groupby("mouse").y.transform("mean")
    assert found_in(frame.assign(mouse=pd.qcut(level, 8, labels=False))) is None
    assert found_in(table("random-levels", name="species")) is None


def test_copies_of_x_and_y_are_no_subjects():
    x, y, _ = draw("random-levels", 40, 0)
    copies = {"visit_id": np.floor(10 * x), "twin": np.round(1e6 * x), "grade": np.round(3 * y)}
    assert found_in(pd.DataFrame({"x": x, "y": y, **copies}).sort_values("x")) is None


def test_the_subject_is_found_in_a_wide_table_and_a_long_one():
    frame = table()
    others = pd.DataFrame(np.random.default_rng(0).integers(0, 12, (len(frame), 500)))
    assert found_in(others.add_prefix("item").join(frame)) == "mouse"
    assert found_in(table(count=10_000).sort_values("x", kind="stable")) == "mouse"


def test_an_upload_opens_on_its_subjects_and_says_so(visitor):
    frame = table()
    visitor.upload(frame.to_csv(index=False))
    assert visitor.keys["subject"] == visitor.control("subject") == "mouse"
    assert "repeated measures of 12 subjects, named in “mouse”" in visitor.readout
    expected = AdaptiveSpline().fit(Sample(frame.x, frame.y, subject=frame.mouse))
    assert np.array(visitor.scene.fit.band(AT)) == pytest.approx(np.array(expected.band(AT)))
    assert visitor.change(y="cage").keys["subject"] == "mouse"
    assert "subject" not in visitor.change(data="cars").keys


def test_a_file_on_the_command_line_does_too_and_its_code_agrees(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table().to_csv("mice.csv", index=False)
    visitor = Visitor(Supply(Uploads(tmp_path / "uploads"), Cache(), tmp_path / "mice.csv"))
    assert visitor.open("").keys["subject"] == "mouse"
    scene, names = visitor.change(group="cage").scene, {}
    exec(python_code(scene), names)
    assert names["lower"] == pytest.approx(scene.fit.band(names["at"])[0])


def test_a_link_without_the_key_has_no_subject_but_is_offered_one(visitor):
    visitor.upload(table().to_csv(index=False)).open("data=upload")
    assert "subject" not in visitor.keys and visitor.control("tracks") is None
    assert "Rows with the same “mouse” are alike" in words_in(visitor.fragments["offers"])


def test_a_column_that_is_not_there_is_dropped_from_the_link(visitor):
    visitor.upload(table().to_csv(index=False)).open("data=upload&subject=rat")
    assert "subject" not in visitor.keys and "no column “rat”" in visitor.message


def test_tracks_join_each_subjects_rows(visitor):
    frame = table()
    visitor.upload(frame.to_csv(index=False)).change(tracks=True)
    drawn = values(visitor.trace("Each mouse")["y"]).reshape(12, -1)
    rows = frame.y.to_numpy().reshape(12, -1)
    assert drawn[:, :-1] == pytest.approx(rows[rows.mean(axis=1).argsort()])
    assert np.isnan(drawn[:, -1]).all()
