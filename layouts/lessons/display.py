"""The lessons on the page: their menu, and the step in hand."""

from functools import cache
from typing import Any

from dash import dcc, html

from layouts.lessons.reading import lessons, step_beside
from layouts.plotting.elements import button


def lesson_menu() -> list[Any]:
    numbered = enumerate(lessons().items(), 1)
    return [button(f"{n}. {one.title}", {"open": f"lesson={key}"}) for n, (key, one) in numbered]


def _steering(key: str, number: int) -> html.Div:
    """Back and Next say which way, not where to, so that no quick press is lost."""
    buttons = [
        button(
            label,
            {"turn": way},
            disabled=step_beside(key, number, way) == (key, number),
            id=f"lesson-{label.lower()}",
        )
        for label, way in (("Back", -1), ("Next", 1))
    ]
    again = button("Reset", {"open": f"lesson={key}&step={number}"}, title="Set this step up again")
    return html.Div([*buttons, again, button("Close", {"lesson": None})], className="row")


@cache
def step_text(key: str | None, number: int) -> list[Any]:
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
