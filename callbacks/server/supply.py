"""The tables and samples that a state asks for, through the one cache. It is safe to lose."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import pandas as pd
from cachetools import TTLCache

from callbacks.server.uploads import Expired, Uploads
from layouts.export.code import call
from layouts.state.keys import State
from layouts.state.source import Source, read_options
from smoothers import InputError
from smoothers._cache import Memo
from smoothers.data import EXAMPLES, ReadOptions, read_table
from smoothers.data.dataset import Dataset
from smoothers.data.simulated import TRUTHS, simulate

T = TypeVar("T", Source, Dataset)
_MOST_BYTES = 1_500_000_000
_SECONDS_KEPT = 3600
_MOST_PICTURES = 1500  # About 0.1 MB each.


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
        self.pictures = Memo(_MOST_PICTURES)

    def __call__(self, key: tuple[Hashable, ...], compute: Callable[[], T]) -> T:
        with self._lock:
            value = self._kept.get(key)
        if value is None:
            value = compute()
        with self._lock:
            self._kept[key] = value  # Stored again, so that what is in use does not expire.
        return value

    def forget(self, origin: Hashable) -> None:
        with self._lock:
            for key in [key for key in self._kept if key[0] == origin]:
                self._kept.pop(key, None)

    def sweep(self) -> None:
        with self._lock:
            self._kept.expire()


@dataclass(frozen=True)
class Supply:
    uploads: Uploads
    cache: Cache
    file: Path | None = None  # From the command line, and open to every visitor.
    token: str = ""  # The upload that this browser may read.

    def for_browser(self, token: Any) -> "Supply":
        return replace(self, token=token if isinstance(token, str) else "")

    @property
    def start(self) -> State:
        return State().opening("file") if self.file else State()

    def own_data(self) -> dict[str, str]:
        names = {"file": self.file.name} if self.file else {}
        try:
            return names | {"upload": self.uploads.find(self.token)[1]}
        except Expired:
            return names

    def source(self, state: State) -> Source:
        return self.cache(*self._key_and_maker(state))

    def dataset(self, state: State) -> Dataset:
        key, build = self._key_and_maker(state)
        source = self.cache(key, build)
        recipe = source.recipe(state)
        return self.cache((*key, recipe), lambda: Dataset(source.frame, recipe))

    def _key_and_maker(self, state: State) -> tuple[tuple[Hashable, ...], Callable[[], Source]]:
        if state.data in TRUTHS:
            settings = (state.data, state.n, state.noise, state.spread, state.seed, state.errors)
            return settings, lambda: _simulated(*settings)
        if state.data in EXAMPLES:
            return (state.data,), lambda: _example(state.data)
        if state.data == "upload":
            path, name = self.uploads.find(self.token)
        elif self.file:
            path, name = self.file, self.file.name
        else:
            raise InputError(
                "This link is for a file that the server was started with. Open it here."
            )
        options = read_options(state)
        return (path.name if state.data == "upload" else path, options), lambda: _read(
            path, name, options
        )


def _simulated(*settings: Any) -> Source:
    x, y = simulate(*settings)
    code = (
        "from smoothers.data.simulated import simulate\nimport pandas as pd\n\n"
        f"x, y = simulate{settings!r}\nframe = pd.DataFrame({{'x': x, 'y': y}})"
    )
    frame = pd.DataFrame({"x": x, "y": y}, copy=False)
    return Source(
        TRUTHS[settings[0]].title, frame, "x", "y", code, truth=settings[0], simulated=True
    )


def _example(key: str) -> Source:
    example = EXAMPLES[key]
    code = f"from smoothers.data import EXAMPLES\n\nframe = EXAMPLES[{key!r}].frame()"
    about = f"{example.description} {example.credit}. Licence: {example.licence}."
    return Source(
        example.title, example.frame(), example.x, example.y, code, about, truth=example.truth
    )


def _read(path: Path, name: str, options: ReadOptions) -> Source:
    table = read_table(path, options)
    code = (
        "from smoothers.data import ReadOptions, read_table\n\n"
        f"frame = read_table({name!r}, {call(options)}).frame"
    )
    return Source(name, table.frame, table.x, table.y, code, table=table)
