"""Lessons: Markdown files of steps, each of which sets the page's state."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from dash import dcc, html

from layouts.state import State
from layouts.view import button

FOLDER = Path(__file__).parents[1] / "assets" / "lessons"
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


@cache
def lesson_panel(key: str | None, number: int) -> list[Any]:
    if key is None:
        return []
    lesson = lessons()[key]
    step, order = (
        lesson.steps[number - 1],
        [(k, n + 1) for k, one in lessons().items() for n in range(len(one.steps))],
    )

    def go(label: str, offset: int) -> Any:
        place = order.index((key, number)) + offset
        to, at = order[place % len(order)]
        name = f"{label} lesson" if to != key and offset > 0 else label
        return button(
            name,
            {"open": f"lesson={to}&step={at}"},
            disabled=not 0 <= place < len(order),
            id=f"lesson-{label.lower()}",
        )

    # The key makes a new element for each step, so that an answer starts out hidden.
    words: list[Any] = [dcc.Markdown(step.text, mathjax=True)]
    if step.question:
        question = html.Summary(dcc.Markdown(step.question, mathjax=True))
        words.append(
            html.Details([question, dcc.Markdown(step.answer, mathjax=True)], key=f"{key}{number}")
        )
    heading = html.H2([html.Small(f"{lesson.title} · {number} of {len(lesson.steps)}"), step.title])
    close = button("Close", {"lesson": None})
    steering = html.Div([go("Back", -1), go("Next", 1), close], className="row")
    return [
        html.Div([heading, steering], className="lesson-head"),
        html.Div(words, className="lesson-text"),
    ]
