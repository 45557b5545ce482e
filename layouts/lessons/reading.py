"""Reading the lessons' Markdown files."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from layouts.state.keys import State

FOLDER = Path(__file__).parents[2] / "assets" / "lessons"
_FIELD = re.compile(r"^(State|Controls|Question|Answer): *(.*(?:\n(?!\n|[A-Z][a-z]+:).+)*)", re.M)


class Step(NamedTuple):
    title: str
    link: str
    controls: list[str]  # Those that stay on show while presenting.
    text: str
    question: str
    answer: str


class Lesson(NamedTuple):
    title: str
    steps: list[Step]


@cache
def lessons() -> dict[str, Lesson]:
    """By key: the file's name without the number that orders it."""
    files = sorted(FOLDER.glob("*.md"))
    return {file.stem.partition("-")[2]: _lesson(file.read_text("utf-8")) for file in files}


def _lesson(markdown: str) -> Lesson:
    title, *sections = re.split(r"^## ", markdown, flags=re.M)
    return Lesson(title.strip("# \n"), list(map(_step, sections)))


def _step(section: str) -> Step:
    title, _, body = section.partition("\n")
    found = dict(_FIELD.findall(body))
    link, controls = found["State"].strip("`"), found.get("Controls", "").split()
    text = _FIELD.sub("", body).strip()
    return Step(title, link, controls, text, found.get("Question", ""), found.get("Answer", ""))


def current_step(state: State) -> Step | None:
    return None if state.lesson is None else lessons()[state.lesson].steps[state.step - 1]


def step_beside(key: str, number: int, way: int) -> tuple[str, int]:
    """The next step, or with `way` −1 the one before, on through the whole course."""
    course = [(k, n + 1) for k, one in lessons().items() for n in range(len(one.steps))]
    return course[min(max(course.index((key, number)) + way, 0), len(course) - 1)]
