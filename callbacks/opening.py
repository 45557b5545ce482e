"""From a link to a state that the views and lessons can show."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from layouts.lessons.reading import lessons
from layouts.panels.views import PANELS, VIEWS
from layouts.state.keys import State
from layouts.state.link import from_link, reset
from layouts.state.model import Supply
from smoothers import InputError
from smoothers.data import likely_subject


def opened(link: str, state: State, start: State) -> tuple[State, list[str]]:
    """A link that names only a lesson's step takes the rest from that step."""
    looks = {"theme": state.theme, "present": state.present}
    # Only an empty link gets the opening picture: in any other, a key left out is its default.
    base = State(data=start.data) if link.strip("?") else start
    state, notes = from_link(link, base.but(**looks))
    state, problems = checked(state)
    if state.lesson and "data=" not in link:
        step = lessons()[state.lesson].steps[state.step - 1]
        state, more = checked(from_link(link, from_link(step.link, State().but(**looks))[0])[0])
        problems += more
    return state, list(dict.fromkeys(notes + problems))


def with_subject(state: State, supply: Supply) -> State:
    """Data that are being opened name their subjects in the link, if they plainly have any."""
    with suppress(InputError):  # Drawing them will say what is wrong.
        return state.but(subject=likely_subject(supply.dataset(state)))
    return state


def start_for(link: str, start: State, supply: Supply) -> State:
    """Only an empty link shows the start, so no other waits for a look at its columns."""
    return start if link.strip("?") else with_subject(start, supply)


def checked(state: State) -> tuple[State, list[str]]:
    """Reset the keys whose choices depend on the tables of views and lessons."""
    notes = []
    choices: dict[str, Callable[[State], Any]] = {
        "view": lambda state: VIEWS,
        "part": lambda state: VIEWS[state.view].tabs,
        "tool": lambda state: VIEWS[state.view].tools,
        "lesson": lambda state: lessons(),
        "step": lambda state: (
            range(1, 1 + len(lessons()[state.lesson].steps)) if state.lesson else ()
        ),
    }
    for key, allowed in choices.items():
        value = getattr(state, key)
        if value != getattr(State, key) and value not in allowed(state):
            notes.append(f"There is no {key} {value!r:.40} here, so the default is used.")
            state = reset(state, key)
    for name in state.panel:
        if name not in PANELS:
            notes.append(f"There is no panel {name!r:.40}, so it is left out.")
    return state.but(panel=tuple(name for name in state.panel if name in PANELS)), notes
