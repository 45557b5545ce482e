"""A small memory for work that depends on one object alone, and should live as long as it does."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T")


class Memo:
    def __init__(self, size: int = 24) -> None:
        self._kept: LRUCache[Hashable, Any] = LRUCache(size)
        self._lock = Lock()

    def __call__(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key in self._kept:
                return self._kept[key]
        value = compute()
        with self._lock:
            return self._kept.setdefault(key, value)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._kept

    def __reduce__(self) -> tuple[type["Memo"], tuple[float]]:
        return Memo, (self._kept.maxsize,)  # Copies start empty, since a lock cannot be pickled.
