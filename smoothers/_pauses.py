"""Places in long work where whoever asked for it may hold it up, or stop it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_AT_A_PAUSE: ContextVar[Callable[[], None]] = ContextVar("at a pause", default=lambda: None)


def pause() -> None:
    """Call back whatever `pausing_for` was given. Long loops call this on each round."""
    _AT_A_PAUSE.get()()


@contextmanager
def pausing_for(callback: Callable[[], None]) -> Iterator[None]:
    """Within this block, fitting and reading call back every few milliseconds.

    Parameters
    ----------
    callback : callable
        It may sleep, to let other work go first, or raise, to stop. Nothing half made is kept.
    """
    token = _AT_A_PAUSE.set(callback)
    try:
        yield
    finally:
        _AT_A_PAUSE.reset(token)
