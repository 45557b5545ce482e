"""One request, one reply: apply the changes to the state, and send the fragments that differ."""

from functools import cache

import orjson

from callbacks.changes import changed
from callbacks.drawing import Picture, is_small_example, notice, picture
from callbacks.opening import opened, start_for
from callbacks.protocol import Change, Image, Reply, Request
from callbacks.server.supply import Supply
from layouts.export.code import code_dialog
from layouts.export.figure import paper_figure
from layouts.panels.views import scene_of
from layouts.state.keys import State
from layouts.state.link import reset, to_link
from layouts.state.settings import SIZED_TO_THE_DATA
from smoothers import InputError

MOST_CHANGES = 20
# These go somewhere else, so they stand even if some setting does not suit that place.
_MOVES = ("open", "turn", "upload", "data", "view")
# The keys of a link that can be wrong for the data, though each is within its own bounds.
_DROPPABLE = (
    *("smooth", "df", "by", *SIZED_TO_THE_DATA, "exclude", "edits", "xrange", "yrange", "x0"),
    *("family", "total", "weight", "group", "subject", "filter", "logx", "logy", "x", "y"),
)


def respond(request: Request, supply: Supply) -> Reply:
    supply, changes = supply.for_browser(request.token), request.changes[:MOST_CHANGES]
    work = _Work(supply, request.dragging)
    first = start_for(request.link, supply.start, supply)
    start, work.messages = opened(request.link, State(), first)
    state, fragments = work.outcome(start, changes)
    fresh = {name: one for name, one in fragments.items() if request.shown.get(name) != one.digest}
    reply = Reply(
        request.id,
        to_link(state),
        len(changes),
        fragments=orjson.dumps({k: orjson.Fragment(one.json) for k, one in fresh.items()}).decode(),
        digests={name: one.digest for name, one in fresh.items()},
        draft=work.is_draft(state),
        upload=supply.upload.name if supply.upload else "",
    )
    try:
        for kind in (change.value for change in changes if change.name == "export"):
            if kind == "code":
                reply.dialog = code_dialog(scene_of(state, supply))
            elif kind in ("svg", "png"):
                reply.image = Image(format=kind, figure=paper_figure(scene_of(state, supply)))
    except InputError as error:
        work.messages.append(str(error))
    reply.message = " ".join(dict.fromkeys(work.messages))
    supply.cache.measure_again()
    return reply


class _Work:
    """One request's attempts, and what it has to say about those that failed."""

    def __init__(self, supply: Supply, dragging: bool) -> None:
        self.supply, self.dragging = supply, dragging
        self.messages: list[str] = []
        self.drawn = cache(self._drawn)

    def is_draft(self, state: State) -> bool:
        return self.dragging and not is_small_example(state)

    def outcome(self, start: State, changes: list[Change]) -> tuple[State, Picture]:
        """A change that cannot be drawn is refused, and the last good value stands."""
        state = start
        for change in changes:
            state = self._after(state, change)
        if not isinstance(found := self.drawn(state), InputError):
            return state, found
        state = start
        for change in changes:
            after = self._after(state, change)
            problem = self.drawn(after)
            if isinstance(problem, InputError) and change.name not in _MOVES and self._draws(state):
                self.messages.append(str(problem))
            else:
                state = after
        return self._nearest_that_draws(state)

    def _after(self, state: State, change: Change) -> State:
        try:
            if change.name == "export":
                return state
            if change.name != "open":
                return changed(scene_of(state, self.supply), *change)
            link = str(change.value)
            state, notes = opened(link, state, start_for(link, self.supply.start, self.supply))
            self.messages += notes
        except InputError as error:
            self.messages.append(str(error))
        return state

    def _drawn(self, state: State) -> Picture | InputError:
        try:
            return picture(state.but(draft=self.is_draft(state)), self.supply)
        except InputError as error:
            return error

    def _draws(self, state: State) -> bool:
        return not isinstance(self.drawn(state), InputError)

    def _nearest_that_draws(self, state: State) -> tuple[State, Picture]:
        """Drop what a link got wrong. Failing that, keep its settings and say what is needed."""
        if not isinstance(problem := self.drawn(state), InputError):
            return state, problem
        self.messages.append(str(problem))
        given = [key for key in _DROPPABLE if reset(state, key) != state]
        for keys in [*([key] for key in given), given]:
            simpler = reset(state, *keys)
            if not isinstance(found := self.drawn(simpler), InputError):
                return simpler, found
        return state, notice(state, self.supply, str(problem))
