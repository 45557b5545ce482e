"""Every step opens, and what its text says is true. A number that no check reads is a failure."""

import importlib
import json
import re
from pathlib import Path

import pytest
from plotly.io.json import to_json_plotly

from callbacks.opening import opened
from layouts.controls import CONTROLS
from layouts.lessons.reading import FOLDER, lessons
from layouts.page import page
from layouts.panels.views import scene_of
from layouts.state.keys import State
from tests.lessons.text import CHECKS, Text, prose

STEPS = [(key, n) for key, lesson in lessons().items() for n in range(1, len(lesson.steps) + 1)]

for file in Path(__file__).with_name("claims").glob("*.py"):
    importlib.import_module(f"tests.lessons.claims.{file.stem}")


@pytest.mark.parametrize(("key", "number"), STEPS)
def test_a_step_opens_with_what_it_names(visitor, key, number):
    step = lessons()[key].steps[number - 1]
    visitor.open(f"lesson={key}&step={number}&present=1")
    assert visitor.message == ""
    assert visitor.has_drawn_every_panel()
    assert step.link.startswith("data=")
    assert bool(step.question) == bool(step.answer)
    assert step.controls and set(step.controls) <= {control.key for control in CONTROLS}
    assert all(visitor.fragments[f"control.{control}"] for control in step.controls)
    shown = [json.loads(to_json_plotly(page())), visitor.fragments | {"lesson": None}]
    labels = json.dumps(shown, ensure_ascii=False)
    assert [name for name in re.findall(r"\*\*(.+?)\*\*", prose(step)) if name not in labels] == []


@pytest.mark.parametrize(("key", "number"), STEPS)
def test_a_step_tells_the_truth(shared_supply, key, number):
    text = Text(prose(lessons()[key].steps[number - 1]))
    state, _ = opened(f"lesson={key}&step={number}", State(), State())
    if check := CHECKS.get((key, number)):
        check(text, scene_of(state, shared_supply))
    assert text.unchecked == []


def test_every_check_has_its_step_and_every_file_its_own_key():
    assert set(CHECKS) <= set(STEPS)
    assert len(lessons()) == len(list(FOLDER.glob("*.md")))


def test_a_wrong_or_unchecked_number_is_caught():
    text = Text("At degree 2, $h^2$ gives **0.25** and $x=0.5$ gives −3.")
    assert text.unchecked == ["0.25", "0.5", "−3"]
    text.says("gives {} and", 0.2549)
    assert text.unchecked == ["0.5", "−3"]
    with pytest.raises(AssertionError):
        text.says("gives {} and", 0.2551)
