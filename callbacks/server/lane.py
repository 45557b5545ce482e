"""The slow lane, which keeps one person's costly work from stalling a class.

Every request starts out quick. One that goes on computing moves to the lane, where requests take
short turns one at a time, give way to the quick ones, and are dropped if their browser has gone.
"""

import socket
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from threading import Condition, Lock
from typing import Any

from flask import Flask, g, request

from smoothers.analysis import pausing_for

PLACES = 8  # Keep this below a worker's threads, or the lane could take them all.
MOST_SECONDS = 30  # Of computing, for one picture.
_QUICK_SECONDS = 0.25
_SHORTEST_TURN, _LONGEST_TURN = 0.002, 0.05
_GIVING_WAY = 4  # Times the length of its last turn, so that a busy class cannot starve the lane.


class Stopped(Exception):
    """The work was ended before it was done. The message says why."""


class Full(Stopped):
    pass


class Lane:
    def __init__(self) -> None:
        self.changed = Condition()
        self.quick = 0
        self.queue: deque[Job] = deque()  # The first has the turn.

    @contextmanager
    def job(self, is_abandoned: Callable[[], bool], most_seconds: float) -> Iterator[None]:
        job = Job(self, is_abandoned, most_seconds)
        with self.changed:
            self.quick += 1
        token = _JOB.set(job)
        try:
            with pausing_for(job.pause):
                yield
        finally:
            _JOB.reset(token)
            with self.changed:
                if job in self.queue:
                    self.queue.remove(job)
                else:
                    self.quick -= 1
                self.changed.notify_all()


class Job:
    def __init__(self, lane: Lane, is_abandoned: Callable[[], bool], most_seconds: float) -> None:
        self.lane, self.is_abandoned, self.most_seconds = lane, is_abandoned, most_seconds
        self.while_quick = ExitStack()  # What it must let go of before it waits.
        self._began = time.thread_time()
        self._turn_began: float | None = None

    @property
    def is_slow(self) -> bool:
        return self._turn_began is not None

    def pause(self) -> None:
        lane, used = self.lane, time.thread_time() - self._began
        if self._turn_began is None:
            if used > _QUICK_SECONDS:
                self._join()
                self._wait_for_turn(0)
            return
        ran = time.monotonic() - self._turn_began
        if ran < (_SHORTEST_TURN if lane.quick else _LONGEST_TURN):
            return
        if used > self.most_seconds:
            raise Stopped(
                f"This picture needs over {self.most_seconds:g} seconds of work, so it was "
                "stopped. Smooth more, or show fewer curves."
            )
        with lane.changed:
            lane.queue.rotate(-1)
            lane.changed.notify_all()
        self._wait_for_turn(_GIVING_WAY * ran)

    def _join(self) -> None:
        self.while_quick.close()
        with self.lane.changed:
            if len(self.lane.queue) >= PLACES:
                raise Full("The server is busy with other large samples. Try again in a moment.")
            self.lane.quick -= 1
            self.lane.queue.append(self)
            self.lane.changed.notify_all()

    def _wait_for_turn(self, giving_way: float) -> None:
        lane = self.lane
        with lane.changed:
            while not self.is_abandoned():
                if lane.changed.wait_for(lambda: lane.queue[0] is self, timeout=0.2):
                    lane.changed.wait_for(lambda: not lane.quick, giving_way)
                    self._turn_began = time.monotonic()
                    return
        raise Stopped("Nobody is waiting for this any more.")


_JOB: ContextVar[Job | None] = ContextVar("job", default=None)
_ONE_AT_A_TIME = Lock()


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """For quick work on small arrays, which runs at half the speed on threads side by side."""
    job = _JOB.get()
    if job is None or job.is_slow:
        yield
        return
    with job.while_quick:
        job.while_quick.enter_context(_ONE_AT_A_TIME)
        yield


def add_lane(server: Flask) -> None:
    lane = Lane()

    @server.before_request
    def enter() -> None:
        environ = request.environ
        # Files in and out are bounded by their size instead.
        most_seconds = float("inf") if request.blueprint == "files" else MOST_SECONDS
        g.job = ExitStack()
        g.job.enter_context(lane.job(lambda: _has_hung_up(environ), most_seconds))

    @server.teardown_request
    def leave(error: BaseException | None) -> None:
        g.pop("job", ExitStack()).close()


def _has_hung_up(environ: dict[str, Any]) -> bool:
    """WSGI has no way to ask this, so waitress and gunicorn are each asked in their own."""
    if "waitress.client_disconnected" in environ:
        return environ["waitress.client_disconnected"]()
    with suppress(KeyError, BlockingIOError, ValueError):
        try:
            return not environ["gunicorn.socket"].recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except ConnectionError:
            return True
    return False
