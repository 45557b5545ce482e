"""Uploads on disk, by token. Several workers or machines may share the folder.

The browser that sent a file holds a secret, from which the token follows. The token reads the
file, and only the secret removes it, so sharing the token gives away no more than it must.

Beside each upload lies TOKEN.name, which is written first and removed last. No file without one
is ever touched, since the folder may hold files that are not ours.
"""

import hashlib
import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from smoothers import InputError

HOURS_KEPT = 24
MOST_BYTES = 2_000_000_000
MOST_FILES = 2_000
_TOKEN = re.compile("[0-9a-f]{32}")


class Expired(InputError):
    def __init__(self) -> None:
        super().__init__(
            "This link needs a file that is not here: uploads are private, and are kept for "
            f"{HOURS_KEPT} hours. Open the file again; your settings are kept."
        )


def token_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]


class File(NamedTuple):
    path: Path
    name: str  # As its owner knows it.


class Uploads:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save(self, name: str, body: IO[bytes], size: int) -> str:
        """Store a file and return its secret. A full folder refuses; it never evicts another's."""
        sizes = self.sweep()
        if sum(sizes) + size > MOST_BYTES or len(sizes) >= MOST_FILES:
            raise InputError(
                "The server has no room for this file. Remove an upload, or try later."
            )
        secret = secrets.token_hex(16)
        try:
            self._write(self.folder / token_of(secret), name, body, size)
        except BaseException as error:
            self.remove(secret)
            if isinstance(error, OSError):
                raise InputError(
                    f"The server could not store this file: {error.strerror or error}. "
                    "Whoever runs it should check its upload folder."
                ) from error
            raise
        return secret

    def _write(self, path: Path, name: str, body: IO[bytes], size: int) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(path.with_suffix(".name"), "xb", opener=_private) as file:
            file.write(name[:120].encode(errors="replace"))
        with open(path, "xb", opener=_private) as file:
            shutil.copyfileobj(body, file, 1 << 20)
            if file.tell() < size:
                raise InputError(
                    f"Only {file.tell():,} of this file's {size:,} bytes arrived. Send it again."
                )

    def find(self, token: str) -> File:
        path = self.folder / token
        with suppress(OSError):
            if _TOKEN.fullmatch(token) and not _is_old(path):
                return File(path, path.with_suffix(".name").read_text("utf-8"))
        raise Expired

    def remove(self, secret: str) -> Path:
        _delete(path := self.folder / token_of(secret))
        return path

    def sweep(self) -> list[int]:
        """Delete what has expired, and give the sizes of the rest."""
        sizes = []
        for label in self.folder.glob("*.name") if os.access(self.folder, os.R_OK) else ():
            with suppress(OSError):  # Another worker may be sweeping too.
                if not _TOKEN.fullmatch(label.stem):
                    continue
                path = label.with_suffix("")
                if _is_old(path if path.exists() else label):
                    _delete(path)
                else:
                    sizes.append(path.stat().st_size)
        return sizes


def _delete(path: Path) -> None:
    for one in (path, path.with_suffix(".name")):
        with suppress(OSError):
            one.unlink()


def _is_old(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > HOURS_KEPT * 3600


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
