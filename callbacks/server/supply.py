"""The tables and samples that one browser's state asks for."""

from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from callbacks.server.cache import Cache
from callbacks.server.uploads import Expired, File, Uploads
from layouts.export.code import call
from layouts.state.keys import State
from layouts.state.source import Source, read_options
from smoothers import InputError
from smoothers.data import EXAMPLES, TRUTHS, Dataset, ReadOptions, Recipe, read_table, simulate


@dataclass(frozen=True)
class _Simulation:
    truth: str
    n: int
    noise_sd: float
    spread: str
    seed: int
    noise: str

    def load(self) -> Source:
        x, y = simulate(*astuple(self))
        code = (
            "from smoothers.data import simulate\nimport pandas as pd\n\n"
            f"x, y = simulate{astuple(self)!r}\nframe = pd.DataFrame({{'x': x, 'y': y}})"
        )
        title, frame = TRUTHS[self.truth].title, pd.DataFrame({"x": x, "y": y}, copy=False)
        return Source(title, frame, "x", "y", code, truth=self.truth, simulated=True)


@dataclass(frozen=True)
class _Example:
    key: str

    def load(self) -> Source:
        one = EXAMPLES[self.key]
        code = f"from smoothers.data import EXAMPLES\n\nframe = EXAMPLES[{self.key!r}].frame()"
        about = f"{one.description} {one.credit}. Licence: {one.licence}."
        known: dict[str, Any] = {"truth": one.truth, "family": one.family}
        return Source(one.title, one.frame(), one.x, one.y, code, about, **known)


@dataclass(frozen=True)
class _ReadFile:
    file: File
    options: ReadOptions

    def load(self) -> Source:
        table = read_table(self.file.path, self.options)
        code = (
            "from smoothers.data import ReadOptions, read_table\n\n"
            f"frame = read_table({self.file.name!r}, {call(self.options)}).frame"
        )
        path, name = self.file
        return Source(name, table.frame, table.x, table.y, code, path=path, table=table)


_Loadable = _Simulation | _Example | _ReadFile


def _source(data: _Loadable) -> Source:
    return data.load()


def _dataset(cache: Cache, data: _Loadable, recipe: Recipe) -> Dataset:
    return Dataset(cache.result(_source, data).frame, recipe)


@dataclass(frozen=True)
class Supply:
    uploads: Uploads
    cache: Cache
    file: Path | None = None  # From the command line, and open to every visitor.
    upload: File | None = None  # The one that this browser may read.

    def for_browser(self, token: str) -> "Supply":
        with suppress(Expired):
            return replace(self, upload=self.uploads.find(token))
        return replace(self, upload=None)

    @property
    def start(self) -> State:
        return State().opening("file") if self.file else State()

    def own_data(self) -> dict[str, str]:
        files = {"file": self.file, "upload": self.upload}
        return {key: file.name for key, file in files.items() if file}

    def source(self, state: State) -> Source:
        return self.cache.result(_source, self._loadable(state))

    def dataset(self, state: State) -> Dataset:
        recipe = self.source(state).recipe(state)
        return self.cache.result(_dataset, self.cache, self._loadable(state), recipe)

    def remove_upload(self, secret: str) -> None:
        path = self.uploads.remove(secret)
        self.cache.forget(lambda data: isinstance(data, _ReadFile) and data.file.path == path)

    def _loadable(self, state: State) -> _Loadable:
        if state.data in TRUTHS:
            return _Simulation(
                state.data, state.n, state.noise, state.spread, state.seed, state.errors
            )
        if state.data in EXAMPLES:
            return _Example(state.data)
        if state.data == "upload":
            if self.upload is None:
                raise Expired
            return _ReadFile(self.upload, read_options(state))
        if self.file is None:
            raise InputError(
                "This link is for a file that the server was started with. Open it here."
            )
        return _ReadFile(File(self.file, self.file.name), read_options(state))
