"""The one cache of tables, samples and pictures, by the arguments that made them.

It is safe to lose. It is bounded in bytes, which it measures. Small results have a shelf of their
own, or a few large samples would push out all that a class is using.
"""

import ctypes
import gc
import platform
import time
from collections import ChainMap
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from cachetools import TTLCache

from callbacks.server.footprint import footprint
from layouts.state.source import Source
from smoothers.data import Dataset

T = TypeVar("T")
Call = tuple[Hashable, ...]  # A function and its arguments.
MOST_BYTES = 1_000_000_000
_SECONDS_KEPT = 3600
_SECONDS_BETWEEN_MEASURES = 5
_SHELF_FOR_SMALL, _SMALL = 0.1, 0.01  # As shares of all the bytes.
_LARGEST_SHARE = 0.4  # So that the largest file and its sample can both stay.
_BYTES_PER_FITTED_ROW = 160  # A new sample is about to be fitted, which adds about this much.


class _Entry(NamedTuple):
    result: Any
    size: int
    due: float = 0  # When it may next be measured.


def _size(result: object) -> int:
    if isinstance(result, Source):
        return 50_000 + int(result.frame.memory_usage(deep=True).sum())
    if isinstance(result, Dataset):
        return max(footprint(result), _BYTES_PER_FITTED_ROW * len(result.x))
    return footprint(result)


def _release_memory() -> None:
    gc.collect()  # A sample and its cached fits refer to each other, so only this frees them.
    if platform.libc_ver()[0] == "glibc":  # It keeps what each thread frees, unless told.
        ctypes.CDLL(None).malloc_trim(0)


def _shelf(room: float, largest: float) -> TTLCache[Call, _Entry]:
    return TTLCache(room, _SECONDS_KEPT, getsizeof=lambda entry: min(entry.size, largest))


class Cache:
    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most_bytes, largest = most_bytes, _LARGEST_SHARE * most_bytes
        self._small = _shelf(_SHELF_FOR_SMALL * most_bytes, largest)
        self._large = _shelf((1 - _SHELF_FOR_SMALL) * most_bytes, largest)
        self._kept = ChainMap(self._small, self._large)
        self._lock = Lock()
        self._growing: set[Call] = set()  # Samples in use, which gain the results of each fit.
        self._dropped = 0.0

    def result(self, function: Callable[..., T], *arguments: Hashable) -> T:
        call = (function, *arguments)
        with self._lock:
            entry = self._kept.get(call)
        if entry is None:
            result = function(*arguments)
            entry = _Entry(result, _size(result))
        self._store(call, entry)  # Stored again, so that what is in use does not expire.
        if isinstance(entry.result, Dataset):
            self._growing.add(call)
        return entry.result

    def measure_again(self) -> None:
        """Call this after the work of each request."""
        for call in list(self._growing):
            with self._lock:
                entry = self._kept.get(call)
            if entry is None or entry.due < time.monotonic():
                self._growing.discard(call)
                if entry:
                    due = time.monotonic() + _SECONDS_BETWEEN_MEASURES
                    self._store(call, _Entry(entry.result, _size(entry.result), due))
        if self._dropped > self._most_bytes / 20:
            self._dropped = 0
            _release_memory()

    def _store(self, call: Call, entry: _Entry) -> None:
        shelf = self._small if entry.size <= _SMALL * self._most_bytes else self._large
        with self._lock:
            self._remove(call)
            expected = shelf.currsize + shelf.getsizeof(entry)
            shelf[call] = entry
            self._dropped += expected - shelf.currsize

    def _remove(self, call: Call) -> None:
        for shelf in self._kept.maps:
            shelf.pop(call, None)

    def forget(self, is_gone: Callable[[Hashable], bool]) -> None:
        """Drop every result that was made from such an argument."""
        with self._lock:
            for call in [call for call in self._kept if any(map(is_gone, call))]:
                self._remove(call)

    def sweep(self) -> None:
        with self._lock:
            self._small.expire()
            self._large.expire()
        _release_memory()
