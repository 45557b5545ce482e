"""The one cache of tables and samples, by the arguments that made them. It is safe to lose."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from cachetools import TTLCache

from layouts.state.source import Source
from smoothers.data import Dataset

T = TypeVar("T", Source, Dataset)
_MOST_BYTES = 1_500_000_000
_SECONDS_KEPT = 3600


def _bytes_held(item: Source | Dataset) -> int:
    """Roughly, and never so much that the largest file and its sample cannot both stay."""
    rows, columns = item.frame.shape
    size = 10 * rows * columns if isinstance(item, Source) else 4_000_000 + 300 * rows
    return min(50_000 + size, int(0.45 * _MOST_BYTES))


class Cache:
    def __init__(self) -> None:
        self._kept: TTLCache[tuple[Hashable, ...], Any] = TTLCache(
            _MOST_BYTES, _SECONDS_KEPT, getsizeof=_bytes_held
        )
        self._lock = Lock()

    def result(self, function: Callable[..., T], *arguments: Hashable) -> T:
        call = (function, *arguments)
        with self._lock:
            value = self._kept.get(call)
        if value is None:
            value = function(*arguments)
        with self._lock:
            self._kept[call] = value  # Stored again, so that what is in use does not expire.
        return value

    def forget(self, is_gone: Callable[[Hashable], bool]) -> None:
        """Drop every result that was made from such an argument."""
        with self._lock:
            for call in [call for call in self._kept if any(map(is_gone, call))]:
                self._kept.pop(call, None)

    def sweep(self) -> None:
        with self._lock:
            self._kept.expire()
