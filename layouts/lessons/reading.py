"""Lessons: Markdown files of steps, each of which sets the page's state."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from dash import dcc, html

from layouts.panels.panel import button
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


def lesson_menu() -> list[Any]:
    numbered = enumerate(lessons().items(), 1)
    return [button(f"{n}. {one.title}", {"open": f"lesson={key}"}) for n, (key, one) in numbered]


def _steering(key: str, number: int) -> html.Div:
    """Back and Next run on through the whole course."""
    course = [(k, n + 1) for k, one in lessons().items() for n in range(len(one.steps))]
    buttons = []
    for label, offset in (("Back", -1), ("Next", 1)):
        place = course.index((key, number)) + offset
        link = "lesson={}&step={}".format(*course[place % len(course)])
        ended = not 0 <= place < len(course)
        buttons.append(button(label, {"open": link}, disabled=ended, id=f"lesson-{label.lower()}"))
    again = button("Reset", {"open": f"lesson={key}&step={number}"}, title="Set this step up again")
    return html.Div([*buttons, again, button("Close", {"lesson": None})], className="row")


@cache
def lesson_panel(key: str | None, number: int) -> list[Any]:
    if key is None:
        return []
    lesson = lessons()[key]
    step = lesson.steps[number - 1]
    words: list[Any] = [dcc.Markdown(step.text, mathjax=True)]
    if step.question:
        question = html.Summary(dcc.Markdown(step.question, mathjax=True))
        words.append(html.Details([question, dcc.Markdown(step.answer, mathjax=True)]))
    heading = html.H2([html.Small(f"{lesson.title} · {number} of {len(lesson.steps)}"), step.title])
    return [
        html.Div([heading, _steering(key, number)], className="lesson-head"),
        # Without a new key, Markdown keeps the last step's formulas, and its answer stays open.
        html.Div(words, className="lesson-text", key=f"{key}{number}"),
    ]
